"""Slots and patterns that many concepts share."""

from __future__ import annotations

from reasoner._terms import Term, build
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import Slot

NUMBER = Slot("number", needed=True)
FIGURE = Slot("figure", needed=True)
LEFT_NUMBER = Slot("number", "<", needed=True)
MOST = "(largest|greatest|biggest|highest|maximum|max|maximal|longest|most|larger|greater|bigger|longer|higher)"
LEAST = "(smallest|least|lowest|minimum|min|minimal|shortest|fewest|smaller|lesser|shorter|lower)"
MORE, LESS = "(greater|more|larger|bigger|longer|higher|farther)", "(less|smaller|shorter|lower|fewer|lesser)"


# The words for each number of times.
TIMES = {2: "twice | (two|2) times", 3: "thrice | (three|3) times", 4: "(four|4) times"}
# A "bound", such as "at least 5", is a condition on this.
BOUNDED = build.name("the bounded")


def within(value: Term, bound: Term) -> Term:
    return build.substitute(bound, {BOUNDED.atom: value})


def either(*words: str) -> str:
    """Return the pattern for a choice among two or more of these, such as "greater, less or equal"."""
    one = f"({'|'.join(words)})"
    return f"{one} ([','] {one})+ [','] or {one} | {one} [','] (or|'/') {one} [[','] (or|'/') {one}]"


BESIDES = (
    "excluding | except [for] | other than | (apart|aside) from | (not|without) (counting|including) | ignoring"
    " | exclude | ignore | do not (count|include) | (leave|leaving|miss) out | omit | skip"
    " | erase | delete | remove | (rub|cross) out | cover up"
)


def pair(context: Context, it: list[Term]) -> list[Term]:
    if len(it) != 2:
        raise context.error("two numbers are needed for")
    return it
