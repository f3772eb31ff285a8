"""One problem's chances, weighed: the possible answers with their probabilities, and the assignments behind them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import sympy

from reasoner._problem import parts_of
from reasoner._runtime.deadline import GaveUp, check_time
from reasoner._terms import Term, build
from reasoner._terms.symbolic import value_of
from reasoner.engines.definitions import TOO_DEEP, Reduced, assembled
from reasoner.engines.elimination.circuit import OPEN, Circuit, Output, Spelling
from reasoner.engines.elimination.gates import Gate, Variable
from reasoner.engines.elimination.layers import TooWide, eliminated
from reasoner.engines.elimination.search import likeliest_answers
from reasoner.engines.elimination.trellis import Trellis, branches, logarithm
from reasoner.engines.system import is_opaque

MAX_ANSWERS_LISTED = 100_000
MAX_ANSWERS_SEARCHED = 100
# Where searching is possible, or nothing is asked, listing gets only this share of the memory.
_LISTING_SHARE = 2**-5


def decoded(outputs: Sequence[Output], entries: Sequence[Any]) -> list[Any]:
    check_time()
    return [output.decode(entry) for output, entry in zip(outputs, entries, strict=True)]


def open_edges(trellis: Trellis, outputs: Sequence[Output]) -> np.typing.NDArray[np.bool_]:
    """The last layer's edges at which the answer is still open, though every chance is pinned."""
    last = trellis.layers[-1]
    is_open = np.array([any(map(Output.is_open, outputs, entries)) for entries in last.entries], np.bool_)
    return branches(last) | is_open[last.choices]


def inferred(reduced: Reduced) -> Inference:
    try:
        return Inference(reduced)
    except RecursionError:
        raise GaveUp(TOO_DEEP) from None


