"""Banks as they are published, keys in their usual forms, and grading a column of responses."""

import csv
import json
import random
import subprocess
import sys

import numpy as np
import pytest

from reasoner import ReasonerError
from reasoner.adapters import Scene, banks
from reasoner.adapters.cli import main
from reasoner.facts import Value

DICE = "This is one of two dice. Their total is 7. What does the other show?"
ROWS = {"a": {"question": "x = 1", "answer": "1"}, "b": {"question": "x = 2", "answer": "3"}}
FOUND = [("a", "agrees"), ("b", "key_differs")]


class Formulas(Scene):
    name = "formulas"

    def read(self, question, picture):
        return [question.original.splitlines()[0], Value("x")]


@pytest.fixture
def findings(here):
    def audited(cases, **options):
        records = banks.audit(cases, **here | {"scene": Formulas()} | options)
        return [(one["id"], one["error"] or one["finding"]) for one in records]

    return audited


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "whole",
    [
        ROWS,
        {"version": 2, "data": [{"id": name} | row for name, row in ROWS.items()]},
        {"id": {"0": "a", "1": "b"}, "question": {"0": "x = 1", "1": "x = 2"}, "answer": {"0": 1, "1": 3}},
    ],
)
def test_one_json_object(whole, indent, findings, tmp_path):
    (bank := tmp_path / "bank.json").write_text(json.dumps(whole, indent=indent))
    assert findings(bank) == FOUND


def test_a_folder_of_parquet_shards(findings, tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    with pytest.raises(ReasonerError, match="no Parquet files"):
        findings(tmp_path)
    (tmp_path / "data").mkdir()
    for number in (10, 2):
        keys = pyarrow.array([0.3], pyarrow.float32())
        table = pyarrow.table({"id": [number], "question": ["10x = 3"], "answer": keys})
        parquet.write_table(table, tmp_path / "data" / f"part-{number}.parquet")
    assert findings(tmp_path) == [(2, "agrees"), (10, "agrees")]


@pytest.mark.parametrize(
    ("choices", "right", "wrong"),
    [
        ({"text": ["5", "1"], "label": ["A", "B"]}, "B", "A"),
        ({"text": np.array(["5", "1"]), "label": np.array(["1", "2"])}, "2", "1"),
        ([{"label": "B", "text": "1"}, {"label": "A", "text": "5"}], "B", "A"),
        ('{"text": ["5", "1"], "label": ["A", "B"]}', "B", "A"),
        (np.array(["5", "1"], object), np.array(["B"]), "5"),
    ],
)
def test_labelled_choices_and_arrays(choices, right, wrong, findings):
    rows = [{"question": "x = 1", "choices": choices, "answerKey": key} for key in (right, wrong)]
    assert findings(rows) == [(1, "agrees"), (2, "key_differs")]


def test_keys_as_other_countries_write_them(findings):
    asked = [("2*x = 5", "2,5"), ("x = 4100", "4.100"), ("x = 4100", "4.200"), ("x = 12", "１２")]
    found = findings([{"question": equation, "answer": key} for equation, key in asked])
    assert found == [(1, "agrees"), (2, "unclear_key"), (3, "key_differs"), (4, "agrees")]


@pytest.mark.parametrize(
    ("keys", "found"),
    [
        (None, ["unclear_key", "unclear_key", "agrees"]),
        ("text", ["key_differs", "key_differs", "agrees"]),
        ("from-0", ["agrees", "key_differs", "unclear_key"]),
        ("from-1", ["key_differs", "agrees", "key_differs"]),
    ],
)
def test_keys_that_may_be_positions(keys, found, findings):
    rows = [{"question": "x = 3", "choices": [2, 3, 1], "answer": key} for key in (1, 2, 3)]
    assert [one for _, one in findings(rows, keys=keys)] == found


@pytest.mark.parametrize(
    "content",
    ['{"b": 3, "a": 1}', '{"a": {"answer": 1}, "b": {"answer": 3}}', "Problem ID;Answer\nb;3\na;1\na;1\n"],
)
def test_keys_in_a_second_file(content, findings, tmp_path):
    (keys := tmp_path / "keys").write_text(content)
    rows = [{"id": name, "question": row["question"]} for name, row in [*ROWS.items(), ("c", ROWS["a"])]]
    assert findings(rows, answers=keys) == [*FOUND, ("c", "no_key")]


def test_keys_that_cannot_be_joined(findings):
    with pytest.raises(ReasonerError, match='no column is called "id"'):
        findings([{"question": "x = 1"}], answers=[{"id": 1, "answer": 1}])
    with pytest.raises(ReasonerError, match="two different answers"):
        findings([{"id": 1, "question": "x = 1"}], answers=[{"id": 1, "answer": key} for key in (1, 2)])


def test_numbered_images(dice, here):
    image, question = dice.generate(0).image, f"<image 1> {DICE}"
    rows = [{"question": question, "image_1": image, "image_2": other} for other in (None, image)]
    rows.append({"question": DICE, "images": np.array([image, None], object)[:1]})
    assert [one["answer"] or one["error"] for one in banks.batch(rows, **here)] == ["3", "unsupported_image", "3"]


def test_pictures_outside_the_folder_are_counted_or_forbidden(dice, here, jsonl, tmp_path):
    (folder := tmp_path / "bank").mkdir()
    for path in (tmp_path / "far.png", folder / "near.png"):
        dice.generate(0).image.save(path)
    (folder / "link.png").symlink_to(tmp_path / "far.png")
    names = ["near.png", "../far.png", "link.png", str(tmp_path / "far.png")]
    jsonl(bank := folder / "bank.jsonl", [{"image": name, "question": DICE} for name in names])
    summary = banks.save_batch(bank, tmp_path / "out.jsonl", **here)
    assert (summary.outside_images, summary.errors) == (2, {})
    assert "--no-outside-images" in str(summary)
    errors = [one["error"] for one in banks.batch(bank, outside_images=False, **here)]
    assert errors == [None, *["outside_image"] * 3]


def test_an_output_that_would_not_be_what_its_name_says_is_refused(here, tmp_path):
    with pytest.raises(ReasonerError, match=r"out\.xlsx.*\.csv"):
        banks.save_batch([{"question": "x"}], tmp_path / "out.xlsx", **here)
    assert not list(tmp_path.iterdir())


def test_a_dask_client(findings):
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "n_workers": 1, "dashboard_address": None, "set_as_default": False}
    with distributed.Client(**options) as client:
        rows = [{"id": name} | row | {"question": f"Solve {row['question']}."} for name, row in ROWS.items()]
        assert findings(rows, executor=client, scene="plane") == FOUND


