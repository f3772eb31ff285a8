"""Carrying out reflections, rotations, translations and dilations. What the words leave out, the picture must say."""

from __future__ import annotations

from typing import Any

import attrs

from reasoner._runtime.errors import Span
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.tokens import labels_in
from reasoner.adapters.plane.captions import caption
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, line_of
from reasoner.adapters.plane.phrases.base import SEEN
from reasoner.adapters.plane.phrases.roles import Roles

Details = dict[str, Any]
Thing = Term | Curve

# What each kind of move can be told, and first what it must be told.
_TAKES = {
    "reflect": ("mirror", "center", "guide"),
    "rotate": ("angle", "sense", "center"),
    "translate": ("vector",),
    "dilate": ("factor", "center"),
    "rule": ("rule",),
}


@attrs.frozen
class Move:
    """`kind` is None where the words only speak of "the transformation"."""

    kind: str | None
    details: Details = attrs.Factory(dict)

    @property
    def is_whole(self) -> bool:
        given = self.details.keys()
        if self.kind == "rotate":
            return {"angle", "center"} <= given and ("sense" in given or self.details["angle"] == build.number(180))
        if self.kind == "dilate":
            return {"factor", "center"} <= given
        return self.kind is not None and not given.isdisjoint({"mirror", "center", "vector", "rule"})


@attrs.define
class Motion:
    """What has been moved so far, and what has been said of a move apart from the move itself."""

    stages: dict[Term, list[tuple[Term, Span]]] = attrs.Factory(dict)
    last_image: Thing | None = None
    named: set[str] = attrs.Factory(set)
    held: list[Move] = attrs.Factory(list)
    hints: Details = attrs.Factory(dict)
    caption: list[Move] | None = None


def merged(context: Context, *parts: Details) -> Details:
    whole: Details = {}
    for part in parts:
        for key, value in part.items():
            if whole.setdefault(key, value) != value:
                raise context.error(f"the {key} of the move is given in two ways, for", "ambiguous")
    return whole


def _in_caption(context: Context) -> list[Move]:
    motion = context.kept(Motion)
    if motion.caption is None:
        motion.caption = caption(context, "instruction") or []
    return motion.caption


def _with_what_was_said(context: Context, move: Move) -> list[Move]:
    motion = context.kept(Motion)
    if len(motion.held) > 1 and not move.details:
        context.unused.pop("move", None)
        return motion.held
    if len(motion.held) == 1 and (None in (move.kind, motion.held[0].kind) or move.kind == motion.held[0].kind):
        context.unused.pop("move", None)
        move = Move(move.kind or motion.held[0].kind, merged(context, move.details, motion.held[0].details))
    hints = {key: value for key, value in motion.hints.items() if not move.kind or key in _TAKES[move.kind]}
    for key in hints:
        context.unused.pop(key, None)
    kind = move.kind or next((kind for kind, takes in _TAKES.items() if takes[0] in hints), None)
    return [Move(kind or ("reflect" if "guide" in hints else None), merged(context, move.details, hints))]


def _with_what_is_shown(context: Context, move: Move) -> list[Move]:
    if move.is_whole or context.picture is None:
        return [move]
    if move.kind == "reflect" and (mirror := context.diagram.guide(move.details.get("guide"))) is not None:
        return [Move("reflect", {"mirror": mirror})]
    written = _in_caption(context)
    if len(written) == 1 and move.kind in (None, written[0].kind):
        return [Move(written[0].kind, merged(context, move.details, written[0].details))]
    if written and move == Move(None):
        return written
    if move.kind == "translate" and (arrow := context.diagram.arrow()) is not None:
        return [Move("translate", {"vector": arrow})]
    # A rotation is counterclockwise by custom, but not where the picture was said to show it.
    if written or (
        move.kind == "rotate" and "sense" not in move.details and context.mentions(*SEEN - {"lettered", "labeled"})
    ):
        raise context.error("the picture does not show the move in", "missing_object")
    return [move]


def _applied(context: Context, move: Move, shape: Term) -> Term:
    given = move.details
    if move.kind is None or given.keys() - {*_TAKES[move.kind]} or {"mirror", "center"} <= given.keys():
        raise context.error("cannot tell what move is meant by")
    needed = given.get(_TAKES[move.kind][0], given.get("center") if move.kind == "reflect" else None)
    if needed is None:
        raise context.error(f"the {_TAKES[move.kind][0]} is not given for", "missing_object")
    if move.kind == "rule":
        return build.substitute(needed, {"x": call("x_of", shape), "y": call("y_of", shape)})
    if move.kind in ("rotate", "dilate"):
        return call(move.kind, shape, given.get("sense", 1) * needed, given.get("center", ORIGIN))
    return call(move.kind, shape, needed)


