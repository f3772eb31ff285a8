import json
import random
import runpy
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import reasoner
from reasoner.adapters import maze

SHAPE = (14, 14)


@pytest.fixture(scope="module")
def caves():
    return maze.fit(*maze.generate(400, family="caves", hiding="blocks", shape=SHAPE))


def test_structure_is_learnt(caves):
    mazes, answers = maze.generate(100, family="caves", hiding="blocks", shape=SHAPE, seed=1)
    learnt, plain = (maze.score(maze.predict(mazes, prior, samples=512), answers) for prior in (caves, None))
    assert learnt.total > plain.total + 0.02


def test_a_prior_gives_chances_to_one_maze(caves):
    rows = ["S" + "." * 12 + "T"] + ["." * 14] * 3 + ["...?.....###.."] + ["........#####."] * 2
    rows += ["........##?##.", "........#####.", ".........###.."] + ["." * 14] * 4
    in_the_open, in_the_rock = (fact.chance for fact in maze.facts(rows, prior=caves) if getattr(fact, "chance", None))
    assert in_the_open < 0.1 < 0.9 < in_the_rock


def test_hiding_bias_is_learnt_from_the_answers():
    prior = maze.fit(*maze.generate(150, hiding="biased", shape=SHAPE))
    mazes, answers = maze.generate(100, hiding="biased", shape=SHAPE, seed=1)
    learnt, plain = ((maze.predict(mazes, one, samples=256) - answers)[:, 0].mean() for one in (prior, None))
    assert plain < -5 and abs(learnt) < 2


def test_predictions_depend_on_the_seed_alone(caves):
    mazes = maze.generate(50, family="mixed", hiding="mixed", shape=(9, 12))[0]
    expected = maze.predict(mazes, caves, samples=256, threads=1)
    assert (maze.predict(mazes, caves, samples=256, threads=4) == expected).all()
    assert (maze.predict(mazes[:9:-1], caves, samples=256) == expected[:9:-1]).all()
    assert (maze.predict(mazes, caves, samples=256, seed=1) != expected).any()


def test_rare_connections_and_odd_shapes_are_predicted(caves):
    walled = ["#" * 42] * 3
    one, two = ["S" + "?" * 40 + "T"], ["S" + "?" * 40 + "T", "." + "#" * 40 + ".", "." + "?" * 40 + "."]
    for prior in (None, caves):
        paths = maze.predict([walled + one + walled, walled + two + walled, ["ST"], list("S?T")], prior, samples=64)[
            :, 3
        ]
        assert paths[[0, 2, 3]].tolist() == [41, 1, 2] and 41 <= paths[1] <= 45


def test_answers_of_other_mazes_are_refused():
    mazes, answers = maze.generate(20)
    with pytest.raises(reasoner.ReasonerError, match=r"mazes\[\d+\]: its answer has .* in this order"):
        maze.fit(mazes, answers[::-1])
    with pytest.raises(reasoner.ReasonerError, match="20 mazes and 19 rows"):
        maze.fit(mazes, answers[1:])


def test_a_saved_prior_predicts_the_same(caves, tmp_path):
    caves.save(path := tmp_path / "prior.npz")
    mazes = maze.generate(3, shape=SHAPE)[0]
    assert (maze.predict(mazes, maze.Prior.load(path)) == maze.predict(mazes, caves)).all()
    assert path.stat().st_size < 200_000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2: this release reads up to version 1"),
        ({"format": "other"}, "not a maze prior"),
        ({"structure_0": np.zeros(3)}, "wrong shape"),
        ({"tail_0": np.full((2, 4), np.nan)}, "out of range"),
        ({"tail_0": np.full((2, 4), None)}, "wrong shape or type"),
    ],
)
def test_other_model_files_are_refused(caves, tmp_path, change, message):
    caves.save(path := tmp_path / "prior.npz")
    with np.load(path) as saved:
        arrays = {**saved, **change}
    np.savez(path, **arrays)
    with pytest.raises(reasoner.ReasonerError, match=message):
        maze.Prior.load(path)


def test_damaged_model_files_never_crash(caves, tmp_path):
    caves.save(path := tmp_path / "prior.npz")
    whole, rng = path.read_bytes(), random.Random(0)
    for _ in range(150):
        data = bytearray(whole[: rng.choice([len(whole)] * 5 + [rng.randrange(2000, len(whole))])])
        for _ in range(3):
            data[rng.randrange(-2000, 500)] = rng.randrange(256)
        path.write_bytes(data)
        with suppress(reasoner.ReasonerError):
            assert isinstance(maze.Prior.load(path), maze.Prior)


def test_the_notebook_writes_a_submission_from_the_data_that_it_is_told_to_use(tmp_path, monkeypatch, capsys):
    notebook = json.loads((Path(__file__).parents[3] / "examples/maze_contest.ipynb").read_text())
    script = tmp_path / "notebook.py"
    script.write_text("\n\n".join("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="set MAZE_DATA"):
        runpy.run_path(str(script))
    monkeypatch.setenv("MAZE_EXAMPLES", "10")
    runpy.run_path(str(script))
    assert "generated mazes" in capsys.readouterr().out
    monkeypatch.setenv("MAZE_DATA", str(Path("generated_mazes").rename("contest")))
    Path("contest/val_data.csv").unlink()
    with pytest.raises(FileNotFoundError, match=r"contest lacks val_data\.csv: "):
        runpy.run_path(str(script))
    with zipfile.ZipFile("submission.zip") as archive:
        assert archive.namelist() == ["submission_val.csv", "submission_test.csv"]
        for name in archive.namelist():
            rows = np.loadtxt(archive.open(name), delimiter=",")
            assert rows.shape == (3, 4) and (rows > 0).all()


def test_a_version_1_file_keeps_its_meaning(tmp_path):
    def regression(features):
        return [(features,), (features,), (features, 128), (128,), (128, 1), (1,)]

    shapes = {
        "structure": [(114, 96), (96,), (96, 32), (32,), (32, 1), (1,)],
        "hiding": regression(14),
        "tail": [(2, 4)],
    }
    shapes |= dict.fromkeys(("obstacles", "reachable", "components", "path"), regression(26))
    arrays = {}
    for name, part in shapes.items():
        for at, shape in enumerate(part):
            waves = np.sin(np.arange(1, np.prod(shape) + 1) ** 2.0).reshape(shape) / 5
            arrays[f"{name}_{at}"] = (
                abs(waves) + (at == 1) if name == "tail" or (at < 2 and name != "structure") else waves
            )
    np.savez(path := tmp_path / "prior.npz", format="reasoner.maze-prior", version=1, **arrays)
    rows = ["S.#?..#", ".??#.?.", "#..?..#", "..#??.T"]
    assert maze.predict([rows], path, samples=50_000)[0] == pytest.approx([8.26, 19.31, 1.10, 9], abs=0.02)
