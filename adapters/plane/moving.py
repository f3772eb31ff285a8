"""Carries out moves in their order, and keeps track of images. What the words leave out, the picture must say."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner._terms.expansion import coefficients
from reasoner.adapters.english.lexicon import Slot
from reasoner.adapters.english.things import Meaning, Thing
from reasoner.adapters.english.trees import Node
from reasoner.adapters.plane.captions import caption
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, Function, plane_kind, sort_named
from reasoner.facts.base import Scope

MOVABLE = "point line segment polygon circle function"
# What each kind of move must be told.
_NEEDS = {"reflect": "mirror", "rotate": "angle", "translate": "vector", "dilate": "factor", "rule": "rule"}


class Move(NamedTuple):
    """`kind` is empty where the words only speak of "the transformation"."""

    kind: str
    details: dict[str, Any]

    @property
    def is_whole(self) -> bool:
        given = self.details
        if self.kind == "rotate":
            return {"angle", "center"} <= given.keys() and ("sense" in given or given["angle"] == build.number(180))
        return _NEEDS.get(self.kind) in given and (self.kind != "dilate" or "center" in given)


class Trail(NamedTuple):
    """How an image came about. A move with no `origin` is one whose subject is named elsewhere."""

    origin: Thing | None
    moves: tuple[Move, ...]
    node: Node


def _trails(context: Context) -> dict[Thing, Trail]:
    trails: dict[Thing, Trail] = context.kept("trails", dict)
    return trails


def _stages(context: Context) -> dict[Term, list[tuple[Term, Node]]]:
    """Return, for each point that was said to be moved, where each statement left it."""
    stages: dict[Term, list[tuple[Term, Node]]] = context.kept("stages", dict)
    return stages


def is_move(context: Context, thing: Thing) -> bool:
    return thing in _trails(context)


def _merged(context: Context, first: Move, second: Move) -> Move:
    if any(first.details.get(key, value) != value for key, value in second.details.items()):
        raise context.error("the move is given in two ways, for", "ambiguous")
    return Move(first.kind or second.kind, first.details | second.details)


def _held(context: Context) -> tuple[Move, ...]:
    """Return the moves of a phrase such as "after a reflection in the x-axis", which names no subject."""
    for node in context.antecedents(frozenset({"move"})):
        if node.parent is None and isinstance(value := context.referent(node), Thing) and is_move(context, value):
            return _trails(context)[value].moves
    return ()


def _completed(context: Context, move: Move) -> list[Move]:
    """Return a move with what the rest of the question, or else the picture, says of it."""
    held = () if move.is_whole else _held(context)
    if len(held) > 1 and not move.details:
        return [whole for one in held for whole in _shown(context, one)]
    is_same = len(held) == 1 and {move.kind, held[0].kind} - {""} <= {move.kind or held[0].kind}
    if held and not is_same:
        raise context.error("cannot tell what move is meant by")
    return _shown(context, _merged(context, move, held[0]) if is_same else move)


def _shown(context: Context, move: Move) -> list[Move]:
    if move.is_whole or context.picture is None:
        return [move]
    if move.kind == "reflect" and (mirror := context.diagram.guide(move.details.get("guide"))) is not None:
        return [Move("reflect", {"mirror": mirror})]
    if "caption" not in context.notes:
        context.notes["caption"] = ()
        said = caption(context, frozenset({"move", "point"}), partial(is_move, context))
        context.notes["caption"] = _trails(context)[said].moves if said else ()
    written = context.notes["caption"]
    if len(written) == 1 and move.kind in ("", written[0].kind):
        return [_merged(context, move, written[0])]
    if written and not move.kind:
        return list(written)
    if move.kind == "translate" and (arrow := context.diagram.arrow()) is not None:
        return [Move("translate", {"vector": arrow})]
    # A rotation is counterclockwise by custom, but not where the picture was said to show it.
    if written or (
        move.kind == "rotate" and "sense" not in move.details and context.mentions("shown", "displayed", "indicated")
    ):
        raise context.error("the picture does not show the move in", "not_in_picture")
    return [move]


def _applied(context: Context, move: Move, shape: Term) -> Term:
    given = move.details
    if (needed := given.get(_NEEDS.get(move.kind, ""))) is None:
        raise context.error(f"the {_NEEDS.get(move.kind, 'move')} is not given for", "missing_object")
    if move.kind == "rule":
        return build.substitute(needed, {"x": call("x_of", shape), "y": call("y_of", shape)})
    if move.kind in ("rotate", "dilate"):
        return call(move.kind, shape, given.get("sense", build.ONE) * needed, given.get("center", ORIGIN))
    return call(move.kind, shape, needed)


def _points_of(thing: Thing) -> tuple[Term, ...]:
    return thing.corners if isinstance(thing, Curve) else (thing.term,)


def _moved_graph(context: Context, function: Function, carried: Callable[[Term], Term]) -> Function:
    """Return the function whose graph is the image of another's, under moves that keep vertical lines vertical."""
    across, up = Scope().resolve(carried(build.tuple_of(build.name("x"), build.name("y")))).args
    (shift, *scale), (lift, *stretch) = (coefficients(*pair) for pair in ((across, "x"), (up, "y")))
    if (
        (function.formula is None and context.picture is None)
        or len(scale) != 1
        or len(stretch) != 1
        or build.add(shift, lift, *scale, *stretch).names
    ):
        raise context.error("only a graph with a formula can be moved, and only along the axes, unlike", "unsupported")
    x = build.name(function.variable)
    formula = stretch[0] * build.substitute(function.formula or function.at(x), {x.atom: (x - shift) / scale[0]}) + lift
    names = {
        *context.text.called,
        *(one.text for one in context.text.tokens if sort_named(one, context.text) == "function"),
    }
    unnamed = sorted(names - {one.name for one in context.functions if one.formula})
    image = context.function(unnamed[0]) if len(unnamed) == 1 else context.named_function(context.fresh("image"))
    image.state_formula(context, formula, x.atom)
    image.is_derived = True
    if not unnamed and all(one.has("view") for one in context.node.ancestors):
        context.notes[image, "moved by"] = context.node.top
    return image


