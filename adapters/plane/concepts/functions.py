"""A function as a whole: its domain, range, inverse, asymptotes and symmetry."""

from __future__ import annotations

from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner._terms.function_notation import INVERSE
from reasoner.adapters.english.concepts.shared import either
from reasoner.adapters.english.lexicon import ANY, Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Several, Thing, Values
from reasoner.adapters.plane.concepts.rewriting import written_formula
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import FUNCTION, Curve, Function
from reasoner.adapters.plane.formula_queries import always
from reasoner.facts import Feature

LEXICON = _L = Lexicon()
_OF = Slot("function number", "of for in do", whole=True)


def graph_of(context: Context, it: Meaning | None) -> tuple[Term, Term]:
    """Return the formula of a function that the words or the picture give, and its variable."""
    if it is None:
        it = (
            context.curve_meant(FUNCTION)
            if context.picture or context.curves_meant(FUNCTION)
            else written_formula(context)
        )
    thing = context.single(it)
    if thing.sort == "number" and not isinstance(thing, Curve) and thing.query is None:
        known = {one.name: one for one in context.functions}
        term = build.substitute(thing.term, {name: one.at(build.name(one.variable)) for name, one in known.items()})
        if "x" in term.names or len(term.names) == 1:
            return term, build.name("x" if "x" in term.names else min(term.names))
    function: Function = context.passed(thing, FUNCTION)
    if function.formula is None and not (thing.sort in ("line", "truth") or function.is_straight or context.picture):
        raise context.error("a formula for the function is needed for", "unsupported")
    return function.at(x := build.name(function.variable)), x


def _feature(context: Context, kind: str, it: Meaning | None = None) -> Meaning:
    if isinstance(it, Several):
        return Several([context.single(_feature(context, kind, one)) for one in it.members])
    formula, x = graph_of(context, it)
    return Thing("number", formula, query=Feature(formula, kind, variable=x.atom))  # type: ignore[arg-type]


def _places(context: Context, kind: str, it: Meaning | None = None) -> Meaning:
    """Return a feature that is a set of values of x. To be counted, or matched with options, it is those values."""
    is_counted = context.node.parent is not None and context.node.parent.concept.role != "request"
    if not (is_counted or context.printed):
        return _feature(context, kind, it)
    formula, x = graph_of(context, it)
    ratio, has_value = build.substitute(formula, {x.atom: build.symbol(x.atom)}), call("defined", formula)
    tests = {"domain": has_value, "excluded values": build.negate(has_value), "holes": call("hole", ratio, x)}
    test = tests.get(kind) or call("pole", ratio, x)
    return Kind(Values(context, "value", [Thing("number", x)]), True).where(lambda _: context.claim(test))


def _pairs(context: Context, it: list[Term], part: int) -> Kind:
    """Return the inputs (0) or the outputs (1) of a relation that is a list of pairs."""
    value = build.name("xy"[part])
    if any(one.op != "tuple" for one in it):
        raise context.error("a list of pairs is needed in")
    is_one = build.any_of(*(build.eq(value, one.args[part]) for one in it))
    return Kind(Values(context, "value", [Thing("number", value)]), True).where(lambda _: context.claim(is_one))


_ASYMPTOTE = "[equation of] {} asymptote"
for _kind, _words in {
    "domain": (
        "[natural|implied|maximal|largest possible] domain [of definition] | set of [all] (possible|allowed) input"
    ),
    "excluded values": "(excluded|restricted|non permissible) value [of x] | restriction on (variable|x|domain)"
    " | value [of x] [that|which] (must|should) be excluded [from domain] | value [of x] excluded from domain",
    "holes": "hole [in graph] | removable discontinuity | removable discontinuities",
    "vertical asymptotes": _ASYMPTOTE.format("vertical"),
}.items():
    _L.thing(_words, "number", partial(_places, kind=_kind), it=_OF, cost=-0.3)
for _kind, _words in {
    "range": "range | set of [all] [possible] output",
    "inverse": "inverse [function]",
    "asymptotes": _ASYMPTOTE.format("[vertical and horizontal|horizontal and vertical]"),
    "horizontal asymptotes": _ASYMPTOTE.format("horizontal"),
    "slant asymptotes": _ASYMPTOTE.format("(slant|oblique)"),
}.items():
    _L.thing(_words, "number", partial(_feature, kind=_kind), it=_OF, cost=-0.3)
for _part, _word in enumerate(("domain", "range")):
    _PAIRS = Slot("point", "of :", many=True, needed=True)
    _L.thing(f"{_word} [of (function|relation)]", "number", partial(_pairs, part=_part), it=_PAIRS)
_L.link(
    "",
    "on (given|indicated|restricted) domain | on interval (specified|given|indicated)"
    " | on (specified|given|indicated) interval",
)


def _is_defined(context: Context, it: Meaning, at: Term | None = None, *, wanted: bool) -> Term:
    is_value = isinstance(it, Thing) and it.sort == "number" and not it.term.names and at is None
    formula, x = (context.single(it).term, build.ZERO) if is_value else graph_of(context, it)
    has_value = call("defined", formula if at is None else build.substitute(formula, {x.atom: at}))
    return has_value if wanted else build.negate(has_value)


def _in_domain(context: Context, it: Term, other: Meaning | None = None) -> Term:
    formula, x = graph_of(context, other)
    return call("defined", build.substitute(formula, {x.atom: it}))


