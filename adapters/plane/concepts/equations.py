"""Equations and their solutions."""

from __future__ import annotations

from collections.abc import Callable

import attrs

from reasoner._terms import Term, build
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import MEMBER
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing, Values
from reasoner.adapters.english.trees import Node
from reasoner.adapters.plane.concepts.roots import RootsOf
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import (
    CURVES,
    Curve,
    Function,
    definition,
    is_bare_call,
    polynomial_in,
)
from reasoner.adapters.plane.function_facts import terms_in
from reasoner.facts import Count, Relation, Solutions

LEXICON = _L = Lexicon()
_FUNCTION = frozenset({"function"})


def narrow_queries(context: Context) -> None:
    """Make what is said only of an unknown whose values are sought a part of the query: then there may be none."""
    for at, query in enumerate(context.queries):
        if not isinstance(query, Solutions | Count) or query.where is None:
            continue
        names = set(query.over or query.quantity.names)
        about = [
            one
            for one in context.facts
            if not hasattr(one, "name") or (not hasattr(one, "variable") and not hasattr(one, "equation"))
        ]
        about = [one for one in about if any(term.names & names for term in terms_in(one))]
        in_curves = any(
            term.names & names - {"x", "y", "t"} for one in context.facts if one not in about for term in terms_in(one)
        )
        is_own = not in_curves and all(isinstance(one, Relation) and one.formula.names <= names for one in about)
        if is_own and (about or query.where != build.TRUE):
            context.facts[:] = [one for one in context.facts if one not in about]
            context.queries[at] = attrs.evolve(
                query, where=build.all_of(query.where, *(terms_in(one)[0] for one in about))
            )
        elif in_curves or about:
            context.state(Relation(query.where, source=query.source) if query.where != build.TRUE else build.TRUE)
            context.queries[at] = attrs.evolve(query, where=None, over=())
        else:
            raise context.question.error("nothing is said about", query.source.span or context.span, "missing_object")


def stands_alone(context: Context, phrase: Node, equations: list[Thing]) -> bool:
    """Return whether equations that nothing has used are about curves, and so are not to be stated as they stand."""
    names = [one.term.args[0] for one in equations if one.term.op == "eq"]
    uses = sum("m" in token.term.names for token in context.text.tokens if token.term and token.text != "m")
    if names == [build.name("m")] and uses == 1 and context.speaks_of("line"):
        line = context.passed(context.curve_meant(frozenset({"line"})), frozenset({"line"}))
        context.state(build.eq(build.call("slope", line.term), equations[0].term.args[1]))
        return True
    if all(isinstance(one, Curve) or one.term in context.notes for one in equations):
        return True
    in_pairs = any(
        token.term.names & {"x", "y"} for token in context.text.tokens if token.term and token.term.op == "tuple"
    )
    if (
        context.curves
        and not in_pairs
        and any({"x", "y"} <= one.term.names for one in equations)
        and not context.picture
    ):
        raise context.error("cannot tell what to do with")
    if context.picture and all(definition(one.term) for one in equations):
        return all(context.as_curve(one) for one in equations)
    return False


class SolutionsOf(PlaneDomain):
    """The values of `given[0]` at which the condition `given[1]` holds."""

    listed = False

    def variable(self, name: str | None) -> Thing:
        return self.given[0]

    def holds(self, thing: Thing) -> Term:
        unknown, condition = (one.term for one in self.given)
        value = self.context.passed(thing, frozenset({"point" if unknown.args else "number"}))
        pairs = zip(unknown.args, value.args, strict=True) if unknown.args else [(unknown, value)]
        return build.substitute(condition, {name.atom: given for name, given in pairs})

    def assign(self, things: list[Thing], *, only: bool) -> None:
        if not polynomial_in(self.given[1].term):
            return super().assign(things, only=only)
        assert isinstance(self.context, Context)
        return RootsOf(self.context, "solution", [self.context.as_curve(self.given[1], _FUNCTION)]).assign(
            things, only=only
        )

    def as_roots(self) -> Domain:
        assert isinstance(self.context, Context)
        return RootsOf(self.context, "solution", [self.context.passed(self.given[1], _FUNCTION)])

    def total(self, kind: Kind, combine: Callable[..., Term]) -> Term | None:
        if combine is build.count:
            return None
        roots = attrs.evolve(kind, domain=self.as_roots())
        total = roots.domain.total(roots, combine)
        return total or combine(*(build.ite(met, one.term, combine()) for one, met in roots.candidates()))

    def other(self) -> Thing:
        return self.as_roots().other()

    def has_count(self, kind: Kind) -> None:
        self.as_roots().has_count(kind)


def _equations(context: Context) -> Meaning:
    """Return the equations that stand on their own; failing those, the lines or graphs."""
    loose = [one for one in context.phrases if "truth" in one.sorts and one.written and context.is_loose(one)]
    if not loose and (context.picture or context.curves):
        return Several(
            list(context.all_curves(frozenset({"line"} if context.mentions("linear", "lines") else CURVES.split())))
        )
    found = [thing for one in loose for thing in context.things(context.value(one))]
    found = [thing for thing in found if not isinstance(thing, Curve)] or found
    is_used = [
        one
        for one in loose
        if len(found) < 2
        or not all(thing.views for thing in context.things(context.value(one)))
        or all(thing.views for thing in found)
    ]
    context.taken.update(dict.fromkeys(is_used, context.node))
    found = [thing for one in is_used for thing in context.things(context.value(one)) if thing in found]
    if not found:
        raise context.error("no equation is given for", "missing_object")
    return found[0] if len(found) == 1 else Several(found)


