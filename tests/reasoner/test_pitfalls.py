"""Faults that users of other solvers have met."""

import _thread
import gc
import importlib
import itertools
import multiprocessing
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
import sympy

import reasoner
from reasoner import Status, solve
from reasoner._runtime.deadline import OutOfTime, on_side_thread, time_limit
from reasoner.facts import Integer

HARD = [Integer("x y z"), "x^3 + y^3 + z^3 = 33"]
PROBLEMS = [[f"x^2 = {number}", "x > 0"] for number in range(-2, 14)]


def cubic(at):
    return f"({at} - a)({at} - a - 2)({at} - a - 4)"


def test_always_true_is_not_no_solution():
    facts = ["c*(3 + 2)(3 + 1)(3 - 3) = 0", "c != 0"]
    assert solve(facts, "c*(0 + 2)(0 + 1)(0 - 3)").status is Status.INCOMPLETE
    assert solve(facts, "c*(-1 + 2)(-1 + 1)(-1 - 3)").answer == "0"


def test_real_roots_are_kept_and_complex_ones_are_not():
    assert solve([f"{cubic(0)} = 15"], "a").answer == "-5"


def test_several_solutions_are_all_reported():
    result = solve([f"{cubic(0)} = 2"], "a")
    assert result.status is Status.INCOMPLETE
    assert [float(-a * (a + 2) * (a + 4)) for a in result.candidates] == pytest.approx([2, 2, 2])


def test_float_noise_is_no_conflict():
    c = sympy.Symbol("c")
    assert solve([sympy.Eq(3 * c, 5), sympy.Eq(-c, -1.6666666666666667)], c).answer == "5/3"
    assert solve([sympy.Eq(3 * c, 5), sympy.Eq(-c, -1.8)], c).status is Status.CONFLICT


@pytest.mark.parametrize("facts", list(itertools.permutations([f"{cubic(0)} = 15", f"{cubic(1)} = 47", "b^2 > 3"])))
def test_a_nonlinear_conflict_is_found_in_any_order(facts):
    result = solve(facts, "a")
    assert sorted(fact.describe() for fact in result.conflict) == [f"{cubic(0)} = 15", f"{cubic(1)} = 47"]


def test_the_time_limit_gives_unknown_in_any_thread_and_the_next_call_works():
    with ThreadPoolExecutor(1) as pool:
        for run in (lambda *args, **options: pool.submit(solve, *args, **options).result(), solve):
            result = run(HARD, timeout=0.1)
            assert (result.status, result.value) == (Status.UNKNOWN, None)
            assert "time" in result.reason
            assert run(["x^2 = 4", "x > 0"]).answer == "2"


def test_the_time_limit_holds_while_sympy_writes_the_answer():
    tangle = " + ".join(f"sqrt({prime})" for prime in sympy.primerange(60))
    assert solve([], f"({tangle})^30", timeout=0.3).status is Status.UNKNOWN


def test_threads_give_the_same_results():
    def explained(facts):
        return solve(facts).explain()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(explained, PROBLEMS * 3)) == list(map(explained, PROBLEMS)) * 3


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_results_and_errors_come_back_from_a_process_pool(method):
    expected = list(map(solve, PROBLEMS))
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        results = list(pool.map(solve, PROBLEMS))
        error = pool.submit(solve, ["x = = 1"]).exception()
    assert results == expected
    assert results[0].conflict == expected[0].conflict != ()
    assert isinstance(error, reasoner.ReasonerError)
    assert (error.code, error.span) == ("bad_formula", (4, 5))


@pytest.mark.parametrize(
    "text",
    [
        "print(1)",
        "x = print(1)",
        "__import__('os').getcwd() = 1",
        "x = 9^9^9^9",
        "x = 2**2**2**2**2**2",
        "x^x^x = 2",
        "((x + 1)^200 + 1)^200 = 0",
        "x = 1e999999999",
        "x = " + "9" * 5000,
        "x = " + "abs(" * 5000 + "y" + ")" * 5000,
        "x = " + "if(0 < " * 40 + "y" + " < 1, 1, 2)" * 40,
        "x = " + "y+" * 60_000 + "1",
    ],
    ids=lambda text: text[:24],
)
def test_text_is_never_run_and_monsters_are_refused(text, capsys):
    with pytest.raises(reasoner.ReasonerError):
        solve([text])
    assert capsys.readouterr().out == ""


def test_ctrl_c_stops_the_solver_and_the_next_call_works(request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        solve(HARD, timeout=None)
    assert solve(["x^2 = 4", "x > 0"]).answer == "2"


def test_two_dummies_with_one_name_are_two_unknowns():
    one, other = sympy.Dummy("t"), sympy.Dummy("t", positive=True)
    assert solve([Integer([one], -3, 0), sympy.Eq(one**2, 4), sympy.Eq(other**2, 9)], one + other).answer == "1"


def test_a_damaged_cache_of_compiled_code_is_written_again(tmp_path):
    (tmp_path / "double.py").write_text(
        "from reasoner._runtime.jit import kernel\n"
        "@kernel\n"
        "def double(x): return 2 * x\n"
        "print(double(21), len(double.stats.cache_hits))\n"
    )

    def run():
        return subprocess.run([sys.executable, tmp_path / "double.py"], capture_output=True, text=True).stdout.split()

    assert run() == ["42", "0"]
    for file in tmp_path.glob("__pycache__/*.nb?"):
        file.write_bytes(file.read_bytes()[:20])
    assert [run(), run()] == [["42", "0"], ["42", "1"]]


def test_only_the_packages_own_folders_import_from_a_checkout():
    for folder in ("benchmarks", "tests", "scripts", "reasoner"):
        with pytest.raises(ModuleNotFoundError):
            importlib.import_module(f"reasoner.{folder}")


def test_a_solver_that_is_slow_to_stop_is_not_freed_under_its_thread():
    class Solver:
        def cancel(self):
            """It misses the request, as z3 may for some seconds."""

    solver, release = Solver(), threading.Event()
    alive = weakref.ref(solver)
    with pytest.raises(OutOfTime), time_limit(0.01):
        on_side_thread(release.wait, solver.cancel)
    del solver
    gc.collect()
    assert alive() is not None
    release.set()
