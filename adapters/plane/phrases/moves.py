"""Reflections, rotations, translations and dilations. What the words leave out, the picture must say."""

from __future__ import annotations

from typing import Any

import attrs

from reasoner._terms import Term, build
from reasoner._terms.build import call, tuple_of
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, line_of
from reasoner.adapters.plane.phrases.base import GRAMMAR, SEEN, define, itself, meanings, rule, rules

Details = dict[str, Any]
Thing = Term | Curve

# What each kind of move can be told, and first what it must be told.
_TAKES = {
    "reflect": ("mirror", "center", "guide"),
    "rotate": ("angle", "sense", "center"),
    "translate": ("vector",),
    "dilate": ("factor", "center"),
}


@attrs.frozen
class Move:
    kind: str | None
    details: Details


def _merged(context: Context, *parts: Details) -> Details:
    merged: Details = {}
    for part in parts:
        for key, value in part.items():
            if key in merged and key != "vector":
                raise context.error(f"the {key} is given twice in")
            merged[key] = merged[key] + value if key in merged else value
    return merged


def _details(**fixed: Any) -> Any:
    return lambda _, **slots: {**slots, **fixed}


meanings("verb", {
    "reflects?|reflected|reflecting|reflection|flip|flips|flipped|flipping|mirror [image]|mirrored|mirroring": "reflect",
    "rotates?|rotated|rotating|rotation|turns?|turned|turning": "rotate",
    "translates?|translated|translating|translation|shifts?|shifted|shifting|moves?|moved|moving|slides?|slid|sliding": "translate",
    "dilates?|dilated|dilating|dilation|enlarges?|enlarged|enlarging|enlargement|scaled": "dilate",
    "transforms?|transformed|transforming|transformation": "",
})  # fmt: skip
meanings("sense", {"clockwise": -1, "counterclockwise|(counter|anti) clockwise": 1})
meanings("level", {"vertical": "vertical", "horizontal": "horizontal"})
define("over", "over|across|in|about|through|on|around|with respect to")
rules(
    "detail",
    ("<over> {curve}", lambda context, curve: {"mirror": line_of(context, curve)}),
    ("<over> [dashed|dotted|red] [{guide:level}] [dashed|dotted|mirror|guide|reflection] (line|guide|axis|mirror) [of reflection]",
     _details(), -0.5),
    ("(<over>|from|at|(with|using) center [of {verb}] [at]|center [at]|centered [at|on]) [center [of {verb}]] {center:point}",
     lambda _, center, verb=None: {"center": center}),
    ("[by|through|of] [angle of] {angle:number} degrees?", _details()),
    ("[by|through] [one] quarter [turn]", _details(angle=build.number(90))),
    ("[by|through] [one] half [turn]", _details(angle=build.number(180))),
    ("[in] {sense} [direction]", _details()),
    ("(by|along|with|using|of) [translation] [vector|arrow] {vector}|(vector|arrow) {vector}", _details()),
    ("[by|of] {vector:steps}", _details()),
    ("(by|along|with|using) [translation] (vector|arrow)", _details()),
    ("[by|with|using|of] [scale] (factor|scale) [of] {factor:value}|by {factor:number}", _details()),
    ("[as|<that> is] (written|stated|described|specified|printed|<seen>) [in caption]|in caption", _details()),
)  # fmt: skip
rules("details", ("{detail} [[and] {details}]", lambda context, detail, details={}: _merged(context, detail, details)))


def _move(context: Context, verb: str, before: Details | None = None, details: Details | None = None) -> Move:
    return Move(verb or None, _merged(context, before or {}, details or {}))


def _mapping(token: Token) -> Term | None:
    return token.term if token.term == tuple_of(build.name("x"), build.name("y")) else None


