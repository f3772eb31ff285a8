"""What can be stated, and asked, about a polynomial's roots."""

from __future__ import annotations

import math
from functools import partial
from itertools import pairwise

import attrs

from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner.adapters.english.concepts.shared import NUMBER
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Several, Thing
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import FUNCTION, Function, Root, x_of
from reasoner.adapters.plane.root_sets import RootsOf, census_of

LEXICON = _L = Lexicon()
_OF = Slot("function", "of for to", implied=True)


def _root_noun(context: Context, it: Function, noun: str = "root") -> Meaning:
    """Return the roots, or for "this root" the one that has been stated."""
    node, stated = context.node, {one.value for one in it.stated_roots}
    is_recalled = context.word_at(node.at - 1) in ("this", "that") and not node.many and len(stated) == 1
    return Thing("number", stated.pop()) if is_recalled else roots(context, it, noun)


def roots(context: Context, it: Function, noun: str = "root") -> Kind:
    if any(
        "x" in one.sorts and one.concept.test
        for owner in context.node.filling("it")
        for one in (owner, *owner.filling("is"))
    ):
        raise context.error("a polynomial is needed in")
    return Kind(RootsOf(context, noun, [it]), context.node.many or context.node.has("verb"))


def _function(context: Context) -> Function:
    """Return the function whose root is spoken of."""
    heads = (
        context.head(node)
        for node in context.node.ancestors
        if "root" in node.sorts and node.concept.role == "thing" and context.is_known(node)
    )
    domain = next((one.domain for one in heads if isinstance(one, Kind) and isinstance(one.domain, RootsOf)), None)
    function: Function = domain.function if domain else context.passed(context.single(context.meant(_OF)), FUNCTION)
    return function


def repeated(
    context: Context, it: Term, count: int, *, is_exact: bool = True, function: Function | None = None
) -> Term | None:
    """Claim that a number is a root so many times, or at least so many."""
    function = function or _function(context)
    if count < 1:
        raise context.error("a root cannot have the multiplicity 0, in")
    if context.stating:
        function.stated_roots.append(Root(x_of(it) if it.op == "tuple" else it, count, is_exact, context.span))
        return None
    slopes = [function.of("derivative", it, order) for order in range(count + 1)]
    return build.all_of(*(build.eq(one, 0) for one in slopes[:-1]), build.ne(slopes[-1], 0) if is_exact else build.TRUE)


def _multiplicity(context: Context, it: Term, function: Function | None = None) -> Thing:
    owner = function or _function(context)

    def assign(other: Thing) -> bool:
        is_whole = other.term.op == "number" and other.term.atom.denominator == 1
        return is_whole and repeated(context, it, int(other.term.atom), function=owner) is None

    def least(way: int) -> Thing:
        if way > 0:
            raise context.error("only the least multiplicity can be found, not", "unsupported")
        if owner.known_degree is None:
            owner.state_least_degree(context)
        return thing

    thing = Thing(
        "number", owner.of("multiplicity", x_of(it) if it.op == "tuple" else it), assign=assign, extreme=least
    )
    return thing


def double_roots(context: Context, it: Function) -> Kind:
    kind = attrs.evolve(roots(context, it), plural=context.node.has("verb"))
    return kind.where(
        lambda one: context.claim(
            repeated(context, context.number(one) if one.sort != "point" else one.term, 2, is_exact=False, function=it)
        )
    )


def _no_others(context: Context, it: Meaning) -> None:
    if not context.stating:
        raise context.error("cannot understand")
    _function(context).only_these = context.span


def _rational(context: Context, it: Term) -> Term:
    """Such a root times the leading coefficient is whole, once the denominators are cleared."""
    function = _function(context)
    if census_of(function) is None:
        raise context.error("a formula with rational coefficients is needed for", "unsupported")
    parts = coefficients(function.formula or build.ZERO, function.variable)
    return build.is_integer(parts[-1].atom * math.lcm(*(part.atom.denominator for part in parts)) * it)


def _candidates(context: Context) -> Term:
    raise context.error("only the roots themselves can be found, not", "unsupported")


def _in_progression(
    context: Context,
    it: list[Term],
    gap: Term | None = None,
    count: Term | None = None,
    parity: int | None = None,
    *,
    whole: bool = False,
) -> Term:
    if count is not None and count.atom != len(it):
        raise context.error(f"there are {len(it)}, which does not fit")
    context.family = families.PROGRESSION
    gaps = [
        later - earlier
        for earlier, later in pairwise(sorted(it, key=lambda one: one.atom) if not any(one.names for one in it) else it)
    ]
    gap = build.number(1 if parity is None else 2) if whole else gap
    first = [build.is_integer(it[0] if parity is None else (it[0] - parity) / 2)] if whole else []
    return build.all_of(*(build.eq(one, gap or gaps[0]) for one in gaps[gap is None :]), *first)


