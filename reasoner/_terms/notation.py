"""LaTeX and Unicode mathematics, respelled in the plain notation that the grammar reads."""

from __future__ import annotations

import re

_SIGNS = str.maketrans({
    "−": "-", "–": "-", "—": "-", "‐": "-", "‑": "-", "×": "*", "·": "*", "⋅": "*", "∙": "*", "÷": "/", "⁄": "/",
    "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "π": " pi ", "′": "'", "’": "'", "″": "''", "$": " ",
    "∧": " and ", "∨": " or ", "¬": " not ", "⇒": " implies ", "→": " implies ", "⇔": " iff ", "∈": " in ",
    "½": "(1/2)", "⅓": "(1/3)", "⅔": "(2/3)", "¼": "(1/4)", "¾": "(3/4)",
    **{low: str(digit) for digit, low in enumerate("₀₁₂₃₄₅₆₇₈₉")},
})  # fmt: skip
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_COMMANDS = {
    "cdot": "*", "times": "*", "div": "/", "le": "<=", "leq": "<=", "leqslant": "<=", "ge": ">=", "geq": ">=",
    "geqslant": ">=", "ne": "!=", "neq": "!=", "lt": "<", "gt": ">", "pi": " pi ", "in": " in ", "land": " and ",
    "lor": " or ", "neg": " not ", "implies": " implies ", "iff": " iff ", "lvert": "|", "rvert": "|", "vert": "|",
    "prime": "'", "left": "", "right": "", "big": "", "Big": "", "displaystyle": "", "quad": " ", "qquad": " ",
    "min": "min", "max": "max",
}  # fmt: skip
# Braces that are dealt with become brackets, so each pass finds the next level out.
_GROUP = r"\s*(?:\{([^{}]*)\}|(\w))"
_INNERMOST = (
    (re.compile(rf"\\[dt]?frac{_GROUP}{_GROUP}"), r"((\1\2)/(\3\4))"),
    (re.compile(rf"\\sqrt\s*\[(\d+)\]{_GROUP}"), r" root(\2\3, \1)"),
    (re.compile(rf"\\sqrt{_GROUP}"), r" sqrt(\1\2)"),
    (re.compile(r"\\(?:text|mathrm|mathit|mathbf|operatorname)\s*\{([^{}]*)\}"), r" \1"),
    (re.compile(r"\^\s*\{([^{}]*)\}"), r"^(\1)"),
    (re.compile(r"_\{(\w+)\}"), r"_\1"),
)
_MIXED_NUMBER = re.compile(r"(?<![\w.^])(\d+)\s*(\\[dt]?frac\s*(?:\{\d+\}\s*\{\d+\}|\d\d)|[½⅓⅔¼¾])")
_QUOTED = re.compile(r'("(?:[^"\\]|\\.)*"|`[^`]*`)')
_OPERAND_END = re.compile(r"(?<!\band)(?<!\bor)(?<!\bnot)(?<!\bimplies)(?<!\biff)(?<=[\w)\]'])$")


def plain_notation(text: str) -> str:
    r"""Quoted words are left alone, and so are commands that are not known, for the grammar to refuse.

    >>> plain_notation(r"\frac{x²}{2} − \sqrt{|y|}")
    '((x^(2))/(2)) -  sqrt( abs(y))'
    """
    pieces = _QUOTED.split(text)
    pieces[::2] = map(_respell, pieces[::2])
    text = "".join(pieces)
    return _bars_to_abs(text) if any("|" in piece for piece in pieces[::2]) else text


def _respell(text: str) -> str:
    if text.isascii() and not re.search(r"[\\${]", text):
        return text
    text = _MIXED_NUMBER.sub(r"(\1 + \2)", text).translate(_SIGNS)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda raised: f"^({raised[0].translate(_RAISED)})", text)
    text = re.sub(r"√\s*(\d+\.?\d*|[^\W\d])", r" sqrt(\1)", text).replace("√", " sqrt")
    text = re.sub(r"\\([A-Za-z]+)", lambda command: _COMMANDS.get(command[1], command[0]), text)
    text = re.sub(r"\\[,;:! ()\[\]]", " ", text)
    before = None
    while text != before:
        before = text
        for pattern, plain in _INNERMOST:
            text = pattern.sub(plain, text)
    return text.replace(r"\{", "{").replace(r"\}", "}")


def _bars_to_abs(text: str) -> str:
    """A bar closes if one is open and an operand has just ended; otherwise it opens."""
    done, *pieces = text.split("|")
    open_bars = 0
    for piece in pieces:
        closes = open_bars > 0 and _OPERAND_END.search(done.rstrip()[-10:])
        open_bars += -1 if closes else 1
        done += (")" if closes else " abs(") + piece
    return done
