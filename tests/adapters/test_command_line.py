import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import reasoner

GRID = str(Path(__file__).parents[2] / "examples" / "grid.png")
DISTANCE = "What is the distance between A and B?"


def test_it_runs_as_a_program(tmp_path):
    done = subprocess.run([sys.executable, "-m", "reasoner", "--version"], capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout == f"reasoner {reasoner.__version__}\n"


def test_ask_explains_draws_and_saves_facts_that_solve_reads(run):
    status, out, _ = run("ask", DISTANCE, "--image", GRID, "--show", "overlay.png", "--facts", "facts.json")
    assert (status, out.splitlines()[0]) == (0, "UNIQUE: 5")
    assert "picture at" in out
    with Image.open("overlay.png") as overlay, Image.open(GRID) as grid:
        assert overlay.height > grid.height
    assert json.loads(run("solve", "facts.json", "--json")[1])["answer"] == "5"


def test_solve_reads_plain_text_as_windows_saves_it(run):
    Path("facts.txt").write_text("# sums\r\nx + y = 10\r\n\r\nx − y = 2\r\n? x*y\r\n", encoding="utf-16", newline="")
    assert run("solve", "facts.txt")[1].startswith("UNIQUE: 24")
    assert run("solve", "facts.txt", "--query", "x")[1].startswith("UNIQUE: 6")
    assert "(check-sat)" in run("solve", "facts.txt", "--smtlib")[1]


@pytest.mark.parametrize(
    ("piped", "expected"),
    [
        ("x + y = 10\r\nx − y = 2\r\n? x*y\r\n".encode("utf-16"), "UNIQUE: 24"),
        (reasoner.facts.dumps(["2x = 6"]).encode(), "UNIQUE: 3"),
        (b"x = 1\ny = = 2\n", "error: standard input: line 2"),
        (b"", "error: standard input holds no facts"),
    ],
    ids=["text", "json", "bad", "empty"],
)
def test_solve_reads_standard_input(piped, expected, run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    _, out, error = run("solve", "-")
    assert (out + error).startswith(expected)


def test_ask_takes_words_of_the_users_own(run):
    words = "--ignore", "ahoy", "--ignore", "shipmate", "--synonym", "crow-flight = distance"
    out = run("ask", "Ahoy, find the crow-flight between (0, 0) and (3, 4), shipmate.", *words)[1]
    assert out.startswith("UNIQUE: 5")


def test_the_schema_is_json(run):
    assert "Relation" in json.loads(run("schema")[1])["$defs"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("ask", DISTANCE, "--image", "none.png"), "none.png"),
        (("ask", "Who wrote Hamlet?"), "Who wrote Hamlet"),
        (("ask", DISTANCE, "--image", GRID, "--region", "1,2"), "four numbers"),
        (("ask", DISTANCE, "--image", GRID, "--show", GRID), "write over"),
        (("ask", DISTANCE, "--image", GRID, "--show", "no/folder/overlay.png"), "cannot write"),
        (("ask", DISTANCE, "--scene", "chess"), "chess"),
        (("ask", DISTANCE, "--synonym", "gap"), "WORD=MEANING"),
        (("ask", DISTANCE, "--synonym", "gap=distance", "--synonym", "gap=hole"), "cannot be both"),
        (("solve", "bad.txt"), "bad.txt: line 2"),
        (("solve", "none.json"), "none.json"),
        (("mcp", "--images", "nowhere"), "nowhere"),
        (("mcp", "--timeout", "0"), "--timeout"),
    ],
)
def test_an_error_is_one_line_and_a_failure(arguments, words, run):
    Path("bad.txt").write_text("x = 1\ny = = 2\n")
    status, _, error = run(*arguments)
    assert status == 1
    assert error.count("\n") == 1
    assert words in error
