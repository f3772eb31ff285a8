"""How formulas are written: LaTeX and Unicode respelled for the grammar, and terms as text that it reads back."""

import json
import re
import unicodedata
from collections.abc import Callable

from reasoner._runtime import FactError, quoted
from reasoner._terms.environments import in_one_line
from reasoner._terms.term import VARIABLE_OPS, Term

_PART = r"[^\W\d]\w*'*(?:\[-?\d+(?:, -?\d+)*\])*"
NAME = rf"{_PART}(?:\.{_PART})*"
KEYWORDS = frozenset({"and", "or", "not", "implies", "iff", "in", "true", "false", "True", "False", "pi"})
_VULGAR = {sign: unicodedata.normalize("NFKC", sign).replace("⁄", "/") for sign in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"}
_SIGNS = str.maketrans({
    "−": "-", "–": "-", "—": "-", "‐": "-", "‑": "-", "×": "*", "·": "*", "⋅": "*", "∙": "*", "⁄": "/",
    "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "π": " pi ", "′": "'", "’": "'", "″": "''", "$": " ",
    "∧": " and ", "∨": " or ", "¬": " not ", "⇒": " implies ", "→": " implies ", "⇔": " iff ", "≡": "=", "∈": " in ",
    **{sign: f"({fraction})" for sign, fraction in _VULGAR.items()},
    **{low: str(digit) for digit, low in enumerate("₀₁₂₃₄₅₆₇₈₉")},
})  # fmt: skip
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_COMMANDS = {
    "cdot": "*", "times": "*", "div": "÷", "le": "<=", "leq": "<=", "leqslant": "<=", "ge": ">=", "geq": ">=",
    "geqslant": ">=", "ne": "!=", "neq": "!=", "lt": "<", "gt": ">", "pi": " pi ", "in": " in ", "land": " and ",
    "lor": " or ", "neg": " not ", "implies": " implies ", "iff": " iff ", "lvert": "|", "rvert": "|", "vert": "|",
    "prime": "'", "left": "", "right": "", "big": "", "Big": "", "min": "min", "max": "max",
    "pm": "±", "mp": "∓", "circ": "∘", "equiv": "=", "bigl": "", "bigr": "", "Bigl": "", "Bigr": "", "bigg": "",
}  # fmt: skip
# Braces that are dealt with become brackets, so each pass finds the next level out.
_GROUP = r"\s*(?:\{([^{}]*)\}|(\w))"
_INNERMOST = (
    (re.compile(rf"\\[cdt]?frac{_GROUP}{_GROUP}"), r"((\1\2)/(\3\4))"),
    (re.compile(rf"\\sqrt\s*\[\s*(\d+)\s*\]{_GROUP}"), r" root(\2\3, \1)"),
    (re.compile(rf"\\sqrt{_GROUP}"), r" sqrt(\1\2)"),
    (re.compile(r"\\(?:text|mathrm|mathit|mathbf|operatorname)\s*\{([^{}]*)\}"), r" \1"),
    (re.compile(r"\^\s*\{([^{}]*)\}"), r"^(\1)"),
    (re.compile(r"_\{(\w+)\}"), r"_\1"),
)
# Braces that only group: they are no command's argument, and hold no set.
_GROUPING = re.compile(r"(?<!\\)(?<!\bin)(?<!\bin )(?<!\bin  )\{((?:[^{},]|\([^{}()]*\))+)\}(?<!\\\})")
_RADICAND = r"\s*(\d+\.?\d*|[^\W\d]|\((?:[^()]|\([^()]*\))*\))"
_SPACING = re.compile(
    r"~|\\(?:[,;:>! ()\[\]]|(?:q?quad|(?:thin|med|thick|en)space|(?:display|text)style)(?![a-z])"
    r"|hspace\{[^{}]*\}|text\{\s*\})"
)
_FRACTION = rf"\\[cdt]?frac(?:\s*(?:\{{\s*\d+\s*\}}|\d)){{2}}|[{''.join(_VULGAR)}]"
_MIXED_NUMBER = re.compile(rf"(?<![\w.^])(\d+)\s*(?:({_FRACTION})|\{{\s*({_FRACTION})\s*\}})")
_RAISED_FRACTION = re.compile(r"(?<![\w)\]}])(\d+ ?|)([⁰¹²³⁴⁵⁶⁷⁸⁹]+)[⁄/]([₀₁₂₃₄₅₆₇₈₉]+)")
# With no operand after it, % is per cent. Before a sign, or after a number and then a gap, the spaces must tell.
_PERCENT = re.compile(r"\\%|%(?=\s*(?:$|[+*/^=<>!,)\]}]|->|(?:and|or|implies|iff|in)\b))|(?<=\S)%(?=\s+-\s)")
_PERCENT_OR_REMAINDER = re.compile(r"(?<=\S)%\s*-|%\s*-\s|(?<![\w.])[\d.]+%\s+[^\s\d]")
_BRACKETS_AFTER_NAME = re.compile(r"(?<![^\W\d])([^\W\d]\w*'*)\s*((?:\[[^\[\]()]*(?:\]|(?=\[)))+)")
_INDEX = re.compile(r"\[\s*-?\d{1,9}\s*(?:,\s*-?\d{1,9}\s*)*\]", re.ASCII)
_TWO_WAYS = re.compile(
    r"(?<![\w.])((?:\w{1,9}|\([^()]{1,40}\))\^-?\d{1,9})/(\d{1,9})\b(?!\.\d)"
    r"|(?<![\w.^])(\w{1,9}/\d{1,9})([a-z](?![a-z]{2})(?:\^\d+)?|\([^()]{1,40}\))"
)
_QUOTED = re.compile(r'("(?:[^"\\]|\\.)*"|`[^`]*`)')
# No respelling changes such a name, so it may stand inside a command.
_INERT = re.compile(r"`[A-Za-z0-9?;∞α-ο']+`")
_OPERAND_END = re.compile(r"(?<!\band)(?<!\bor)(?<!\bnot)(?<!\bimplies)(?<!\biff)(?<=[\w)\]'])$")
# Text, and how tightly it binds.
Printed = tuple[str, int]
_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
_PLAIN_NAME = re.compile(NAME, re.ASCII)


def plain_notation(text: str, *, brackets_multiply: bool = False) -> str:
    r"""Quoted words are left alone, and so are commands that are not known, for the grammar to refuse.

    `x[1]` is a name. Other square brackets after a name are a product if they hold round ones, or with
    `brackets_multiply`.

    >>> plain_notation(r"\frac{x²}{2} − \sqrt{|y|}")
    '((x^(2))/(2)) -  sqrt( abs(y))'
    """
    pieces = _QUOTED.split(text)
    for at in reversed(range(1, len(pieces), 2)) if "\\" in text else ():
        if _INERT.fullmatch(pieces[at]):
            pieces[at - 1 : at + 2] = ["".join(pieces[at - 1 : at + 2])]
    pieces[::2] = (_disambiguated(_respell(piece), brackets_multiply) for piece in pieces[::2])
    text = "".join(pieces)
    return _bars_to_abs(text) if any("|" in piece for piece in pieces[::2]) else text


def readings_taken(text: str) -> list[str]:
    """Return how each slash that could reach further is read.

    >>> readings_taken("x^1/4 + 1/2x")
    ['x^1/4 is read as (x^1)/4', '1/2x is read as (1/2)*x']
    """
    return [
        f"{found[0]} is read as " + found.expand(r"(\1)/\2" if found[1] else r"(\3)*\4")
        for found in _TWO_WAYS.finditer(text)
    ]


def with_each_sign(text: str) -> list[str]:
    """Return a formula with the upper signs of `±` and `∓`, and with the lower; or just itself if it has none."""
    return list(dict.fromkeys(text.translate(str.maketrans("±∓", signs)) for signs in ("+-", "-+")))


def with_plain_indices(name: str) -> str:
    """One spelling for an indexed name: `x[0,1]` is `x[0, 1]`."""
    return _INDEX.sub(lambda index: str([int(part) for part in index[0][1:-1].split(",")]), name)


def _disambiguated(text: str, brackets_multiply: bool) -> str:
    """With per cent told from the remainder, and indices from products; what could be either is refused."""

    def indexed(found: re.Match[str]) -> str:
        if found[1] in KEYWORDS or (_INDEX.sub("", found[2]) and brackets_multiply):
            return f"{found[1]} {found[2]}"
        if _INDEX.sub("", found[2]):
            raise FactError(f"in {quoted(found[0])} an index must be an integer; for a product, write *", "ambiguous")
        return found[1] + with_plain_indices(found[2])

    if "%" in text and _PERCENT_OR_REMAINDER.search(text := _PERCENT.sub("％", text)):
        raise FactError("% could be per cent or a remainder: write /100 or mod(a, b)", "ambiguous")
    return _BRACKETS_AFTER_NAME.sub(indexed, text) if "[" in text else text


def _respell(text: str) -> str:
    if text.isascii() and not re.search(r"[\\${~]", text):
        return text
    text = re.sub(r"(?<=\d)(?:\{,\}|,\\!)(?=\d{3}(?!\d))", "", in_one_line(text))
    text = _RAISED_FRACTION.sub(lambda small: unicodedata.normalize("NFKC", small.expand(r"\1\\frac{\2}{\3}")), text)
    text = _SPACING.sub(" ", text)
    text = _MIXED_NUMBER.sub(r"(\1 + \2\3)", text).translate(_SIGNS)
    text = re.sub(rf"(?:∛|(?<![\w)])³√){_RADICAND}", r" root(\1, 3)", re.sub(f"∜{_RADICAND}", r" root(\1, 4)", text))
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda raised: f"^({raised[0].translate(_RAISED)})", text)
    text = re.sub(r"√\s*(\d+\.?\d*|[^\W\d])", r" sqrt(\1)", text).replace("√", " sqrt")
    text = re.sub(r"\\([A-Za-z]+)", lambda command: _COMMANDS.get(command[1], command[0]), text)
    before = None
    while text != before:
        before = text
        for pattern, plain in _INNERMOST:
            text = pattern.sub(plain, text)
        text = _GROUPING.sub(r"(\1)", text, count=1) if text == before else text
    text = re.sub(r"\b(min|max)\s*\\?\{([^{}\\]*)\\?\}", r"\1(\2)", text)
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


