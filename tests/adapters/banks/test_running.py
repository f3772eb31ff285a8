import itertools
import multiprocessing
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

from reasoner import ReasonerError
from reasoner.adapters.banks import audit, batch, generate, pool, save_batch


def asked(*questions):
    return [{"question": question} for question in questions]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_crash_a_hang_or_a_death_costs_its_own_row(unruly, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "GRACE_SECONDS", 0.5)
    picture = unruly.generate(0).image
    rows = asked("fine", "die", "raise", "dawdle", "compile 2.5", "hang", f"log {tmp_path / 'log'}")
    records = list(batch([row | {"image": picture} for row in rows], scene=unruly, timeout=0.5, workers=1))
    assert [record["error"] for record in records] == [None, "worker_died", "crash", "gave_up", None, "timeout", None]
    assert "exit code 7" in records[1]["explanation"]
    assert "KeyError" in records[2]["explanation"]


def test_rows_keep_their_order_and_outlive_a_worker_killed_once(unruly, tmp_path):
    rows = asked(f"wait {tmp_path / 'flag'}", "fine", f"die-once {tmp_path / 'flag'}", "fine")
    records = batch(rows, scene=unruly, timeout=None, workers=2)
    assert [(record["id"], record["answer"]) for record in records] == [(row, "1") for row in range(1, 5)]


def test_an_endless_bank_streams(here, unruly):
    records = batch(itertools.repeat({"question": "fine"}), **here | {"scene": unruly})
    assert [record["id"] for record in itertools.islice(records, 3)] == [1, 2, 3]


def test_a_picture_is_read_once_however_far_apart_its_questions_are(dice, here, tmp_path, jsonl, monkeypatch):
    bank = generate(dice, 80, tmp_path)
    jsonl(bank, jsonl(bank) * 2)
    module, readings = sys.modules["reasoner_dice"], []
    reader = module.shown_die
    monkeypatch.setattr(module, "shown_die", lambda picture: readings.append(picture.name) or reader(picture))
    assert [record["finding"] for record in audit(bank, **here)] == ["agrees"] * 160
    assert len(readings) == 80


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_resumes(stop, start, unruly, here, tmp_path, jsonl):
    bank, output, log, flag = (tmp_path / name for name in ("bank.jsonl", "out.jsonl", "log", "flag"))
    jsonl(bank, asked(*[f"log {log}"] * 3, f"wait {flag}", *[f"log {log}"] * 2))
    output.write_text("an earlier run")
    journal = tmp_path / "out.jsonl.partial"
    # Under a shell's background job Ctrl-C is ignored, and the command would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start("batch", bank, "-o", output, "--scene", "unruly", "-j", 1)
    signal.signal(signal.SIGINT, before)
    until(lambda: journal.exists() and journal.read_text().count("\n") == 4)
    with pytest.raises(ReasonerError, match="another run"):
        save_batch(bank, output, **here)
    process.send_signal(getattr(signal, stop))
    # The worker holds the error pipe, so this returns only when it is gone too.
    assert ("resumes" in process.communicate(timeout=60)[1]) == (stop == "SIGINT")
    assert output.read_text() == "an earlier run"

    flag.touch()
    with journal.open("a") as file:
        file.write('{"row": 4, "fingerp')
    jsonl(bank, [*asked("raise"), *jsonl(bank)[1:]])
    save_batch(bank, output, **here | {"scene": unruly})
    assert [(row["id"], row["answer"]) for row in jsonl(output)] == [(1, None), *((row, "1") for row in range(2, 7))]
    assert log.read_text().count("asked") == 5
    assert not journal.exists()


def test_the_rest_is_answered_here_when_an_executor_breaks(unruly, tmp_path):
    rows = asked("fine", f"die-once {tmp_path / 'flag'}", "fine")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor, pytest.warns(match="broke"):
        assert [record["answer"] for record in batch(rows, scene=unruly, executor=executor)] == ["1"] * 3


def test_a_dask_cluster_that_loses_a_worker_and_cannot_see_the_pictures(unruly, dice, tmp_path, jsonl, monkeypatch):
    distributed = pytest.importorskip("distributed")
    from reasoner.adapters.cli import main

    bank = generate(dice, 6, tmp_path / "bank")
    rows = jsonl(bank)
    jsonl(bank, [*rows[:3], {"question": f"die-once {tmp_path / 'flag'}", "answer": 1}, *rows[3:]])
    monkeypatch.setattr("reasoner.adapters.banks.batches.scene_named", lambda name: unruly)
    with (
        distributed.LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        client.register_plugin(_blinding(distributed, str(bank.parent)))
        with pytest.raises(SystemExit) as stop:
            output = tmp_path / "out.jsonl"
            main(["audit", str(bank), "-o", str(output), "--scene", "unruly", "--scheduler", cluster.scheduler_address])
    assert stop.value.code == 0
    assert (tmp_path / "flag").exists()
    assert [record["finding"] for record in jsonl(output)] == ["agrees"] * 7


def _blinding(distributed, folder):
    class Blinding(distributed.WorkerPlugin):
        def setup(self, worker):
            import unruly

            from reasoner.adapters.scenes import all_scenes

            def refuse(event, arguments):
                if event == "open" and str(arguments[0]).startswith(folder):
                    raise FileNotFoundError(arguments[0])

            sys.addaudithook(refuse)
            all_scenes()["unruly"] = unruly.SCENE

    return Blinding()