def _image(context: Context, origin: Thing, moves: tuple[Move, ...]) -> Thing:
    steps = tuple(whole for move in moves for whole in _completed(context, move))

    def carried(shape: Term) -> Term:
        for step in steps:
            shape = _applied(context, step, shape)
        return shape

    if origin.sort == "truth" and "function" in context.node.sorts and not plane_kind(origin.term):
        origin = context.as_curve(origin)
    if origin.sort == "point":
        image = Thing("point", carried(origin.term))
    elif isinstance(origin, Function) and not context.mentions("line"):
        image = _moved_graph(context, origin, carried)
    else:
        curve = context.passed(origin, frozenset(MOVABLE.split()) - {"point", "function"})
        corners = tuple(map(carried, curve.corners))
        image = context.add(
            Curve(curve.sort, call(curve.sort, *corners) if corners else carried(curve.term), corners=corners)
        )
    _trails(context)[image] = Trail(origin, steps, context.node)
    return image


def _comes_earlier(context: Context, earlier: Trail | None) -> bool:
    """Return whether the present move is said to come before one that was mentioned ahead of it."""
    node = context.node
    subjects = [one for one in node.filling("it") if one.at < node.at]
    links = (
        node.lead.keys
        if not subjects
        else subjects[0].gap.keys | (node.lead.keys if earlier and earlier.node not in subjects else set())
    )
    if earlier is None:
        if "before" in links - node.lead.keys or (
            "before" in links and not any(one.has("moves") and one.at > node.at for one in context.nodes)
        ):
            raise context.error("cannot tell which move comes first, at", "ambiguous")
        return False
    is_first = bool(node.filling("first")) or ("after" in links and earlier.node.has("moves"))
    if is_first and (node.filling("first") or earlier.node.sentence != node.sentence):
        raise context.error("cannot tell which move comes first, at", "ambiguous")
    return is_first or earlier.node.lead.has("before")


