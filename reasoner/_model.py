"""Facts that are lowered once, and then asked many questions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

from reasoner._problem import TOO_DEEP, Options, Problem
from reasoner._result import Result, make_result, unknown
from reasoner._runtime import FactError, GaveUp, OutOfTime, clock_stopped, time_limit
from reasoner._runtime.errors import ReasonerError
from reasoner._terms import build, value_of
from reasoner._terms.expressions import Expression, Operand
from reasoner._world import World, native, world_of
from reasoner.facts import Fact, Query, fields
from reasoner.facts.given import Facts, Queries, as_facts
from reasoner.facts.spelling import check_declared, check_not_arrays

if TYPE_CHECKING:
    from reasoner._verdict.standing import Standing

Over: TypeAlias = "Operand | None"
Given: TypeAlias = "Facts | Mapping[str, Any] | Mapping[Expression, Any]"


class _ByName(dict[Any, Any]):
    """A `dict` that a variable can index as its name does. An array gives nested lists."""

    def __missing__(self, key: object) -> Any:
        if not isinstance(key, Expression):
            raise KeyError(key)
        return [self[one] for one in key] if key.shape else self[fields.names(key)[0]]


class Model:
    """Facts that are lowered once, with the solver kept warm, for questions that each add a few more.

    Every method takes those as `given`, in any form that `solve` takes or as a `dict` from variables to values; they
    hold for that call alone. `timeout` is in seconds. Where it runs out, `solve` gives UNKNOWN, and the others raise a
    `ReasonerError` with the code `gave_up`.
    `strict` is as for `solve`, and covers the facts and every question. A model pickles, and threads can share it.

    >>> from reasoner.facts import OneOf
    >>> model = Model([OneOf("engine", ["v6", "v8"]), OneOf("seats", [2, 4]), "engine = v8 -> seats = 2"])
    >>> model.solve("seats", given=["engine = v8"]), model.possible(given=["seats > 2"])
    (<Result UNIQUE: 2>, {'engine': ['v6'], 'seats': [4]})
    """

    def __init__(self, facts: Facts, *, strict: bool = False) -> None:
        with clock_stopped():
            from reasoner._verdict.standing import Standing
        self._facts, self._strict = tuple(as_facts(facts)), strict
        self._queries = [fact for fact in self._facts if isinstance(fact, Query)]
        with _limited(None):
            self._standing: Standing = Standing([fact for fact in self._facts if not isinstance(fact, Query)], strict)

    @property
    def facts(self) -> tuple[Fact, ...]:
        """The model's facts, with the declarations that their variables carry."""
        return self._facts

    def solve(
        self,
        query: Queries = None,
        *,
        given: Given = (),
        timeout: float | None = 10.0,
        assume: bool = True,
        seed: int = 0,
        strict: bool = False,
    ) -> Result:
        """Return what `reasoner.solve` says of the model's facts and the given ones together."""
        options, more = Options(timeout, assume, seed, strict or self._strict), list[Fact]()
        try:
            with time_limit(timeout):
                more = self._stated(given, query)
                more += self._queries if query is None else []
                return make_result(self._standing.verdict(more, options))
        except (GaveUp, RecursionError) as stop:
            return unknown(str(stop) if isinstance(stop, GaveUp) else TOO_DEEP, [*self._standing.facts, *more])

    def possible(self, *, given: Given = (), over: Over = None, timeout: float | None = 10.0) -> dict[Any, Any]:
        """Return the values that are left for each variable, or for those in `over`. In a conflict none are.

        They are a list, in the order of the declaration. A real number that runs over a continuum has a sympy set,
        and any other number with over 100 values the `Interval` from its least to its greatest.
        """
        from reasoner.engines.possible import values_left

        with _limited(timeout):
            part = self._standing.granted(self._stated(given, []), self._options(timeout))
            variables = _variables(part.problem, over)
            if not part.system.find():
                return _ByName({name: [] for name in variables})
            found = values_left(part.system, variables)
            return _ByName(
                (name, [*map(native, some.args)] if some.op == "set" else value_of(some))
                for name, some in found.items()
            )

    def worlds(
        self, *, given: Given = (), over: Over = None, limit: int | None = None, timeout: float | None = 10.0
    ) -> Iterator[World]:
        """Yield a world for each combination of values of the variables in `over`, by default all.

        Each is searched for when it is asked for, within `timeout`.
        """
        from reasoner.engines.exact import each_world
        from reasoner.engines.witness import Case, Witness

        with _limited(timeout):
            part = self._standing.granted(self._stated(given, []), self._options(timeout))
            problem, names = part.problem, _variables(part.problem, over)

        def search() -> Iterator[World]:
            for world in each_world(part.system, build.tuple_of(*map(problem.domains.variable, names))):
                witness = Witness(problem, [Case(problem, world)])
                if (values := witness.named) is None:
                    raise OutOfTime
                yield world_of(witness, values)

        found = islice(search(), _checked(limit))

        def next_world() -> World | None:
            with _limited(timeout):
                return next(found, None)

        return iter(next_world, None)

    def conflicts(
        self, *, given: Given = (), limit: int | None = 5, timeout: float | None = 10.0
    ) -> list[tuple[Fact, ...]]:
        """Return sets of facts that clash, and no longer do if any one is removed. With a world there are none."""
        from reasoner.engines.clashes import conflicts_of

        return self._of_clash(conflicts_of, given, limit, timeout)

    def repairs(
        self, *, given: Given = (), limit: int | None = 5, timeout: float | None = 10.0
    ) -> list[tuple[Fact, ...]]:
        """Return sets of facts whose removal ends every clash, and of which none can be spared.

        The cheapest come first, as far as a third of the time finds them. With a world there are none.
        """
        from reasoner.engines.clashes import repairs_of

        return self._of_clash(repairs_of, given, limit, timeout)

    def _of_clash(
        self,
        find: Callable[[Problem, int | None], list[tuple[Fact, ...]]],
        given: Given,
        limit: int | None,
        timeout: float | None,
    ) -> list[tuple[Fact, ...]]:
        with _limited(timeout):
            part, limit = self._standing.part(self._stated(given, []), self._options(timeout)), _checked(limit)
            return [] if part.system.find() else find(part.problem, limit)

    def _stated(self, given: Given, query: Queries) -> list[Fact]:
        if isinstance(given, Mapping):
            given = [_has_value(variable, value) for variable, value in given.items()]
        return as_facts(given, query, declared=self._standing.declarations)

    def _options(self, timeout: float | None) -> Options:
        return Options(timeout, strict=self._strict)

    def __repr__(self) -> str:
        return f"<Model of {len(self._facts)} facts>"


