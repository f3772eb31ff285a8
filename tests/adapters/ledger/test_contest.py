import gzip
import json
import random
import runpy
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from reasoner import ReasonerError
from reasoner.adapters import ledger
from reasoner.adapters.cli import main

EXAMPLES = Path(__file__).parents[3] / "examples"


def written(path, lines):
    path.write_text("\n".join(lines) + "\n")
    return path


def command(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["digits", *map(str, arguments)])
    return stop.value.code


def test_predict_and_score_with_the_bundled_model(tmp_path, contest, capsys):
    lines = contest(tmp_path / "images", 12)
    assert command("predict", tmp_path / "images", "-o", tmp_path / "out.csv") == 0
    assert (tmp_path / "out.csv").read_text().splitlines() == lines
    stripped = [line.lstrip("0").replace(",", ";") for line in lines[:-1]]
    assert (
        command(
            "score",
            tmp_path / "out.csv",
            written(tmp_path / "truth.csv", [*stripped, "12;99;" + lines[-1].split(",")[2]]),
        )
        == 0
    )
    assert capsys.readouterr().out.endswith("sum: 0.9167\nproduct: 1.0000\nscore: 0.9583\n")


def test_an_unreadable_image_is_named_and_the_rest_kept(tmp_path, strip, capsys):
    for name, digits in {"10": [1, 2], "9": [3] * 12, "=x": [4]}.items():
        Image.fromarray(255 - strip(digits)).save(tmp_path / f"{name}.png")
    (tmp_path / "11.png").write_bytes(b"not a picture")
    assert command("predict", tmp_path, "-o", tmp_path / "out.csv") == 1
    assert (tmp_path / "out.csv").read_text() == "id,sum,product\n9,36,531441\n10,3,2\n11,,\n'=x,4,4\n"
    assert "11.png" in capsys.readouterr().err


def test_a_missing_prediction_is_wrong_and_a_malformed_one_an_error(tmp_path):
    truth = written(tmp_path / "truth.csv", ["ID,Sum,Product", "001,36,6561", "002,4E+00,1", "Total,40,6562"])
    assert ledger.score(written(tmp_path / "a.csv", ["id,sum,product", '1.0,36.0,"6,561"']), truth)["score"] == 0.5
    for rows, words in [(["1,x,1"], "line 2"), (["1,4,1", "01,5,2"], "line 3"), (["7,4,1"], "none of its ids")]:
        with pytest.raises(ReasonerError, match=words):
            ledger.score(written(tmp_path / "b.csv", ["id,sum,product", *rows]), truth)


def test_damaged_tables_and_models_get_a_score_or_our_error(tmp_path, strip):
    rng, text = random.Random(0), b"id,sum,product\n001,36,6561\n002,4,1\n"
    (tmp_path / "truth.csv").write_bytes(text)
    for _ in range(150):
        damaged = bytearray(text)
        for _ in range(3):
            damaged[rng.randrange(len(text))] = rng.choice(b',;."\n 019e-\xff\0')
        (tmp_path / "damaged.csv").write_bytes(damaged)
        try:
            assert 0 <= ledger.score(tmp_path / "damaged.csv", tmp_path / "truth.csv")["score"] <= 1
        except ReasonerError as error:
            assert "damaged.csv" in str(error)
    Image.fromarray(strip([1])).save(tmp_path / "1.png")
    np.savez(tmp_path / "model.npz", header=np.frombuffer(b'{"version": 1, "layers": [], "notes": {}}', np.uint8))
    with pytest.raises(ReasonerError, match=r"model\.npz"):
        ledger.predict(tmp_path, tmp_path / "out.csv", model=tmp_path / "model.npz")


def test_fit_names_bad_rows_and_is_seeded(tmp_path, contest):
    pytest.importorskip("torch")
    lines = [line.rpartition(",")[0].lstrip("0") for line in contest(tmp_path / "images", 8)]
    (tmp_path / "images" / "000002.png").write_bytes(b"")
    labels = written(tmp_path / "labels.csv", [*lines[:-1], "8,37", "99,3"])
    reports = [ledger.fit(tmp_path / "images", labels, tmp_path / f"{run}.npz", steps=2) for run in "ab"]
    assert reports[0].rows == 6
    for words, problem in zip(["000002.png", "no 4 digits have sum 37", "line 10"], reports[0].problems, strict=True):
        assert words in problem
    with np.load(tmp_path / "a.npz") as one, np.load(tmp_path / "b.npz") as other:
        assert all(np.array_equal(one[key], other[key]) for key in one)


def test_the_notebook_learns_from_totals_and_writes_a_submission(tmp_path, contest, monkeypatch):
    pytest.importorskip("torch")
    data = tmp_path / "contest"
    labels = written(tmp_path / "truth.csv", contest(data / "test", 20, seed=1))
    written(data / "train_labels.csv", contest(data / "train_images", 120))
    shutil.copytree(data / "test", data / "val")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PRODUCT_SUM_STEPS", "50")
    cells = json.loads((EXAMPLES / "product_sum.ipynb").read_text())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    script = str(written(tmp_path / "notebook.py", code))
    with pytest.raises(FileNotFoundError, match="set PRODUCT_SUM_DATA"):
        runpy.run_path(script)
    monkeypatch.setenv("PRODUCT_SUM_DATA", str(data))
    runpy.run_path(script)
    with zipfile.ZipFile("submission.zip") as archive:
        assert archive.namelist() == ["submission_val.csv", "submission_test.csv"]
        assert ledger.score(archive.extract("submission_test.csv", "unpacked"), labels)["score"] > 0.7


def test_the_addition_example(tmp_path, strip, monkeypatch, capsys):
    pytest.importorskip("torch")
    labels = np.arange(120, dtype=np.uint8) % 10
    images = np.stack(np.hsplit(strip(labels), len(labels)))
    for half in ("train", "t10k"):
        (tmp_path / f"{half}-images-idx3-ubyte.gz").write_bytes(gzip.compress(bytes(16) + images.tobytes()))
        (tmp_path / f"{half}-labels-idx1-ubyte").write_bytes(bytes(8) + labels.tobytes())
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path), "--digits", "15", "--steps", "2"])
    runpy.run_path(str(EXAMPLES / "mnist_addition.py"), run_name="__main__")
    assert "of 4 (" in capsys.readouterr().out
