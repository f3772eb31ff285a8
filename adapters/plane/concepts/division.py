"""Factors of polynomials, and division."""

from __future__ import annotations

from functools import partial

from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import FUNCTION, Function
from reasoner.facts import Factor

LEXICON = _L = Lexicon()
_OF = Slot("function", "of for in", implied=True)

# Each printed option takes its place in turn.
_OPTION = build.name("the factor")


class Factors(PlaneDomain):
    """Of the function `given[0]`."""

    listed = False

    def holds(self, thing: Thing) -> Term:
        function, divisor = self.given[0], self.context.number(thing)
        assert isinstance(function, Function)
        if divisor == _OPTION:
            return build.eq(build.call("leading", function.of("remainder", divisor)), 0)
        left, powers = function.of("remainder", divisor), range(len(coefficients(divisor, function.variable)))
        return build.all_of(*(build.eq(build.call("coefficient", left, power), 0) for power in powers))

    def assign(self, things: list[Thing], *, only: bool) -> None:
        function = self.given[0]
        if only or not self.context.stating or not isinstance(function, Function):
            return super().assign(things, only=only)
        factors = list(map(self.context.number, things))
        self.context.state(Factor(function.name, build.mul(*factors)))
        linear = [parts for factor in factors if len(parts := coefficients(factor, function.variable)) == 2]
        function.labelled_roots += [-constant / slope for constant, slope in linear]
        return None

    def other(self) -> Thing | None:
        function = self.given[0]
        known = [
            one.formula for one in self.context.facts if isinstance(one, Factor) and one.name == function.term.atom
        ]
        return Thing("number", build.call("quotient", function.term, build.mul(*known))) if known else super().other()

    def is_other(self, thing: Thing) -> Term:
        return build.TRUE

    def variable(self, name: str | None) -> Thing:
        if name or not self.context.printed:
            raise self.refusal("cannot find a {} for")
        return Thing("number", _OPTION)

    def has_count(self, kind: Kind) -> None:
        """Any polynomial has one factor."""
        return None if kind.count == 1 and not kind.tests else super().has_count(kind)


def _division(context: Context, it: Function, divisor: Term) -> Thing:
    return Thing("division", it.term, views={"divisor": divisor})


def _part_of_division(context: Context, it: Meaning, part: str) -> Thing:
    thing = context.single(it)
    if thing.term.op == "div":
        thing = _division(context, context.passed(Thing("number", thing.term.args[0]), FUNCTION), thing.term.args[1])
    divisor = thing.views["divisor"]

    def assign(other: Thing) -> bool:
        if len(coefficients(divisor, "x" if "x" in divisor.names else min(divisor.names, default="x"))) != 2:
            raise context.error("only the remainder by a divisor of degree 1 can be stated, unlike", "unsupported")
        return False

    return Thing("number", build.call(part, thing.term, divisor), assign=assign)


_L.feature("factor", _OF, "number", lambda context, it: Kind(Factors(context, "factor", [it]), context.node.many))
_L.modifier(
    "divisible by",
    "function",
    lambda context, it, other: Factors(context, "factor", [it]).assign(context.things(other), only=False),
    other=Slot("number", needed=True, whole=True),
    cost=-0.3,
)
_L.feature(
    "divided by | (division|dividing) by",
    Slot("function", "<", implied=True),
    "division",
    _division,
    divisor=Slot("number", needed=True),
    traits="verb does",
    cost=-0.3,
)
_L.feature(
    "divide~ | division",
    Slot("function", "_ of", needed=True),
    "division",
    _division,
    divisor=Slot("number", "by", needed=True),
    traits="does",
)
for _part in ("remainder", "quotient"):
    _L.feature(
        f"[only] {_part} [only|is left]" + " | left (over|as remainder)" * (_part == "remainder"),
        Slot("division", "when if on of after in from", whole=True, implied=True),
        "number",
        partial(_part_of_division, part=_part),
    )
_L.modifier(
    "divides | 'divide' | (go|goes) into",
    "function",
    lambda context, it, other: Factors(context, "factor", [other]).assign(context.things(it), only=False),
    other=Slot("function", needed=True),
    traits="whole after",
    cost=1,
)
