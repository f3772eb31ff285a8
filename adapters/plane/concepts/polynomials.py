"""Polynomials: their names, degrees, terms and coefficients."""

from __future__ import annotations

import math
from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner._terms.number_words import ORDINAL_PATTERNS
from reasoner._terms.term import walk
from reasoner.adapters.english.concepts.shared import LEAST, either
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Meaning, Several, Thing
from reasoner.adapters.plane.concepts.curves import is_new
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import FUNCTION, Curve, Function, definition, is_bare_call, x_of

LEXICON = _L = Lexicon()
_OF = Slot("function", "of for in :", implied=True)


def _polynomial(context: Context, noun: str, degree: int | None) -> Meaning:
    node = context.node
    known = [one for one in context.curves_meant(FUNCTION) if isinstance(one, Function) or degree in (None, 1)]
    if node.many and len(known) > 1:
        return Several(list(context.all_curves(FUNCTION)))
    known = [one for one in known if degree is None or getattr(one, "known_degree", 1) in (None, degree)]
    is_another = any({"another", "second", "other"} & {*one.words} for one in node.descriptions)
    if is_new(context):
        known = [one for one in known if not one.written and not is_another]
    exact = [one for one in known if degree and getattr(one, "known_degree", 1) == degree]
    function = context.passed(context.chosen(exact or known), FUNCTION) if known else context.function(noun=noun)
    _of_degree(context, function, degree)
    if context.asking and "a" in node.lead.keys and not context.picture:
        context.doubts.append(context.error("there are many, and none can be picked as", "unsupported"))
        context.notes[function, "any"] = node.words[-1]
    return function


def _of_degree(context: Context, it: Function, degree: int | None) -> Term | None:
    it = context.passed(it, FUNCTION)
    if degree is not None and context.stating:
        it.state_degree(context, degree)
    return None if degree is None or context.stating else build.eq(it.of("degree"), degree)


def _degree(context: Context, it: Function) -> Thing:
    def assign(other: Thing) -> bool:
        is_whole = other.term.op == "number" and other.term.atom.denominator == 1 and other.term.atom >= 0
        return is_whole and _of_degree(context, it, int(other.term.atom)) is None

    def least(way: int) -> Thing:
        if way > 0:
            raise context.error("only the least degree can be found, not", "unsupported")
        it.state_least_degree(context)
        return thing

    thing = Thing("number", it.of("degree"), assign=assign, extreme=least)
    return thing


def _slopes(context: Context, it: Curve, way: int, at: Term | None = None) -> Term:
    if not isinstance(it, Function):
        return build.lt(0, way * build.call("slope", it.term))
    slope = it.of("derivative", at or build.name(it.variable))
    if at is not None:
        context.doubts.append(context.error("books differ on a level point, as in", "ambiguous"))
        context.state(build.ne(slope, 0))
    return build.lt(0, way * slope)


def _derivative(context: Context, it: Function, order: int = 1, by: Term | None = None) -> Function:
    by = build.name("x") if context.node.words == ["<dy/dx>"] else by
    if not (it.is_explicit and it.known_degree) or by not in (None, build.name(it.variable)):
        raise context.error("a polynomial in that variable alone is needed for", "unsupported")
    written = (one.token.term for one in context.node.walk() if one.concept.test and one.token.term)
    formulas = [one for one in written if not (definition(one) or is_bare_call(one))]
    if any(part.atom in context.text.called and part.args for part in walk(*formulas)):
        raise context.error("only a function itself can be differentiated, unlike in", "unsupported")
    x, derivative = build.name(it.variable), context.named_function(context.fresh("derivative"))
    powers = range(it.known_degree - order + 1)
    series = (it.of("derivative", 0, order + power) * x**power / math.factorial(power) for power in powers)
    derivative.state_formula(context, build.add(*series), it.variable)
    return derivative


def _tangent(context: Context, it: Function, at: Meaning) -> Curve:
    place = context.single(at)
    if not it.is_polynomial:
        raise context.error("only a polynomial's tangent can be found, not", "unsupported")
    if place.sort == "point":
        context.state(it.contains(place.term))
    x = x_of(place.term) if place.sort == "point" else place.views.get("x")
    if x is None:
        raise context.error("a point or its x is needed in")
    ends = (build.tuple_of(x + step, it.at(x) + step * it.of("derivative", x)) for step in (0, 1))
    line: Curve = context.add(Curve("line", build.call("line", *ends)))
    return line


_NOUN = "[function|graph|curve|expression|equation]"
_L.noun(
    f"(polynomial {_NOUN}|[rational|radical|piecewise [defined]|absolute value|square root|composite|real"
    f" valued] function [graph]|trinomial) [in x]",
    "function",
    partial(_polynomial, noun="polynomial", degree=None),
    lambda _, it: None,
    traits="plain",
)
for _number, _ordinal in enumerate(ORDINAL_PATTERNS, 1):
    _L.modifier(f"({_ordinal}) (degree|order)", "function", partial(_of_degree, degree=_number))
