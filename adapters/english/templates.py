"""Recognises a formula that only names a form, as `a(x - h)^2 + k` does in "write it in the form a(x - h)^2 + k"."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from reasoner.adapters.english.tokens import Token

# In these, # is a letter that stands for some number, and @ is the variable.
_SHAPES = {
    "vertex": r"(?:y=|#\(@\)=)?(?:#[-+])?-?(?:#|\d*)\(@[-+]#\)\^2(?:[-+]#)?",
    "circle": r"\(x[-+]#\)\^2\+\(y[-+]#\)\^2=#(?:\^2)?",
    "slope-intercept": r"(?:y=|#\(@\)=)#@\+#",
    "standard": r"#x\+#y=#",
    "general": r"#x\+#y\+#=0|(?:#?@\^\d\+)+#@\+#=0|x\^2\+y\^2\+2?#x\+2?#y\+#=0",
    "expanded": r"(?:y=|#\(@\)=)?(?:#?@\^\d\+)+#@(?:\+#|y\+#y\^2)",
    "simplified": r"#[-+](?:#i|i#)|(?:#[-+])?#?(?:\\sqrt|√|sqrt)(?:#|\d+)(?:[-+]#)?|#/#",
}
_DECLARED = re.compile(
    r"(?:, )?(?:where|with|for(?: some)?|in which) (?:(?:integers?|constants?|real numbers?) )?((?:[a-z] "
    r"|an |, |and )+)"
    r"(?:(?:are|is) (?:an |all |both )?(?:integers?|constants?|(?:real |rational )?numbers?|real|rational) "
    r"(?:to be (?:found|determined) )?)?(?=[,.?:]|$)"
)


def with_templates(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each such formula as a word, such as `<vertex>`, unless its letters are spoken of."""
    words = [token.word for token in tokens]
    for at, token in enumerate(tokens) if "form" in words else ():
        before = " ".join(words[max(at - 4, 0) : at])
        is_after = re.search(r"\b(?:in|into|to|trinomials? of) (?:the )?(?:[a-z]+ )?form(?: of| [,:(])?$", before)
        if token.term is None or not (is_after or words[at + 1 : at + 2] == ["form"]):
            continue
        declared = _DECLARED.match("".join(f"{word} " for word in words[at + 1 :]))
        end = at + 1 + (len(declared[0].split()) if declared else 0)
        rest = [*tokens[:at], *tokens[end:]]
        spoken = {name for one in rest if one.term and one.word != "a" for name in one.term.names}
        # The a of y = ax^2 + 3 is that of the form too.
        spoken -= {"a"} if any(re.match(r"y=ax(?:\^2|²)", one.word) for one in rest) else set()
        spoken |= {"a"} if any(one.word == "a" and after.word in ",.?and" for one, after in pairwise(rest)) else set()
        is_trinomial = "trinomial" in before
        if (form := _shape_of(token, set() if is_trinomial else spoken)) is not None:
            word = f"<{'trinomial' if is_trinomial else form}>"
            return [*tokens[:at], attrs.evolve(token, word=word, term=None, labels=()), *tokens[end:]]
    return tokens


def _shape_of(token: Token, spoken: set[str]) -> str | None:
    text = re.sub(r"[{}*]|\\cdot", "", token.word).replace("²", "^2").replace("³", "^3").replace("−", "-")
    text = re.sub(r"sqrt\((\w+)\)", r"sqrt\1", text)
    variable = "x" if "x" in text else f"[{''.join(sorted(one for one in spoken if one.isalpha())) or 'x'}]"
    letter = "[^\\W\\dxyi" + "".join(sorted(one for one in spoken if len(one) == 1 and one.isalpha())) + "]"
    shapes = ((form, shape.replace("#", letter).replace("@", variable)) for form, shape in _SHAPES.items())
    return next((form for form, shape in shapes if re.fullmatch(shape, text)), None)
