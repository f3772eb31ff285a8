"""The tables in docs/english.md are true."""

import re
import runpy
from pathlib import Path

import pytest

import reasoner

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "english.md").read_text("utf-8")
EXAMPLES = re.findall(r"^\|[^|]*\| ([^|]+) \| `([^`]+)` \|$", PAGE.split("## Refusals")[0], re.MULTILINE)


def test_the_examples_are_found():
    assert len(EXAMPLES) > 20


@pytest.mark.parametrize(("question", "answer"), EXAMPLES)
def test_example(question, answer):
    assert reasoner.ask(question).answer == answer


def test_the_concept_table_is_up_to_date():
    with_table = runpy.run_path(str(ROOT / "scripts" / "concept_table.py"))["with_table"]
    assert with_table(PAGE) == PAGE, "run python scripts/concept_table.py"