for _kind, _number in {
    "quadratic": 2, "parabola": 2, "parabolic": 2, "cubic": 3, "quartic": 4, "biquadratic": 4, "quintic": 5,
    "sextic": 6,
}.items():  # fmt: skip
    _words = f"{_kind} [polynomial|trinomial] {_NOUN} [in x]"
    _L.noun(_words, "function", partial(_polynomial, noun=_kind, degree=_number), partial(_of_degree, degree=_number))
_L.noun(
    "linear (function|polynomial)",
    "function line",
    partial(_polynomial, noun="function", degree=1),
    partial(_of_degree, degree=1),
)
_L.thing(
    "linear function | function | (polynomial|quadratic|cubic|quartic) [function] | graph | curve",
    "number",
    lambda context: context.number(context.curve_meant(FUNCTION)),
    cost=2.2,
)
_L.modifier("linear", "function", partial(_of_degree, degree=1), cost=0.3)
_L.feature("degree", _OF, "number", _degree)
_L.link("", "real coefficients | that allows | it can")
_L.modifier(
    f"{LEAST} [possible] degree [possible] | no higher degree than necessary | simplest",
    "function",
    lambda context, it: it.state_least_degree(context),
    cost=0.5,
)
for _words, _way in (("increasing | rising", 1), ("decreasing | falling", -1)):
    _L.modifier(
        _words,
        "function line",
        partial(_slopes, way=_way),
        at=Slot("x", "at when"),
        traits="after",
    )
_BY = Slot("power", "about")
for _order, _words in enumerate(("[first] derivative | '<dy/dx>'", "second derivative"), 1):
    _L.feature(
        _words, attrs.evolve(_OF, sorts="function power"), "function number", partial(_derivative, order=_order), by=_BY
    )
_L.feature(
    "differentiate", Slot("function power", "_ :", implied=True), "function number", _derivative, by=_BY, traits="asks"
)
_L.feature(
    "tangent [line]",
    Slot("function", "to of", implied=True),
    "line",
    _tangent,
    at=Slot("x point", "at when", needed=True, whole=True),
    cost=-0.3,
)
_L.modifier(
    "perfect square [trinomial] | square of binomial",
    "function",
    lambda context, it: build.all_of(
        build.eq(it.as_parabola(context).discriminant(), 0), build.lt(0, it.of("leading"))
    ),
)
_ADDING = "what [number|constant|term|value] (should|must|has to|needs to|can) be added to"
_L.thing(
    _ADDING,
    "number",
    lambda context, it, square: it.as_parabola(context).discriminant() / (4 * it.of("leading")),
    it=Slot("function", needed=True),
    square=Slot("square", "_ to", needed=True),
    traits="asks",
    cost=-1,
)
_L.detail(
    "complete square | make [it|expression] perfect square [trinomial]", "square", lambda _: Thing("square", build.ONE)
)
for _words, _combine in (("sum", build.add), ("product", build.mul)):
    _L.thing(
        _words,
        "function",
        lambda context, it, combine=_combine: Thing("number", combine(*map(context.number, context.things(it)))),
        it=Slot("function", "of _", many=True, whole=True, needed=True),
        cost=0.4,
    )
_L.modifier("monic", "function", "leading(it) = 1")
_L.modifier(
    "(open~|face~|concave) (up|upward|upwards) | (upward|upwards) (opening|facing)", "function", "leading(it) > 0"
)
_L.modifier(
    "(open~|face~|concave) (down|downward|downwards) | (downward|downwards) (opening|facing)",
    "function",
    "leading(it) < 0",
)
_OPENING = 'if(leading(it) > 0, "up", "down")'
_L.modifier(
    f"(open~|face~|concave) ({either('up', 'upward', 'upwards', 'down', 'downward', 'downwards')})",
    "function",
    _OPENING,
    traits="choice",
)
_L.feature(
    "(which|what) (way|direction) | direction of opening",
    Slot("function", "of do", implied=True),
    "word",
    _OPENING,
    traits="asks",
    cost=-3,
)
_L.link("verb", "open~")


def _same_shape(context: Context, it: Function, other: Function | None = None) -> Term:
    others = [other] if other else [one for one in context.functions if one is not it and one.is_explicit]
    if len(others) != 1 or others[0].known_degree != 2:
        raise context.error("only a parabola's shape can be copied, in")
    return build.eq(it.as_parabola(context).of("leading"), others[0].of("leading"))


def _scaled(context: Context, a: Term) -> Term:
    context.doubts.append(context.error("cannot tell what is asked about the factor in", "unsupported"))
    return context.unknown("number", "the factor").term * a


_L.thing("(constant|scalar) multiple of", "number function", _scaled, a=Slot("number", needed=True), traits="written")
_L.modifier("[same] shape (as|of) given function", "function", _same_shape)
_L.relation("[same] shape (as|of)", "function", "function", _same_shape)
_L.modifier("as transformation of", "function", None, other=Slot("function", needed=True), traits="shown")