GRAMMAR.terminal("any_point", _mapping)
define("then", "and|then|followed by|and [it|result|image] is|before being|next")
rules(
    "move",
    ("[{before:details}] {verb} [it|result|image] [{details}]", _move),
    ("[{verb}] [rule|mapping|by rule|using rule|according to rule] {any_point} '->' {pair}",
     lambda _, pair, **others: Move("rule", {"rule": pair})),
)  # fmt: skip
rules("moves", ("{move} [<then> {moves}]", lambda _, move, moves=(): [move, *moves]))
rules(
    "thing",
    ("it", lambda context: context.latest or _the_moved_point(context)),
    ("{point}", itself),
    ("{curve}", itself, 0.5),
)
rules("thing", ("image|result|resulting point|new point", lambda context: _last_image(context), 1))


def _in_caption(context: Context) -> list[Move]:
    """The moves that the picture's caption describes."""
    if "caption" not in context.notes:
        context.notes["caption"] = []
        if context.picture is not None:
            context.notes["caption"] = context.diagram.caption("instruction") or []
    return context.notes["caption"]  # type: ignore[no-any-return]


def _is_whole(move: Move) -> bool:
    given = move.details
    if move.kind == "rotate":
        return {"angle", "center"} <= given.keys() and ("sense" in given or given["angle"] == build.number(180))
    needs = {
        "reflect": [{"mirror"}, {"center"}],
        "translate": [{"vector"}],
        "dilate": [{"factor", "center"}],
        "rule": [set()],
    }
    return any(need <= given.keys() for need in needs.get(move.kind or "", ()))


def _completed(context: Context, move: Move) -> list[Move]:
    if _is_whole(move) or context.picture is None:
        return [move]
    if move.kind == "reflect" and (mirror := context.diagram.guide(move.details.get("guide"))) is not None:
        return [Move("reflect", {"mirror": mirror})]
    written = _in_caption(context)
    if move.kind is None and written:
        return written
    for other in written:
        if other.kind == move.kind and len(written) == 1:
            _check_agreement(context, move, other)
            return [Move(move.kind, {**other.details, **move.details})]
    if move.kind == "translate" and (arrow := context.diagram.arrow()) is not None:
        return [Move("translate", {"vector": arrow})]
    if written or (move.kind == "rotate" and SEEN & {*context.words}):
        raise context.error("the picture does not show the move in", "missing_object")
    return [move]


def _check_agreement(context: Context, move: Move, written: Move) -> None:
    for key in move.details.keys() & written.details.keys():
        if move.details[key] != written.details[key]:
            raise context.error(f"the picture's caption seems to give another {key} than", "ambiguous")


def _applied(context: Context, move: Move, shape: Term) -> Term:
    given = move.details
    if move.kind == "rule":
        return build.substitute(given["rule"], {"x": call("x_of", shape), "y": call("y_of", shape)})
    if move.kind is None or given.keys() - {*_TAKES[move.kind]}:
        raise context.error("cannot tell what move is meant by")
    center = given.get("center", context.notes.get("center"))
    needed = given.get(_TAKES[move.kind][0], given.get("center") if move.kind == "reflect" else None)
    if needed is None:
        raise context.error(f"the {_TAKES[move.kind][0]} is not given for", "missing_object")
    if move.kind == "rotate":
        return call("rotate", shape, given.get("sense", 1) * needed, center or ORIGIN)
    return call(move.kind, shape, needed, *([center or ORIGIN] if move.kind == "dilate" else []))


def _image(context: Context, shape: Term, moves: list[Move]) -> Term:
    for stated in moves:
        for move in _completed(context, stated):
            shape = _applied(context, move, shape)
    return shape


def _moved(context: Context, thing: Thing, moves: list[Move]) -> Thing:
    if isinstance(thing, Term):
        return _image(context, thing, moves)
    if thing.kind == "function":
        thing = Curve("line", line_of(context, thing)) if thing.written and context.mentions("line") else thing
    if thing.kind == "function":
        raise context.error("the graph of a function cannot be moved, in", "unsupported")
    corners = tuple(_image(context, corner, moves) for corner in thing.corners)
    return Curve(
        thing.kind, call(thing.kind, *corners) if corners else _image(context, thing.term, moves), corners=corners
    )