def _solutions(context: Context, it: Meaning | None = None, unknown: Meaning | None = None) -> Meaning:
    from reasoner.adapters.plane.concepts.crossings import crossing

    node = context.node
    solved = [one for one in context.phrases if one.concept.means is _solve and one is not node]
    if it is None and solved and not node.has("asks"):
        return context.value(solved[0])
    things, is_written = context.things(it or _equations(context)), any(one.written for one in node.walk())
    is_plural = node.many or (node.has("asks") and (is_written or len(things) == 1))
    if all(isinstance(one, Curve) for one in things):
        if (
            unknown is not None
            and len(things) == 1
            and (letter := str(context.single(unknown).term)) != getattr(things[0], "variable", "")
        ):
            if letter == "y" and things[0].sort in ("line", "function"):
                return things[0]
            raise context.error("cannot give a solution in terms of other letters, for", "unsupported")
        if (
            unknown is not None
            and any(one.token.term and "y" in one.token.term.names for one in node.walk())
            and len(things) == 1
        ):
            raise context.error("cannot give a solution in terms of other letters, for", "unsupported")
        if len(things) == 1 and isinstance(things[0], Function):
            return Kind(RootsOf(context, "solution", things), is_plural)
        return crossing(context, Several(things))
    owner = next(iter(node.filling("it")), node)
    is_either = any(one.gap.has("or") for part in owner.walk() for one in part.filling(MEMBER))
    condition = (build.any_of if is_either else build.all_of)(
        *(context.passed(one, frozenset({"truth"})) for one in things)
    )
    left, right = condition.args if condition.op == "eq" else (condition, condition)
    if is_bare_call(left) and right == build.ZERO:
        function = context.function(left.atom)
        function.variable = left.args[0].atom
        return Kind(RootsOf(context, "solution", [function]), is_plural)
    names = sorted(condition.names)
    wanted = {one.token.term for phrase in context.phrases if phrase.concept.role == "request" for one in phrase.walk()}
    if node.has("asks") and not wanted.isdisjoint(map(build.name, names)):
        context.state(condition)  # "solve this, and give x"
        return Several([])
    if unknown is not None:
        return _sought(context, unknown, condition, is_plural)
    if len(things) == 1 and len(names) > 1 and "x" in names and "y" not in names:
        names = ["x"]
    if not names:
        raise context.error("there is nothing to solve for in")
    sought = (
        Thing("number", build.name(names[0]))
        if len(names) == 1
        else Thing("point", build.tuple_of(*map(build.name, names)))
    )
    if condition.names - set(names):
        context.doubts.append(context.error("cannot give a solution in terms of other letters, for", "unsupported"))
    return Kind(SolutionsOf(context, "solution", [sought, Thing("truth", condition)]), is_plural)


def _sought(context: Context, unknown: Meaning, condition: Term, is_plural: bool) -> Meaning:
    """Return what "solve for" asks. With letters left over, there is one answer only if it does not depend on them."""
    context.state(condition)
    if isinstance(unknown, Kind) or any(one.query or one.sort == "truth" for one in context.things(unknown)):
        return unknown
    terms = [context.number(one) for one in context.things(unknown)]
    if condition.names - {name for term in terms for name in term.names} or condition == build.TRUE:
        context.doubts.append(context.error("cannot give a solution in terms of other letters, for", "unsupported"))
        return unknown
    sought = Thing("number", terms[0]) if len(terms) == 1 else Thing("point", build.tuple_of(*terms))
    return Kind(Values(context, "solution", [sought]), True)


def _solve(context: Context, it: Meaning | None = None, unknown: Meaning | None = None) -> Meaning:
    if it is None and isinstance(unknown, Thing) and unknown.sort == "truth":
        it, unknown = unknown, None
    if (
        it is None
        and unknown is not None
        and not any(
            "truth" in one.sorts and "number" not in one.sorts and not definition(one.token.term or build.ONE)
            for one in context.phrases
        )
    ):
        return _sought(context, unknown, build.TRUE, True) if not context.picture else unknown
    return _solutions(context, it, unknown)


_EQUATIONS = Slot("truth function", "of to for _ : in", whole=True)
_L.noun(
    "[linear|simultaneous|compound|double] (equation|inequality|inequation) | proportion"
    " | (system|pair) [of [two|three] [linear|simultaneous] (equation|inequality)]",
    "truth",
    _equations,
    cost=0.3,
    traits="vague",
)
_L.feature(
    "solution | solution set",
    attrs.evolve(_EQUATIONS, markers="of to for"),
    "number point",
    _solutions,
    unknown=Slot("number", "for", whole=True),
    cost=0.3,
)
_L.feature("solution set | set of solutions", _EQUATIONS, "number point", _solutions, traits="many")
_L.thing(
    "solve~ [simultaneously]",
    "number point",
    _solve,
    it=_EQUATIONS,
    unknown=Slot("number truth", "for", whole=True),
    traits="asks does prepares",
    cost=-1,
)
_L.link("if where", "satisfy~ | (that|which) (satisfy~|make~|give~|solve~)")
_L.link("", "simultaneously | true | hold~ [true] | (is|are) true")