def _power(context: Context, it: Function | None = None, a: Term | None = None, power: int | None = None) -> Thing:
    """Return one of a polynomial's terms: that of a power of x, or with none the leading one."""
    function = it or context.passed(context.single(context.meant(_OF)), FUNCTION)
    if a is not None and (a.args[0] if a.op == "pow" else a).atom not in ("x", "t"):
        raise context.error("cannot understand")
    power = power if a is None else a.atom if a.op == "pow" else 1
    coefficient = function.of("leading") if power is None else function.of("coefficient", power)

    def assign(other: Thing) -> bool:
        *lower, top = coefficients(other.term, function.variable)
        if any(part != build.ZERO for part in lower) or power not in (None, len(lower)):
            raise context.error("a term is a single power, unlike")
        if power is None:
            function.state_degree(context, len(lower))
        context.state(build.eq(coefficient, top))
        return True

    degree = function.known_degree if power is None else power
    whole = coefficient * build.symbol(function.variable) ** degree if degree is not None else build.div(1, 0)
    return Thing("number", whole, views={"power": coefficient}, assign=assign)


def _coefficient(context: Context, it: Meaning, function: Function | None = None) -> Term:
    thing = context.single(it)
    return (thing if "power" in thing.views else _power(context, function, thing.term)).views["power"]


def _term_count(context: Context, it: Term) -> Term:
    """Like terms are collected only where the words say so; otherwise there must be none."""
    written = [one.token.term for one in context.node.walk() if one.concept.test and one.token.term]
    if any(one.has("does") for one in context.node.walk()):
        raise context.error("a polynomial that is written out is needed in", "unsupported")
    it = written[0] if len(written) == 1 else it
    parts = coefficients(it, min(it.names)) if len(it.names) == 1 else []
    is_collected = it.op == "add" and len(it.args) == sum(part != build.ZERO for part in parts)
    if not (is_collected or (parts and context.cues("collected"))):
        raise context.error("a polynomial with its like terms collected is needed in", "unsupported")
    return build.count(*(build.ne(part, 0) for part in parts))


_HIGHEST = "(highest|greatest|largest|biggest|top)"
_L.feature(f"(leading|lead|first|{_HIGHEST} (degree|order)) coefficient", _OF, "number", "leading(it)")
_L.feature("constant (term|coefficient) | term independent of x", _OF, "number", lambda _, it: it.at(0))
_L.feature(
    "(how many|number of) terms", Slot("number", "in of do be", needed=True), "number", _term_count, traits="asks"
)
_L.feature("sum of [all] coefficients | add [up] [all] coefficients", _OF, "number", lambda _, it: it.at(1))
_OWN = attrs.evolve(_OF, implied=False)
_L.feature(
    f"leading term | {_HIGHEST} (power [of x]|degree term|order term) | term of {_HIGHEST} (degree|power)",
    _OWN,
    "number power",
    _power,
)
_L.feature("term", _OWN, "number power", _power, a=Slot("power", "< in", needed=True))
for _number, _kind in {1: "linear", 2: "quadratic|squared", 3: "cubic|cubed", 4: "quartic"}.items():
    _of_degree_n = f"({_kind}|({ORDINAL_PATTERNS[_number - 1]}) (degree|order))"
    _L.feature(
        f"{_of_degree_n} term",
        _OWN,
        "number power",
        partial(_power, power=_number),
    )
    _L.feature(f"{_of_degree_n} coefficient", _OF, "number", f"coefficient(it, {_number})")
_L.feature(
    "coefficient [that multiplies|attached] | (ends up|is) multiplying"
    " | number ([that] [stand~] in front of|that stands before|that multiplies|multiplies|multiplying)",
    Slot("power", "of _ < to on for do", whole=True, implied=True),
    "number",
    _coefficient,
    function=Slot("function", "in of for"),
)
_L.detail("multiplied [by]", "multiplied", lambda _: Thing("multiplied", build.TRUE))
_L.thing(
    "[by] what number is",
    "number",
    lambda context, it, by, function=None: _coefficient(context, it, function),
    it=Slot("power", whole=True, needed=True),
    by=Slot("multiplied", needed=True, whole=True),
    function=Slot("function", "in"),
    traits="asks",
    cost=-1,
)
_L.modifier(
    "no term",
    "function",
    lambda context, it, a: build.eq(_power(context, it, a).views["power"], 0),
    a=Slot("power", "in of", needed=True),
)
_L.modifier(
    "no",
    "function",
    lambda context, it, a: build.eq(_coefficient(context, a), 0),
    a=Slot("power", whole=True, needed=True),
    cost=0.5,
)
_L.cue("collected", "simplified | (collect~|combine~) like terms")
_L.link("", "(after|when|once) [it is] [expanded and] simplified | after (collecting|combining) like terms")
_L.link("in", "in (expansion|product) of")
_L.link(
    "noun", "in expansion | [vertical] stretch factor | piecewise linear | end behavior | (behavior|shape) of graph"
)
_L.link(
    "verb",
    "expansion of | expanded | expanding | expand (formula|it) | multiply~ (it|everything) out"
    " | multiplied out | simplify terms"
    " | (in|as) [sum of] (descending|decreasing) (powers|order) [of x] | as sum of powers [of x]",
)
