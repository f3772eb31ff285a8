"""What can be stated, and asked, about a polynomial's roots."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import attrs
import sympy

from reasoner._runtime.deadline import interruptible
from reasoner._runtime.errors import ImageError
from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner._terms.number_words import ORDINALS
from reasoner.adapters.english.concepts.shared import NUMBER
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Several, Thing
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import Function, Root, x_of, y_of
from reasoner.adapters.plane.function_facts import once_settled
from reasoner.facts import Roots

LEXICON = _L = Lexicon()
_FUNCTION = frozenset({"function"})
_OF = Slot("function", "of for to", implied=True)


def _root(x: Term, sort: str = "number") -> Thing:
    point = build.tuple_of(x, 0)
    return Thing(sort, x if sort == "number" else point, views={"number": x, "point": point})


@interruptible
def _census(function: Function) -> tuple[int, int] | None:
    """Return how many different roots a polynomial in numbers has: real ones, and in all."""
    if not function.is_polynomial:
        return None
    parts = coefficients(function.formula or build.ZERO, function.variable)
    if not function.is_explicit or any(part.op != "number" for part in parts):
        return None
    distinct = sympy.Poly([sympy.Rational(part.atom) for part in reversed(parts)], sympy.Dummy()).sqf_part()
    return int(distinct.count_roots()), int(distinct.degree())


@attrs.define(eq=False)
class RootsOf(PlaneDomain):
    """The real roots of the function `given[0]`. As x-intercepts, they are points."""

    listed = False
    is_countable = True

    @property
    def function(self) -> Function:
        assert isinstance(self.given[0], Function)
        return self.given[0]

    def _mind_complex_roots(self) -> None:
        context, census = self.context, _census(self.function)
        is_real = (
            self.noun in ("x-intercept", "solution")
            or context.picture
            or context.mentions("real", "positive", "negative", "integer", "rational")
        )
        if census and census[0] < census[1] and not is_real:
            raise context.error("some zeros are complex, and only real ones can be found: say real in", "unsupported")

    def variable(self, name: str | None) -> Thing:
        if name or self.context.mentions("many", "number", "count"):
            self._mind_complex_roots()
        if name and self.context.picture and any(node.has("mark") for node in self.context.nodes):
            return self.other()
        x = build.name(self.context.fresh(name) if name else self.function.variable)
        return _root(x, "point" if name and self.noun == "x-intercept" else "number")

    def holds(self, thing: Thing) -> Term:
        point = thing.seen_as("point") or build.tuple_of(self.context.number(thing), 0)
        return build.all_of(build.eq(self.function.at(x_of(point)), 0), build.eq(y_of(point), 0))

    def assign(self, things: list[Thing], *, only: bool) -> None:
        context, function = self.context, self.function
        if not context.stating or (only and function.is_explicit):
            return super().assign(things, only=only)
        points = [
            one.seen_as("point") or build.tuple_of(context.number(one), 0)
            for one in things
            if one is not function.other_root
        ]
        if all(point.op == "name" for point in points) and points and not context.picture and not only:
            super().assign(things, only=False)
            return context.claim(build.distinct(*map(x_of, points)) if points[1:] else None)
        if any(y_of(point) != build.ZERO for point in points):
            raise context.error("a root is on the x-axis, unlike")
        if any(point.names for point in points):
            self._mind_complex_roots()
        function.stated_roots += [
            Root(x, count, False, context.span) for x, count in Counter(map(x_of, points)).items()
        ]
        function.only_these = context.span if only else function.only_these
        return None

    def members(self) -> list[Thing]:
        """Return the roots as unknowns in their order, unless all are known."""
        self._mind_complex_roots()
        found: list[Thing] = self.context.kept((self.function, "roots"), self._in_order)
        return found

    def _in_order(self) -> list[Thing]:
        context, function, census = self.context, self.context.with_graph(self.function), _census(self.function)
        count = census[0] if census else function.known_degree or (function.graph and function.graph.degree) or 0
        if function.roots and len(function.roots) >= count and not census:
            return list(map(_root, function.roots))
        if not count and not census:
            raise context.error("cannot tell how many roots there are, for", "unsupported")
        ranks = {2: ["smaller", "larger"], 3: ["smallest", "middle", "largest"]}.get(count, ORDINALS[:count])
        roots = [build.name(context.fresh(f"the {rank} {self.noun}")) for rank in ranks]
        if census:
            context.state(
                build.all_of(*(build.eq(function.at(one), 0) for one in roots), *map(build.lt, roots, roots[1:]))
            )
        else:
            context.state(Roots(function.name, roots))
            context.state(build.all_of(*map(build.le, roots, roots[1:])))
            if context.asking:
                context.doubts.append(context.error("cannot put the roots in order for", "unsupported"))
        return list(map(_root, roots))

    def total(self, kind: Kind, combine: Callable[..., Term]) -> Term | None:
        if combine is build.count and self.context.printed and not kind.tests:
            # An option is a condition, which a query for a number of solutions cannot be part of.
            if (discriminant := self._discriminant()) is not None:
                return build.count(build.le(0, discriminant), build.lt(0, discriminant))
            return build.count(*(met for _, met in attrs.evolve(kind, marks=frozenset({"distinct"})).candidates()))
        if (
            kind.tests
            or kind.view
            or kind.marks
            or kind.joint
            or combine is build.count
            or self.context.mentions("real", "distinct")
            or self.noun == "x-intercept"
        ):
            return None
        return self.function.of("root_sum" if combine is build.add else "root_product")

    def _discriminant(self) -> Term | None:
        function = self.context.with_graph(self.function)
        return (
            function.discriminant()
            if (function.known_degree or (function.graph and function.graph.degree)) == 2
            else None
        )

    def exists(self, kind: Kind) -> Term:
        is_any = kind.passes(_root(build.name("?"))) == build.TRUE
        if is_any and (discriminant := self._discriminant()) is not None:
            return build.le(0, discriminant)
        return build.any_of(*(build.all_of(self.holds(one), kind.passes(one)) for one in self.members()))

    def has_count(self, kind: Kind) -> None:
        context = self.context

        def check() -> None:
            function = context.with_graph(self.function)
            if kind.count != (function.known_degree or (function.graph and function.graph.degree)) and not (
                kind.count == 1 and context.picture
            ):
                raise context.error("cannot use the number of roots in", "unsupported")
            if not context.picture and len(self.function.roots) < (self.function.known_degree or 0):
                context.doubts.append(context.error("cannot use the number of roots in", "unsupported"))

        if not context.stating:
            census = _census(self.function)
            if census is None:
                return super().has_count(kind)
            return kind.check_count(build.count(*(kind.passes(one) for one in self.members())))
        if kind.tests or kind.joint or "distinct" in kind.marks:
            if self.function.known_degree is None and isinstance(kind.count, int) and not context.picture:
                self.function.state_degree(context, kind.count)
            return kind.include_all() if len(self.members()) == kind.count else super().has_count(kind)
        return context.later(check)

    def other(self) -> Thing:
        context, function = self.context, self.function
        if function.other_root is not None:
            return function.other_root
        x = build.name(context.fresh(f"the other {self.noun}"))
        function.other_root, context.family = _root(x), families.HIDDEN_ROOT if context.picture else None

        def state() -> None:
            known = list((Counter(function.roots) | Counter(function.labelled_roots)).elements())
            if len(known) >= (function.known_degree or (function.graph and function.graph.degree) or math.inf):
                # The picture labels every root, so the other one is that which the words leave out.
                left = list((Counter(known) - Counter(function.roots)).elements())
                if len(left) != 1:
                    raise context.error("cannot tell which zero is meant by", "ambiguous")
                context.state(build.eq(x, left[0]))
                return
            context.state(Roots(function.name, [*known, x]))
            if function.graph is not None and len(known) + 1 != function.known_degree:
                _place_unknown_zero(context, x)
            elif not known:
                raise context.error("no root is given beside")

        once_settled(context, state)
        return function.other_root

    def is_other(self, thing: Thing) -> Term:
        if not (known := self.function.roots + self.function.labelled_roots):
            raise self.context.error("no root is given beside")
        return build.all_of(*(build.ne(self.context.number(thing), root) for root in known))


def _place_unknown_zero(context: Context, x: Term) -> None:
    from reasoner.adapters.plane.graph_facts import measure, unknown_dots

    dots = [dot for dot in unknown_dots(context) if abs(dot.y) <= dot.y_tolerance]
    if len(dots) == 1:
        measure(context, x, dots[0], 0, rounded=False)
    else:
        context.doubts.append(ImageError("cannot tell which zero is meant", "ambiguous", box=context.plot.box))


def roots(context: Context, it: Function, noun: str = "root") -> Kind:
    if any(
        "x" in one.sorts and one.concept.test
        for owner in context.node.filling("it")
        for one in (owner, *owner.filling("is"))
    ):
        raise context.error("a polynomial is needed in")
    return Kind(RootsOf(context, noun, [it]), context.node.many or context.node.has("verb"))


def _function(context: Context) -> Function:
    """Return the function whose root is spoken of."""
    heads = (
        context.head(node)
        for node in context.node.ancestors
        if "root" in node.sorts and node.concept.role == "thing" and context.is_known(node)
    )
    domain = next((one.domain for one in heads if isinstance(one, Kind) and isinstance(one.domain, RootsOf)), None)
    function: Function = domain.function if domain else context.passed(context.single(context.meant(_OF)), _FUNCTION)
    return function


def repeated(
    context: Context, it: Term, count: int, *, is_exact: bool = True, function: Function | None = None
) -> Term | None:
    """Claim that a number is a root so many times, or at least so many."""
    function = function or _function(context)
    if count < 1:
        raise context.error("a root cannot have the multiplicity 0, in")
    if context.stating:
        function.stated_roots.append(Root(x_of(it) if it.op == "tuple" else it, count, is_exact, context.span))
        return None
    slopes = [function.of("derivative", it, order) for order in range(count + 1)]
    return build.all_of(*(build.eq(one, 0) for one in slopes[:-1]), build.ne(slopes[-1], 0) if is_exact else build.TRUE)


def _multiplicity(context: Context, it: Term, function: Function | None = None) -> Thing:
    owner = function or _function(context)

    def assign(other: Thing) -> bool:
        is_whole = other.term.op == "number" and other.term.atom.denominator == 1
        return is_whole and repeated(context, it, int(other.term.atom), function=owner) is None

    def least(way: int) -> Thing:
        if way > 0:
            raise context.error("only the least multiplicity can be found, not", "unsupported")
        owner.state_least_degree(context) if owner.known_degree is None else None
        return thing

    thing = Thing(
        "number", owner.of("multiplicity", x_of(it) if it.op == "tuple" else it), assign=assign, extreme=least
    )
    return thing


def double_roots(context: Context, it: Function) -> Kind:
    kind = attrs.evolve(roots(context, it), plural=context.node.has("verb"))
    return kind.where(
        lambda one: context.claim(
            repeated(context, context.number(one) if one.sort != "point" else one.term, 2, is_exact=False, function=it)
        )
    )


def _no_others(context: Context, it: Meaning) -> None:
    if not context.stating:
        raise context.error("cannot understand")
    _function(context).only_these = context.span


def _rational(context: Context, it: Term) -> Term:
    """Such a root times the leading coefficient is whole, once the denominators are cleared."""
    function = _function(context)
    if _census(function) is None:
        raise context.error("a formula with rational coefficients is needed for", "unsupported")
    parts = coefficients(function.formula or build.ZERO, function.variable)
    return build.is_integer(parts[-1].atom * math.lcm(*(part.atom.denominator for part in parts)) * it)


def _candidates(context: Context) -> Term:
    raise context.error("only the roots themselves can be found, not", "unsupported")


def _in_progression(
    context: Context, it: list[Term], gap: Term | None = None, parity: int | None = None, *, whole: bool = False
) -> Term:
    context.family = families.PROGRESSION
    gaps = [
        later - earlier
        for earlier, later in pairwise(sorted(it, key=lambda one: one.atom) if not any(one.names for one in it) else it)
    ]
    gap = build.number(1 if parity is None else 2) if whole else gap
    first = [build.is_integer(it[0] if parity is None else (it[0] - parity) / 2)] if whole else []
    return build.all_of(*(build.eq(one, gap or gaps[0]) for one in gaps[gap is None :]), *first)


def _one_root_times(context: Context, it: Meaning, times: int = 2) -> None:
    function, root = it if isinstance(it, Function) else _function(context), build.name(context.fresh("one root"))
    if not context.stating:
        raise context.error("cannot understand")
    function.stated_roots += [Root(root, 1, False, context.span), Root(times * root, 1, False, context.span)]


def _marked(context: Context, it: Meaning) -> Meaning:
    """Return the root or the point that the picture marks with a question mark."""
    if context.picture is None:
        raise context.error("a picture is needed for", "no_picture")
    return attrs.evolve(it, marks=it.marks | {"other"}) if isinstance(it, Kind) else it


_ZEROS = "(root|zero)"
_L.feature(_ZEROS, _OF, "number point root", roots)
_L.feature(
    "(x|t|horizontal|x or t) intercept | intercept on x axis",
    _OF,
    "number point root",
    partial(roots, noun="x-intercept"),
)
_L.feature("vanish~ | (is|equal~|become~) zero", _OF, "number point root", roots, traits="verb")
_L.feature(f"[two] (equal|repeated|coincident|identical) {_ZEROS}", _OF, "number point root", double_roots)
_L.thing(
    "plus or minus",
    "number",
    lambda _, a: Several([Thing("number", -a), Thing("number", a)]),
    a=NUMBER,
    traits="many written",
)
_ROOT = Slot("number point", "of for at", implied=True)
_L.feature("multiplicity | mult | order", _ROOT, "number", _multiplicity, function=Slot("function", "of in for"))
for _count, _words in enumerate(
    ("simple | single | non repeated | once", "double | twice", "triple | thrice", "quadruple"), 1
):
    _L.modifier(f"{_words}", "number", partial(repeated, count=_count), cost=0.2, topic="root")
_L.modifier("repeated", "number", partial(repeated, count=2, is_exact=False), topic="root")
_L.modifier("rational", "root", lambda context, it: _rational(context, it))
_L.modifier(
    f"no (others|more|(other|further|more) [real] ({_ZEROS}|x intercept|value [of x]|point))"
    " | (apart|aside) from these it has none | nowhere else",
    "number point function",
    _no_others,
    traits="joint after",
)
_L.selector(
    "(complete|full|entire) (list|set) of",
    "root",
    lambda context, it: attrs.evolve(context.kind(it), plural=True).marked("only"),
    cost=-0.5,
)
_L.modifier(
    "[form~] arithmetic (progression|sequence) | in a '.' p | ap | (evenly|equally) spaced",
    "number",
    _in_progression,
    gap=Slot("gap", "with of"),
    traits="joint",
)
_L.detail("common difference", "gap", lambda _, a: Thing("gap", a), a=Slot("number", "_ of be", needed=True))
for _words, _parity in (("", None), ("even", 0), ("odd", 1)):
    _L.modifier(
        f"consecutive {_words} [integer]",
        "number",
        partial(_in_progression, parity=_parity, whole=True),
        traits="joint",
    )
_L.modifier(
    f"one [{_ZEROS}|of them] [that] [is] (twice|double) other [{_ZEROS}]",
    "function root",
    _one_root_times,
    traits="joint whole",
    cost=-1,
)
_L.modifier(
    f"one [{_ZEROS}|of them] [that] [is] (thrice|triple|three times|3 times) other [{_ZEROS}]",
    "function root",
    partial(_one_root_times, times=3),
    traits="joint whole",
    cost=-1,
)
_QUESTION_MARK = "('<?>'|question mark|red [dot|point])"
_L.selector(
    f"[(marked|labeled|shown|indicated|denoted) [with|by|as|in]] {_QUESTION_MARK} | unlabeled",
    "root point",
    _marked,
    traits="shown alone mark",
)
_L.link("", "left to be found | to be (found|determined)")
_L.thing(f"possible rational {_ZEROS}", "number", _candidates, cost=-2)
