import base64
import gzip
import io
import json
import random

import numpy as np
import pytest

from reasoner import ReasonerError
from reasoner.adapters import Scene
from reasoner.adapters.banks import audit, batch
from reasoner.facts import Option, Value

QUESTION = "This is one of two dice. Their total is 7. What does the other show?"
TABLE = f'id,image,question,answer\né1,pics/a.png,"{QUESTION}",{{key}}\n2,pics/a.png,"{QUESTION}",9\n'


@pytest.fixture
def picture(dice, tmp_path):
    """A die that shows 4, saved as pics/a.png."""
    (tmp_path / "pics").mkdir()
    image = dice.generate(0).image
    image.save(tmp_path / "pics" / "a.png")
    return image


def findings(cases, **options):
    return [(record["id"], record["finding"]) for record in audit(cases, **options)]


SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16 tabs": lambda text: text.replace(",", "\t").encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").replace("/", "\\").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "semicolons": lambda text: ("sep=;\n" + text.replace(",", ";").replace(";3\n", ";3,0\n")).encode(),
    "headers": lambda text: text.replace(
        "id,image,question,answer", "Problem ID, IMAGE_PATH,Prompt,GroundTruth"
    ).encode(),
    "title and blanks": lambda text: ('Question\nDice, "set 1\n,,,\n\n' + text.replace("\n", "\n,,,\n\n")).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_tables_as_people_save_them(way, picture, tmp_path, here):
    (bank := tmp_path / "bank.csv").write_bytes(SAVED[way](TABLE.format(key=3)))
    assert findings(bank, **here) == [("é1", "agrees"), ("2", "key_differs")]


@pytest.mark.parametrize("written", ["a.png", r"C:\Users\someone\pics\a.png"])
def test_an_images_folder_named_columns_and_row_numbers(written, picture, tmp_path, here):
    (bank := tmp_path / "bank.tsv").write_text(f"Lösung\tFrage\timage\n3\t{QUESTION}\t{written}\n", "utf-8")
    columns = {"question": "frage", "answer": "Lösung"}
    assert findings(bank, images=tmp_path / "pics", columns=columns, **here) == [(1, "agrees")]


@pytest.mark.parametrize(
    "dump", [json.dumps, lambda rows: json.dumps(rows, indent=2), lambda rows: json.dumps(rows[0])]
)
def test_json(dump, picture, tmp_path, here):
    rows = [{"question_id": 5, "image": "pics/a.png", "prompt": "never asked", "question": QUESTION, "answer": 3}]
    (bank := tmp_path / "bank.json").write_text(dump(rows), "utf-16")
    assert findings(bank, **here) == [(5, "agrees")]


def test_pictures_in_the_rows(picture, tmp_path, here):
    data = (tmp_path / "pics" / "a.png").read_bytes()
    text = base64.b64encode(data).decode()
    cells = [picture, np.asarray(picture), data, io.BytesIO(data), {"bytes": data, "path": None}, [picture], text]
    rows = ({"image": cell, "question": QUESTION} for cell in [*cells, f"data:image/png;base64,{text}"])
    assert [record["answer"] for record in batch(rows, **here)] == ["3"] * 8


def test_parquet(picture, tmp_path, here):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    image = {"bytes": (tmp_path / "pics" / "a.png").read_bytes(), "path": "gone.png"}
    rows = [{"image": "gone.png", "decoded_image": image, "question": QUESTION, "answer": key} for key in (3, 4)]
    parquet.write_table(pyarrow.Table.from_pylist(rows), bank := tmp_path / "bank.parquet")
    assert findings(bank, **here) == [(1, "agrees"), (2, "key_differs")]
    bank.write_bytes(bank.read_bytes()[:-20])
    with pytest.raises(ReasonerError, match="damaged"):
        audit(bank, **here)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"id,text,answer\n1,a,2\n", 'no column is called "question".*id, text, answer'),
        (b"id,question\n1,a\n", 'no column is called "answer"'),
        (b'{"text": "a", "answer": 1}\n', 'no column is called "question"'),
        (b"question,answer,Answer\na,1,2\n", "two columns"),
        (b"question,answer,groundtruth\na,1,1\nb,1,2\n", "line 3.*--answer-column"),
        (b"PK\x03\x04....", "save the table as CSV"),
        (b"{broken\n", "line 1: this is not JSON"),
    ],
)
def test_what_is_unclear_stops_the_run_and_says_why(content, cause, tmp_path, here):
    (bank := tmp_path / "bank.csv").write_bytes(content)
    with pytest.raises(ReasonerError, match=f"bank.csv.*{cause}"):
        audit(bank, **here)


