"""Constraints that are asked about again and again: z3 keeps them, and what is added is only assumed."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from reasoner._runtime import GaveUp, OutOfTime, TooHard, check_time, time_limit
from reasoner._terms import Domains, Term, build
from reasoner.engines.finite import choice
from reasoner.engines.finite.outcomes import Unencodable
from reasoner.engines.finite.propagation import Puzzle
from reasoner.engines.finite.ranges import names_in
from reasoner.engines.smt import Assignment, Elsewhere, Session
from reasoner.engines.system import System, World

# A session that has been given this many more conditions than it began with is begun afresh.
_MOST_CONDITIONS = 2000
_T = TypeVar("_T")


class Kept:
    """A z3 session for each thread. Where z3 proves slow and CP-SAT can take over, it is `outrun` for good."""

    def __init__(self, domains: Domains, constraints: Iterable[Term], assumable: Sequence[Term] = ()) -> None:
        self.domains, self.constraints, self._assumable = domains, build.conjuncts(constraints), assumable
        self._local, self._is_refused, self.outrun = threading.local(), domains.any_empty, False

    def __reduce__(self) -> tuple[Any, ...]:
        return Kept, (self.domains, self.constraints, self._assumable)

    def session(self, assumed: Sequence[Term]) -> Session | None:
        """Return this thread's session, ready for these assumptions; None unless all is linear."""
        if self._is_refused or self.outrun:
            return None
        # A session that could not take something is spoilt, so it is put back only once it has.
        session: Session | None = vars(self._local).pop("session", None)
        try:
            if session is None or len(session.switches) > len(self._assumable) + _MOST_CONDITIONS:
                session = Session(self.domains, self.constraints, self._assumable)
                self._is_refused = session.script.nonlinear
            for condition in assumed:
                session.switch(condition)
        except GaveUp:
            check_time()
            return None  # z3 cannot take these, but elimination may not need it
        if session.script.nonlinear:
            return None
        session.prepare()
        self._local.session = session
        return session

    @cached_property
    def _has_rival(self) -> bool:
        return choice.for_cpsat(self.domains, [*self.constraints, *self._assumable]) is not None

    @cached_property
    def _puzzle(self) -> Puzzle | None:
        with suppress(Unencodable):
            return Puzzle(self.domains, self.constraints) if self._has_rival else None
        return None

    def propagated(self, assumed: Sequence[Term]) -> Assignment | None:
        """Return values that fit, if there are any, by propagation; or raise `TooHard`."""
        if (puzzle := self._puzzle) is None:
            raise Unencodable
        puzzle = puzzle.given(assumed)
        try:
            return puzzle.values()
        except TooHard:
            vars(self)["_puzzle"] = None  # from here on z3 is warm
            raise

    def _asked(self, assumed: Sequence[Term], question: Callable[[Session], _T]) -> _T | None:
        """Return the session's answer; None where the constraints are better solved afresh."""
        if (session := self.session(assumed)) is None:
            return None
        if self._has_rival:
            with suppress(OutOfTime), time_limit(choice.PATIENCE):
                return question(session)
            check_time()
            self.outrun = choice.cpsat() is not None
        return None if self.outrun else question(session)

    def check(self, assumed: Sequence[Term]) -> tuple[Session, bool] | None:
        """Return the session and whether it found a world; None where the constraints are better solved afresh."""
        return self._asked(assumed, lambda session: (session, session.check(assumed)))

    def values_left(self, names: Sequence[str], assumed: Sequence[Term]) -> dict[str, list[Term]]:
        """Return the possible values of those variables for which z3 can tell them at once."""
        return self._asked(assumed, lambda session: session.values_left(names, assumed)) or {}


class WarmSystem(System):
    """The kept constraints, and some that are added. Nothing is simplified, so that one session serves them all."""

    def __init__(self, kept: Kept, added: Sequence[Term] = ()) -> None:
        super().__init__(kept.domains, ())
        self.kept, self.added, self.rest = kept, added, [*kept.constraints, *added]
        self.stated = self.rest
        self.contradictory |= any(one is build.FALSE for one in added)

    def given(self, *constraints: Term) -> System:
        return WarmSystem(self.kept, [*self.added, *build.conjuncts(constraints)]) if constraints else self

    def allows(self, *constraints: Term) -> bool:
        if self.contradictory:
            return False
        with suppress(TooHard):
            return self.kept.propagated([*self.added, *constraints]) is not None
        checked = self.kept.check([*self.added, *constraints])
        return super().allows(*constraints) if checked is None else checked[1]

    @cached_property
    def _world(self) -> World | None:
        if self.contradictory:
            return None
        with suppress(TooHard):
            return None if (values := self.kept.propagated(self.added)) is None else World(self, values)
        if (checked := self.kept.check(self.added)) is None:
            return System(self.domains, self.rest).find()
        return World(self, _Reading(checked[0], self)) if checked[1] else None

    def __reduce__(self) -> tuple[Any, ...]:
        return WarmSystem, (self.kept, self.added)


class _Reading(Mapping[str, Term]):
    """z3's values, each read when it is first needed: reading them all takes longer than finding them."""

    def __init__(self, session: Session, system: WarmSystem) -> None:
        self._read, self._system = session.reader(), system
        self._known: dict[str, Term] = {}

    def __getitem__(self, name: str) -> Term:
        if name not in self._known:
            domains = self._system.domains
            try:
                value = self._read(name)
            except Elsewhere:
                # Any world will do that agrees with what has been read.
                world = System(domains, [*self._system.rest, *domains.pins(self._known)]).find()
                assert world
                self._read = lambda name: world.value(domains.variable(name))
                value = self._read(name)
            self._known[name] = value or domains[name].any_value()
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(names_in(self._system.rest)))

    def __len__(self) -> int:
        return len(names_in(self._system.rest))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