def _inner(term: Term, level: int) -> str:
    text, own = term.operator.text(term)
    return text if own >= level else f"({text})"


def as_leaf(term: Term) -> Printed:
    if term.op == "number":
        return str(term.atom), _ATOM if term.atom.denominator == 1 and term.atom >= 0 else _PRODUCT
    if term.op in VARIABLE_OPS:
        is_plain = _PLAIN_NAME.fullmatch(term.atom) and term.atom not in KEYWORDS
        return (term.atom if is_plain else f"`{term.atom}`"), _ATOM
    if term.op in ("word", "symbol"):
        text = json.dumps(term.atom, ensure_ascii=False)
        return (text if term.op == "word" else f"symbol({text})"), _ATOM
    return (str(term.atom).lower() if term.op == "truth" else term.op), _ATOM


def as_call(term: Term) -> Printed:
    head = {"record": term.atom, "tuple": ""}.get(term.op, term.operator.called or term.op)
    return f"{head}({', '.join(map(str, term.args))})", _ATOM


def as_unresolved(term: Term) -> Printed:
    arguments, power = (term.args, "") if term.op == "call" else (term.args[:-1], f"^{_inner(term.args[-1], _ATOM)}")
    return f"{term.atom}({', '.join(map(str, arguments))}){power}", _POWER


