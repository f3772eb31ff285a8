"""Reflections, rotations, translations and dilations."""

from __future__ import annotations

from functools import partial
from typing import Any

import attrs

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.concepts.shared import LEFT_NUMBER, TIMES
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Thing
from reasoner.adapters.plane.concepts.lines import TRAVELLING
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve
from reasoner.adapters.plane.moving import MOVABLE, first_place, image_under, last_image, moved

LEXICON = _L = Lexicon()


def _detail(sort: str, formula: Any) -> Any:
    return lambda context, **slots: Thing(sort, formula(**slots) if callable(formula) else formula)


def _shift(context: Context, start: Term, goal: Term) -> Thing:
    return Thing("vector", call("vector", start, goal))


def _vector(context: Context, it: Any = None, start: Term | None = None, goal: Term | None = None) -> Thing:
    ends = it.corners if isinstance(it, Curve) else (start, goal) if start and goal and it is None else None
    if ends is None and (it is None or it.op != "tuple"):
        raise context.error("cannot tell which vector is meant by", "missing_object")
    term = call("vector", *ends) if ends else it
    return Thing("vector", term, views={"point": term})


def _set_off(context: Context, start: Thing, steps: list[Term]) -> Thing:
    return moved(context, "translate", start, vector=steps)


_CENTER = {"center": Slot("pivot", "_ with about around from at *"), "about": Slot("point", "about around from")}
_DETAILS: dict[str, dict[str, Slot]] = {
    "reflect": {
        "mirror": Slot("line segment point", "over in about on through along", many=True, repeats=True),
        "guide": Slot("guide", "over in about on with *"),
    },
    "rotate": {"angle": Slot("angle", "_ by through of <"), "sense": Slot("sense", "_ in < ,"), **_CENTER},
    "translate": {
        "vector": Slot("vector", "_ by along with of to through about *", many=True, repeats=True),
        "by": Slot("point segment", "by along"),
        "following": Slot("move", "by with about under", whole=True),
    },
    "dilate": {
        "factor": Slot("factor", "_ by with of and *"),
        "by": Slot("number", "by"),
        **_CENTER,
        "center": Slot("pivot", "_ with about around from at and *"),
    },
    "": {"following": Slot("move", "by with about under", whole=True)},
}
_WORDS = {
    "reflect": ("reflect~ | flip~ | mirror~", "reflection | mirror image | flip"),
    "rotate": ("rotate~ | turn~ | spin~ | spun | swing~ | swung", "rotation | turn"),
    "translate": (
        f"translate~ | shift~ | move~ | slide~ | slid | displace~ | go | goes | push~ | {TRAVELLING}",
        "translation | shift | slide | movement | move",
    ),
    "dilate": ("dilate~ | enlarge~ | scale~", "dilation | enlargement | dilatation"),
    "": ("transform~", "transformation | mapping"),
}
_FOLLOWING = {"following": Slot("move", "then and", whole=True)}
_TARGET = Slot(MOVABLE, "to into", whole=True)
for _kind, (_verbs, _nouns) in _WORDS.items():
    _slots = {**_DETAILS[_kind], "first": Slot("order", "_ <"), "times": Slot("repeats", "_ ,")}
    _means = partial(moved, kind=_kind)
    _L.feature(
        _verbs,
        Slot(f"{MOVABLE} image", "_ after before by when if", whole=True, implied=True),
        f"{MOVABLE} image",
        _means,
        **_slots,
        target=_TARGET,
        traits="verb same moves",
    )
    _L.feature(
        _nouns,
        Slot(MOVABLE, "of after under by to for", whole=True, needed=True),
        MOVABLE,
        _means,
        **_slots | _FOLLOWING,
        traits="verb same moves",
        cost=0.1,
    )
    _L.thing(f"[same] ({_nouns}) | after being ({_verbs})", "move image", _means, **_slots | _FOLLOWING)


_L.feature(
    "symmetric | symmetrical",
    Slot(MOVABLE, "of to with", whole=True, needed=True),
    MOVABLE,
    partial(moved, kind="reflect"),
    **_DETAILS["reflect"],
    traits="verb same moves adjective",
)
_L.thing("line is (mirror [line]|line of reflection)", "move image", partial(moved, kind="reflect"))


def _stretched(
    context: Context, axis: int, shrinks: bool, factor: Term | None = None, by: Term | None = None, **more: Any
) -> Thing:
    """To compress by a factor of 2 and by a factor of 1/2 are the same, as books use both."""
    size = factor or by
    if size is None or size.op != "number" or size.atom <= 0:
        raise context.error("a positive factor is needed for", "missing_object")
    point = [build.name("x"), build.name("y")]
    point[axis] *= min(size.atom, 1 / size.atom) if shrinks else size.atom
    return moved(context, "rule", rule=build.tuple_of(*point), **more)


