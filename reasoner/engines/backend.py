"""What a back end is given, and what it gives back. It finds worlds; it does not name a status."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple, Protocol, TypeVar

import attrs

from reasoner._problem import Problem
from reasoner._runtime import GaveUp, time_limit
from reasoner._terms import Term
from reasoner.engines.system import System, World
from reasoner.facts import Fact, Query

_T = TypeVar("_T")


@attrs.frozen(slots=False)
class Part:
    """A problem that one back end can take. `wider` is a part that it only adds constraints to."""

    problem: Problem
    wider: "Part | None" = None

    @cached_property
    def system(self) -> System:
        """Its constraints alone: a chance is any of its possible values, and a maze's numbers are any integers."""
        if self.wider is None:
            return System(self.problem.domains, self.problem.constraints)
        pairs = zip_longest(self.problem.constraints, self.wider.problem.constraints)
        return self.wider.system.given(*[new for new, old in pairs if new is not old])

    @property
    def asks_possibilities(self) -> bool:
        """Whether its goals are sets, counts and extremes, which are about what is possible, however improbable."""
        return bool(self.problem.goals) and all(goal.kind != "value" for goal in self.problem.goals)

    @property
    def is_weighed(self) -> bool:
        """Whether it takes more than its constraints to answer."""
        return bool(self.problem.maze or (self.problem.chances and not self.asks_possibilities))


class Answer(NamedTuple):
    """The goals' values in a world. `refutation` is what another world would have to satisfy to answer differently."""

    values: tuple[Term, ...]
    refutation: Term
    world: World


class Survey(NamedTuple):
    """What a back end found in a part that has a world."""

    # For each goal: whether every world gives it one value; and that value or the best guess, as a term or sympy.
    proven: Sequence[bool]
    values: Sequence[Any] = ()
    # In place of values: conditions that pin all that is random, and leave two worlds that disagree.
    open_case: Sequence[Term] | None = None
    # None leaves it to be worked out from the constraints.
    evidence: "Evidence | None" = None
    # What was found on the way, to spare a second search: a world that attains any extreme, and the first answer.
    world: World | None = None
    answer: Answer | None = None


class NoWorld(NamedTuple):
    """A back end's proof that no world fits."""

    evidence: "Evidence | None" = None


class Backend(Protocol):
    """A module with these two functions, named in `planner.BACKENDS`."""

    def accepts(self, part: Part) -> bool: ...

    def survey(self, part: Part) -> Survey | NoWorld:
        """Raises `GaveUp` where it cannot tell."""


class lazy:
    """A cached property with the problem's time limit; if that runs out, it gives `fallback` and caches nothing."""

    def __init__(self, fallback: Any = None) -> None:
        self._fallback = fallback

    def __call__(self, work: Callable[[Any], _T]) -> _T:
        self._work: Callable[[Any], Any] = work
        return self  # type: ignore[return-value]

    def __get__(self, evidence: "Evidence", owner: type) -> Any:
        with suppress(GaveUp), time_limit(evidence.problem.options.timeout):
            return vars(evidence).setdefault(self._work.__name__, self._work(evidence))
        return self._fallback


class Evidence:
    """What stands behind the verdict on one part. `Result` documents the attributes. Instances must pickle."""

    conflict: tuple[Fact, ...] = ()
    repair: tuple[Fact, ...] = ()
    is_cheapest: bool = True
    worlds: tuple[dict[str, Any], ...] = ()
    candidates: tuple[Any, ...] | None = None
    bounds: Any = None
    suggestion: Fact | None = None
    distribution: Mapping[Any, float] | None = None
    sampling_error: float | None = None
    posteriors: Mapping[str, Mapping[Any, float]] | None = None
    likeliest: tuple[tuple[Mapping[str, Any], float], ...] = ()
    log_evidence: float | None = None
    # The probability of the values given, for the goals that ask for a value and not for an estimate.
    chance: float = 1.0
    # What the constraints alone do not show: conditions that hold in every world, and some that hold in one.
    implied: Sequence[Term] = ()
    example: Sequence[Term] = ()
    # Further lines for the explanation.
    notes: Sequence[str] = ()

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @cached_property
    def bearing(self) -> tuple[Fact, ...]:
        """The statements that the goals are linked to, with the declarations and cells that they rest on."""
        problem, relevant = self.problem, self.problem.relevant()
        names = [*(name for goal in problem.goals for name in goal.names), *(["path"] if problem.maze else [])]
        facts = (problem.facts[at] for at in sorted({*relevant, *problem.declarers_of(relevant, names)}))

        return (*(fact for fact in facts if not isinstance(fact, Query)), *problem.cells) if problem.goals else ()

    @lazy(())
    def likeliest_case(self) -> Sequence[Term]:
        """Conditions that pin all that is random as it most probably is, where that is known."""
        return self.example

    @lazy(())
    def support(self) -> tuple[Fact, ...]:
        return self.bearing

    @lazy(())
    def assumptions(self) -> tuple[Fact, ...]:
        facts, constraints = self.problem.facts, self.problem.constraints
        assumed = [at for at, fact in enumerate(facts) if fact.source.kind == "assumed"]
        relevant = set(self.problem.relevant() if assumed else ())
        # One that only declares, such as a degree, has no variables to be linked by.
        return tuple(facts[at] for at in assumed if at in relevant or not constraints[at].names)