def _carry_out(context: Context, it: Thing, moves: tuple[Move, ...], target: Meaning | None = None) -> Thing:
    """Return the image of a thing. One that has been moved already goes on from there, unless this move came first."""
    node, trails = context.node, _trails(context)
    said = [
        trail
        for trail in trails.values()
        if trail.origin and trail.origin.term == it.term and trail.node.parent is None
    ]
    earlier = trails.get(it) or (said[-1] if said and node.parent is None else None)
    is_before = _comes_earlier(context, earlier)
    if earlier and earlier.origin:
        if it not in trails and not (is_before or context.moods[node.sentence] & {"then", "before"}):
            raise context.error("cannot tell whether the second move follows the first, in", "ambiguous")
        context.taken.setdefault(earlier.node, node)
        it, moves = earlier.origin, (*moves, *earlier.moves) if is_before else (*earlier.moves, *moves)
    image = _image(context, it, moves)
    if (
        target is not None
        and context.asking
        and node.parent is not None
        and node.parent.concept.role == "request"
        and not node.parent.concept.slots["it"].claim
        and not context.unplaced(_points_of(context.single(target)))
    ):
        raise context.error("cannot find what was moved in", "unsupported")
    if target is not None and isinstance(image, Function):
        if context.single(target) is not image:
            raise context.error("cannot match the image with its name in")
        context.taken.setdefault(node.top, node)
    elif target is not None:
        named = _points_of(context.single(target))
        if len(named) != len(_points_of(image)) or not named:
            raise context.error("cannot match the image with its name in")
        context.state(build.all_of(*map(build.eq, named, _points_of(image))))
        context.notes.update({(point.atom, "image"): True for point in named})
        context.taken.setdefault(node, node)
    elif node.parent is None and node in context.nodes:
        for before, after in zip(_points_of(it), _points_of(image), strict=False):
            stages = _stages(context).setdefault(before, [])
            stages[len(stages) - is_before :] = [(after, node)]
    return image


def moved(
    context: Context,
    kind: str,
    it: Meaning | None = None,
    target: Meaning | None = None,
    following: Meaning | None = None,
    **said: Any,
) -> Thing:
    mirrors = [getattr(one, "term", one) for one in said.pop("mirror", ())]
    details = {name: one.term if isinstance(one, Curve) else one for name, one in said.items()} | (
        {"mirror": mirrors[0]} if mirrors else {}
    )
    details.pop("first", None)
    times = int(details.pop("times", build.ONE).atom)
    if times > 1 and (mirrors[1:] or following or len(said.get("vector", ())) > 1):
        raise context.error("cannot tell which move is repeated in", "ambiguous")
    if (guide := details.pop("guide", None)) is not None and guide.atom:
        details["guide"] = guide.atom
    if steps := said.get("vector"):
        details["vector"] = build.add(*steps) if steps[1:] else steps[0]
    for name, role in (("about", "center"), ("by", _NEEDS.get(kind, ""))):
        if name in details and details.setdefault(role, value := details.pop(name)) != value:
            raise context.error("the move is given in two ways, for", "ambiguous")
    if isinstance(said.get("by"), Curve):
        details["vector"] = call("vector", *said["by"].corners)
    later = _trails(context)[following].moves if isinstance(following, Thing) else ()
    moves = (*[Move(kind, details)] * times, *(Move(kind, {"mirror": one}) for one in mirrors[1:]), *later)
    if later and not details and context.node.has("verb") and context.node.filling("following")[0].gap.preposition:
        moves = later  # "translate it by this rule"
    if it is None:
        held = Thing("move", build.TRUE)
        _trails(context)[held] = Trail(None, moves, context.node)
        return held
    return _carry_out(context, _one(context, it), moves, target)


def _one(context: Context, it: Meaning) -> Thing:
    if len(things := context.things(it)) != 1:
        raise context.error("only one thing can be moved by", "unsupported")
    return context.whole(things[0])  # type: ignore[no-any-return]


