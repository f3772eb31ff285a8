"""Unknowns, functions and their values, with or without a plane."""

from __future__ import annotations

from functools import partial
from itertools import pairwise

import attrs

from reasoner._terms import Term, build
from reasoner._terms.number_words import ORDINALS
from reasoner.adapters.english.concepts.shared import FIGURE
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import COUNTS, IS, SAYS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing, Values
from reasoner.adapters.english.trees import is_class, is_picked, is_request, restricts
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import FUNCTION, POINT, Function
from reasoner.adapters.plane.root_sets import through

LEXICON = _L = Lexicon()


def _height(context: Context, at: Term | None = None) -> Term:
    """Return the "y" of the graph under discussion."""
    if not ((context.picture and not context.text.labels) or context.curves_meant(FUNCTION)):
        raise context.error("cannot understand")
    return context.number(context.function_meant()) if at is None else context.function_meant().at(at)


def _has_output(context: Context, it: Term, a: Term) -> Term:
    """Return the condition that the output is `a`, said of an input or of the function itself."""
    graph = context.function_meant()
    return build.eq(it if it == context.number(graph) else graph.at(it), a)


def _variable(context: Context) -> Thing:
    return Thing("number", build.name(context.function_meant().variable))


def _input(context: Context) -> Meaning:
    x = _variable(context)
    return Kind(Values(context, "value", [x]), True) if context.node.many else x


def _own_input(context: Context) -> Meaning:
    """Return "the x-value" of a graph, where no point is spoken of that could have it."""
    points = [one for one in context.antecedents(POINT) if one.token.text not in context.text.called]
    if context.picture is None or points:
        raise context.error("cannot tell what is meant by", "missing_object")
    inputs = Values(context, "value", [_variable(context)])
    return _crossings_named(context) or Kind(inputs, context.node.many or restricts(context.node))


def _crossings_named(context: Context) -> Meaning | None:
    """Return what "the least value of x at which it crosses" picks among."""
    for place in context.node.filling(IS) if is_picked(context.node) else ():
        if "crossing" in place.sorts and place.gap.has("where"):
            context.used.add(place)
            return context.value(place)
    return None


def _numbers(context: Context) -> Meaning:
    """Return "a number" or "two numbers" that have no letters. Several are taken in rising order."""
    counts = (
        int(one.token.term.atom)
        for node in context.nodes
        if node.concept is context.node.concept
        for one in node.filling(COUNTS)
        if one.token.term and one.concept.test
    )
    count = next(counts, 1)
    if count > 4 or (
        count == 1
        and (
            (context.node.many and not context.asking)
            or context.curves
            or sum(one.lead.has("a") for one in context.nodes if one.concept is context.node.concept) != 1
        )
    ):
        raise context.error("cannot tell what is meant by", "missing_object")

    def made() -> list[Thing]:
        ranks = {1: [""], 2: ["smaller ", "larger "]}.get(count, [f"{one} " for one in ORDINALS[:count]])
        things = [context.unknown("number", f"the {rank}number") for rank in ranks]
        context.state(build.all_of(*(build.le(one.term, later.term) for one, later in pairwise(things))))
        context.doubts.append(context.error("cannot tell which number is which in", "ambiguous"))
        return things

    is_new, things = "numbers" not in context.notes, context.kept("numbers", made)
    for adjective in context.node.filling(SAYS) if is_new and count > 1 else ():
        if adjective.concept.role == "predicate":  # it is true of them, and does not pick among them
            context.used.add(adjective)
            context.tell(adjective, Several(things))
    if count == 1 and context.node.many:
        return Kind(Values(context, "value", things), True)  # "find all such numbers"
    return Kind(Domain(context, "number", things), context.node.many) if count > 1 else things[0]


def _integers(context: Context) -> Meaning:
    are_inputs = context.picture and context.node.many and context.asking and not context.node.filling(IS)
    if are_inputs and not (context.text.unknowns or context.text.labels):
        return context.kind(_input(context)).where(lambda one: context.claim(build.is_integer(one.term)))
    if context.text.unknowns or not isinstance(numbers := _numbers(context), Kind):
        raise context.error("cannot tell what is meant by", "missing_object")
    context.state(build.all_of(*(build.is_integer(one.term) for one in numbers.domain.given)))
    return numbers


