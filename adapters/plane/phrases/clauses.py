"""Whole clauses: how things are asked for, how conditions are stated, and what says nothing."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from reasoner._terms import Term, build
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.phrases.base import GRAMMAR, PICTURES, SEEN, define, rule, rules, terminal, words
from reasoner.facts import Measured

define(
    "whether",
    "(<ask>|say|decide|tell|check|test|verify|see) (whether [or not]|if)|(show|verify|prove|confirm) that"
    "|is it true that|true or false",
)
define("yes_no", "is|are|does|do|will|would|can")
# How to justify an answer changes nothing about it.
define("talk", "(describing|explaining|citing|showing|saying|stating|referring) ({talk_word}|x|y)+")
define("that", "that|which|who")
define(
    "form",
    "(exact|slope intercept|point slope|standard|general|factored|vertex|expanded|simplest|simplified|lowest|radical"
    "|intercept"
    "|function|fraction|decimal|center radius|polynomial)+ (form|terms|notation)",
)
define("your_answer", "[your] [final] (answers?|results?|equations?|formula|conclusion|it)")


def _needs_options(context: Context, asked: object) -> None:
    if not context.printed:
        raise context.error("no options are printed for", "missing_object")


rules(
    "request",
    ("[can you|could you] <ask> {asked+} [(as|in) (ordered pairs?|fraction|decimal|number|integer|<units>)]", None),
    ("what (would|will|must|should|do|does) {asked+} (be|become|equal)", None),
    ("{asked} <is> (what|how much)", None),
    ("{asked} '=' '?'", None),
    ("(<whether>|<yes_no>) {condition} [or not]", lambda context, condition: context.ask(condition)),
    ("which (of following|option|choice|answer) (is|gives|represents|shows) {asked}", _needs_options),
    ("which [one] is {asked}", None, 1),
)
rules("statement", ("{condition}", lambda context, condition: context.state(condition)))
rules("condition", ("{a:condition} or {b:condition}", "a or b"))


@rule("asked", "[value of] {quantity}")
def ask_for(context: Context, quantity: Term) -> None:
    if quantity.op == "number" and context.words[-1].replace(".", "").isalnum() and len(context.words) == 1:
        raise context.error("there is nothing to work out in")
    context.last_quantity = quantity
    # As an answer, the slope of a vertical line is a word.
    is_slope = quantity.op == "call" and quantity.atom == "slope"
    context.ask(build.call("slope_of", *quantity.args) if is_slope else quantity)


@rule("statement", "{quantity} (<is>|measures) [about|approximately|roughly] {number} [<units>] [long]", cost=-1)
def _state_measure(context: Context, quantity: Term, number: Term) -> None:
    """A decimal that is given for a length or an area holds to half its last digit."""
    context.last_quantity = quantity
    written = [token for token in context.parse.tokens if token.term is number and token.span[1] <= context.span[1]]
    _, point, digits = written[-1].text.rpartition(".")
    derived = quantity.op == "call" and quantity.atom in ("distance", "length", "area", "perimeter", "radius")
    if derived and point and digits.isdigit() and number.op == "number":
        context.state(Measured(quantity, number.atom, Fraction(1, 2 * 10 ** len(digits)), step=None))
    elif {"about", "approximately", "roughly"} & {*context.words}:
        raise context.error("cannot tell how rough the number is in")
    else:
        context.state(build.eq(quantity, number))


rules(
    "aside",
    ("'.'|'?'|';'|and|if|so|such that|so that|where|when|for which|suppose [that]|assume [that]|assuming [that]", None),
    ("let|given that|given|consider|with|note that|recall that|it is known that|we know that|you know that", None),
    ("know that|knowing that|since|because|hence|next|finally|first|while|but|for|you are given|we have|here", None),
    ("(use|using|based on|from|according to|refer to|referring to|look at|looking at|given|consider|see|for|by|in"
     "|study|examine|read|with) (<picture>|information|graphs|data|facts|axes|grid lines) [about <picture>] [to]",
     None),
    ("(use|using|with|by|apply|applying) (distance|midpoint|slope|shoelace|section|point slope|pythagorean)"
     " (formula|theorem|form) [to]", None),
    ("[and] [(write|give|express|leave|put|state|writing) <your_answer> [of line]] (in|using) <form>", None),
    ("[and] (write|give|express|leave|put|state) <your_answer> (as|in) [simplified|reduced]"
     " (ordered pair|fraction|decimal|integer|number|radical|surd|terms of pi|<units>)", None),
    ("simplify [<your_answer>]|if (possible|necessary|needed|any)|for irrational answers|by graphing|algebraically",
     None),
    ("graphically|in <units>|in alphabetical order|alphabetically|respectively|yes or no", None),
    ("(answer|respond|reply) [with] (yes or no|labels?|letters?)", None),
    ("for [each of] [following] (exercises?|problems?|questions?)", None),
    ("[and] (write|give|rewrite|convert|express) [all] <your_answer> (in|using|into|to) <form>", None),
    ("(read|use|using|count|counting|by counting) (rise and run|[grid|unit] (squares|cells|units)) [to]|(from"
     "|using) [grid] endpoints", None),
    ("(use|using|with|without) [your] (calculator|graphing [calculator|utility])|check [your] (answers?|solutions?"
     "|work)", None),
    ("(use|using) (rectangular|cartesian) coordinate (system|plane) [to]"
     "|use descriptions of [each] [pair of] lines [to]", None),
    ("plot endpoints and midpoint|write coordinates of each intercept|graph (each|both) (lines?|equations?)", None),
    ("(use|using|by comparing|compare) slopes [and y intercepts] [to]", None),
    ("(graph|plot|sketch|draw) [two] (equations?|lines?|points|it|them|circle|triangle)", None),
    ("[that] (satisfying|satisfies|meets|meeting|with|under) (conditions?|properties|characteristics)", None),
    ("read [position of|positions of|coordinates of] (each|every|all) points? [carefully]", None),
    ("(state|give) your (conclusion|answer|final answer)", None),
    ("(justify|explain|support) (it|your (answer|conclusion|reasoning)) [briefly] [(by|with|using) <talk>]", None),
    ("(end|finish|conclude|close) with [your] confidence [score|level|value] [(from|between) 0 (to|and) 1]", None),
    ("(give|state|include|report) [your] confidence [score|level|value] [(from|between) 0 (to|and) 1]", None),
    ("(<picture>|it) <shows> ({scenery_word})+ '.'", None, 6),
    ("(this|here) is ({scenery_word})+ '.'", None, 6),
)  # fmt: skip

# A description of the scene may hold these, and any word that no rule knows, unless it is one of the terms below.
_SCENERY = (
    PICTURES
    | SEEN
    | words(
        """coordinate cartesian paper geometry geometric scene object objects point points dot dots unlabeled candidate
    candidates endpoint endpoints midpoint segment segments section reference other any transformation guide guides
    function plus with and on of in a an the some several few axes axis x y xy line lines polygon shape shapes curve
    letters letter labels label set two three four five six seven eight nine ten its their that are is as , system
    option options choices marker markers vector arrow dashed center rectangular triangle quadrilateral circle"""
    )
)
_TERMS = words(
    """not no never none nor neither except without cannot t only non un sine cosine sin cos tan tangent exponential
    logarithm logarithmic log polar rational reciprocal hyperbola absolute radical derivative integral inverse complex
    imaginary taxicab manhattan scale scaled unit units half twice double reversed flipped swapped stretched wrong
    incorrect false mirrored rotated sinusoid sinusoidal trigonometric periodic piecewise cm km miles meters"""
)


def _scenery(token: Token) -> Any:
    unknown = token.word.isalpha() and token.word not in GRAMMAR.vocabulary and token.word not in _TERMS
    is_name = token.text.isalpha() and token.text.isupper()
    return (token.word in _SCENERY or is_name or (unknown and token.term is None)) or None


_ORDERS = words("find give state say name report end finish conclude determine compute calculate what which")
terminal("scenery_word", _scenery)
terminal("talk_word", lambda token: (token.word.isalpha() and token.term is None and token.word not in _ORDERS) or None)