class Inference:
    """`distribution` has every possible answer if `complete`, and else the most probable ones.

    If the answer is open, `open_case` is values for the chances that leave it so, and nothing is weighed.
    """

    def __init__(self, reduced: Reduced) -> None:
        self.reduced, self._asked = reduced, reduced.shape
        self.circuit = circuit = Circuit(self.reduced)
        self._outputs = [circuit.output(term) for term in self.reduced.asked]
        self._tables = {
            name: np.array([[probability for _, probability in chance._possible()]])
            for name, chance in self.reduced.chances.items()
        }
        self.distribution: dict[Any, float] = {}
        self.log_evidence, self.complete = -math.inf, True
        self.open_case: dict[str, Term] | None = None
        spellings = [circuit.spelling(term) for term in self.reduced.asked]
        size = math.prod(span[1] - span[0] + 1 for output in self._outputs if (span := output.gate.span))
        if size <= MAX_ANSWERS_LISTED or (len(spellings) == 1 and spellings[0] is None) or not self._is_searchable():
            self._list(1.0 if self._outputs else _LISTING_SHARE)
            return
        try:
            self._list(_LISTING_SHARE)
        except TooWide:
            self._search(spellings)

    def _is_searchable(self) -> bool:
        """Whether the chances alone are sure to settle the answer."""
        others = {name for term in self.reduced.asked for name in term.names} - self.reduced.chances.keys()
        if any(map(self.reduced.is_free, others)):
            return False
        return not others or not self._eliminated({}, []).loose

    def _eliminated(self, early: dict[str, Gate], last: list[Gate], share: float = 1.0) -> Trellis:
        return Trellis(eliminated(self.circuit.required, [*self.circuit.variables.values()], early, last, share))

    def _list(self, share: float) -> None:
        self._trellis = trellis = self._eliminated({}, [output.gate for output in self._outputs], share)
        if trellis.is_empty:
            return
        if (undecided := open_edges(trellis, self._outputs)).any():
            last = trellis.layers[-1]
            marked = last._replace(entries=[False, True], choices=undecided.astype(np.int32))
            self._trellis = Trellis([*trellis.layers[:-1], marked])
            self._tables[""] = np.array([self._trellis.layers[-1].entries], np.float64)
            self.open_case = next(self.assignments())[0]
            return
        (chances,), (self.log_evidence,) = trellis.distribution(self._tables, 1)
        answers = (assembled(self._asked, iter(decoded(self._outputs, row))) for row in trellis.layers[-1].entries)
        self.distribution = dict(zip(answers, chances.tolist(), strict=True))

    def _search(self, spellings: Sequence[Spelling | None]) -> None:
        circuit, early, asked = self.circuit, {}, set()
        # A chance that is asked for is its own layer; any other part gets one.
        names = [
            gate.name if isinstance(gate, Variable) and gate.role == "chance" else f"!{at}"
            for at, (gate, _) in enumerate(self._outputs)
        ]
        for term, name, (gate, _), spelling in zip(self.reduced.asked, names, self._outputs, spellings, strict=True):
            asked |= {digit.name for digit in spelling.digits} if spelling else {name}
            if spelling:
                circuit.spell(term, spelling)
            elif name not in self.reduced.chances:
                early[name] = gate
        self._trellis = trellis = self._eliminated(early, [])
        if trellis.is_empty:
            return
        (self.log_evidence,) = trellis.distribution(self._tables, 1)[1]
        found, complete = likeliest_answers(trellis, self._log_weights()[0], asked)
        self.complete = complete and len(found) <= MAX_ANSWERS_SEARCHED
        entries = {layer.name: layer.entries for layer in trellis.layers}

        def entry(name: str, spelling: Spelling | None, choices: dict[str, int]) -> Any:
            if spelling:
                return spelling.number([choices[digit.name] for digit in spelling.digits])
            return entries[name][choices[name]][0] if name in early else entries[name][choices[name]]

        for choices, weight in found[:MAX_ANSWERS_SEARCHED]:
            row = [entry(name, spelling, choices) for name, spelling in zip(names, spellings, strict=True)]
            answer = assembled(self._asked, iter(decoded(self._outputs, row)))
            self.distribution[answer] = math.exp(weight - self.log_evidence)

    def _log_weights(self) -> np.typing.NDArray[np.float64]:
        return logarithm(self._trellis.weights(self._tables, 1))

    def posteriors(self) -> dict[str, dict[Any, float]]:
        log_weights = self._log_weights()
        (chances,) = np.exp(self._trellis.log_slopes(log_weights)[1] + log_weights)
        found = {}
        for name, chance in self.reduced.chances.items():
            shares = dict(zip(self.circuit.values[name], chances[self._trellis.slots[name]].tolist(), strict=True))
            found[name] = {value_of(value): shares.get(value, 0.0) for value in chance.values}
        return found

    def assignments(self) -> Iterator[tuple[dict[str, Term], float]]:
        """Values for the chances, the most probable first, each with its log-probability before any evidence."""
        for choices, weight in self._trellis.best_paths(self._log_weights()[0]):
            yield {name: self.circuit.values[name][choices[name]] for name in self.reduced.chances}, weight

    def pins(self, values: dict[str, Term]) -> list[Term]:
        return [build.eq(self.reduced.domains.variable(name), value) for name, value in values.items()]

    def bounds(self) -> Any:
        """An interval round a number's possible values; a tuple of them for a point."""
        parts = parts_of(self._asked)
        if any(part.sort != "number" for part in parts) or parts not in ([self._asked], list(self._asked.args)):
            return None
        if any(map(is_opaque, self.reduced.asked)):
            return None
        ends: Sequence[Any] = [None if output.is_open(OPEN) else output.gate.span for output in self._outputs]
        if self.complete:
            ends = [*zip(*self.distribution, strict=True)] if parts != [self._asked] else [self.distribution]
        if None in ends:
            return None
        return assembled(self._asked, (sympy.Interval(min(values), max(values)) for values in ends))
