"""The tools. Each is a model of its arguments, and its docstring is what the agent reads."""

from __future__ import annotations

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

import reasoner
from reasoner._runtime.deadline import clock_stopped, time_limit
from reasoner._runtime.errors import FactError
from reasoner._terms import shown
from reasoner.adapters.agents.limits import Limits
from reasoner.facts import Fact, Query, loads
from reasoner.facts.storage import FORMAT, VERSION

Reply = dict[str, Any]
Entry = str | dict[str, Any]
Written = str | bool | int | float
_PATH = "The path of a picture file."
Region = Annotated[
    list[float] | None, Field(min_length=4, max_length=4, description="Read only [x0, y0, x1, y1], in pixels.")
]
Range = Annotated[
    list[float] | None,
    Field(min_length=2, max_length=2, description="[low, high] at the plot's edges, if this axis has no numbers."),
]


class Tool(BaseModel):
    # A misspelt argument must not be passed over: the answer would be to another question.
    model_config = ConfigDict(extra="forbid")

    def run(self, limits: Limits) -> Reply:
        raise NotImplementedError


class Solve(Tool):
    """Solve a problem that you state as facts, exactly and with proof. Use it for word problems, puzzles and optima.

    A fact is a formula, such as "ann = 2*bob + 3":
    - arithmetic: + - * / ^ pi 15% sqrt abs floor ceil mod(a, b) min max if(condition, a, b); write x*y, not xy
    - conditions: = != < <= > >=, 0 < x <= 3, x in {1, 2, 5}, hat = "red", integer(n), distinct(a, b, c)
    - logic: and or not -> <->, count(p, q, x > 0)
    There is no trigonometry, log or unknown exponent. A name is any real number, so state what goes without saying:
    that a count is whole, that a length is positive. A fact can also be an object:
    {"type": "Integer", "names": ["a", "b"], "low": 0, "high": 9}
    {"type": "OneOf", "names": ["hat"], "values": ["red", "blue"]}
    {"type": "Chance", "name": "coin", "values": [0, 1], "probabilities": [0.5, 0.5]}, with decimals

    The query is a formula, a condition (answered yes or no), one of these objects, or a list of such:
    {"type": "Greatest", "quantity": "3*a + b"}, and likewise Least, Solutions (all values) and Count (how many)
    {"type": "Estimate", "quantity": "coin = 1"} for a probability or a mean
    {"type": "Rewrite", "expression": "x^2 - 1", "form": "factored"}, or "expanded" or "simplified"

    The status is UNIQUE (proven), INCOMPLETE (the facts leave it open), CONFLICT (they clash), ESTIMATE (chances
    weigh it) or UNKNOWN (not decided). `world` is one case that fits the facts, and attains any optimum.
    """

    facts: list[Entry]
    query: Entry | list[Entry] | None = Field(None, description="What to find; without it, every unknown.")

    def run(self, limits: Limits) -> Reply:
        asked = [] if self.query is None else self.query if isinstance(self.query, list) else [self.query]
        result = reasoner.solve(_facts(self.facts), list(map(_query, asked)) or None, timeout=limits.seconds)
        reply, world = _verdict(result), result.world if self.facts else None
        return reply | ({"world": {name: shown(value) for name, value in world.items()}} if world else {})


class Ask(Tool):
    """Answer an English question on school algebra or coordinate geometry, or on a picture of a graph, a coordinate
    plane, an abacus, a row of digits or a maze. Give the question as it is written. The statuses are those of solve.

    Words that it does not know are declined, never guessed, and so are story problems: state those to solve. A
    refusal lists the `facts` that were understood, which solve takes as they are.
    """

    question: str
    image: str | None = Field(None, description=_PATH)
    region: Region = None
    x_range: Range = None
    y_range: Range = None

    def run(self, limits: Limits) -> Reply:
        image = None if self.image is None else limits.picture(self.image)
        options = self.model_dump(include={"region", "x_range", "y_range"})
        return _verdict(reasoner.ask(self.question, image, timeout=limits.seconds, **options))


class ReadPlot(Tool):
    """Measure a picture of a plot with linear axes: its markers, lines, shapes and curves, in the axes' units.

    Each `tolerance` is [x, y]. Look at `doubts`, and at an axis's `warning`, before you rely on the list. To compute
    with a reading, give solve {"type": "Measured", "quantity": "a", "value": 2.98, "tolerance": 0.05}.
    """

    image: str = Field(description=_PATH)
    region: Region = None
    x_range: Range = None
    y_range: Range = None

    def run(self, limits: Limits) -> Reply:
        image = limits.picture(self.image)
        with clock_stopped():
            from reasoner.adapters.agents.plots import plot_data
            from reasoner.perception import read_plot
        return plot_data(read_plot(image, **self.model_dump(exclude={"image"})))


class Grade(Tool):
    """Judge a response against an answer key, by value: 1/2 matches 0.5, and x^2 - 1 matches (x - 1)(x + 1).

    Give the response whole, in plain text or LaTeX. Its final answer is found, and comes back as `answer`; offering two
    is wrong. The `grade` is right, wrong or not_judged, which is not wrong: `explanation` then says why. The key itself
    is not checked: solve does that.
    """

    key: Written = Field(description="A number, formula, point, set, interval, or a choice's letter or text.")
    response: Written
    choices: list[Written] | None = Field(None, description="The texts of options A, B and so on.")
    keys: Literal["text", "from-0", "from-1"] | None = Field(
        None, description="What a key that is a whole number is: a choice's text, or its position."
    )
    tolerance: float | None = Field(
        None, ge=0, allow_inf_nan=False, description="Absolute. Without it, a decimal must be rounded rightly."
    )

    def run(self, limits: Limits) -> Reply:
        with clock_stopped():
            from reasoner.adapters.banks import grade
        # As a bank's row: `reasoner.grade` does not say what it took for the answer, or why it cannot judge.
        row = {"answer": self.key, "response": self.response, "choices": self.choices}
        with time_limit(limits.seconds):
            [record] = grade([row], keys=self.keys, tolerance=self.tolerance)
        return {name: record[name] for name in ("grade", "answer", "error", "explanation") if record[name]}


TOOLS: dict[str, type[Tool]] = {"solve": Solve, "ask": Ask, "read_plot": ReadPlot, "grade": Grade}


def _facts(entries: list[Entry]) -> list[Fact]:
    return loads(json.dumps({"format": FORMAT, "version": VERSION, "facts": entries}))


def _query(entry: Entry) -> Query:
    try:
        [query] = _facts([{"type": "Value", "quantity": entry} if isinstance(entry, str) else entry])
    except FactError as error:
        raise FactError(f"query: {str(error).removeprefix('fact 1: ')}", error.code) from None
    if not isinstance(query, Query):
        raise FactError(f"query: {type(query).__name__} is a fact, and belongs among the facts", "bad_query")
    return query


def _verdict(result: reasoner.Result) -> Reply:
    return {
        "status": result.status.name,
        "answer": result.answer,
        "confidence": round(result.confidence, 6),
        "explanation": result.explain(),
    }