def as_junction(term: Term) -> Printed:
    level = _OR if term.op == "or" else _AND
    return f" {term.op} ".join(_inner(arg, level + 1) for arg in term.args), level


def as_negation(term: Term) -> Printed:
    if term.args[0].op == "eq":
        return " != ".join(_inner(side, _SUM) for side in term.args[0].args), _COMPARE
    return f"not {_inner(term.args[0], _NOT)}", _NOT


def as_comparison(sign: str, turned_sign: str) -> Callable[[Term], Printed]:
    def printed(term: Term) -> Printed:
        left, right = (_inner(side, _SUM) for side in term.args)
        turned = sign != turned_sign and term.args[0].op == "number"
        return f"{right} {turned_sign} {left}" if turned else f"{left} {sign} {right}", _COMPARE

    return printed


def as_sum(term: Term) -> Printed:
    first, *rest = (_inner(arg, _PRODUCT) for arg in term.args)
    return first + "".join(f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in rest), _SUM


def as_product(term: Term) -> Printed:
    factors = [_inner(term.args[0], _PRODUCT), *(_inner(arg, _POWER) for arg in term.args[1:])]
    return ("-" + "*".join(factors[1:]) if factors[0] == "-1" else "*".join(factors)), _PRODUCT


def as_quotient(term: Term) -> Printed:
    return f"{_inner(term.args[0], _PRODUCT)}/{_inner(term.args[1], _POWER)}", _PRODUCT


def as_power(term: Term) -> Printed:
    return f"{_inner(term.args[0], _ATOM)}^{term.atom}", _POWER


def as_root(term: Term) -> Printed:
    return f"sqrt({term.args[0]})" if term.atom == 2 else f"root({term.args[0]}, {term.atom})", _ATOM


def as_algebraic(term: Term) -> Printed:
    coefficients, low, high = term.atom
    return f"algebraic({', '.join(map(str, (low, high, *coefficients)))})", _ATOM