def images(context: Context) -> set[str]:
    """The letters that have been given to images."""
    return context.notes.setdefault("images", set())  # type: ignore[no-any-return]


def now(context: Context, point: Term) -> Term:
    """In a request, a letter means where its point has been moved to, unless the old place is spoken of as well."""
    both = context.mentions("image", "original", "originally", "old", "preimage", "pre", "before") or any(
        token.text.endswith("'") or "'" in token.text[1:2] or "′" in token.text
        for token in context.parse.tokens
        if token.word != "s"
    )
    return point if both or not context.asking else context.notes.get("moved", {}).get(point, point)  # type: ignore[no-any-return]


def _carry_out(context: Context, thing: Thing, moves: list[Move], target: Thing | None = None) -> None:
    image = _moved(context, thing, moves)
    befores, afters = ((one,) if isinstance(one, Term) else one.corners for one in (thing, image))
    if target is not None:
        named = (target,) if isinstance(target, Term) else target.corners
        if not named or len(named) != len(afters):
            raise context.error("cannot match the image with its name in")
        for name, after in zip(named, afters, strict=True):
            context.state(build.eq(name, after))
        context.notes.setdefault("subjects", set()).update(one.atom for one in (*befores, *named) if one.op == "name")
        images(context).update(one.atom for one in named if one.op == "name")
        return
    moved: dict[Term, Term] = context.notes.setdefault("moved", {})
    for before, after in zip(befores, afters, strict=True):
        origin = next((start for start, end in moved.items() if end == before), before)
        moved[origin] = after
        context.notes.setdefault("stages", {}).setdefault(origin, []).append((after, context.span))
    context.notes["image"] = image
    if isinstance(image, Term):
        context.last_point = image
    else:
        context.curves[:] = [curve for curve in context.curves if curve is not thing]
        context.add(image)


def _last_image(context: Context) -> Thing:
    if "image" not in context.notes:
        _carry_out(context, _the_moved_point(context), context.notes.get("pending") or [Move(None, {})])
    return context.notes["image"]  # type: ignore[no-any-return]


def _the_moved_point(context: Context) -> Term:
    if context.last_point is None:
        raise context.error("nothing has been moved, for", "missing_object")
    context.unused.pop(context.last_point, None)
    return context.last_point


def _image_of(context: Context, thing: Thing, moves: list[Move] | None = None) -> Thing:
    if moves is None and thing in (moved := context.notes.get("moved", {})):
        return moved[thing]  # type: ignore[no-any-return]
    if moves is None and isinstance(thing, Curve) and thing is context.notes.get("image"):
        return thing
    if moves is None or (len(moves) == 1 and not moves[0].details and "pending" in context.notes):
        moves = context.notes.get("pending") or [Move(None, {})]
        context.notes["pending used"] = True
    return _moved(context, thing, moves)


def _as(kind: type, what: str, action: Any) -> Any:
    def checked(context: Context, **slots: Any) -> Any:
        if not isinstance(found := action(context, **slots), kind):
            raise context.error(f"{what} is needed in")
        return context.add(found) if isinstance(found, Curve) else found

    return checked


def _first_move(
    context: Context, verb: str, before: Details | None = None, details: Details | None = None, moves: Any = ()
) -> list[Move]:
    return [_move(context, verb, before, details), *moves]


def _verb_first(context: Context, thing: Thing, target: Thing | None = None, **slots: Any) -> None:
    _carry_out(context, thing, _first_move(context, **slots), target)


def _noun_first(context: Context, thing: Thing, **slots: Any) -> Thing:
    return _image_of(context, thing, _first_move(context, **slots))


