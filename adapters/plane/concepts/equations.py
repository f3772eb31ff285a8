"""Equations and their solutions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal

import attrs

from reasoner._terms import Term, build
from reasoner._terms.solution_counts import has_solutions
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import MEMBER
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing, Values
from reasoner.adapters.english.trees import Node, is_request, restricts
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import (
    CURVES,
    FUNCTION,
    Curve,
    Function,
    definition,
    is_bare_call,
    polynomial_in,
)
from reasoner.adapters.plane.root_sets import RootsOf
from reasoner.facts import SolutionCount, SolveFor

LEXICON = _L = Lexicon()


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
            self._known.extend(things if self.context.stating else ())
            return super().assign(things, only=only)
        assert isinstance(self.context, Context)
        return RootsOf(self.context, "solution", [self.context.as_curve(self.given[1], FUNCTION)]).assign(
            things, only=only
        )

    @property
    def is_countable(self) -> bool:
        found = polynomial_in(self.given[1].term)
        return found is not None and found[0].names == {found[1]}

    def members(self) -> list[Thing]:
        return self.as_roots().members() if polynomial_in(self.given[1].term) else super().members()

    def as_roots(self) -> Domain:
        assert isinstance(self.context, Context)
        return RootsOf(self.context, "solution", [self.context.passed(self.given[1], FUNCTION)])

    def exists(self, kind: Kind) -> Term:
        if not polynomial_in(self.given[1].term):
            return super().exists(kind)
        roots = attrs.evolve(kind, domain=self.as_roots())
        return roots.domain.exists(roots)

    def total(self, kind: Kind, combine: Callable[..., Term]) -> Term | None:
        if combine is build.count or not polynomial_in(self.given[1].term):
            return None
        roots = attrs.evolve(kind, domain=self.as_roots())
        total = roots.domain.total(roots, combine)
        return total or combine(*(build.ite(met, one.term, combine()) for one, met in roots.candidates()))

    @property
    def _known(self) -> list[Thing]:
        known: list[Thing] = self.context.kept((self.given[1].term, "solutions"), list)
        return known

    def other(self) -> Thing | None:
        if polynomial_in(self.given[1].term) or not self._known or self.given[0].sort != "number":
            return self.as_roots().other()
        other = self.context.unknown("number", "the other solution")
        apart = (build.ne(other.term, self.context.number(one)) for one in self._known)
        self.context.state(build.all_of(self.holds(other), *apart))
        return other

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
        context.taken.setdefault(solved[0], node)
        return context.value(solved[0])
    named = [one for one in context.nodes if one.concept.means is _solutions and one.at < node.at and one.filling("it")]
    if it is None and named:
        it = context.value(named[-1].filling("it")[0])  # "One solution of this is 2. Find the other solution."
    things, is_written = context.things(it or _equations(context)), any(one.written for one in node.walk())
    is_plural = node.many or (node.has("asks") and (is_written or len(things) == 1))
    if unknown is not None and len(things) == 1 and isinstance(things[0], Curve):
        written = [key for key, curve in context.notes.items() if curve is things[0] and isinstance(key, Term)]
        things = [Thing("truth", one) for one in written if "y" in one.names] or things
    if all(isinstance(one, Curve) for one in things):
        if (
            unknown is not None
            and len(things) == 1
            and any(one.token.term and "y" in one.token.term.names for one in node.walk())
        ):
            raise context.error("cannot give a solution in terms of other letters, for", "unsupported")
        if len(things) == 1 and isinstance(things[0], Function):
            is_made_up = not (
                things[0].formula or context.picture or context.speaks_of("function") or context.text.called
            )
            if is_made_up or context.mentions("inequality", "inequalities"):
                raise context.error("no equation is given for", "missing_object")
            return Kind(RootsOf(context, "solution", things), is_plural)
        if "subject" in node.words:
            raise context.error("no equation is given for", "missing_object")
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
    if context.picture and left == build.name("y") and not right.names:
        function = context.function_meant()
        condition = build.eq(context.number(function), right)
    names = sorted(condition.names - {"i"})
    wanted = {one.token.term for phrase in context.phrases if phrase.concept.role == "request" for one in phrase.walk()}
    if node.has("asks") and any(one and one.sort == "number" and one.names and one.names <= {*names} for one in wanted):
        context.state(condition)  # "solve this, and give x"
        return Several([])
    if unknown is not None:
        return _sought(context, unknown, condition, is_plural)
    if "x" in names and len(names) > len(things) and (len(things) > 1 or "y" not in names):
        names = [one for one in names if one in "xyz"]
    if not names:
        raise context.error("there is nothing to solve for in")
    sought = (
        Thing("number", build.name(names[0]))
        if len(names) == 1
        else Thing("point", build.tuple_of(*map(build.name, names)))
    )
    return Kind(SolutionsOf(context, "solution", [sought, Thing("truth", condition)]), is_plural)


def _roots(context: Context, it: Meaning) -> Meaning:
    """Return the solutions of an equation between functions, such as `f(x) - g(x) = 0`."""
    if not context.text.called or any("x" in one.sorts for one in context.node.filling("it")):
        raise context.error("cannot understand")
    return _solutions(context, it)


def _sought(context: Context, unknown: Meaning, condition: Term, is_plural: bool) -> Meaning:
    """Return what "solve for" asks: in terms of the other letters, if there are as many unknowns as equations."""
    letters = [one.term for one in context.things(unknown)] if not isinstance(unknown, Kind) else []
    equations = [one for one in build.conjuncts([condition]) if one.op == "eq"]
    settings = (
        one.token.term for one in context.phrases if {"truth", "number"} <= one.sorts and one not in context.taken
    )
    others = condition.names - {one.atom for one in letters} - {one.args[0].atom for one in settings if one}
    if (
        others
        and len(equations) == len(letters) > 0
        and all(one.op == "name" and one.atom in condition.names for one in letters)
    ):
        sought = Thing("number", letters[0]) if len(letters) == 1 else Thing("point", build.tuple_of(*letters))
        return Thing(sought.sort, sought.term, query=SolveFor([one.atom for one in letters], [condition]))
    context.state(condition)
    if isinstance(unknown, Kind) or any(one.query or one.sort == "truth" for one in context.things(unknown)):
        return unknown
    terms = [context.number(one) for one in context.things(unknown)]
    if condition.names - {name for term in terms for name in term.names} or condition == build.TRUE:
        context.doubts.append(context.error("cannot give a solution in terms of other letters, for", "unsupported"))
        return unknown
    sought = Thing("number", terms[0]) if len(terms) == 1 else Thing("point", build.tuple_of(*terms))
    return Kind(Values(context, "solution", [sought]), True)


def _is_to_solve(phrase: Node) -> bool:
    """Return whether a phrase is an equation that gives neither a letter its value nor a function its formula."""
    term = phrase.token.term or build.ONE
    is_setting = "number" in phrase.sorts and not (term.args and term.args[1].names)
    return "truth" in phrase.sorts and not is_setting and not (definition(term) or [None])[0]


def _in_terms_of(context: Context, it: Meaning, others: Meaning) -> Meaning:
    thing = context.single(it)
    allowed = {name for one in context.things(others) for name in one.term.names}
    if thing.term.op != "name" or not any(map(_is_to_solve, context.phrases)):
        context.forms.append("simplified")
        context.doubts.append(context.error("cannot give a formula for", "unsupported"))
        return thing
    found = _solutions(context, None, thing)
    if (
        not (isinstance(found, Thing) and isinstance(found.query, SolveFor))
        or found.query.equations[0].names - allowed != thing.term.names
    ):
        raise context.error("cannot give a formula in only those letters, for", "unsupported")
    return found


def _count(context: Context, it: Meaning, count: int | Literal["infinite"]) -> Term | None:
    """Claim how many solutions some equations have together."""
    node = context.node
    before = [one for one in context.phrases if one.sentence == node.sentence and one.at < node.at][-1:]
    if not node.parent and any("truth" not in one.sorts for one in before):
        raise context.error("cannot tell which equation has", "missing_object")
    whole = context.head(node.parent) if node.parent and not restricts(node.parent) else it
    written = {id(curve): key for key, curve in context.notes.items() if isinstance(key, Term)}
    equations = [written.get(id(one)) or context.passed(one, frozenset({"truth"})) for one in context.things(whole)]
    names = build.all_of(*equations).names
    unknowns = sorted(names & {"x", "y"}) if equations[1:] else [next((one for one in "xtyz" if one in names), "x")]
    if names.isdisjoint(unknowns):
        unknowns = sorted(names) if len(names) == 1 else []
    if not unknowns:
        raise context.error("cannot tell which letter is the unknown in", "missing_object")
    if not context.stating:
        return has_solutions(build.all_of(*equations), unknowns, count)
    context.state(SolutionCount(build.all_of(*equations), count, unknowns))
    return None


def _is_solution(context: Context) -> Meaning:
    """Return whether the value or the point that is set out satisfies the equations that are."""
    if any(is_request(one) and one is not context.node for one in context.phrases):
        return Several([])  # the exercise itself asks it again
    given = [one for one in context.phrases if one.written and not one.many and one.sorts & {"number", "point"}][-1:]
    context.taken.update(dict.fromkeys(given, context.node))
    value = context.single(context.value(given[0])) if given else None
    condition = build.all_of(*(one.term for one in context.things(_equations(context)) if one is not value))
    parts = (
        [] if value is None else value.term.args if value.sort == "point" else [value.views.get("number", value.term)]
    )
    if len(parts) != len(condition.names) or (value and value.sort == "truth" and value.term.names != condition.names):
        raise context.error("cannot tell which value is meant by", "missing_object")
    return Thing(
        "truth", build.holds(build.substitute(condition, dict(zip(sorted(condition.names), parts, strict=True))))
    )


def _solve(context: Context, it: Meaning | None = None, unknown: Meaning | None = None) -> Meaning:
    if isinstance(unknown, Thing) and unknown.sort == "truth":
        context.state(unknown.term if it else build.TRUE)  # "for x > 0"
        it, unknown = it or unknown, None
    if it is None and unknown is not None and not any(_is_to_solve(one) for one in context.phrases):
        return _sought(context, unknown, build.TRUE, True) if not context.picture else unknown
    return _solutions(context, it, unknown)


_KINDS = (
    "linear|simultaneous|compound|double|rational|radical|absolute value|exponent|polynomial|literal|nonlinear"
    "|non linear|following|given|(one|two|multi) step|quadratic|cubic|function"
)
_EQUATIONS = Slot("truth function", "of to for _ : in", whole=True)
_L.noun(
    f"[({_KINDS})+] (equation|inequality|inequation) | proportion | formula | set"
    f" | [({_KINDS})+] (system|pair) [of [two|three] [({_KINDS})+] (equation|inequality)] [in (two|three)"
    f" (variable|unknown)]",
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
_L.feature("satisfy~ | solve~", Slot("truth", whole=True, needed=True), "figure x", _solutions, traits="verb")
_L.feature(
    "(hold~|is (true|satisfied)) [only] (at|for|when)",
    Slot("truth", "<", whole=True, needed=True),
    "figure x",
    _solutions,
    traits="verb many",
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
_LETTERS = Slot("number", "_ of", whole=True, needed=True)
_L.thing(
    "in terms of | as function of",
    "number",
    _in_terms_of,
    it=Slot("number", "<", whole=True, needed=True),
    others=_LETTERS,
    traits="does",
)
_L.thing(
    "subject [of (formula|equation)]",
    "number",
    lambda context, unknown, it=None: _solutions(context, it, unknown),
    unknown=Slot("number", "<", whole=True, needed=True),
    it=_EQUATIONS,
    traits="asks does",
)
_L.feature("root", Slot("truth", "of", whole=True, needed=True), "number", _roots, cost=1.2)
_L.link("verb", "rearrange~ | transpose~")
_L.add("request", "giving | stating", "", None, it=Slot("number", needed=True, whole=True), cost=-1)
_SOLUTION = "[real] (solution|root)"
_COUNTS: dict[int | Literal["infinite"], str] = {
    0: f"no {_SOLUTION} | inconsistent",
    1: f"(exactly one|only one|unique|single|one|1) [and only one] [distinct] {_SOLUTION}",
    2: f"(two|2) (distinct|different|unequal) {_SOLUTION} | (two|2) {_SOLUTION} [that are] (distinct|different)"
    f" | exactly (two|2) {_SOLUTION} | real and (distinct|unequal) (solution|root) | distinct {_SOLUTION}",
    "infinite": f"(infinitely many|infinite [number of]) {_SOLUTION}",
}
for _number, _words in _COUNTS.items():
    _L.modifier(_words, "truth", partial(_count, count=_number), traits="whole after whole_formula", cost=-0.5)
_L.thing(
    "(determine|check|decide|verify|state|tell) (whether|if) [each] (value|number|ordered (pair|triple)|point)"
    " is solution (of|to) [each] (equation|inequality|system [of equation])",
    "truth",
    _is_solution,
    traits="asks",
)
_L.link("if where", "is it true that | satisfy~ | (that|which) (satisfy~|make~|give~|solve~)")
_L.link("", "simultaneously | true | hold~ [true] | (is|are) true")