for _axis, _along in enumerate(
    ("horizontally | parallel to x axis | in x direction", "vertically | parallel to y axis | in y direction")
):
    for _shrinks, _verb in enumerate(("stretch~", "compress~ | shrink~ | shrunk")):
        _L.feature(
            f"({_verb}) [it] ({_along}) | ({_along}) ({_verb})",
            Slot(f"{MOVABLE} image", "_ after before by when if", whole=True, implied=True),
            f"{MOVABLE} image",
            partial(_stretched, axis=_axis, shrinks=bool(_shrinks)),
            factor=Slot("factor", "_ by with of"),
            by=Slot("number", "by"),
            target=_TARGET,
            traits="verb same moves",
        )
for _verb, _sign in (("raise~ | lift~", 1), ("lowered", -1)):
    _L.feature(
        _verb,
        Slot(f"{MOVABLE} image", whole=True, implied=True),
        f"{MOVABLE} image",
        lambda context, it, by, sign=_sign: moved(context, "translate", it, vector=[build.tuple_of(0, sign * by)]),
        by=Slot("number", "_ by", needed=True),
        traits="verb same moves",
    )
_RULE = Slot("point", needed=True)
_L.thing("[rule|mapping|translation|transformation] '(x,y)' '->'", "move", partial(moved, kind="rule"), rule=_RULE)
_L.feature(
    "[rule|mapping|translation|transformation] '(x,y)' '->'",
    Slot(MOVABLE, "after under by with about to", whole=True, needed=True),
    MOVABLE,
    partial(moved, kind="rule"),
    rule=_RULE,
    traits="verb same moves",
)
_L.link("by", "(using|by|with) rule")
_SHAPES = "line|segment|triangle|rectangle|square|quadrilateral|polygon|shape|circle"
_MOVE = Slot("move", "under after by in for <", whole=True)
_L.thing(
    "image [point] | its mirror image | (new|final|resulting) (position|location|point|coordinates) | destination"
    f" | (reflected|rotated|translated|transformed|dilated|enlarged) (point|image|{_SHAPES})"
    f" | (new|resulting) ({_SHAPES})"
    " | (new|final|resulting|transformed|shifted|translated|reflected) (graph|function|curve|parabola)"
    " | (graph|function|curve) (obtained|that results)",
    MOVABLE,
    image_under,
    it=Slot(MOVABLE, "of for", whole=True),
    move=_MOVE,
    traits="same view",
    cost=0.4,
)
_L.thing(
    "map~ | take~ | send~ | carry~",
    "point move",
    image_under,
    move=Slot("move", "<", whole=True, needed=True),
    it=Slot("point", whole=True, needed=True),
    target=attrs.evolve(_TARGET, needed=True),
)
_L.thing(
    "map~ | take~ | send~ | carry~",
    "point",
    image_under,
    move=Slot("move", "<", whole=True, needed=True),
    it=Slot("point", whole=True, needed=True),
    cost=0.3,
)
_L.feature(
    "map~ | sent | goes | land~ | end~ up",
    Slot(MOVABLE, "<", whole=True, implied=True),
    MOVABLE,
    image_under,
    move=_MOVE,
    target=Slot(MOVABLE, "to into on at", whole=True),
    traits="verb same moves",
)
_L.link("to", "to (give|get|form|obtain|produce|make|create|become) | giving | producing | resulting in")
_L.thing(
    "where (did it (start|begin)|was it (originally|before|at first|to begin with))",
    "point",
    first_place,
    traits="asks",
)
_L.thing(
    "[its] (original|starting|initial) (position|location|coordinates)", "point", first_place, topic="image", cost=-0.5
)
_L.selector("original | old | initial", "point", lambda _, it: it, traits="before")
_L.detail("first", "order", _detail("order", build.ONE), topic="image")
for _count, _words in TIMES.items():
    _L.detail(_words, "repeats", _detail("repeats", build.number(_count)), topic="image")
