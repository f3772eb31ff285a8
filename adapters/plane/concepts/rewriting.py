"""Writing a formula in another form: simplifying, expanding, factoring and the like."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.english.concepts.arithmetic import totalled
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Several, Thing
from reasoner.adapters.english.trees import Node
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, Function, definition
from reasoner.adapters.plane.formula_queries import FORM, always
from reasoner.facts import Common
from reasoner.facts.formulas import CommonKind

LEXICON = _L = Lexicon()

_KINDS = (
    "algebraic|rational|radical|complex|compound|quadratic|cubic|linear|polynomial|numerical|exponential|perfect square"
    "|square root|cube root|following|given"
)
_EXPRESSION = f"[({_KINDS})+] (expression|fraction|radical|surd|monomial|binomial)"
_ANY = f"({_EXPRESSION}|[({_KINDS})+] (polynomial|trinomial|quadratic|product|quotient|sum|difference|complex number))"
_OBJECT = (
    f"[[each|all|each of] (following|{_ANY} [of form '<trinomial>'] [by {_ANY}]"
    "|(sum|difference) of [two] (cube|square)|perfect square|[pair of] conjugates)]"
)
_IT = Slot("number function truth", "_ : of in", whole=True)


def _is_formula(node: Node) -> bool:
    is_written = node.concept.test and node.token.term and not node.token.labels and node.written == "value"
    return bool(is_written) and not re.fullmatch(r"-?[\d.]+|[A-Za-z]+", node.token.text)


def written_formula(context: Context) -> Meaning:
    """Return the one expression that the question sets out; failing that, its one function or equation."""
    nodes = [one for one in context.nodes if _is_formula(one) and one.token.term and one.token.term.sort != "shape"]
    nodes = [
        one
        for one in nodes
        if not one.parent or one.parent.has("rewrites", "vague") or one.parent.concept.role == "noun"
    ]
    calls = [one for one in context.phrases if one.token.term and one.token.term.args and one.has("name")]
    numbers = [one for one in nodes if "truth" not in one.sorts] or calls
    found = numbers or [one for one in nodes if "function" in one.sorts] or nodes
    if len(found) != 1:
        raise context.error("cannot tell which expression is meant by", "missing_object")
    if "truth" not in found[0].sorts or found[0].parent is None:
        context.taken.setdefault(found[0].top if not found[0].top.has("asks") else found[0], context.node)
    return context.value(found[0])


def _rewritten(
    context: Context, form: str, it: Meaning | None = None, shows: Callable[[Term], bool] | None = None
) -> Meaning:
    """Return the formula itself, and note the form in which it is wanted. `shows` tests for the operation named."""
    asked = [value for node, value in context.wants if node.top is not context.node.top and node.at < context.node.at]
    it = it or (asked[-1] if asked else written_formula(context))
    if shows and isinstance(it, Several | Kind):  # "Multiply the coordinates" calls for one number.
        if context.node.words not in (["add"], ["multiply"]):
            raise context.error("cannot tell what to do with", "missing_object")
        return totalled(context, it, *((build.add, 0) if shows is _is_sum else (build.mul, 1)))
    for thing in context.things(it):
        if shows and (isinstance(thing, Curve) or not (shows(thing.term) or _is_worked_out(context, thing))):
            raise context.error("cannot tell what to do with", "missing_object")
    context.forms.append(form)
    if isinstance(it, Function) and it.formula is not None and it.name not in context.text.called:
        return context.kept((it, "formula"), lambda: Thing("number", it.formula or it.term))  # type: ignore[no-any-return]
    return it


def _is_worked_out(context: Context, thing: Thing) -> bool:
    """Return whether a formula has folded into a number or a letter, and was not written as one."""
    return not thing.term.args and all(map(_is_formula, context.node.filling("it")))


def _evaluated(context: Context, it: Meaning | None = None) -> Meaning:
    """Return the value that an exercise sets out under "evaluate the function", such as `f(-2)`."""
    if len(placed := [one for one in context.phrases if one.filling("at") and not one.descriptions]) == 1:
        return context.referent(placed[0])  # "g(n) = 2n at n = 3"
    calls = [one for one in context.phrases if _is_formula(one) and "truth" not in one.sorts and not one.dependents]
    if len(calls) != 1 or not any(node.atom in context.text.called for node in walk(calls[0].token.term or build.ONE)):
        raise context.error("cannot tell which value is meant by", "missing_object")
    return context.referent(calls[0])


def _over_rationals(context: Context, it: Meaning) -> None:
    """That is how a polynomial is factored anyway. Of an equation, it says that the unknown is whole."""
    if context.node.top.has("rewrites"):
        return
    thing = context.single(it)
    if thing.sort != "truth" or len(thing.term.names) != 1 or "integers" not in context.node.words:
        raise context.error("cannot understand")
    context.state(build.is_integer(build.name(min(thing.term.names))))


def _is_sum(term: Term) -> bool:
    return term.op == "add"


def _is_product(term: Term) -> bool:
    return term.op in ("mul", "pow", "call", "call_power")


def _is_quotient(term: Term) -> bool:
    return term.op in ("div", "mul")


_VERBS: tuple[tuple[str, str, Callable[[Term], bool] | None], ...] = (
    ("simplify | reduce | combine | (combine|collect) [all] like term [in]"
     " | (perform|do|carry out) [indicated] operation [in|on]", "simplified", None),
    ("expand | distribute | multiply out | foil | (remove|expand|multiply out) (bracket|parentheses) [in|from]",
     "expanded", None),
    ("factor | factorize | resolve into factor", "factored", None),
    ("(factor|factorize|take|pull) [out] ([greatest|highest] common [monomial] factor|gcf|hcf) [out] [from|of|in]",
     "common factor", None),
    ("rationalize [denominator [of|in]]", "rationalized", None),
    ("complete square [for|on|in|of]", "vertex", None),
    ("add | subtract | add (or|and) subtract | find [each] (sum|difference|sum or difference)", "simplified", _is_sum),
    ("multiply | find [each] (product|square|cube)", "simplified", _is_product),
    ("square each", "simplified", lambda term: term.op == "pow" and term.atom == 2),
    ("find [principal] [square|cube|nth] root", "simplified", lambda term: term.op == "root" and not term.names),
    ("multiply (or|and) divide", "simplified", None),
    ("divide | find [each] quotient | perform division", "divided", _is_quotient),
)  # fmt: skip
for _words, _form, _shows in _VERBS:
    _L.thing(
        f"({_words}) {_OBJECT}",
        "number function",
        partial(_rewritten, form=_form, shows=_shows),
        it=Slot("number", "_ :", whole=True) if _shows else _IT,
        traits="asks opens prepares rewrites",
        cost=0.2 if _shows else -1,
    )
_L.thing(
    f"(write|rewrite|express|convert|put|give|state) (each|it|each {_ANY}|following) | rewrite | convert | express",
    "number function",
    partial(_rewritten, form=""),
    it=_IT,
    traits="asks opens prepares rewrites",
    cost=0.3,
)
_L.thing(
    "equivalent to | simplifies to",
    "number",
    partial(_rewritten, form="simplified"),
    it=Slot("number", "< be", whole=True, needed=True),
    traits="asks",
    cost=5,
)
_L.thing(
    "evaluate [each] function",
    "number",
    _evaluated,
    it=Slot("function", "_ :", whole=True),
    traits="asks opens",
    cost=1,
)
_L.modifier("over [set of] (integer|rational [number])", "function", _over_rationals, traits="after whole", cost=0.1)
_L.noun(f"{_EXPRESSION} | one (above|below)", "number", written_formula, traits="vague", cost=0.2)

_GIVING = (
    "[(write|rewrite|express|give|put|leave|writing|giving|leaving|expressing|putting) [your|all|each]"
    " [final] (answer|result|solution [set])|putting equation|and (write|express|give|leave)]"
)
_IN = "(in|into|to|as)"
for _form, _words in {
    "vertex": "(vertex|completed square|turning point) form [of] | by completing square | '<vertex>'",
    "factored": "[fully|completely] (factored|factorised|factorized|intercept) form [of]"
    " | as product of [two|three] [linear] (factor|binomial)",
    "common factor": "by (pulling|taking|factoring) out (gcf|hcf|[greatest|highest] common factor)",
    "quotient": "(ignore|ignoring|disregard|drop) [any] remainder",
    "expanded": "(expanded|polynomial) form [of] | '<expanded>'",
    "standard": "standard form [of] [with integer coefficient] | '<standard>'",
    "general": "general form [of] | '<general>'",
    "slope-intercept": "(slope|gradient) intercept form [of] | '<slope-intercept>'",
    "circle": "center radius form [of] | '<circle>'",
    "point-slope": "point (slope|gradient) form [of]",
    "simplified": "'<simplified>' | by (combining|collecting) like term",
    "fraction": f"{_IN} (single|one) [simplified] (fraction|rational expression|quotient)",
    "rationalized": "by rationalizing denominator | with rational denominator",
    "exponents": f"(with|using|{_IN}) [only] (rational|fractional) (exponent|index|indices|power)"
    f" | {_IN} (exponent|exponential|index) (form|notation) | {_IN} [single] power of (x|y|an|a|b|m|n|t)",
    "radicals": f"{_IN} [simplest|simplified] (radical|surd) (form|notation) | (with|using) radical",
    "interval": "(in|using|with) interval notation | interval notation for",
}.items():
    _L.link(FORM + _form, f"{_words} | ({_GIVING[1:-1]}) [in|as] ({_words})")
    if "'<" in _words:
        _L.link(
            FORM + _form,
            f"{_GIVING} [(in|into|to) [standard|vertex|general|slope intercept]] (form [of|','|':'] '<{_form}>'"
            f"|'<{_form}>' form) [with integer coefficient]",
        )
_L.link(
    "",
    "slope intercept | function form | (with|using|in terms of) [only] positive (exponent|index|indices|power) [only]"
    " | (without|with no|do not (leave|use) [any]) (negative|zero or negative) (exponent|indices)"
    " | [your] answer should (contain|have|use) only positive (exponent|indices)"
    " | (write|express|give|leave) [all|your] [final] (answer|result) (with|using) [only] positive exponent [only]"
    " | (write|express|give|leave|show) [your] (product|quotient|sum|difference|result) in (simplest form|lowest term)"
    " | (writing|write|express) [any] remainder as fraction | to (lowest term|simplest form)"
    " | as (far|much) as possible",
)
_L.link(
    FORM + "positive",
    "(assume~|assuming) [that] [all] variable (are|represent~) (positive|nonnegative|non negative) [real] [number]",
)


def _common(context: Context, it: list[Term], kind: CommonKind) -> Thing:
    has_fractions = any(node.op == "div" or (node.op == "number" and node.atom.denominator > 1) for node in walk(*it))
    # Books also list the denominators alone.
    return Thing(
        "number", build.ZERO, query=Common(it, "multiple" if kind == "denominator" and not has_fractions else kind)
    )


def _common_to_all(context: Context, kind: CommonKind, it: Meaning | None = None) -> Thing:
    lists = [one for one in context.phrases if one.written and one.many and "number" in one.sorts]
    found = it or (context.referent(lists[0]) if len(lists) == 1 else written_formula(context))
    terms = [getattr(one, "formula", None) or context.number(one) for one in context.things(found)]
    if len(terms) == 1 and terms[0].op != "add":
        raise context.error("several expressions are needed for")
    return _common(context, terms, kind)


_COMMON: dict[CommonKind, str] = {
    "factor": "(greatest|highest) common (factor|divisor) | gcf | gcd | hcf",
    "multiple": "(least|lowest) common multiple | lcm",
    "denominator": "(least|lowest) common denominator | lcd",
}
for _kind, _words in _COMMON.items():
    _L.thing(
        f"({_words}) [(of|for) [each] [(pair|set) of] {_ANY}]",
        "number",
        partial(_common_to_all, kind=_kind),
        it=Slot("number", "of for :", whole=True),
        cost=-0.5,
    )


def _is_identical(context: Context, it: Meaning, other: Meaning) -> Term:
    if context.stating:
        raise context.error("cannot understand")
    return _equivalent(context, it, other)


def _equivalent(context: Context, it: Meaning, other: Meaning) -> Term:
    things = [context.single(one) for one in (it, other)]
    sides = [(definition(one.term) or [None] * 3)[2] for one in things]
    if all(one.sort == "truth" for one in things) and not all(sides):
        if context.stating and all(one.term.op == "eq" for one in things):
            return always(build.eq(*(one.term.args[0] - one.term.args[1] for one in things)))
        return always(build.eq(*(build.holds(one.term) for one in things)))
    return always(build.eq(*(side or context.number(one) for side, one in zip(sides, things, strict=True))))


_L.modifier(
    "equivalent [form] (to|of) | identical to | identically equal to | [be] (rewritten|simplified|factored) (as|to)"
    " | simplifies to | [can be] (written|rewritten|expressed) (as|in form [of]) | (in|into) form [of]",
    "number truth function",
    _equivalent,
    other=Slot("number truth", "_ :", needed=True, whole=True),
    traits="whole whole_formula",
)
_SAME = Slot("function", needed=True, whole=True)
_L.modifier("[always] same as | always equal~ [to]", "function", _is_identical, other=_SAME, traits="whole", cost=0.4)
_L.link(
    FORM + "identity",
    "[(is true|true|hold~ [true])] for (all|every|any) [real] ((value|number) of x|[value|number] x|value of variable)"
    " | is identity | identically",
)
