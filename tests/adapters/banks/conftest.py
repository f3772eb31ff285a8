"""The manual's dice plug-in, and a variant of it that misbehaves on request."""

import importlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "dice"

UNRULY = """
import os, re, time
import reasoner_dice
from reasoner._runtime.deadline import check_time, clock_stopped

class Unruly(reasoner_dice.Dice):
    name = "unruly"

    def claim(self, question, picture):
        return 0.0

    def read(self, question, picture):
        order, _, path = question.original.partition(" ")
        if order == "die":
            os._exit(7)
        if order == "die-once" and not os.path.exists(path):
            open(path, "w").close()
            os._exit(7)
        if order == "hang":
            time.sleep(600)
        if order == "raise":
            raise KeyError("oops")
        if order == "compile":
            with clock_stopped():
                time.sleep(float(path))
        while order == "dawdle":
            check_time()
        while order == "wait" and not os.path.exists(path):
            time.sleep(0.02)
        if order == "log":
            print("chatter", flush=True)
            with open(path, "a") as log:
                log.write("asked\\n")
        if order != "This":
            return ["x = 1"]
        return super().read(question, picture)

SCENE = Unruly()
"""


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """Writes a distribution with these entry points and modules, and gives its folder."""

    def written(entries, **modules):
        folder = tmp_path_factory.mktemp("site")
        (record := folder / f"{folder.name}-1.0.dist-info").mkdir()
        (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {folder.name}\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text("\n".join(["[reasoner.scenes]", *entries]))
        for name, code in modules.items():
            (folder / f"{name}.py").write_text(code)
        return folder

    return written


@pytest.fixture(scope="session")
def site(install):
    return install(["dice = reasoner_dice:SCENE", "unruly = unruly:SCENE"], unruly=UNRULY)


@pytest.fixture
def dice(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    return importlib.import_module("reasoner_dice").SCENE


@pytest.fixture
def unruly(dice, install, monkeypatch):
    monkeypatch.syspath_prepend(install([], unruly=UNRULY))
    return importlib.import_module("unruly").SCENE


@pytest.fixture
def here(dice):
    """Options that answer in this process, which spares a test the start of a worker."""
    with ThreadPoolExecutor(1) as executor:
        yield {"scene": dice, "executor": executor}


@pytest.fixture
def start(site):
    """Starts the command line with the plug-ins installed."""
    started = []

    def run(*arguments, also=()):
        path = os.pathsep.join(map(str, [site, EXAMPLE, *also]))
        command = [sys.executable, "-c", "from reasoner.adapters.cli import main; main()", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, env={**os.environ, "PYTHONPATH": path}, **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def jsonl():
    """Reads a JSON Lines file, after writing these rows to it if any are given."""

    def rows_in(path, rows=None):
        if rows is not None:
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return [json.loads(line) for line in path.read_text().splitlines()]

    return rows_in
