import json
import random
from pathlib import Path

import attrs
import jsonschema
import pytest

import reasoner
from reasoner import Source
from reasoner.adapters import load_facts, save_facts
from reasoner.facts import AllDifferent, Count, Integer, Measured, OneOf, Option, Relation, Value, dumps, loads, schema

STORED = Path(__file__).parent / "stored"


@attrs.frozen
class Older(reasoner.Fact):
    elder: str
    younger: str
    years: int = 1

    def constraints(self):
        return [f"{self.elder} = {self.younger} + {self.years}"]


FACTS = [
    Relation("2(x - 1) + y^2 = 7 or not |x| > 1/3", source=Source(text="words “é”", span=(0, 5), confidence=0.9)),
    Integer("n m", 0, 9),
    OneOf("hat", ["red", 'a "b"']),
    AllDifferent(["n", "m + 1"]),
    Measured("y", 2.98, 0.05, step=None, source=Source(box=(1, 2, 3.5, 4), path=[(1, 2)], kind="measured")),
    Option("A", "n = 1", box=(0, 0, 1, 1)),
    Older("n", "m", 2),
    Value("(x, y)", decimals=2, label="P", working=["x"]),
    Count("k", where="k^2 = n"),
]


def test_facts_come_back_from_a_file_unchanged_and_fit_the_schema(tmp_path):
    save_facts(FACTS, tmp_path / "facts.json")
    assert load_facts(tmp_path / "facts.json") == FACTS
    jsonschema.Draft202012Validator.check_schema(schema())
    jsonschema.validate(json.loads(dumps(FACTS)), schema())


def test_the_schema_refuses_what_loading_refuses():
    document = {"format": "reasoner.facts", "version": 1, "facts": [{"type": "Measured", "quantity": "x"}]}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, schema())
    with pytest.raises(reasoner.FactError, match='fact 1: Measured needs the field "value"'):
        loads(json.dumps(document))


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.name)
def test_files_stored_by_a_release_give_the_same_answer(path):
    assert reasoner.solve(load_facts(path)).answer == path.with_suffix(".answer").read_text("utf-8").strip()


def test_every_built_in_fact_type_is_in_a_stored_file():
    stored = {entry["type"] for path in STORED.glob("*.json") for entry in json.loads(path.read_text("utf-8"))["facts"]}
    offered = {entry["$ref"].split("/")[-1] for entry in schema()["properties"]["facts"]["items"]["anyOf"][1:]}
    assert stored == {name for name in offered if "." not in name}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"facts": []}', "not a facts document"),
        ('{"format": "reasoner.facts", "version": 99, "facts": []}', "version 99"),
        ('{"format": "reasoner.facts", "version": 1, "facts": [], "facts": []}', "given twice"),
        ('{"format": "reasoner.facts", "version": 1, "facts": ["x = 1", {"type": "os.system"}]}', "fact 2.*os.system"),
        ('{"format": "reasoner.facts", "version": 1, "facts": [{"type": "Real", "names": ["x"], "lo": 1}]}', '"lo"'),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_fault(text, words, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(reasoner.ReasonerError, match=f"bad.json: .*{words}"):
        load_facts(tmp_path / "bad.json")


def mutated(rng, value):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mutated(rng, value[key])
        return value
    return rng.choice([None, True, -1, 0, 1e308, 10**400, float("nan"), "", "x", "1/0", "(1, 2)", [], [[]], {}, ["x"]])


def test_a_damaged_document_gives_a_verdict_or_an_error_of_ours():
    rng, outcomes = random.Random(0), set()
    documents = [dumps(FACTS), *(path.read_text("utf-8") for path in sorted(STORED.glob("*.json")))]
    for _ in range(300):
        document = json.loads(rng.choice(documents))
        document["facts"] = mutated(rng, document["facts"])
        try:
            outcomes.add(type(reasoner.solve(loads(json.dumps(document)), timeout=0.5)))
        except reasoner.ReasonerError as error:
            outcomes.add(type(error))
    assert {reasoner.Result, reasoner.FactError} <= outcomes


def document(*entries):
    return f'{{"format": "reasoner.facts", "version": 1, "facts": [{", ".join(entries)}]}}'


@pytest.mark.parametrize(
    ("entry", "answer"),
    [
        ('{"type": "Measured", "quantity": "x", "value": 0.987654321, "tolerance": 0}', "987654321/1000000000"),
        ('{"type": "OneOf", "names": ["x"], "values": [1.00000000000000000001]}', f"{10**20 + 1}/{10**20}"),
        ('{"type": "Point", "name": "x", "x": 1e-3, "y": 2.5E30}', f"(1/1000, {25 * 10**29})"),
        ('{"type": "OneOf", "names": ["x"], "values": ["dark green"]}', "dark green"),
        ('{"type": "OneOf", "names": ["x"], "values": ["red"]}', "red"),
        ('{"type": "Chance", "name": "x", "probabilities": [0, 1], "values": ["7", "n/a (other)"]}', "n/a (other)"),
    ],
)
def test_numbers_are_as_written_and_words_need_no_second_quotes(entry, answer):
    jsonschema.validate(json.loads(document(entry)), schema())
    assert reasoner.solve(loads(document(entry))).answer == answer


@pytest.mark.parametrize(
    "entry",
    [
        '{"type": "Real", "names": []}',
        '{"type": "Real", "names": ["x"], "low": "small"}',
        '{"type": "Measured", "quantity": "x", "value": 1, "tolerance": -1}',
        '{"type": "Value", "quantity": "x", "decimals": 99}',
        '{"type": "Relation", "formula": "x = 1", "source": {"confidence": 2}}',
        '{"type": "Cell", "row": -1, "column": 0, "state": "wall"}',
        '{"type": "Polynomial", "name": " ", "degree": 2}',
        '{"type": "Polynomial", "name": "p", "degree": 1000}',
    ],
)
def test_the_schema_has_each_fields_limits(entry):
    assert not jsonschema.Draft202012Validator(schema()).is_valid(json.loads(document(entry)))
    with pytest.raises(reasoner.FactError):
        loads(document(entry))
