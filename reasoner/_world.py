"""A world as callers get it: plain Python values."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from reasoner._runtime import FactError, GaveUp, quoted, time_limit
from reasoner._runtime.errors import ReasonerError
from reasoner._terms import Term, value_of
from reasoner._terms.expressions import Expression, Operand, terms_of
from reasoner._terms.notation import with_plain_indices
from reasoner._terms.sums import simplest
from reasoner.facts.fields import offer
from reasoner.facts.spelling import check_not_arrays

if TYPE_CHECKING:
    from reasoner.engines.witness import Witness


def native(value: Term) -> Any:
    """Return a constant as an int, a bool, a str or a Fraction, or else as it is in an answer."""
    if value.op in ("tuple", "record"):
        return tuple(map(native, value.args))
    return simplest(value.atom) if value.op == "number" else value_of(value)


class World(dict[str, Any]):
    """A value for each name: an int, a bool, a str, a Fraction, or an exact sympy number.

    It is a `dict`, which a variable, an expression or an array can index too. An array gives a numpy array.

    >>> import reasoner
    >>> x = reasoner.integers("x", 0, 9, shape=2)
    >>> world = reasoner.solve([x.sum() == 5, x[0] - x[1] == 1]).world
    >>> world, world[x], world[x[0] / x[1]]
    ({'x[0]': 3, 'x[1]': 2}, array([3, 2]), Fraction(3, 2))
    """

    _witness: "Witness"

    def __getitem__(self, key: Operand) -> Any:
        if not isinstance(key, str):
            return self._evaluated(key)
        if key not in self and (key := with_plain_indices(key)) not in self:
            raise KeyError(f"{key}{offer(key, self)}")
        return super().__getitem__(key)

    def _evaluated(self, formula: Operand) -> Any:
        given = Expression(terms_of(formula))
        values = list(map(self._value, given._flat()))
        if not given.shape:
            return values[0]
        import numpy as np

        kinds = set(map(type, values))
        is_plain = kinds in ({bool}, {str}) or (kinds <= {int} and all(abs(value) < 2**63 for value in values))
        found = np.array(values, None if values else int) if is_plain else np.fromiter(values, object)
        return found.reshape(given.shape)

    def _value(self, term: Term) -> Any:
        if term.op == "name" and term.atom in self:
            return super().__getitem__(term.atom)
        scope = self._witness.problem.scope
        for name in sorted(scope.resolve(term).names.difference(self, *(one.names for one in scope.objects.values()))):
            check_not_arrays(self._witness.problem.domains, [name])
            raise FactError(f"{quoted(name)} is in none of the facts{offer(name, self)}", "undeclared")
        try:
            with time_limit(self._witness.problem.options.timeout):
                if (value := self._witness.value(term)) is None:
                    raise FactError(f"{quoted(term)} is undefined in this world", "undefined")
                return native(value)
        except GaveUp as stop:
            raise ReasonerError(f"{quoted(term)} could not be worked out: {stop}", "gave_up") from None


def world_of(witness: "Witness", values: Mapping[str, Term]) -> World:
    world = World({name: native(value) for name, value in values.items()})
    world._witness = witness
    return world
