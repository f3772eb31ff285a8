"""Numbers, comparisons and equations, with or without a plane."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.phrases import functions
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules, words
from reasoner.adapters.plane.phrases.referents import plane_kind, written_curve
from reasoner.facts import Count, Greatest, Least, Relation, Solutions

Comparison = Callable[[Term, Term], Term]

# With one of these in the question, an equation in x and y that stands alone is a curve.
_CURVE_WORDS = words(
    """line lines slope slopes gradient graph graphs curve curves circle circles ellipse parabola intercept intercepts
    center radius radii diameter parallel perpendicular intersect intersection intersections meet cross vertex function
    zeros polynomial quadratic cubic area circumference degree coefficient tangent"""
)

meanings("part", {
    "half|halves": 2, "thirds?": 3, "quarters?|fourths?": 4, "fifths?": 5, "sixths?": 6, "sevenths?": 7, "eighths?": 8,
    "ninths?": 9, "tenths?": 10,
})  # fmt: skip


def _that_quantity(context: Context) -> Term:
    if context.last_quantity is None:
        raise context.error("cannot tell what is meant by")
    return context.last_quantity


rules(
    "quantity",
    ("{expression} [<units>]", itself),
    ("{count} {part}", lambda _, count, part: build.number(Fraction(count, part))),
    ("(negative|minus) {number}", "-number"),
    ("sum of {terms:quantity+}", lambda _, terms: build.add(*terms), 1),
    ("product of {terms:quantity+}", lambda _, terms: build.mul(*terms), 1),
    ("(twice|double) {a:quantity}", "2*a"),
    ("half [of] {a:quantity}", "a/2"),
    ("{a:number} times {b:quantity}", "a*b"),
    ("{a:quantity} plus {b:quantity}", "a + b"),
    ("{a:quantity} minus {b:quantity}", "a - b"),
    ("square of {a:quantity}|{a:expression} squared", "a^2"),
    ("square root of {a:quantity}", "sqrt(a)"),
    ("absolute value of {a:quantity}", "abs(a)"),
    ("ratio of {a:quantity} to {b:quantity}", "a/b"),
    ("(that|this) (distance|length|value|number|slope|area|sum)", _that_quantity),
)
rules("compared", ("{quantity}", itself), ("it|this|that", _that_quantity))

define("more", "greater|more|larger|bigger|longer|higher|farther")
define("less", "less|smaller|shorter|lower|fewer")
define("side", "(<more>|<less>) [than]|equal [to]|same as|equals|above|below")
meanings("comparison", {
    "<more> than|exceeds?|over": lambda a, b: build.lt(b, a),
    "<less> than|under": build.lt,
    "at least|(<more> than or equal to)|(no|not) <less> than": lambda a, b: build.le(b, a),
    "at most|(<less> than or equal to)|(no|not) <more> than": build.le,
    "equals?|equal to|same as": build.eq,
    "not [equal to]|different from|does not equal": build.ne,
})  # fmt: skip
meanings("sign", {
    "positive": lambda a: build.lt(0, a),
    "negative": lambda a: build.lt(a, 0),
    "non negative|nonnegative|not negative": lambda a: build.le(0, a),
    "non zero|nonzero": lambda a: build.ne(a, 0),
    "integers?": build.is_integer,
    "whole numbers?": lambda a: build.all_of(build.is_integer(a), build.le(0, a)),
    "real [numbers?]|constants?|numbers?": lambda a: build.TRUE,
})  # fmt: skip
rules("signs", ("{sign} [[and] {signs}]", lambda _, sign, signs=(): [sign, *signs]))
rules(
    "condition",
    ("{a:compared} [<is>] {comparison} {b:quantity}", lambda _, a, comparison, b: comparison(a, b)),
    ("{a:quantity} <is> {b:quantity}", "a = b"),
    ("{a:quantity} [<is>] between {low:quantity} and {high:quantity}", "low < a and a < high"),
    ("{terms:quantity+} [<is>] {signs}", lambda _, terms, signs: build.all_of(*(s(a) for a in terms for s in signs))),
    ("{terms:quantity+} [<is>] [all] (distinct|different)", lambda _, terms: build.distinct(*terms)),
    ("{a:quantity} and {b:quantity} [<is>] (equal|same)", "a = b"),
    ("{equation}", itself, 1),
)
rules(
    "statement",
    ("for some {signs} {terms:letter+}", lambda context, signs, terms: [_signed(context, a, signs) for a in terms]),
)


@rule(
    "request",
    "(is|<whether>) {a:compared} [is] <side> [or] <side> [[or] <side>] {b:quantity}",
    "compare {a:compared} (with|to|and) {b:quantity}",
    "how does {a:compared} compare (with|to) {b:quantity}",
    cost=-2,
)
def _compare(context: Context, a: Term, b: Term) -> None:
    context.ask(build.call("compare", a, b))


def _signed(context: Context, letter: str, signs: list[Callable[[Term], Term]]) -> Term:
    context.state(build.all_of(*(sign(build.name(letter)) for sign in signs)))
    return build.name(letter)


define("values", "[possible] (values|solutions)")
rules("unknown", ("{signs} [value of] {letter}", _signed))
rules("unknowns", ("{signs} <values> (of|for) {letter}", _signed), ("<values> (of|for) {expression}", itself))
rules("quantity", ("{unknown}", itself))
rules(
    "asked",
    ("[all|set of all] {unknowns}", lambda context, unknowns: context.ask(Solutions(unknowns))),
    ("(all|every) [possible] [value of] {quantity}", lambda context, quantity: context.ask(Solutions(quantity)), 1),
    ("values of {a:letter} and {b:letter}", lambda context, a, b: [context.ask(build.name(one)) for one in (a, b)], -2),
    ("(least|smallest|minimum) [possible] [value of] {q:expression}", lambda context, q: context.ask(Least(q)), 2),
    ("(greatest|largest|maximum) [possible] [value of] {q:expression}", lambda context, q: context.ask(Greatest(q)), 2),
)
rules(
    "request",
    ("[for] (what|which) value of {q:expression} [<yes_no>|makes?]", lambda context, q: context.ask(q)),
    ("[for] (what|which) {q:unknowns} [<yes_no>|make]", lambda context, q: context.ask(Solutions(q))),
    ("simplify {q:number}", lambda context, q: context.ask(q)),
    ("how many {q:unknowns} (are there|are possible|satisfy)", lambda context, q: context.ask(Count(q))),
)


def _defines_function(equation: Term) -> bool:
    left = equation.args[0] if equation.op == "eq" else equation
    return (
        left.op == "call" and [arg.op for arg in left.args] == ["name"] and left.args[0].atom in equation.args[1].names
    )


@rule("statement", "[equations?|inequality|system [of [linear] equations]] {equation}", cost=-0.5)
def _state_equation(context: Context, equation: Term) -> None:
    """An equation on its own defines a curve where the question is about curves, and otherwise just holds."""
    in_pairs = any(
        token.term.names & {"x", "y"} for token in context.parse.tokens if token.term and token.term.op == "tuple"
    )
    about_curves = context.mentions(*_CURVE_WORDS) or context.picture is not None
    if about_curves and not in_pairs and plane_kind(equation):
        context.unused[written_curve(context, equation).term] = context.span
    elif (about_curves or _defines_function(equation)) and (curve := functions.function_from(context, equation)):
        curve.written = True
    else:
        context.state(equation)


def _unknowns_in(context: Context, equations: list[Term]) -> Term:
    names = sorted({name for equation in equations for name in equation.names})
    if not names:
        raise context.error("there is nothing to solve for in")
    return build.name(names[0]) if len(names) == 1 else build.tuple_of(*map(build.name, names))


define("equations", "equations?|inequality|system [of [two] [linear] equations]|simultaneous equations")


@rule(
    "request",
    "solve [for {target:letter+}] [<equations>] [{equations:equation+}] [for {target:letter+}]",
    "solve for {equations:equation+}",
    "<ask> [all] [real] (solutions|solution set) [(of|to|for) [<equations>] [{equations:equation+}]]",
)
def _solve(context: Context, equations: list[Term] | None = None, target: list[str] | None = None) -> None:
    stated = [fact.formula for fact in context.facts if isinstance(fact, Relation)]
    names = list(map(build.name, target or ()))
    wanted = _unknowns_in(context, names or equations or stated)
    known = {*context.called, *(curve.name for curve in context.curves)}
    has_call = any(node.op == "call" and node.atom in known for node in walk(*equations or ()))
    alone = not any(wanted.names & formula.names for formula in stated)
    if equations and (has_call or (alone and not context.printed and wanted == _unknowns_in(context, equations))):
        context.ask(Solutions(wanted, where=build.all_of(*equations)))
        return
    for equation in equations or ():
        context.state(equation)
    # With letters left over, "solve for x" has one answer only if x does not depend on them.
    everything = _unknowns_in(context, [*stated, *(equations or ())] or [wanted])
    context.ask(Solutions(wanted) if wanted == everything and not context.printed else wanted)


@rule("asked", "solution [(of|to|for) [<equations>] [{equations:equation+}]]", cost=1)
def the_solution(context: Context, equations: list[Term] | None = None) -> None:
    for equation in equations or ():
        context.state(equation)
    context.ask(_unknowns_in(context, [fact.formula for fact in context.facts if isinstance(fact, Relation)]))


@rule("request", "how many [real] solutions (does|do) [<equations>] {equations:equation+} have")
def _count_solutions(context: Context, equations: list[Term]) -> None:
    context.ask(Count(_unknowns_in(context, equations), where=build.all_of(*equations)))
