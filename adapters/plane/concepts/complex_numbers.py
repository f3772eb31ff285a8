"""Complex numbers: their parts, conjugates and sizes."""

from __future__ import annotations

from functools import partial

from reasoner._terms import Term, build
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.trees import is_hedged
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.formula_queries import FORM

LEXICON = _L = Lexicon()
_I = build.name("i")


def _part(context: Context, it: Term, part: str) -> Term:
    settings = (one.term.args for one in context.text.tokens if one.term and one.term.op == "eq")
    it = build.substitute(it, {left.atom: right for left, right in settings if left.op == "name"})
    if it.names != {"i"} or "sqrt(-" in str(it):
        raise context.error("a complex number written with i is needed in", "unsupported")
    mirrored = build.substitute(it, {"i": -_I})
    return {"real": (it + mirrored) / 2, "imaginary": (it - mirrored) / (2 * _I), "conjugate": mirrored}[part]


_NUMBER = Slot("number", "of", implied=True)
for _name, _words in (("real", "real part"), ("imaginary", "imaginary part"), ("conjugate", "[complex] conjugate")):
    _L.feature(_words, _NUMBER, "number", partial(_part, part=_name))
_L.modifier(
    "complex | real (and|or) (complex|imaginary|non real|nonreal)",
    "number point",
    lambda _, it: None,
    traits="before shown whole",
)
_L.link(
    FORM + "complex",
    "(over|in|on) [set of] complex (number [system]|plane) | as complex number | in terms of (i|you)"
    " | (including|include) (complex|imaginary|non real) (solution|root|zero|one)"
    " | '(' real and (non real|nonreal|complex|imaginary) ')'",
)
_L.link("", "over [set of] real [number] | [where|note [that]|provided|for|with] '<i>'")
_L.proviso(
    "(not|never) real",
    "only real numbers can be counted or found, and none that are",
    lambda context: any("real" in one.words and is_hedged(one) for one in context.nodes),
)
