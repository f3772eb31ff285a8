"""How reflections, rotations, translations and dilations are worded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from reasoner._terms import Term, build
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, line_of
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules
from reasoner.adapters.plane.phrases.images import Details, Motion, Move, Thing, carry_out, image_of, last_image, merged
from reasoner.adapters.plane.phrases.referents import that_point
from reasoner.adapters.plane.phrases.roles import Predicate


def _details(**fixed: Any) -> Callable[..., Details]:
    """The action of a rule whose slots are named after the details that they give."""
    return lambda _, verb=None, **slots: {**slots, **fixed}


meanings("verb", {
    "reflects?|reflected|reflecting|reflection|flips?|flipped|flipping|mirrors?|symmetric|mirrored|mirroring":
        "reflect",
    "rotates?|rotated|rotating|rotation|turns?|turned|turning": "rotate",
    "translates?|translated|translating|translation|shifts?|shifted|shifting|moves?|moved|moving|movement|slides?|slid"
    "|sliding|displacement": "translate",
    "dilates?|dilated|dilating|dilation|enlarges?|enlarged|enlarging|enlargement|scaled": "dilate",
    "transforms?|transformed|transforming|transformation": "",
})  # fmt: skip
meanings("sense", {"clockwise": -1, "counterclockwise|(counter|anti) clockwise": 1})
meanings("level", {"vertical": "vertical", "horizontal": "horizontal"})
define("over", "over|across|in|about|through|on|around|with respect to")
define("guide", "[{guide:level}] [mirror|guide|reflection] (line|guide|axis|mirror) [of (reflection|symmetry)]")
define("pivot", "[{verb}] (center|pivot) [point] [of {verb}]")
define("arrow", "[same] [{verb}] (vector|arrow|displacement|offset)")
define("written", "written|stated|described|specified|printed|<seen>")
define("caption", "[written|printed] (caption|instructions?|rule|note|text|label|directions?|guide|arrow|box)")
rules(
    "detail",
    ("<over> {curve}", lambda context, curve: {"mirror": line_of(context, curve)}),
    ("(<over>|using|with) <guide>", _details(), -1),
    ("((<over>|from|at) [<pivot>]|[with|using] <pivot> [at]|centered [at|on]) {center:point}", _details()),
    ("(with|using) {center:point} as <pivot>", _details()),
    ("[by|through|of] [angle of] {angle:number} degrees?", _details()),
    ("[by|through] [one] quarter [turn]", _details(angle=build.number(90))),
    ("[by|through] [one] half [turn]", _details(angle=build.number(180))),
    ("[in] {sense} [direction]", _details()),
    ("((by|along|with|using|of|according to) [<arrow>]|<arrow>) [of] {vector}", _details()),
    (
        "(from|as|[that|which] (takes|maps|sends|taking|mapping)) {a:point} to {b:point}",
        lambda _, a, b: {"vector": build.call("vector", a, b)},
    ),
    ("[by|of] {vector:steps}", _details()),
    ("[by|with|using|of] [scale] (factor|scale) [of] {factor:value}|by {factor:number}", _details()),
    (
        "(by|along|with|using|according to|in) [same|<written>] (<arrow>|amount|angle|direction|way|<pivot>|{verb})",
        _details(),
        1,
    ),
    ("(according to|following|per|using|by|in|with) [{verb}] <caption>", _details()),
    (
        "[as|<that> is] <written> [(in|by) <caption>]|as instructed|accordingly|rule|instruction|vector|arrow",
        _details(),
    ),
)
rules("details", ("{detail} [[and] {details}]", lambda context, detail, details={}: merged(context, detail, details)))


def _move(context: Context, verb: str, **details: Details) -> Move:
    return Move(verb or None, merged(context, *details.values()))


def _moves(context: Context, moves: Sequence[Move] = (), **first: Any) -> list[Move]:
    return [_move(context, **first), *moves]


define("then", "and|then|followed by|and [it|result|image] is|before being|next")
rules(
    "move",
    ("<arrow> {vector}", lambda _, vector, **others: Move("translate", {"vector": vector}), 3),
    ("[same|written|stated] [{before:details}] {verb} [it|result|image] [{details}]", _move),
    (
        "[{verb}] [rule|mapping|(by|using|according to) rule] {any_point} '->' {pair}",
        lambda _, pair, **others: Move("rule", {"rule": pair}),
    ),
)
rules("moves", ("{move} [<then> {moves}]", lambda _, move, moves=(): [move, *moves]))
rules(
    "thing",
    ("it", lambda context: context.latest or that_point(context)),
    ("{point}", itself),
    ("{curve}", itself, 0.5),
    ("image|result|(resulting|new) point", last_image, 1),
)


def _giving(kind: type, action: Callable[..., Thing]) -> Callable[..., Thing]:
    def checked(context: Context, **slots: Any) -> Thing:
        if not isinstance(found := action(context, **slots), kind):
            raise context.error(f"{'a point' if kind is Term else 'a line or a shape'} is needed in")
        return context.add(found) if isinstance(found, Curve) else found

    return checked


def _image_under(context: Context, thing: Thing, **slots: Any) -> Thing:
    return image_of(context, thing, _moves(context, **slots))


def _being(image: Callable[..., Any]) -> Callable[..., Predicate]:
    return lambda context, **slots: partial(build.eq, image(context, **slots))


def _last_image(context: Context, **_: object) -> Thing:
    return last_image(context)


define("after", "after|under|by|following|from|(when|if|once) [it] is|after (being|it is|applying)|(when|by) applying")
define("rest", "[{details}] [<then> {moves}]")
define("image", "image [point]|result|(new|final) (position|location)|destination")
define(
    "outcome",
    "result of|<point> [<that>] [is|you] (obtained|found|reached|produced|get|results?|resulting) (by|from|after)",
)
for _category, _kind in (("point", Term), ("curve", Curve)):
    _thing = f"{{thing:{_category}}}"
    rules(
        _category,
        (f"[{{before:details}}] {{verb}} [image|copy|position|point] of {_thing} <rest>", _giving(_kind, _image_under)),
        (f"<outcome> {{verb}} {_thing} <rest>", _giving(_kind, _image_under)),
        (f"(<image> (of|for) {_thing}|{_thing} s <image>) [<after> {{moves}}]", _giving(_kind, image_of)),
        (f"{_thing} (after|under) [being|applying|it is] {{moves}}", _giving(_kind, image_of)),
        (f"{_thing} [<after>|<that> is] {{moves}}", _giving(_kind, image_of), 4),
    )
rules(
    "point",
    ("<image>|(resulting|new|final|{verb}) (point|position|location|image)", _giving(Term, _last_image), 1),
    ("({verb}|new) [point] {label}", lambda context, label, **_: image_of(context, context.point(label)), 1),
    ("(original|old) [position of|point] {label}", lambda context, label: context.point(label)),
    ("where {thing:point} (lands|ends up|goes|moves|maps|will land) [<after> {moves}]", _giving(Term, image_of)),
    ("([{verb}] image|{verb}) [point] {label}", lambda context, label, **_: context.point(label), 0.5),
)
rules(
    "predicate",
    ("[is] {verb} [to|with] {thing:point} <rest>",
     _being(_image_under)),
    ("(results?|is obtained|is produced) (from|by) {verb} {thing:point} <rest>",
     _being(_image_under)),
    ("(results?|is obtained|is reached) (when|if|after) {thing:point} is {moves}",
     _being(image_of)),
)  # fmt: skip
rules("curve", ("image|(resulting|new|{verb}) ({form}|line|segment|circle)", _giving(Curve, _last_image), 2))
rules(
    "asked",
    (
        "<image> {label} of {point} [<after> {moves}]",
        lambda context, label, point, **how: context.ask(image_of(context, point, **how)),
    ),
)
rules(
    "request",
    (
        "where (does|will|would) {thing:point} (land|end up|go|move|be) <after> {moves}",
        lambda context, **slots: context.ask(image_of(context, **slots)),
    ),
)


def _verb_first(context: Context, thing: Thing, target: Thing | None = None, **slots: Any) -> None:
    carry_out(context, thing, _moves(context, **slots), target)


def _apply(context: Context, thing: Thing, moves: list[Move], details: Details | None = None) -> None:
    last = Move(moves[-1].kind, merged(context, moves[-1].details, details or {}))
    carry_out(context, thing, [*moves[:-1], last])


def _maps(context: Context, thing: Thing, target: Thing, moves: list[Move] | None = None) -> None:
    """A translation is fixed by what it does to one point."""
    if moves == [Move("translate")] and isinstance(thing, Term) and isinstance(target, Term):
        _hold(context, [Move("translate", {"vector": build.call("vector", thing, target)})])
    else:
        carry_out(context, thing, moves or [Move(None)], target)


def _hint_from_points(context: Context, ends: list[Term], verb: str) -> None:
    context.kept(Motion).hints["vector"] = build.call("vector", *ends)
    context.unused["vector"] = context.span


define("does", "is|are|was|were|gets?|has been|is to be|undergoes|follows|is being")
define("apply", "apply|applying|use|using|perform|performing|follow|following|read|carry out|do")
define("giving", "to (give|get|form|obtain|produce|make|create|become)|giving|producing|to|onto|into|resulting in")
rules(
    "statement",
    ("[after|when|by|you|we|first|if you|if we] {verb} {thing} <rest> [<giving> {target:thing}]", _verb_first),
    ("[after|when] {thing} [<does>] [first] {moves} [(<giving>|and lands (on|at)) {target:thing}]", carry_out),
    ("[after] <apply> {moves} (to|for|on) {thing} [{details}]", _apply),
    ("{moves} (maps|takes|sends|carries|moves) {thing} (to|onto) {target:thing}", _maps),
    ("{thing} (maps|is mapped|is sent|goes) (to|onto) {target:thing} [<after> {moves}]", _maps),
    ("{moves} is applied to {thing}", carry_out),
    (
        "[after] <apply> <arrow> {vector} (to [translate|move|shift]|for|on) {thing}",
        lambda context, vector, thing, **_: carry_out(context, thing, [Move("translate", {"vector": vector})]),
    ),
    ("(<picture>|<caption>) (<shows>|states|describes|specifies|indicates) {verb} of {thing} <rest>", _verb_first),
    (
        "{ends:two_points} (show|give|define) {verb} [vector]",
        _hint_from_points,
    ),
)


@rule("statement", "(after|under|with|given|for|[after] <apply>) {moves}|{moves} is <written>", cost=1)
@rule("statement", "(<picture>|<caption>) (<shows>|states|describes|specifies|indicates) {moves}", cost=1)
def _hold(context: Context, moves: list[Move]) -> None:
    """A move whose subject is named later."""
    context.kept(Motion).held = moves
    if any(move.details for move in moves):
        context.unused["move"] = context.span


define("serves_as", "is|as|gives|shows|defines|represents|marks|indicates|specifies|describes")
define("take", "[use|using|with|take|taking|treat|treating]")


@rule(
    "statement",
    "<take> {center:named_point} <serves_as> {verb} (center|pivot)|<take> {center:named_point} <serves_as> (center"
    "|pivot) of {verb}",
    "(center of {verb}|{verb} center) is {center:point}",
    "(use|using|with|about|around) (<pivot> {center:named_point}|{center:named_point} as (center|pivot))",
    "<take> <arrow> {vector} <serves_as> {verb} [vector]|(use|using|with) <arrow> {vector}|{verb} vector is {vector}",
    "<take> [{guide:level}] line <serves_as> (mirror [line]|(line|axis) of reflection|reflection (line|axis))",
    "(use|using|with) [{guide:level}] (line|axis) of reflection",
    "(use|using|with) [{guide:level}] (mirror|reflection) (line|axis)",
    cost=-1,
)
def _hint(context: Context, verb: str = "", **details: Any) -> None:
    """One detail of a move, in a clause of its own."""
    motion = context.kept(Motion)
    motion.hints = merged(context, motion.hints, details or {"guide": None})
    context.unused.update(dict.fromkeys(details, context.span))


@rule("instruction", "{verb} {thing} <rest> ['.']")
def _instruction(context: Context, thing: Thing, **slots: Any) -> list[Move]:
    """A caption in the picture."""
    if isinstance(thing, Term):
        context.last_point = context.last_point or thing
    return _moves(context, **slots)


rules("instruction", ("{moves} ['.']", itself))
