"""The shape of the package: who imports whom, what importing costs, and what the wheel holds."""

import ast
import graphlib
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import reasoner

ROOT = Path(__file__).parent.parent
FOLDERS = {"reasoner": "reasoner", "perception": "reasoner/perception", "adapters": "reasoner/adapters"}


def our_imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path}: imports are absolute"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            yield from ((path.relative_to(ROOT).as_posix(), name) for name in names if name.startswith("reasoner"))


def test_the_core_looks_outward_only_to_offer_ask_and_the_command():
    outward = ("reasoner.adapters", "reasoner.perception")
    looking = {path for path, name in our_imports("reasoner") if name.startswith(outward)}
    assert looking == {"reasoner/__init__.py", "reasoner/__main__.py"}


# From the ground up. Whatever else is in reasoner/ is its face.
FLOORS = ["_runtime", "_terms", "_curves", "facts", "_problem", "engines", "_verdict"]
# A term's own methods build terms, and a result's own methods grade.
OWN_METHODS = {
    ("reasoner._terms.term", "reasoner._terms.build"),
    ("reasoner._terms.term", "reasoner._terms.operators"),
    ("reasoner._result", "reasoner._grading"),
}


def core_imports():
    """For each module of the core, those that it imports: anywhere in it, for type checkers too."""
    paths = {path.relative_to(ROOT).as_posix() for path in (ROOT / "reasoner").rglob("*.py")}
    modules = {path: path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in paths}
    graph = {module: set() for module in modules.values()}
    for path, name in our_imports("reasoner"):
        target = name if name in graph else name.rpartition(".")[0]
        if target in graph and (modules[path], target) not in OWN_METHODS:
            graph[modules[path]].add(target)
    return graph


def test_a_floor_imports_only_those_below_it():
    def floor(module):
        folder = [*module.split("."), ""][1]
        return FLOORS.index(folder) if folder in FLOORS else len(FLOORS)

    graph = core_imports()
    assert {floor(module) for module in graph} == set(range(len(FLOORS) + 1))
    assert [(one, other) for one in graph for other in graph[one] if floor(other) > floor(one)] == []


def test_the_cores_files_import_each_other_in_no_ring():
    assert len(list(graphlib.TopologicalSorter(core_imports()).static_order())) > len(FLOORS)


def test_adapters_use_no_engine():
    inner = ("reasoner.engines", "reasoner._verdict", "reasoner._problem")
    assert [(path, name) for path, name in our_imports("adapters") if name.startswith(inner)] == []


def test_every_public_fact_and_function_of_the_core_has_an_example():
    public = [*(getattr(reasoner.facts, name) for name in reasoner.facts.__all__), reasoner.solve, reasoner.to_smtlib]
    assert [thing for thing in (*public, reasoner.Result) if ">>>" not in (thing.__doc__ or "")] == []


def test_perception_knows_no_facts():
    allowed = ("reasoner.perception", "reasoner._runtime")
    assert [(path, name) for path, name in our_imports("perception") if not name.startswith(allowed)] == []


def test_importing_and_solving_load_nothing_heavy(tmp_path):
    code = "import reasoner, sys; reasoner.solve(['x^2 = 2']).explain(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=tmp_path)
    assert {"numpy", "numba", "scipy", "skimage", "matplotlib", "PIL", "torch"}.isdisjoint(loaded.stdout.split())


def test_a_bare_question_loads_nothing_heavy_and_leaves_the_collector_on(tmp_path):
    code = (
        "import atexit, gc, sys; from reasoner.adapters.cli import main;"
        "atexit.register(lambda: print(gc.isenabled(), *sys.modules)); main()"
    )
    command = [sys.executable, "-c", code, "ask", "Solve 2x = 8."]
    first, *_, last = subprocess.run(
        command, capture_output=True, text=True, check=True, cwd=tmp_path
    ).stdout.splitlines()
    assert (first, last.split()[0]) == ("UNIQUE: {4}", "True")
    assert {"numpy", "PIL", "pydantic", "lark", "rich"}.isdisjoint(last.split())


def test_the_wheel_has_every_module_and_weight_file(tmp_path):
    pytest.importorskip("build")
    source = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = {
        f"{place}/{path.relative_to(source / folder).as_posix()}"
        for folder, place in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