def test_a_bad_row_costs_that_row(picture, tmp_path, here):
    good = f"pics/a.png,{QUESTION},3"
    lines = ['pics/a.png,"never closed,3', good, "pics/a.png,a, b,3", "gone.png,x,3", "bank.csv,x,3", "pics/a.png,,3"]
    (bank := tmp_path / "bank.csv").write_text("\n".join(["image,question,answer", *lines, good[:-1], good]))
    records = list(audit(bank, **here))
    assert [record["error"] for record in records] == [
        "bad_row", None, "bad_row", "missing_image", "unsupported_image", "bad_row", "no_key", None,
    ]  # fmt: skip
    assert "line 2: a quotation mark" in records[0]["explanation"]
    assert "gone.png" in records[3]["explanation"]
    assert "bank.csv" in records[4]["explanation"]


def test_an_endless_line_is_refused_without_being_read_whole(tmp_path, here, monkeypatch):
    monkeypatch.setattr("reasoner.adapters.tables.MAX_ROW_CHARACTERS", 1000)
    (bank := tmp_path / "bank.csv").write_bytes(gzip.compress(b"question\n" + b"x" * 10**6)[:-50])
    with pytest.raises(ReasonerError, match="line 2 is too long"):
        batch(bank, **here)


class Lettered(Scene):
    name = "lettered"

    def read(self, question, picture):
        stem, *lines = question.original.splitlines()
        return [stem, *(Option(line[0], f"x = {line[3:]}") for line in lines)] if lines else [stem, Value("x")]


@pytest.mark.parametrize(
    "choices",
    [
        [7, 0.5],
        '["7", "1/2"]',
        "['7' '1/2']",
        "7|1/2",
        "A. 7 B. 1/2",
        "(A) 7; (B) 1/2",
        "7, 1/2",
        {"B": "1/2", "A": "7"},
    ],
)
def test_choices_and_keys_by_letter_or_text(choices, here):
    rows = [{"question": "2x = 1", "choices": choices, "answer": key} for key in ("B", "0.5", "(a)", 7, 1)]
    found = [finding for _, finding in findings(rows, **here | {"scene": Lettered()})]
    assert found == ["agrees", "agrees", "key_differs", "key_differs", "not_read"]


def test_choices_that_a_scene_cannot_read_are_matched_by_value(picture, here):
    rows = [{"image": picture, "question": QUESTION, "choices": [5, 3], "answer": key} for key in ("B", "A", "3")]
    assert findings(rows, **here) == [(1, "agrees"), (2, "key_differs"), (3, "agrees")]


def test_a_row_s_tolerance_comes_before_the_run_s(here):
    rows = [{"question": "x = 1", "answer": 1.1, "tolerance": tolerance} for tolerance in (None, "0,01", "wide")]
    found = findings(rows, tolerance=0.2, **here | {"scene": Lettered()})
    assert found == [(1, "agrees"), (2, "key_differs"), (3, "not_read")]


def test_damaged_files_give_records_or_our_own_error(tmp_path, here):
    chance, bank = random.Random(0), tmp_path / "bank"
    row = {"id": 1, "image": None, "question": "x = 1", "answer": [1], "choices": {"A": 1, "B": 2}, "tolerance": 0}
    table = 'id;image;question;answer;choices\n1;;"x = 1";1;1|2\n2;a.png;x = 2;2;\n'
    samples = [table.encode(), table.encode("utf-16"), gzip.compress(table.encode(), mtime=0)]
    samples += [(json.dumps(row) + "\n").encode() * 2, json.dumps([row], indent=1).encode()]
    outcomes = set()
    for _ in range(250):
        data = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 3)] = chance.choice(
                [b"", *(bytes([one]) for one in b'",;\n\0\xff{[]:\\9')]
            )
        bank.write_bytes(data)
        try:
            outcomes |= {record["error"] for record in audit(bank, **here | {"scene": Lettered()})}
        except ReasonerError as error:
            outcomes.add(error.code)
    assert {None, "bad_row", "bad_table"} <= outcomes
    assert "crash" not in outcomes
