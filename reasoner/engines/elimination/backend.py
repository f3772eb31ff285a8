"""The back end for chances: the possible answers with their probabilities, and the assignments behind them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

import attrs
import numpy as np
import sympy

from reasoner._problem import LIKELIEST_LISTED, MAX_CANDIDATES, Problem, parts_of
from reasoner._runtime import OutOfTime, check_time
from reasoner._runtime.deadline import share_of_time
from reasoner._terms import Term, build, shown, value_of
from reasoner.engines import likeliest
from reasoner.engines.backend import Evidence, NoWorld, Part, Survey, lazy
from reasoner.engines.definitions import Reduced, assembled
from reasoner.engines.elimination.circuit import Circuit, Output, Spelling
from reasoner.engines.elimination.gates import Gate, Variable
from reasoner.engines.elimination.layers import TooWide
from reasoner.engines.elimination.paths import branches
from reasoner.engines.elimination.trellis import Trellis, likeliest_answers, logarithm
from reasoner.engines.elimination.wiring import OPEN
from reasoner.engines.evidence import working_lines
from reasoner.engines.losses import as_float, estimate, flattened
from reasoner.engines.system import is_opaque
from reasoner.facts.queries import Goal, Loss

_CORRECTIONS_SHOWN = 6
# Probabilities that differ by less than this share are a tie.
_TIE = 1e-9
MAX_ANSWERS_LISTED = 100_000
MAX_ANSWERS_SEARCHED = 100
MAX_DERIVED_VALUES = 1000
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


class Inference:
    """`distribution` has every possible answer if `complete`, as `listing` demands, and else the most probable ones.

    If the answer is open, `open_case` is values for the chances that leave it so, and nothing is weighed.
    """

    def __init__(self, reduced: Reduced, *, listing: bool = False, share: float | None = None) -> None:
        self.reduced, self._asked = reduced, reduced.shape
        self.circuit = circuit = Circuit(self.reduced)
        self._outputs = [circuit.output(term) for term in self.reduced.asked]
        chances = reduced.chances.items()
        self._tables = {name: np.array([[share for _, share in chance._possible()]]) for name, chance in chances}
        self.distribution: dict[Any, float] = {}
        self.log_evidence, self.complete = -math.inf, True
        self.open_case: dict[str, Term] | None = None
        spellings = [circuit.spelling(term) for term in self.reduced.asked]
        size = math.prod(span[1] - span[0] + 1 for output in self._outputs if (span := output.gate.span))
        if listing or size <= MAX_ANSWERS_LISTED or spellings == [None] or not self._is_searchable():
            self._list(share or (1.0 if self._outputs else _LISTING_SHARE))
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
        trellis = Trellis(self.circuit.layers(early, last, share))
        self._tables |= {name: row[None] for name, row in self.circuit.table_weights(trellis.layers).items()}
        return trellis

    def _list(self, share: float) -> None:
        self._trellis = trellis = self._eliminated({}, [output.gate for output in self._outputs], share)
        if trellis.is_empty:
            return
        if (undecided := open_edges(trellis, self._outputs)).any():
            marked = trellis.layers[-1]._replace(entries=[False, True], choices=undecided.astype(np.int32))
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


def accepts(part: Part) -> bool:
    return not part.problem.maze and all(goal.kind == "value" for goal in part.problem.goals)


def survey(part: Part) -> Survey | NoWorld:
    """Plain values are weighed jointly, and each estimate by itself."""
    problem = part.problem
    plain = [at for at, goal in enumerate(problem.goals) if not goal.loss]
    estimates = [[at] for at, goal in enumerate(problem.goals) if goal.loss]
    proven, values, evidence = [False] * len(problem.goals), [None] * len(problem.goals), None
    for group in [plain, *estimates] if plain or not estimates else estimates:
        try:
            inference = Inference(Reduced(asking := problem.asking(group)).pruned(), listing=group in estimates)
        except TooWide:
            if group:
                raise
            return Survey([]) if part.system.find() else NoWorld()  # nothing is asked, so no weights are needed
        if inference.open_case is not None:
            return Survey(proven, open_case=problem.domains.pins(inference.open_case))
        if not (chances := inference.distribution):
            return NoWorld()
        best = _most_probable(chances)
        if group and (loss := problem.goals[group[0]].loss) and len(chances) > 1:
            best = assembled(asking.asked, _estimates(inference, loss))
        for index, at in enumerate(group):
            column = {row[index] for row in chances} if len(group) > 1 else chances
            proven[at], values[at] = inference.complete and len(column) == 1, best[index] if len(group) > 1 else best
        evidence = evidence or _Weighed(problem, asking, inference)
    return Survey(proven, values, evidence=evidence)


def _most_probable(chances: Mapping[Any, float]) -> Any:
    top = max(chances.values())
    return next(value for value, chance in chances.items() if chance >= top * (1 - _TIE))


def _estimates(inference: Inference, loss: Loss) -> Iterator[Any]:
    weights = np.array(list(inference.distribution.values()))
    for column in zip(*map(flattened, inference.distribution), strict=True):
        values, examples, which = np.unique(list(map(as_float, column)), return_index=True, return_inverse=True)
        yield estimate(values, np.bincount(which, weights), loss, [column[at] for at in examples].__getitem__)


class _Weighed(Evidence):
    """`asking` is the problem with just the goals that `inference` weighs."""

    log_evidence: float

    def __init__(self, problem: Problem, asking: Problem, inference: Inference) -> None:
        super().__init__(problem)
        self._asking, self._inference = asking, inference
        chances, self._listed = inference.distribution, None if inference.complete else len(inference.distribution)
        self.log_evidence = min(float(inference.log_evidence), 0.0)
        if not any(goal.loss for goal in asking.goals):
            self.chance = min(max(chances.values()), 1.0)
        if len(asking.goals) == len(problem.goals):
            self.distribution = chances
            self.candidates = tuple(chances) if inference.complete and 1 < len(chances) <= MAX_CANDIDATES else None

    @cached_property
    def _inference(self) -> Inference:
        return Inference(Reduced(self._asking).pruned())

    @cached_property
    def _whole(self) -> Inference:
        """With the chances that the answer does not depend on."""
        if len(self._inference.reduced.chances) == len(self.problem.chances):
            return self._inference
        return Inference(Reduced(self.problem.asking([])), share=1.0)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_inference", "_whole")}

    @lazy()
    def bounds(self) -> Any:
        return self._inference.bounds() if self.distribution and self.problem.goals else None

    @lazy()
    def posteriors(self) -> Mapping[str, Mapping[Any, float]] | None:
        problem, found = self.problem, self._inference.posteriors()
        # A child comes after its parents as a rule, and its inference weighs them too.
        for name in (name for name in reversed(list(problem.chances)) if name not in found):
            found.update(self._about(name, share=1.0).posteriors())
        linked = build.tuple_of(*problem.constraints).names
        with suppress(OutOfTime), share_of_time(1 / 2):
            for name in (name for name in problem.named_things() if name in linked and name not in found):
                with suppress(TooWide):
                    if 0 < len(chances := self._about(name, share=_LISTING_SHARE).distribution) <= MAX_DERIVED_VALUES:
                        found[name] = chances
        return {name: found[name] for name in (*problem.chances, *found)}

    def _about(self, name: str, share: float) -> Inference:
        asking = attrs.evolve(self.problem, goals=(Goal("value", self.problem.domains.variable(name)),))
        return Inference(Reduced(asking).pruned(), listing=True, share=share)

    @lazy(())
    def likeliest_case(self) -> Sequence[Term]:
        try:
            return self.problem.domains.pins(next(self._whole.assignments())[0])
        except TooWide:
            return self.problem.domains.pins(next(likeliest.assignments(Part(self.problem)))[0])

    @lazy(())
    def likeliest(self) -> tuple[tuple[Mapping[str, Any], float], ...]:
        return tuple(
            ({name: value_of(value) for name, value in values.items()}, math.exp(weight - self.log_evidence))
            for values, weight in islice(self._whole.assignments(), LIKELIEST_LISTED)
        )

    @lazy(())
    def notes(self) -> Sequence[str]:
        lines = list(islice(self._corrections(), _CORRECTIONS_SHOWN)) if self.log_evidence < -_TIE else []
        if any(query.working for query in self.problem.queries):
            pinned = self.problem.assuming("", self.problem.domains.pins(next(self._inference.assignments())[0]))
            lines += [f"in the likeliest case, {line}" for line in working_lines(pinned)]
        if self._listed:
            lines.append(f"there are too many values to list: the distribution has the {self._listed} likeliest")
        return lines

    def _corrections(self) -> Iterator[str]:
        """The variables whose likeliest value the evidence has changed."""
        for name, after in self._inference.posteriors().items():
            before = {value_of(value): chance for value, chance in self.problem.chances[name]._possible()}
            old, new = _most_probable(before), _most_probable(after)
            if before[new] < before[old] * (1 - _TIE) and after[old] < after[new] * (1 - _TIE):
                was, now = f"{shown(old)} ({before[old]:.1%} by itself)", f"{shown(new)} (now {after[new]:.1%})"
                yield f"the evidence corrects {name} from {was} to {now}"