def _value(context: Context, it: Meaning | None = None, at: Term | None = None) -> Meaning:
    node = context.node
    if (
        it is None
        and at is None
        and node.concept.role == "noun"
        and not (context.text.unknowns or context.picture or context.text.labels)
    ):
        return _numbers(context)
    if (
        it is None
        and at is None
        and is_class(node)
        and restricts(node)
        and context.picture
        and not context.text.unknowns
    ):
        return _input(context)  # "which numbers make it 0"
    if it is None:
        free = sorted(context.text.unknowns - {"x", "y"} or context.text.unknowns)
        is_named = any(
            one.written and not one.token.term.args
            for one in context.antecedents(frozenset({"number"}))
            if one.token.term and one.token.term.names
        )
        if (
            node.parent
            and node.parent.has("does")
            and not is_request(node.parent)
            and context.asking
            and not node.lead.has("the")
        ):
            raise context.error("cannot tell what is meant by", "missing_object")
        if (
            node.words == ["number"]
            and restricts(node)
            and context.text.unknowns > {"x"}
            and not context.mentions(*free)
        ):
            raise context.error("cannot tell which letter is meant by", "missing_object")
        if at is not None or node.lead.has("its") or is_named or len(free) != 1:
            it = context.meant(Slot("function line" if at is not None else "number function"))
        else:
            it = Thing("number", build.name(free[0]))
    if at is None and getattr(it, "term", None) == build.name("x") and (crossings := _crossings_named(context)):
        return crossings
    if at is not None:
        if isinstance(it, Several):
            return Several([_value_at(context, one, at) for one in context.things(it)])
        return _value_at(context, context.single(it), at)
    if isinstance(it, Function) and not node.descriptions and not node.many:
        return it
    if isinstance(it, Thing) and it.query is None and it.sort != "truth":
        thing = it if it.sort == "number" else Thing("number", context.number(it))
        is_open = node.many or any(one.role == SAYS and one.concept.means for one in node.descriptions)
        return Kind(Values(context, "value", [thing]), node.many) if is_open and thing.term.names else thing
    return it


def _value_at(context: Context, it: Thing, at: Term) -> Thing:
    """Return a function's value at an input, or a formula's once one of its letters is set, as by "when a = 2"."""
    settings = (one.token.term for one in context.node.filling("at"))
    letter = next((one.args[0].atom for one in settings if one and one.op == "eq"), None)
    if it.sort == "number" and letter in it.term.names and it.term.names != {letter}:
        if sum(one.term is not None and one.term.op == "eq" for one in context.text.tokens) > 1:
            raise context.error("cannot tell what is meant by", "missing_object")  # all the settings hold at once
        context.forms.append("simplified")
        return Thing("number", build.substitute(it.term, {letter: at}))
    function = context.passed(it, FUNCTION)
    if at.op == "call" and (at.atom == function.name or not any(one.written for one in context.node.filling("at"))):
        raise context.error("cannot understand")
    is_parameter = function.formula is not None and letter in function.formula.names
    if letter not in (None, function.variable) and (is_parameter or letter not in ("x", "t")):
        raise context.error("cannot tell what is meant by", "missing_object")
    return Thing("number", function.at(at))


_AT = Slot("number input", "at when for")
_L.detail("x (is|equals|equal to)", "input", lambda _, a: Thing("input", a), a=FIGURE, cost=0.5)
_L.thing("value", "number", _value, it=Slot("number function", "of for", whole=True), traits="same view vague")
_L.feature(
    "value | output | height | y (value|coordinate)",
    Slot("function line", "of do for by", whole=True),
    "number",
    _value,
    at=attrs.evolve(_AT, needed=True),
    cost=-0.2,
)
_EVALUATED = Slot("function", "< be do", whole=True, needed=True)
for _words, _at in (
    ("at | when | (at|for|when|if) x (is|equals|equal to)", Slot("number", "_ of", needed=True)),
    ("for", Slot("figure x", needed=True)),
):
    _L.thing(_words, "number", _value, it=_EVALUATED, at=_at, cost=0.1, traits="does")