for _words, _wanted in (("defined | (has|have) real [number] value", True), ("undefined | not defined", False)):
    _L.modifier(
        _words, "number function", partial(_is_defined, wanted=_wanted), at=Slot("number", "at"), traits="whole"
    )
_L.modifier("in domain", "number", _in_domain, other=attrs.evolve(_OF, markers="of"), traits="after")


def _where(context: Context, it: Meaning) -> Kind:
    return Kind(Values(context, "value", [Thing("number", graph_of(context, it)[1])]), True)


_L.thing(
    "where (is|does)",
    "number",
    _where,
    it=Slot("function", "_ be do", whole=True, needed=True),
    traits="asks wh opens",
    cost=1,
)


def _when(context: Context, it: Term) -> Kind:
    """Return the values of the one unknown for which a condition holds."""
    names = it.names & {"x", "t"}
    if len(names) != 1:
        raise context.error("cannot tell what is asked by")
    return Kind(Values(context, "value", [Thing("number", build.name(min(names)))]), True).where(
        lambda _: context.claim(it)
    )


_L.thing("when (is|does)", "number", _when, it=Slot(ANY, needed=True, claim=True), traits="asks opens", cost=-2)


def _mirrored(context: Context, it: Meaning, sign: int) -> Term:
    formula, x = graph_of(context, it)
    is_same = build.eq(image := build.substitute(formula, {x.atom: -x}), sign * formula)
    has_both = build.implies(call("defined", formula), call("defined", image))
    return always(is_same if context.stating else build.all_of(has_both, is_same))


def _one_to_one(context: Context, it: Meaning) -> Term | None:
    if context.stating and isinstance(it, Function) and it.formula is None:
        return None  # to speak of its inverse says as much
    formula, x = graph_of(context, it)
    other = build.name(context.fresh(f"another {x.atom}"))
    return always(build.implies(build.eq(formula, build.substitute(formula, {x.atom: other})), build.eq(x, other)))


def _are_inverses(context: Context, it: Meaning, other: Meaning | None = None) -> Term:
    things = [*context.things(it), *(context.things(other) if other else ())]
    if len(things) != 2:
        raise context.error("two functions are needed for", "missing_object")
    graphs, x = [graph_of(context, one) for one in things], build.name("x")
    undone = (
        build.eq(build.substitute(outer, {t.atom: build.substitute(inner, {u.atom: x})}), x)
        for (outer, t), (inner, u) in (graphs, graphs[::-1])
    )
    return always(build.all_of(*undone))


_L.modifier(
    f"({either('even [function]', 'odd [function]', 'neither [even nor odd]', 'both')}) [function]",
    "function",
    lambda context, it: call("parity", *graph_of(context, it)),
    traits="choice whole",
    cost=-0.2,
)
_L.modifier("even [function]", "function", partial(_mirrored, sign=1), traits="whole")
_L.modifier("odd [function]", "function", partial(_mirrored, sign=-1), traits="whole")
_L.modifier("one to one [function] | invertible | injective", "function", _one_to_one, traits="whole")
_L.modifier(
    "inverses [of each other] | inverse functions",
    "function",
    lambda context, it: _are_inverses(context, Several(it)),
    traits="joint after",
    cost=-0.3,
)
_L.modifier(
    "inverse [function] of",
    "function",
    _are_inverses,
    other=Slot("function", needed=True, whole=True),
    traits="whole",
    cost=0.6,
)


def with_inverses(context: Context, term: Term) -> Thing:
    """Return what a formula with `f^-1` stands for. `f^-1(3)` is an unknown at which f is 3."""

    def function_of(node: Term) -> Function:
        return context.function(node.atom.removesuffix(INVERSE))

    def is_whole(node: Term) -> bool:
        return node.op == "name" or (node.op == "call" and node.args[0].op == "name" and node.args[0].atom in "xyt")

    def undone(node: Term) -> Term:
        node = build.rebuild(node, list(map(undone, node.args)))
        if not str(node.atom).endswith(INVERSE):
            return node
        if node.op != "call" or "x" in node.names:
            raise context.error("an inverse can be asked for by itself, or at a number, unlike", "unsupported")
        unknown = build.name(context.fresh(f"{function_of(node).name}^-1({node.args[0]})"))
        context.state(build.eq(function_of(node).at(unknown), node.args[0]))
        context.doubts.append(context.error("cannot tell whether the inverse has a value in", "unsupported"))
        return unknown

    if is_whole(term):
        return context.single(_feature(context, "inverse", function_of(term)))
    if (
        term.op == "eq"
        and all(map(is_whole, term.args))
        and all(str(one.atom)[0] in context.text.called for one in term.args)
    ):
        return Thing("truth", _are_inverses(context, Several(list(map(function_of, term.args)))))
    return Thing("truth" if term.sort == "truth" else "number", undone(term))


def _difference_quotient(context: Context, it: Meaning | None = None) -> Term:
    if isinstance(it, Thing) and it.term.op == "div":
        return it.term  # it is written out
    formula, x = graph_of(context, it)
    if "h" in formula.names:
        raise context.error("the letter h is already in use, in", "unsupported")
    return (build.substitute(formula, {x.atom: x + build.name("h")}) - formula) / build.name("h")


_L.thing("difference quotient", "number", _difference_quotient, it=attrs.evolve(_OF, markers="of for _ ,"), cost=-0.5)