define("after", "after|under|by|following|when [it] is|if [it] is|once [it] is|after (being|it is|applying)")
define(
    "giving",
    "(to (give|get|form|obtain|produce|make|create|become)|giving|producing|to|onto|into|resulting in|and lands (on|at))",
)
for _category, _kind, _what in (("point", Term, "a point"), ("curve", Curve, "a line or a shape")):
    _thing = f"{{thing:{_category}}}"
    rules(
        _category,
        (f"[{{before:details}}] {{verb}} [image] of {_thing} [{{details}}] [<then> {{moves}}]", _as(_kind, _what, _noun_first)),
        (f"(image|result) of {_thing} [<after> {{moves}}]|{_thing} s image [<after> {{moves}}]", _as(_kind, _what, _image_of)),
        (f"{_thing} (<after>|[<that> is]) {{moves}}", _as(_kind, _what, _image_of), 4),
        (f"{_thing} after {{moves}}", _as(_kind, _what, _image_of)),
        (f"(result of|<point> (obtained|found|reached) by) {{verb}} {_thing} [{{details}}] [<then> {{moves}}]", _as(_kind, _what, _noun_first)),
    )  # fmt: skip
rules(
    "point",
    ("image [point]|result|(resulting|new|final|{verb}) (point|position|location|image)",
     _as(Term, "a point", lambda context, verb=None: _last_image(context)), 1),
    ("{verb} {label}|new {label}", lambda context, label, verb=None: _image_of(context, context.point(label)), 1),
    ("(original|old) [position of|point] {label}", lambda context, label: context.point(label)),
)  # fmt: skip
rules(
    "curve",
    (
        "image|(resulting|new|{verb}) ({form}|line|segment|circle)",
        _as(Curve, "a shape", lambda context, **_: _last_image(context)),
        2,
    ),
)
define("does", "is|are|was|were|gets?|has been|is to be|undergoes")
rules(
    "statement",
    ("[after|if you|we|you|first] {verb} {thing} [{details}] [<then> {moves}] [<giving> {target:thing}]", _verb_first),
    ("{thing} [<does>] [first] {moves} [<giving> {target:thing}]", _carry_out),
    ("(apply|use|using|perform) {moves} (to|for|on) {thing}", _carry_out),
    ("{moves} (maps|takes|sends|carries|moves) {thing} (to|onto) {target:thing}", _carry_out),
    ("{point} is ({verb} center|center of {verb})", lambda context, point, verb: context.notes.update(center=point), -1),
)  # fmt: skip


@rule("statement", "(after|using|under|use|apply|applying|with|following|given) {moves}", cost=1)
def _hold(context: Context, moves: list[Move]) -> None:
    """A move whose subject is named later."""
    context.notes.update({"pending": moves, "pending span": context.span})


@rule("instruction", "{verb} {thing} [{details}] [<then> {moves}] ['.']")
def _instruction(context: Context, thing: Thing, **slots: Any) -> list[Move]:
    if isinstance(thing, Term):
        context.last_point = context.last_point or thing
    return _first_move(context, **slots)


rules("instruction", ("{moves} ['.']", itself))


def finish(context: Context) -> None:
    """Give a primed letter its meaning, where nothing else has."""
    seen = context.diagram.letters if context.looked else ()
    for label, span in list(context.labels.items()):
        plain = label.rstrip("'")
        stages = context.notes.get("stages", {}).get(build.name(plain), [])
        primes = len(label) - len(plain)
        if not primes or label in images(context) or (label in context.notes.get("subjects", ()) and not stages):
            continue
        if not stages and label not in (*seen, *context.introduced) and ("pending" in context.notes or context.picture):
            if context.picture and label in context.diagram.letters:
                continue
            with context.at(context.notes.get("pending span", span)):
                stages = [(_image_of(context, context.point(plain)), context.span)]
        if primes <= len(stages):
            image, where = stages[primes - 1]
            with context.at(where):
                context.state(build.eq(build.name(label), image))
            images(context).add(label)
    if "pending" in context.notes and "pending used" not in context.notes and "image" not in context.notes:
        raise context.question.error("cannot tell what is moved by", context.notes["pending span"])