@contextmanager
def _limited(timeout: float | None) -> Iterator[None]:
    try:
        with time_limit(timeout):
            yield
    except (GaveUp, RecursionError) as stop:
        raise ReasonerError(str(stop) if isinstance(stop, GaveUp) else TOO_DEEP, "gave_up") from None


def _has_value(variable: str | Expression, value: Any) -> Expression:
    """Text is a name on the left, and a word on the right."""
    subject = variable if isinstance(variable, Expression) else Expression(build.name(*fields.names([variable])))
    return subject == (value if subject.shape else fields.constant(value))


def _checked(limit: int | None) -> int | None:
    if limit is not None and not (isinstance(limit, Integral) and limit >= 0):
        raise FactError(f"limit must be a whole number, zero or more, or None, not {limit!r}", "bad_option")
    return limit


def _variables(problem: Problem, over: Over) -> list[str]:
    """Return the names of the variables that are meant; a point or another object stands for its own."""
    known = problem.named_things()
    names = known if over is None else fields.names(over)  # type: ignore[arg-type]
    if over is not None:
        check_not_arrays(problem.domains, set(names).difference(known))
        check_declared(problem.scope, set(names).difference(known))
    objects = problem.scope.objects
    inner = (sorted(problem.scope.resolve(objects[name]).names) if name in objects else [name] for name in names)
    return list(dict.fromkeys(name for some in inner for name in some))