_L.modifier(
    "(take~ [on]|has|have|give~|attain~|reach~) (value|height|output|y value) [of]",
    "function",
    lambda _, it, a, at=None: build.eq(it.at(at or build.name(it.variable)), a),
    a=Slot("number", needed=True),
    at=_AT,
    cost=-0.5,
)
_L.modifier(
    "equal~ [to] | (is|be) [equal to]",
    "function",
    lambda context, it, a, at: through(context, it, Several([Thing("point", build.tuple_of(x, a)) for x in at])),
    a=FIGURE,
    at=Slot("figure x", "at when for", many=True, needed=True, repeats=True),
    cost=-0.8,
)
_L.thing(
    "it [equal~|evaluate to] (at|when|for)",
    "number",
    _value,
    at=Slot("number input", needed=True),
    topic="function",
    cost=0.5,
)
_L.thing(
    "of", "number", _value, it=Slot("function", "<", whole=True, needed=True), at=Slot("number", needed=True), cost=1.8
)
_L.thing(
    "how (high|tall)",
    "number",
    _value,
    it=Slot("function", "be", whole=True),
    at=attrs.evolve(_AT, needed=True),
    traits="asks",
)
_L.thing(
    "map~ | send~", "number", _value, it=Slot("function", "<", whole=True, needed=True), at=Slot("number", needed=True)
)
_L.thing(
    "plug~ [in] | substitute~ | put~",
    "number",
    _value,
    at=Slot("number", needed=True),
    it=Slot("function", "into in", whole=True),
    cost=0.3,
    traits="does",
)
_L.thing(
    "evaluate at",
    "number",
    _value,
    at=Slot("number", needed=True),
    it=Slot("function", "_ ,", whole=True),
    traits="asks",
    cost=-1.5,
)
_L.thing("image of", "number", _value, at=FIGURE, it=Slot("function", "under", whole=True, needed=True))
_L.link("at", "(for|with|at|when) input [value] [of|is] | once at")
_L.thing(
    "input [value]",
    "number",
    _input,
    topic="function",
)
_L.thing("x value", "number", _own_input, topic="function", cost=0.4)
_L.thing("(at|for) (what|which) x values", "number", _input, topic="function", traits="asks many", cost=-1)
_L.modifier(
    "(give~|produce~|yield~|have|has) (output|y value) [of]",
    "number",
    _has_output,
    a=FIGURE,
    topic="function",
    traits="restricts",
)
_L.thing("output | [value of] y [value|coordinate]", "number", _height, cost=1.2)
_L.thing(
    "[value of] y [value|coordinate]",
    "number",
    _height,
    at=Slot("x input", "at when for be", needed=True),
    cost=0.6,
    topic="function",
)
_L.noun("integer", "number", _integers, "integer(it)", cost=0.15)
_L.link("if", "makes | make")
_L.link("if where", "to which")
_L.link("", "(it|he|she) (reaches|attains)")
_L.link("have", "take~ on | attain~ | reach~ | achieve~ | leave~ | possess~")
_L.noun(
    "[real] number | constant | parameter | unknown [number|constant] | variable | real | quantity",
    "number",
    _value,
    cost=0.2,
    traits="vague",
)
_L.modifier("real [and]", "number point function", lambda _, it: None, traits="before shown whole", cost=-0.1)
_L.glue(nouns="value number", verbs="satisfy")
_L.link("be", "completes")
_L.link("be ?", "(is|are) [line|at] (x|y) '=' '___' | at x '=' '___' | at point '___'")
_L.link(
    "",
    "in (ascending|increasing) order | [give|write|list|with] (smaller|smallest|left [hand]|leftmost) [one|value"
    "|root|point] first | from (left to right|(least|smallest) to (greatest|largest))"
    " | in [square] (cm|centimeters) ['²'] | centimeter (grid|paper)",
)


def size(context: Context, quantity: Term) -> Thing:
    return Thing("number", quantity, assign=partial(context.measured, quantity))


def _roughly(context: Context, a: Term) -> Term:
    if "." not in context.node.filling("a")[0].token.text:
        raise context.error("cannot tell how rough the number is in", "unsupported")
    return a


_L.thing("approximately | roughly | about", "number", _roughly, a=Slot("number", needed=True), cost=0.3)
_L.thing(
    "[square|grid] (unit|cm|centimeter) [long] | (grid|unit) square | space | step",
    "number units",
    "a",
    a=Slot("number", "<", needed=True),
    cost=-0.3,
)
_L.thing(
    "interval | range of [values of] x",
    "number",
    lambda context: Kind(Values(context, "value", [Thing("number", build.name("x"))]), True),
)
_L.thing(
    "(range|set) of [all] [possible] values (of|for)",
    "number",
    lambda context, it: Kind(Values(context, "value", [Thing("number", it)]), True),
    it=Slot("number", needed=True),
    cost=-0.5,
)
_L.link("", "defined (above|below) | (approximately|roughly) (how|what) | as square root")
_L.link("", "(as|in) [an] (inequality|interval) in x")
