"""A function in a story: the quantity that it gives, its units, and when something happens."""

from __future__ import annotations

from functools import partial
from itertools import chain, pairwise

from reasoner._terms import Term, build
from reasoner.adapters.english.concepts.shared import FIGURE
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Meaning, Thing
from reasoner.adapters.plane.concepts.turns import summit
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import FUNCTION, Function

LEXICON = _L = Lexicon()
_QUANTITIES, _PERIODS = ("height", "profit", "revenue", "cost"), ("daily", "weekly", "monthly", "annual")
_UNITS = {
    "length": ("meters", "feet", "yards"),
    "time": ("seconds", "minutes", "hours", "days", "years"),
    "money": ("dollars", "rupees", "pounds", "euros"),
}
_ALIKE = (_QUANTITIES, _PERIODS, (*_UNITS["length"], "cm", "centimeters"), _UNITS["time"], _UNITS["money"])


def _function(context: Context) -> Function:
    """Return the function of a story, which has one quantity, one formula, and one unit of each kind."""
    formulas = [one for one in context.nodes if one.concept.test and "function" in one.sorts and not one.has("name")]
    if context.picture or len(formulas) != 1:
        raise context.error("cannot tell which quantity is meant by", "missing_object")
    if any(sum(context.mentions(word, word.removesuffix("s")) for word in words) > 1 for words in _ALIKE):
        raise context.error("cannot convert between units or quantities, for", "unsupported")
    if context.mentions("per", "average", "each"):
        raise context.error("cannot tell a total from a rate, in", "ambiguous")
    context.doubts.append(context.error("cannot tell which inputs are possible, for", "unsupported"))
    function: Function = context.passed(context.single(context.referent(formulas[0])), FUNCTION)
    return function


def _is_the_function(context: Context, it: Meaning) -> None:
    """Check the story, where its quantity comes with the formula: "its height is h = ..."."""
    _function(context)


def _value(context: Context, a: Term) -> Term:
    value = _function(context).at(a)
    context.state(build.le(0, value) if context.mentions("height") else build.TRUE)
    return value


def _summit(context: Context, way: int) -> Thing:
    """Return the best that a story's quantity can be. Time is not negative, and things come in whole numbers."""
    function = _function(context)
    found = context.single(summit(context, function, way, "point"))
    context.state(build.le(0, found.views["x"]))
    context.state(build.TRUE if function.variable == "t" else build.is_integer(found.views["x"]))
    return Thing("number", found.views["number"], views=found.views)


def _is_extreme(context: Context, way: int) -> Thing:
    return Thing("event", build.eq(build.name(_function(context).variable), _summit(context, way).views["x"]))


def _lands(context: Context) -> Thing:
    function = _function(context)
    if not context.mentions("height") or context.cues("above something"):
        raise context.error("a height above the ground is needed for", "missing_object")
    time = build.name(function.variable)
    return Thing("event", build.all_of(build.eq(function.at(time), 0), build.lt(0, time)))


def _input(context: Context, event: Term) -> Term:
    """Return the input at which something happens. What is counted must be what the variable counts: "x cakes"."""
    node, variable = context.node, _function(context).variable
    counts = {after.word for one, after in pairwise(context.text.tokens) if one.text == variable}
    is_its_input = context.word_at(node.at + len(node.words)) in counts if node.words[-1] == "many" else variable == "t"
    if not is_its_input:
        raise context.error(f"say what {variable} counts, for", "missing_object")
    context.doubts.append(context.error("there is not just one answer to", "ambiguous"))
    context.state(event)
    return build.name(variable)


def _is_no_story(context: Context) -> bool:
    """Units can be passed over only where one formula gives the answer."""
    return not any("story" in one.sorts for one in context.nodes)


_QUANTITY = f"[total|{'|'.join(_PERIODS)}] ({'|'.join(_QUANTITIES)})"
_AT_A_TIME = "height [of] [in (feet|meters)] [above ground] (after|at time) t [seconds] [is]"
for _words, _cost in ((f"{_QUANTITY} [function]", 0.8), (_AT_A_TIME, 0)):
    _L.noun(_words, "function story", _function, _is_the_function, traits="plain", cost=_cost)
_L.cue("above something", "above")
_L.cue("above the ground", "above (ground|sea|water)")
for _way, _verbs, _most in (
    (1, "maximise~|maximize~", "maximum|most|greatest|highest"),
    (-1, "minimise~|minimize~", "minimum|least|lowest"),
):
    _L.detail(
        f"({_verbs}) {_QUANTITY} | (make|reach~|attain~|for|give) ({_most}) ({_QUANTITY}|point)",
        "event",
        partial(_is_extreme, way=_way),
    )
    _L.thing(
        f"({_most}) [possible] {_QUANTITY}",
        "number story",
        partial(_summit, way=_way),
        cost=-0.7,
        topic="story",
    )
_L.detail("(hit~|strike~|reach~|land~ (on|in)) (ground|water|sea) | 'land'", "event", _lands)
_L.thing(
    "[after] how many | how long | when | [at] what time",
    "number",
    _input,
    event=Slot("event", "_ to do be", needed=True),
    traits="asks",
    cost=-1.5,
)
_L.link(
    "",
    "above (ground|sea|water) | after it is (thrown|launched|kicked)"
    " | (thrown|launched|kicked|fired|tossed) (up|upward|upwards|vertically [upward|upwards])",
)
_L.link("noun", "after t | (sell~|making|producing|manufacturing) x")
_L.thing(f"{_QUANTITY} [is] (after|on|from)", "number story", _value, a=FIGURE, cost=0.5)
for _unit in chain(*_UNITS.values()):
    _L.link("noun", _unit)
    _L.proviso(_unit, "cannot tell what to do with the unit", _is_no_story)