def image_under(
    context: Context, it: Meaning | None = None, move: Meaning | None = None, target: Meaning | None = None
) -> Thing:
    """Return an image. With no move of its own, it is under what was said or is shown."""
    trails = _trails(context)
    moves = trails[move].moves if isinstance(move, Thing) else (Move("", {}),)
    if it is None:
        it = (
            last_image(context)
            if not any(one.details for one in moves)
            else context.meant(Slot(MOVABLE), is_pronoun=True)
        )
    thing = _one(context, it)
    if target is not None and moves == (Move("translate", {}),):
        # A translation is fixed by what it does to one point.
        held = Thing("move", build.TRUE)
        trails[held] = Trail(
            None, (Move("translate", {"vector": call("vector", thing.term, _one(context, target).term)}),), context.node
        )
        return held
    if not any(one.details for one in moves) and target is None:
        done = [
            image
            for image, trail in trails.items()
            if trail.origin and trail.origin.term == thing.term and trail.node.parent is None
        ]
        if thing in trails or done:
            context.taken.setdefault(trails[thing if thing in trails else done[-1]].node, context.node)
            return thing if thing in trails else done[-1]
        if any(thing.term == stages[-1][0] for stages in _stages(context).values()):
            return thing
        if stages := _stages(context).get(thing.term):
            context.taken.setdefault(stages[-1][1], context.node)
            return Thing("point", stages[-1][0])
        is_moved_next = context.node.role == "it" and "moves" in context.node.ancestors[0].concept.traits
        if (thing.label and "'" in thing.label) or is_moved_next:
            return thing
    return _carry_out(context, thing, moves, target)


def last_image(context: Context) -> Thing:
    images = [
        (image, trail) for image, trail in _trails(context).items() if trail.origin and trail.node in context.nodes
    ]
    for node in context.antecedents(frozenset({"image"})) if not images else ():
        if node.parent is None and node.has("verb"):
            return _one(context, context.referent(node))
    if not images:
        return _image(context, _one(context, context.meant(Slot("point"), is_pronoun=True)), (Move("", {}),))
    context.taken.setdefault(images[-1][1].node, context.node)
    return images[-1][0]


def first_place(context: Context) -> Thing:
    """Return what was moved, where it was before."""
    trails = [one for one in _trails(context).values() if one.origin and one.node in context.nodes]
    if len({one.origin.term for one in trails if one.origin}) != 1 or trails[0].origin is None:
        raise context.error("cannot find what was moved in", "missing_object")
    return trails[0].origin


def lettered(context: Context, label: str) -> Term:
    """Return the point of a letter. In a request, that is where it has been moved to; with a prime, its image."""
    is_pivot = context.node.role in ("about", "a") or context.node.lead.preposition in ("about", "from")
    is_lone = label == "O" and sum("O" in one.labels for one in context.text.tokens) == 1
    if is_lone and is_pivot and not context.picture:
        return ORIGIN
    point, plain = context.point(label), label.rstrip("'")
    if plain != label:
        context.later(partial(_give_prime_a_meaning, context, label))
    held = [one for one in context.phrases if "move" in one.sorts and one.lead.preposition == "after"]
    is_wanted = context.asking and not any("image" in one.sorts or one.has("same") for one in context.node.top.walk())
    if held and is_wanted and context.node.top.words == ["where"] and plain == label and not context.unplaced([point]):
        return _image(context, Thing("point", point), (Move("", {}),)).term  # "After a half turn, where is B?"
    stages = _stages(context).get(point)
    has_primes = any("'" in one for token in context.text.tokens for one in token.labels)
    if (
        not stages
        or not context.asking
        or has_primes
        or context.mentions("image", "original", "originally", "old", "preimage")
    ):
        return point
    context.taken.setdefault(stages[-1][1], context.node)
    return stages[-1][0]


def _give_prime_a_meaning(context: Context, label: str) -> None:
    plain = label.rstrip("'")
    if context.notes.get((label, "image")):
        return
    stages, primes = _stages(context).get(build.name(plain), []), len(label) - len(plain)
    most = max(one.count("'") for token in context.text.tokens for one in token.labels)
    if stages and most not in (1, len(stages)):
        raise context.error("cannot tell which image is meant by", "ambiguous")
    if stages:
        image, node = stages[-1 if most == 1 else primes - 1]
        context.taken.setdefault(node, context.node)
    elif context.unplaced([build.name(label)]) and any(
        "move" in one.sorts and one.parent is None for one in context.nodes
    ):
        image, node = _image(context, Thing("point", context.point(plain)), (Move("", {}),)).term, context.node
    else:
        return
    with context.at(node):
        context.state(build.eq(build.name(label), image))
    context.notes[label, "image"] = True
