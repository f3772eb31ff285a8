"""The back end for chances, and its evidence."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from reasoner._problem import Problem
from reasoner._runtime.deadline import GaveUp
from reasoner._terms.answer_text import shown
from reasoner._terms.symbolic import value_of
from reasoner.engines.backend import Evidence, NoWorld, Part, Survey, lazy
from reasoner.engines.definitions import Reduced, assembled
from reasoner.engines.elimination.inference import Inference, inferred
from reasoner.engines.elimination.layers import TooWide
from reasoner.engines.losses import as_float, estimate, flattened
from reasoner.engines.support import MAX_CANDIDATES, working_lines
from reasoner.facts.queries import Loss

LIKELIEST_LISTED = 10
_CORRECTIONS_SHOWN = 6
# Probabilities that differ by less than this share are a tie.
_TIE = 1e-9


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
            inference = inferred(Reduced.of(asking := problem.asking(group)))
        except TooWide:
            if group:
                raise
            return Survey([]) if part.system.find() else NoWorld()  # nothing is asked, so no weights are needed
        if inference.open_case is not None:
            return Survey(proven, open_case=inference.pins(inference.open_case))
        if not (chances := inference.distribution):
            return NoWorld()
        best = _most_probable(chances)
        if group and (loss := problem.goals[group[0]].loss) and (len(chances) > 1 or not inference.complete):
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
    if not inference.complete:
        raise GaveUp("the quantity has too many values to list, which an estimate needs")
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
        return inferred(Reduced.of(self._asking))

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_inference"}

    @lazy()
    def bounds(self) -> Any:
        return self._inference.bounds() if self.distribution and self.problem.goals else None

    @lazy()
    def posteriors(self) -> Mapping[str, Mapping[Any, float]] | None:
        return self._inference.posteriors()

    @lazy(())
    def likeliest(self) -> tuple[tuple[Mapping[str, Any], float], ...]:
        return tuple(
            ({name: value_of(value) for name, value in values.items()}, math.exp(weight - self.log_evidence))
            for values, weight in islice(self._inference.assignments(), LIKELIEST_LISTED)
        )

    @lazy(())
    def notes(self) -> Sequence[str]:
        lines = list(islice(self._corrections(), _CORRECTIONS_SHOWN)) if self.log_evidence < -_TIE else []
        if any(query.working for query in self.problem.queries):
            pinned = self.problem.assuming("", self._inference.pins(next(self._inference.assignments())[0]))
            lines += [f"in the likeliest case, {line}" for line in working_lines(pinned)]
        if self._listed:
            lines.append(f"there are too many values to list: the distribution has the {self._listed} likeliest")
        return lines

    def _corrections(self) -> Iterator[str]:
        """The variables whose likeliest value the evidence has changed."""
        for name, after in (self.posteriors or {}).items():
            before = {value_of(value): chance for value, chance in self.problem.chances[name]._possible()}
            old, new = _most_probable(before), _most_probable(after)
            if before[new] < before[old] * (1 - _TIE) and after[old] < after[new] * (1 - _TIE):
                yield (
                    f"the evidence corrects {name} from {shown(old)} ({before[old]:.1%} by itself) "
                    f"to {shown(new)} (now {after[new]:.1%})"
                )