def _moved(context: Context, thing: Thing, moves: list[Move]) -> Thing:
    said = [whole for move in moves for whole in _with_what_was_said(context, move)]
    steps = [whole for move in said for whole in _with_what_is_shown(context, move)]

    def image(shape: Term) -> Term:
        for step in steps:
            shape = _applied(context, step, shape)
        return shape

    if isinstance(thing, Term):
        return image(thing)
    if thing.kind == "function":
        if not context.mentions("line"):
            raise context.error("the graph of a function cannot be moved, in", "unsupported")
        thing = Curve("line", line_of(context, thing))
    corners = tuple(map(image, thing.corners))
    return Curve(thing.kind, call(thing.kind, *corners) if corners else image(thing.term), corners=corners)


def _points_of(thing: Thing) -> tuple[Term, ...]:
    return (thing,) if isinstance(thing, Term) else thing.corners


def carry_out(context: Context, thing: Thing, moves: list[Move], target: Thing | None = None) -> None:
    motion, image = context.kept(Motion), _moved(context, thing, moves)
    if target is not None:
        if len(_points_of(target)) != len(_points_of(image)) or not _points_of(target):
            raise context.error("cannot match the image with its name in")
        context.state(build.all_of(*map(build.eq, _points_of(target), _points_of(image))))
        context.kept(Roles).describe(*_points_of(thing))
        motion.named.update(point.atom for point in _points_of(target) if point.op == "name")
        return
    for before, after in zip(_points_of(thing), _points_of(image), strict=True):
        first = next((start for start, stages in motion.stages.items() if stages[-1][0] == before), before)
        motion.stages.setdefault(first, []).append((after, context.span))
    motion.last_image = image
    if isinstance(image, Term):
        context.last_point = image
    else:
        context.curves[:] = [curve for curve in context.curves if curve is not thing]
        context.add(image)


def last_image(context: Context) -> Thing:
    motion = context.kept(Motion)
    if motion.last_image is None:
        if context.last_point is None and context.picture is not None:
            _in_caption(context)
        if context.last_point is None:
            raise context.error("nothing has been moved, for", "missing_object")
        context.unused.pop(context.last_point, None)
        carry_out(context, context.last_point, [Move(None)])
    assert motion.last_image is not None
    return motion.last_image


def image_of(context: Context, thing: Thing, moves: list[Move] | None = None) -> Thing:
    """With no moves of its own, or a bare "the reflection", it is the image under what was said or is shown."""
    motion = context.kept(Motion)
    if not any(move.details for move in moves or ()):
        if isinstance(thing, Term) and thing in motion.stages:
            return motion.stages[thing][-1][0]
        # "The result of the rotation of P" is that rotation's image, not the image of that.
        if thing is motion.last_image or (not moves and isinstance(thing, Term) and thing.atom in _TAKES):
            return thing
    return _moved(context, thing, moves or [Move(None)])


def now(context: Context, point: Term) -> Term:
    """In a request, a letter means where its point has been moved to, unless its old place is spoken of as well."""
    stages = context.kept(Motion).stages.get(point)
    if not stages or not context.asking or context.mentions("image", "original", "originally", "old", "preimage"):
        return point
    primed = any("'" in label for token in context.parse.tokens for label in labels_in(token.text))
    return point if primed else stages[-1][0]


def finish(context: Context) -> None:
    """Give each primed letter its meaning, where nothing else has."""
    motion = context.kept(Motion)
    for label, span in list(context.labels.items()):
        plain = label.rstrip("'")
        if plain == label or label in motion.named:
            continue
        stages = motion.stages.get(build.name(plain), [])
        is_free = context.unplaced([build.name(label)]) and label not in context.kept(Roles).described
        if not stages and is_free and (motion.held or motion.hints or context.picture):
            with context.at(context.unused.get("move", span)):
                stages = [(_moved(context, context.point(plain), [Move(None)]), context.span)]  # type: ignore[list-item]
        for image, where in stages[len(label) - len(plain) - 1 :][:1]:
            with context.at(where):
                context.state(build.eq(build.name(label), image))
            motion.named.add(label)