def test_grading_from_the_command_line(tmp_path, capsys):
    lines = ["id,prediction", "1,The answer is 0.5.", "2,=B", "3,no idea", "4,", "5,7"]
    (bank := tmp_path / "run.csv").write_text("\n".join(lines))
    (keys := tmp_path / "keys.json").write_text(json.dumps({"1": r"\frac12", "2": "A", "3": 4, "4": 4}))
    with pytest.raises(SystemExit, match="0"):
        main(["grade", str(bank), "--answers", str(keys), "-o", str(tmp_path / "grades.csv")])
    assert "right: 1 of 5 (20.0%)" in capsys.readouterr().out
    rows = list(csv.DictReader((tmp_path / "grades.csv").read_text().splitlines()))
    assert [one["error"] for one in rows[2:]] == ["unclear_response", "no_response", "no_key"]
    assert rows[1]["answer"] == "'=B"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_mathematical_text_survives_every_encoding(encoding, tmp_path):
    chance = random.Random(0)
    signs = ["x²", "½", "×", "÷", "“a”", "€5", "°", "±", "é", "2"] + ["√2", "≤", "π", "−3", "中"] * ("utf" in encoding)
    for rows in [*range(1, 25), 300]:
        keys = ["".join(chance.choices(signs, k=3)) for _ in range(rows)]
        text = "answer,response\n" + "1,\n" * chance.randint(0, 300) + "".join(f"{key},\n" for key in keys)
        (bank := tmp_path / "bank.csv").write_bytes(text.encode(encoding))
        assert [one["key"] for one in banks.grade(bank)][-rows:] == keys


def test_a_long_cell_is_read_and_the_limit_of_the_process_is_left_alone(tmp_path):
    (bank := tmp_path / "bank.csv").write_text(f"answer,response\n1,{' ' * 5}{'a ' * 100_000}\\boxed{{1}}\n")
    code = "import csv, sys; from reasoner.adapters import banks; print(next(banks.grade(sys.argv[1]))['grade'],"
    run = subprocess.run(
        [sys.executable, "-c", f"{code} csv.field_size_limit())", bank], capture_output=True, text=True
    )
    assert run.stdout.split() == ["right", "131072"]