def _one_root_times(context: Context, it: Meaning, times: int = 2) -> None:
    function, root = it if isinstance(it, Function) else _function(context), build.name(context.fresh("one root"))
    if not context.stating:
        raise context.error("cannot understand")
    function.stated_roots += [Root(root, 1, False, context.span), Root(times * root, 1, False, context.span)]


def _marked(context: Context, it: Meaning) -> Meaning:
    """Return the root or the point that the picture marks with a question mark."""
    if context.picture is None:
        raise context.error("a picture is needed for", "no_picture")
    return attrs.evolve(it, marks=it.marks | {"other"}) if isinstance(it, Kind) else it


_ZEROS = "(root|zero)"
_L.feature(_ZEROS, _OF, "number point root", _root_noun)
_L.feature(
    "(x|t|horizontal|x or t) intercept | intercept on x axis",
    _OF,
    "number point root",
    partial(_root_noun, noun="x-intercept"),
)
_L.feature("vanish~ | (is|equal~|become~) zero", _OF, "number point root", roots, traits="verb")
_L.feature(f"[two] (equal|repeated|coincident|identical) {_ZEROS}", _OF, "number point root", double_roots)
_L.thing(
    "plus or minus",
    "number",
    lambda _, a: Several([Thing("number", -a), Thing("number", a)]),
    a=NUMBER,
    traits="many written",
)
_ROOT = Slot("number point", "of for at", implied=True)
_L.feature("multiplicity | mult | order", _ROOT, "number", _multiplicity, function=Slot("function", "of in for"))
for _count, _words in enumerate(
    ("simple | single | non repeated | [only] once", "double | twice", "triple | thrice", "quadruple"), 1
):
    _L.modifier(f"{_words}", "number", partial(repeated, count=_count), cost=0.2, topic="root")
_L.modifier("repeated", "number", partial(repeated, count=2, is_exact=False), topic="root")
_L.modifier("rational", "root", lambda context, it: _rational(context, it))
_L.modifier(
    f"no (others|more|(other|further|more) [real] ({_ZEROS}|x intercept|value [of x]|point))"
    " | (apart|aside) from these it has none | nowhere else",
    "number point function",
    _no_others,
    traits="joint after",
)
_L.selector(
    "(complete|full|entire) (list|set) of",
    "root",
    lambda context, it: attrs.evolve(context.kind(it), plural=True).marked("only"),
    cost=-0.5,
)
_L.modifier(
    "[form~] arithmetic (progression|sequence) | in a '.' p | ap | (evenly|equally) spaced",
    "number",
    _in_progression,
    gap=Slot("gap", "with of *"),
    traits="joint",
)
_L.detail("common difference", "gap", lambda _, a: Thing("gap", a), a=Slot("number", "_ of be", needed=True))
for _words, _parity in (("", None), ("even", 0), ("odd", 1)):
    _L.modifier(
        f"consecutive {_words} [integer]",
        "number",
        partial(_in_progression, parity=_parity, whole=True),
        count=Slot("count", "<"),
        traits="joint",
    )
_L.modifier(
    f"one [{_ZEROS}|of them] [that] [is] (twice|double) other [{_ZEROS}]",
    "function root",
    _one_root_times,
    traits="joint whole",
    cost=-1,
)
_L.modifier(
    f"one [{_ZEROS}|of them] [that] [is] (thrice|triple|three times|3 times) other [{_ZEROS}]",
    "function root",
    partial(_one_root_times, times=3),
    traits="joint whole",
    cost=-1,
)
_QUESTION_MARK = "('<?>'|question mark|red [dot|point])"
_L.selector(
    f"[(marked|labeled|shown|indicated|denoted) [with|by|as|in]] {_QUESTION_MARK} | unlabeled",
    "root point",
    _marked,
    traits="shown alone mark",
)
_L.selector("not (given|labeled|marked)", "root crossing", _marked, cost=-1)
_L.thing("first term", "number", lambda context: roots(context, _function(context)).extreme(-1), topic="root")
_L.selector(
    "farther", "root crossing", lambda context, it: context.kind(it).marked("other"), traits="before", cost=-0.5
)
_L.link("be", "replace~ | (go~|goes) in place of")
_L.link("", "(counted|counting|listed) (with|according to) multiplicity")
_L.link("", "left to be found | to be (found|determined)")
_L.thing(f"possible rational {_ZEROS}", "number", _candidates, cost=-2)
_L.cue("as points", "as (ordered pair|point)")
