import gzip
import json
import math
import random
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image

import reasoner
from reasoner.adapters import maze
from reasoner.adapters.cli import main
from reasoner.facts import Cell

MAZES = ["S.#..##.T", "S?T######", "#.S.#.T.."]
NUMBERS = [[3, 6, 1, 4], [6, 3, 1, 2], [2, 7, 1, 4]]


def written(tmp_path, content, name="file.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(MAZES),
        gzip.compress("\n".join(MAZES).encode(), mtime=0),
        "\ufeffmaze\r\n" + "".join(f'"{row}"\r\n' for row in MAZES) + "\r\n",
        "\n".join(MAZES).encode("utf-16"),
        "Test set no. 2\n\nid;grid\n" + "".join(f"{at};{row}\n" for at, row in enumerate(MAZES)),
        "0,1,2,3,4,5,6,7,8\n" + "\n".join(",".join(row) for row in MAZES),
    ],
)
def test_files_of_mazes(tmp_path, content):
    assert maze.predict(written(tmp_path, content)).tolist() == NUMBERS


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("S.#..##T", "8 cells in one line do not make a square"),
        ("S.#.x##.T", r"the cell at \(1, 1\) is 'x'"),
        ("S.#..##..", "no goal"),
        ("S.#.S##.T", "2 cells marked S"),
        ("S.####..T", "walls part S from T"),
        ('"S.#..##.T', "quotation mark"),
    ],
)
@pytest.mark.parametrize("line", [1, 3])
def test_a_bad_row_is_named(tmp_path, row, cause, line):
    rows = [*MAZES[: line - 1], row, *MAZES]
    with pytest.raises(reasoner.ReasonerError, match=f"file.csv, line {line}: .*{cause}"):
        maze.predict(written(tmp_path, "\n".join(rows)))


@pytest.mark.parametrize(
    "content",
    [
        "3,6.5,1,4\n6,3,1,2",
        '\ufeffa,b,c,d\r\n"3","6.5","1","4"\r\n6,3,1,2\r\n',
        "3;6,5;1;4\n6;3;1;2\n",
        "3 6.5 1 4\n6 3 1 2e0\n",
        "path,obstacles,id,reachable,components\n4,3,x,6.5,1\n2,6,y,3,1\n",
        ",0,1,2,3\n0,3,6.5,1,4\n1,6,3,1,2\n",
    ],
)
def test_files_of_numbers(tmp_path, content):
    assert maze.score(written(tmp_path, content), [[3, 6.5, 1, 4], [6, 3, 1, 2]]).total == pytest.approx(1)


@pytest.mark.parametrize("row", ["1,2,3", "1,2,3,4,5", "1,,3,4", "1,2,nan,4", "1,2,1e999,4", "a,b,c,d"])
def test_a_bad_row_of_numbers_is_named(tmp_path, row):
    with pytest.raises(reasoner.ReasonerError, match="line 2"):
        maze.score(written(tmp_path, f"1,2,3,4\n{row}\n1,2,3,4"), np.ones((3, 4)))


def test_the_score_counts_the_worst_tenth_rounded_up():
    predictions = np.full((11, 4), 10.0)
    predictions[:3, 3] = 20, 5, 11
    found = maze.score(predictions, np.full((11, 4), 10))
    assert (found.obstacles, found.path) == pytest.approx((0.25, 0.2 * math.exp(-1.6 / 11) + 0.05 * math.exp(-0.75)))
    with pytest.raises(reasoner.ReasonerError, match="11 predictions for 3 answers"):
        maze.score(predictions, NUMBERS)


@pytest.mark.parametrize(
    "array",
    [[[0, 1, 0], [0, -1, 0]], np.array([[0, 100, 0], [0, -1, 0]], np.int8), [[0, 1, 0], [0, math.nan, 0]],
     np.array([list(".#."), list(".?.")])],
)  # fmt: skip
def test_arrays(array):
    assert maze.facts(array, start=(0, 0), goal=(0, 2)) == maze.facts("S#T\n.?.")


def test_an_array_of_chances_and_one_of_other_codes():
    assert Cell(0, 1, "unseen", 0.25) in maze.facts([[0, 0.25, 0]], start=(0, 0), goal=(0, 2))
    with pytest.raises(reasoner.FactError, match=r"\(0, 1\) is 2"):
        maze.facts([[0, 2, 0]], start=(0, 0), goal=(0, 2))


def test_damaged_files_never_crash(tmp_path):
    rng = random.Random(0)
    readers = {"\n".join(MAZES): maze.predict, "a,b,c,d\n1,2,3,4\n": lambda path: maze.score(path, path)}
    readers["S?.\n.#.\n..T\n"] = maze.facts
    for text, reader in readers.items():
        for _ in range(120):
            data = bytearray(text.encode())
            for _ in range(rng.randint(1, 4)):
                at = rng.randrange(len(data))
                data[at : at + rng.randint(0, 3)] = rng.choices(b'ST.#?,;"\n\0\xff 1e-', k=rng.randint(1, 2))
            with suppress(reasoner.ReasonerError):
                assert reader(written(tmp_path, bytes(data))) is not None


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["maze", *map(str, arguments)])
    return stop.value.code


def test_the_commands_fit_predict_and_score(tmp_path, capsys):
    mazes, answers = maze.generate(12, shape=(6, 8))
    data = written(tmp_path, "\n".join(one.replace("\n", "") for one in mazes), "data.csv")
    truth, model, out = (tmp_path / name for name in ("truth.csv.gz", "prior.npz", "out.csv"))
    maze.save_predictions(answers, truth)
    assert run("fit", data, truth, "-o", model, "--width", 8) == 0
    assert run("predict", data, "--model", model, "-o", out, "--width", 8) == 0
    assert np.loadtxt(out, delimiter=",") == pytest.approx(maze.predict(mazes, model), abs=1e-4)
    assert run("score", out, truth) == 0
    printed = capsys.readouterr()
    assert "Predicting" in printed.err
    assert printed.out.split()[-2:] == ["total", f"{maze.score(out, answers).total:.4f}"]

    before = out.read_bytes()
    assert run("predict", data, "-o", out) == run("predict", out, "-o", out) == 1
    assert out.read_bytes() == before
    assert "data.csv, line 1: 48 cells" in capsys.readouterr().err


def test_the_command_for_one_maze(tmp_path, capsys):
    file, show = written(tmp_path, "S?T\n.?.\n...\n", "maze.txt"), tmp_path / "heat.png"
    assert run("solve", file, "--query", "path", "--given", "obstacles = 2", "--json", "--show", show) == 0
    assert json.loads(capsys.readouterr().out)["answer"] == "6"
    with Image.open(show) as image:
        assert image.width > 400