_L.detail("degree", "angle", _detail("angle", lambda a: a), a=LEFT_NUMBER)
_L.link("", "angle of | direction")
_L.detail("angle [of]", "angle", lambda _, a: Thing("angle", a), a=Slot("angle", needed=True), cost=0.3)
_L.detail("[one] right angle", "angle", _detail("angle", build.number(90)), topic="image", cost=-0.3)
_L.link("to", "[is] applied to")
_L.link("and then", "and the result is")
_L.detail("quarter [turn]", "angle", _detail("angle", build.number(90)))
_L.detail("half [turn]", "angle", _detail("angle", build.number(180)))
_L.detail("clockwise", "sense", _detail("sense", -build.ONE))
_L.detail("counterclockwise | (counter|anti) clockwise", "sense", _detail("sense", build.ONE))
_PIVOT = "[rotation|dilation] (center|pivot) [of (rotation|dilation|enlargement)] | centered"
_L.detail(
    _PIVOT, "pivot", _detail("pivot", lambda a: a), a=Slot("point", "_ at on be < as", needed=True), topic="image"
)
_L.detail(
    f"as ({_PIVOT})",
    "pivot",
    _detail("pivot", lambda a: a),
    a=Slot("point", "<", needed=True),
    topic="image",
    cost=-1.5,
)
_L.detail(
    "[scale] factor [k] | scale", "factor", _detail("factor", lambda a: a), a=Slot("number", "_ of be", needed=True)
)
for _level in ("vertical", "horizontal", ""):
    _L.detail(
        f"{_level} [mirror|guide] (line|guide) [of (reflection|symmetry)]",
        "guide",
        _detail("guide", build.word(_level)),
        cost=0.6,
        topic="image",
    )
_L.thing("[column|translation] vector | arrow", "vector", _vector, it=Slot("point segment", "_ be", needed=True))
_L.thing(
    "vector | arrow", "vector", _vector, start=Slot("point", "from", needed=True), goal=Slot("point", "to", needed=True)
)
for _words, _way in {
    "[to] right | rightward | rightwards | east": (1, 0), "[to] left | leftward | leftwards | west": (-1, 0),
    "up | upward | upwards | north": (0, 1), "down | downward | downwards | south": (0, -1),
}.items():  # fmt: skip
    _step = build.tuple_of(*_way)
    _L.thing(
        f"[horizontally|vertically] ({_words})",
        "vector",
        _detail("vector", lambda a, step=_step: a * step),
        a=Slot("number", "< _ by", needed=True),
        traits="does",
    )
for _words, _step in (("above", build.tuple_of(0, 1)), ("below", build.tuple_of(0, -1))):
    _L.thing(
        _words,
        "vector",
        _detail("vector", lambda a, step=_step: a * step),
        a=Slot("figure units", "<", needed=True),
        traits="does",
    )
    _L.thing(
        _words,
        "point",
        lambda _, first, a, start, step=_step: build.add(start, first, a * step),
        first=Slot("vector", "< and", needed=True),
        a=Slot("figure units", "<", needed=True),
        start=Slot("point", needed=True),
    )
_L.thing(
    "of | from",
    "point",
    lambda _, steps, a: build.add(a, *steps),
    steps=Slot("vector", "<", many=True, needed=True),
    a=Slot("point", needed=True),
)
_ARRIVES = "(finish~|stop~|end~ up|land~|arrive~|get~|reach~)"
_ENDING = f"([do|does|will] (you|he|she|it) {_ARRIVES}|is it (mapped|sent|taken)) [on|at]"
for _words, _trait in (
    ("where | (what|which) coordinates | what point", ""),
    ("which (point|letter) | (which|what) (labeled|lettered) point | name point (on|at) which", "picks"),
):
    _L.thing(f"[at|on|to|onto] ({_words}) {_ENDING}", "point", last_image, traits=f"asks {_trait}", topic="image")
_L.thing(
    "(start~|begin~) (at|from)",
    "point image",
    _set_off,
    start=Slot("point", needed=True, whole=True),
    steps=Slot("vector", "_ , and then", many=True, repeats=True, needed=True),
    traits="does moves",
    cost=0.5,
)
_L.thing("square", "number units", "a", a=Slot("figure", "<", needed=True), topic="image", cost=-0.3)
_L.link("", "you (reach|finish at|end up at|land on|arrive at) | [in] (component|column) form")
_L.link("noun", "[any] [shown] transformation guide")
_L.link("noun verb", "(image|figure|graph|plot|sketch) (shows|displays|depicts|illustrates|presents)")
_L.thing(
    "translation [vector] | shift | displacement",
    "vector",
    _shift,
    start=Slot("point", "from", needed=True),
    goal=Slot("point", "to", needed=True),
)
_L.thing(
    "[translation] (vector|translation) (that|which) (map~|take~|carry~|send~|move~|translate~)",
    "vector",
    _shift,
    start=Slot("point", needed=True),
    goal=Slot("point", "to into", needed=True),
    cost=0.9,
)
