"""What can be stated, and asked, about a polynomial's roots."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import sympy

from reasoner._runtime.deadline import interruptible
from reasoner._runtime.errors import ImageError
from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import x_of
from reasoner.adapters.plane.phrases.base import define, meanings, rules
from reasoner.adapters.plane.phrases.functions import (
    Function,
    Remarks,
    Root,
    as_function,
    functions_in,
)
from reasoner.adapters.plane.phrases.polynomial_names import (
    about,
    asking,
    least_degree,
    measuring,
    once_settled,
    running,
    stated_of,
)
from reasoner.facts import Count, Roots, Solutions


def _root_values(context: Context, at: Term, count: int | None = None) -> list[Root]:
    if at.op == "tuple" and at.args[1] != build.ZERO:
        raise context.error("a root is on the x-axis, unlike")
    return [(x_of(at) if at.op == "tuple" else at, count)]


def _listed_roots(
    context: Context, roots: list[list[Root]], counts: list[int] | None = None, each: int | None = None, **_: Any
) -> list[Root]:
    listed = [root for some in roots for root in some]
    if counts is not None and (len(counts) != len(listed) or any(count for _, count in listed)):
        raise context.error("there must be one multiplicity for each root, in")
    given: Sequence[int | None] = counts or [count or each for _, count in listed]
    if 0 in given:
        raise context.error("a root cannot have the multiplicity 0, in")
    return [(value, count) for (value, _), count in zip(listed, given, strict=True)]


def _has_roots(context: Context, function: Function, roots: list[Root]) -> None:
    function.state_roots(context, roots)
    if context.mentions("only", "exactly"):
        context.doubts.append(context.error("cannot use that there are no other roots than", "unsupported"))
    if "distinct" in context.words:
        context.state(build.distinct(*(value for value, _ in roots)))


def _touches(context: Context, function: Function, roots: list[list[Root]]) -> None:
    function.state_roots(context, [(value, None) for some in roots for value, _ in some] * 2)


def _in_progression(
    context: Context,
    function: Function,
    gap: Term | None = None,
    parity: int | None = None,
    count: int | None = None,
    listed: list[list[Root]] | None = None,
    sign: Callable[[Term], Term] | None = None,
) -> None:
    if listed:
        function.state_roots(context, _listed_roots(context, listed))
    whole = "consecutive" in context.words
    gap = build.number(1 if parity is None else 2) if whole else gap
    context.family = families.PROGRESSION

    def state() -> None:
        roots, degree = function.roots, count or function.known_degree
        if degree is None and not roots:
            raise context.error("cannot tell how many roots are meant by")
        if function.known_degree is None and count and context.picture is None:
            least_degree(context, function)
        if len(roots) < (degree or 0):
            first, step = build.name(context.fresh("r")), gap or build.name(context.fresh("d"))
            context.state(build.le(0, step))
            roots = [first + at * step for at in range(degree or 0)]
            function.state_roots(context, [(root, None) for root in roots])
        gaps = [later - earlier for earlier, later in pairwise(roots)]
        if any(root.names for root in roots):
            context.state(build.all_of(*(build.eq(one, gap or gaps[0]) for one in gaps)))
        if sign:
            context.state(build.all_of(*map(sign, roots)))
        if whole:
            context.state(build.is_integer(roots[0] if parity is None else (roots[0] - parity) / 2))

    context.later(state)


def _one_root_times(context: Context, function: Function, times: Term = build.ONE * 2) -> None:
    root = build.name(context.fresh("r"))
    function.state_roots(context, [(root, None), (times * root, None)])


def _are_roots(context: Context, function: Function, **slots: Any) -> None:
    function.state_roots(context, _listed_roots(context, **slots))


define("multiplicity", "[with|of|having] (multiplicity|mult|order) [of]")
define("real_zeros", "[real|distinct|rational|known] <zeros>")
define("progression", "[<is>|that are|form|forming] [in] arithmetic (progression|sequence)")
define("gap", "[(with|of) common difference [of] {gap:value}]")
define(
    "consecutive", "[{count}] consecutive [{sign}] [{parity}] (integers [as <zeros>]|integer <zeros>) [{listed:root+}]"
)
define("times_other", "is (twice|double|{times:number} times) other [<zeros>]")
meanings("repeated", {"simple|single": 1, "double": 2, "triple": 3, "quadruple": 4})
meanings("parity", {"even": 0, "odd": 1})
rules("counts", ("{count} (','|and) {rest:count+}", lambda _, count, rest: [count, *rest]))
rules(
    "root",
    ("[at] {at:x_place} [<multiplicity> {count}|'(' {count:repeated} [<zeros>] ')']", _root_values, -2),
    ("[at] [x '='] (±|\\pm|plus or minus) {value:expression}", lambda _, value: [(-value, None), (value, None)]),
)
rules(
    "roots",
    ("[{total:count} [of]] [{each:repeated}] <real_zeros> [<multiplicity> {each:count}] [<is>|of|located]"
     " {roots:root+}", _listed_roots),
    ("<real_zeros> [<is>] {roots:root+} (each|both|all) <multiplicity> {each:count}", _listed_roots),
    ("<real_zeros> [<is>] {roots:root+} ('(' <multiplicity> {counts} ')'|[with|of] multiplicities {counts}"
     "|<multiplicity> {counts} respectively) [respectively]", _listed_roots, -3),
    ("{roots:root+} as [{each:repeated}] <real_zeros>|(vanishes|is zero|equals zero) (at|when) {roots:root+}",
     _listed_roots),
)  # fmt: skip
rules(
    "property",
    ("{roots}", about(_has_roots)),
    ("((touches|touching|tangent to|bounces off [of]) x axis|repeated <zeros> [<is>]) {roots:root+}", about(_touches)),
    ("[[{count}] <real_zeros>] <progression> <gap>", about(_in_progression)),
    ("[[{count}] <zeros> ([that] <is>|at)] <consecutive>", about(_in_progression), -2),
    ("one <zeros> [that] <times_other>", about(_one_root_times)),
)
rules(
    "statement",
    ("{roots:root+} <is> [one] [{each:repeated}] <real_zeros> [<multiplicity> {each:count}] <of_function>",
     stated_of(_are_roots)),
    ("[{total:count} [of]] [{each:repeated}] <real_zeros> of {function} <is> {roots:root+}", stated_of(_are_roots)),
    ("{roots:root+} (zero|root) of {function}", stated_of(_are_roots), -2),
    ("<zeros> of {function} <progression> <gap>", stated_of(_in_progression)),
    ("<zeros> of {function} <is> <consecutive>", stated_of(_in_progression), -2),
    ("one <zeros> of {function} <times_other>", stated_of(_one_root_times)),
)  # fmt: skip


@interruptible
def _has_complex_roots(function: Function) -> bool:
    parts = coefficients(function.formula or build.ZERO, function.variable)
    if len(parts) < 3 or any(part.op != "number" for part in parts):
        return False
    distinct = sympy.Poly([sympy.Rational(part.atom) for part in reversed(parts)], sympy.Dummy()).sqf_part()
    return bool(distinct.count_roots() < distinct.degree())


def _zeros(context: Context, function: Function, sign: Callable[[Term], Term] | None = None) -> Solutions:
    is_real = sign or context.mentions("real", "intercepts") or context.picture is not None
    if not is_real and function.is_explicit and _has_complex_roots(function):
        raise context.error("some zeros are complex, and only real ones can be found: say real in", "unsupported")
    x = running(context, function)
    return Solutions(x, where=build.all_of(build.eq(function.at(x), 0), *([sign(x)] if sign else [])))


def _rational_zeros(context: Context, function: Function) -> Solutions:
    """Such a root times the leading coefficient is whole, once the denominators are cleared."""
    parts = coefficients(function.formula or build.ZERO, function.variable)
    if not function.is_explicit or any(part.op != "number" for part in parts):
        raise context.error("a formula with rational coefficients is needed for", "unsupported")
    lead = parts[-1].atom * math.lcm(*(part.atom.denominator for part in parts))
    return _zeros(context, function, lambda x: build.is_integer(lead * x))


def _zero_count(context: Context, function: Function, **slots: Any) -> Count:
    zeros = _zeros(context, function, **slots)
    return Count(zeros.quantity, where=zeros.where)


def _a_zero(context: Context, function: Function, sign: Callable[[Term], Term] | None = None) -> Term:
    if context.kept(Remarks).has_marked_zero and sign is None:
        return _other_zero(context, function)
    x = build.name(context.fresh("zero"))
    context.state(build.all_of(build.eq(function.at(x), 0), *([sign(x)] if sign else [])))
    return x


def _ranked_zero(context: Context, function: Function, rank: int) -> Term:
    """The least (0), middle (1) or greatest (2) root, where all are real."""
    x = build.name(context.fresh("zero"))

    def state() -> None:
        roots, degree = function.roots, function.known_degree or (function.graph and function.graph.degree) or 0
        if (
            (function.is_explicit and _has_complex_roots(function))
            or not (degree or roots)
            or (rank == 1 and degree != 3)
        ):
            raise context.error("cannot put the roots in order for", "unsupported")
        if len(roots) < degree:
            roots = [build.name(context.fresh("r")) for _ in range(degree)]
            context.state(Roots(function.name, roots))
            context.state(build.all_of(*map(build.le, roots, roots[1:])))
            context.doubts.append(context.error("cannot put the roots in order for", "unsupported"))
        ends = build.least(*roots), build.greatest(*roots)
        context.state(build.eq(x, (ends[0], build.add(*roots) - ends[0] - ends[1], ends[1])[rank]))

    once_settled(context, state)
    return x


def _other_zero(context: Context, function: Function) -> Term:
    """The root that is left over beside those that the words and the labels give."""
    remarks = context.kept(Remarks)
    if remarks.other_zero is not None:
        return remarks.other_zero
    x = remarks.other_zero = build.name(context.fresh("zero"))
    context.family = families.HIDDEN_ROOT if context.picture else None

    def state() -> None:
        known = list((Counter(function.roots) | Counter(function.labelled_roots)).elements())
        context.state(Roots(function.name, [*known, x]))
        if function.graph is not None and len(known) + 1 != function.known_degree:
            _place_unknown_zero(context, x)
        elif not known:
            raise context.error("no root is given beside")

    once_settled(context, state)
    return x


def _place_unknown_zero(context: Context, x: Term) -> None:
    from reasoner.adapters.plane.graph_facts import measure, unknown_dots

    dots = [dot for dot in unknown_dots(context) if abs(dot.y) <= dot.y_tolerance]
    if len(dots) == 1:
        measure(context, x, dots[0], 0, rounded=False)
    else:
        context.doubts.append(ImageError("cannot tell which zero is meant", "ambiguous", box=context.plot.box))


def _other_zeros(context: Context, function: Function) -> Solutions:
    zeros = _zeros(context, function)
    if not function.roots:
        raise context.error("no root is given beside")
    return Solutions(
        zeros.quantity,
        where=build.all_of(zeros.where or build.TRUE, *(build.ne(zeros.quantity, root) for root in function.roots)),
    )


def _multiplicity(context: Context, function: Function, at: Term) -> Term:
    if {"least", "lowest", "smallest", "minimum"} & {*context.words}:
        least_degree(context, function)
    return function.of("multiplicity", x_of(at) if at.op == "tuple" else at)


def _note_asked_zero(context: Context, **_: Any) -> None:
    context.kept(Remarks).has_marked_zero = True
    if not functions_in(context):
        as_function(context)


meanings("root_rank", {"smallest|least|smaller|leftmost": 0, "middle": 1, "largest|greatest|larger|rightmost": 2})
define("other", "other|remaining|missing|unknown|hidden|unlabeled|second|third|fourth|fifth|last")
define("query_mark", "[with|by|as] ('?'|question mark|red [dot|point]|in red)")
define("x_intercept", "zero|root|x intercept")
define("how_real", "[{sign}] [distinct] [real] (zeros|roots|x intercepts)")
rules(
    "quantity",
    ("[<least>] multiplicity (of|at|for) [<x_intercept>] [at] {at:x_place} [as <zeros>] <of_function>",
     measuring(_multiplicity)),
    ("sum of [all] <zeros> <of_function>", measuring(lambda _, function: function.of("root_sum"))),
    ("product of [all] <zeros> <of_function>", measuring(lambda _, function: function.of("root_product"))),
    ("[{sign}] (zero|root) <of_function>|that (zero|root)", measuring(_a_zero), 1),
    ("{rank:root_rank} [real] <x_intercept> <of_function>", measuring(_ranked_zero)),
    ("{rank:root_rank} [one|of (them|these|three|two)]", measuring(_ranked_zero), 4),
    ("(<other> <x_intercept>|<x_intercept> [that is] (marked|labeled) <query_mark>) <of_function>"
     " [marked <query_mark>]", measuring(_other_zero)),
)  # fmt: skip
rules(
    "asked",
    ("[all [of]] [{sign}] [real|distinct] (zeros|roots) <of_function>", asking(_zeros)),
    ("[all] (other|remaining) [real] (zeros|roots) <of_function>", asking(_other_zeros)),
    ("[all] [{skip:axis} coordinates of] (x|t|horizontal|x or t) intercepts <of_function>",
     asking(lambda context, function, skip=0: _zeros(context, function)), 1.5),
    ("[all] rational (zeros|roots) <of_function>", asking(_rational_zeros)),
    ("number of <how_real> <of_function>", asking(_zero_count)),
    ("real (solutions?|solution s) (to|of) [polynomial] equation", asking(_zeros), 2),
)  # fmt: skip
rules(
    "request",
    ("how many <how_real> (does {function} have|are there)"
     "|how many times does {function} (meet|intersect|touch or cross) x axis", asking(_zero_count)),
    ("solve (polynomial|quadratic|cubic) equation", asking(_zeros)),
    ("(is|<whether>) {at:x_value} [is] (zero|root) of {function}",
     asking(lambda _, function, at: build.eq(function.at(at), 0))),
)  # fmt: skip
rules(
    "statement",
    (
        "[and] [has|with] (<other>|another|one [more|other|further]) <x_intercept> [<that>] [<is>]"
        " (marked|labeled|shown|indicated) <query_mark>",
        _note_asked_zero,
    ),
)
