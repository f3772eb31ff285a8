"""Users' text as HTML, with its formulas in MathML. What cannot be typeset faithfully is shown as it was written."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from lark import Lark, LarkError, Token, Tree
from latex2mathml.converter import convert_to_element

from reasoner._runtime.errors import Span

_LONGEST_FORMULA = 1_000
# In "$5 and $6" or "5$ or 6$" the signs are money, so a formula has no digit just outside them.
_DELIMITED = re.compile(
    r"\$\$(.+?)\$\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(?<![\\\d])\$((?:\\.|[^$\\])+)\$(?!\d)"
    r"|(\\begin\{(\w+\*?)\}.+?\\end\{\6\})",
    re.DOTALL,
)
_PROSE = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]{2,}\s+[a-zA-Z]{2,}")
_TEXT = re.compile(r"\\(?:text|mbox|mathrm|operatorname)\w*\s*\{[^{}]*\}")
_MACRO = re.compile(r"\\(?:def|let|(?:re)?new(?:command|environment)|DeclareMathOperator)(?![a-zA-Z])")
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]+;")
_BEFORE_A_SIGN = frozenset("([{,;=<>≤≥≠")
# Only these reach the page, so a formula brings no link, style or hidden text with it.
_TAGS = {
    "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mfrac", "msqrt", "mroot",
    "msub", "msup", "msubsup", "mover", "munder", "munderover", "mtable", "mtr", "mtd",
}  # fmt: skip
_ATTRIBUTES = {"accent", "columnalign", "fence", "form", "linethickness", "mathvariant", "stretchy"}

# The notation of `Result.answer`. The core's own grammar will not do, since it works formulas out as it reads them.
_PLAIN = r"""
    ?list: sum | list JOIN sum -> row
    ?sum: term | SIGN term -> row | sum SIGN term -> row
    ?term: power | term "*" power -> product | term "/" power -> fraction | term named -> beside
    ?power: named | number | number _POWER exponent -> power
    ?named: atom | atom _POWER exponent -> power
    ?exponent: power | SIGN power -> row
    ?number: NUMBER
    ?atom: NAME | OPEN list CLOSE -> group | "sqrt(" sum CLOSE -> sqrt | "Abs(" sum CLOSE -> abs
        | _ROOT sum JOIN NUMBER CLOSE -> root
    JOIN: /[<>!]=|[=<>,;]|U(?= *[(\[{])/
    SIGN: /[-+]/
    NAME: /(?!sqrt|Abs)(pi|oo|[a-zA-Z])(?![a-zA-Z\d])/
    NUMBER: /\d+(\.\d+)?(?![eE][-+]?\d)/
    OPEN: /[(\[{]/
    CLOSE: /[)\]}]/
    _POWER.2: "**" | "^"
    _ROOT: "root(" | "real_root("
    %ignore " "
"""
_WORTH_TYPESETTING = re.compile(r"[*/^]|[<>!]=|\b(?:sqrt|Abs|(?:real_)?root|pi|oo)\b")
_THOUSANDS = re.compile(r"\d,\d{3}")
# Right after another factor, a number or a root's index would seem to be part of it.
_NEEDS_A_DOT = re.compile(r"\{*(\d|\\sqrt\[)")
_FORMS = {
    "group": r"\left{0}{1}\right{2}",
    "sqrt": r"\sqrt{{{0}}}",
    "abs": r"\left|{0}\right|",
    "root": r"\sqrt[{2}]{{{0}}}",
}
_SIGNS = {
    "<=": r"\le", ">=": r"\ge", "!=": r"\ne", "U": r"\cup", "pi": r"\pi", "oo": r"\infty", "{": r"\{", "}": r"\}",
}  # fmt: skip


def typeset(text: str, marked: Span | None = None) -> str:
    """Return text as HTML, with any LaTeX between delimiters typeset, and a span marked.

    >>> typeset("<b> costs $5 or $6", (4, 9))
    '&lt;b&gt; <mark>costs</mark> $5 or $6'
    """
    formulas = list(_formulas(text))
    start, end = marked or (0, 0)
    for (first, last), _ in formulas:  # a formula is marked whole or not at all
        start, end = first if first < start < last else start, last if first < end < last else end

    def part(low: int, high: int) -> str:
        pieces = []
        for (first, last), math in formulas:
            if low <= first and last <= high:
                pieces += [html.escape(text[low:first]), math]
                low = last
        return "".join([*pieces, html.escape(text[low:high])])

    if start >= min(end, len(text)):
        return part(0, len(text))
    return f"{part(0, start)}<mark>{part(start, end)}</mark>{part(end, len(text))}"


def typeset_answer(text: str) -> str | None:
    """Return a key or an answer as HTML, if it has a formula that gains by typesetting.

    >>> typeset_answer("1/x"), typeset_answer("1/2x"), typeset_answer("and/or")
    ('<math><mrow><mfrac><mrow><mn>1</mn></mrow><mrow><mi>x</mi></mrow></mfrac></mrow></math>', None, None)
    """
    if len(text) > _LONGEST_FORMULA:
        return None
    if _DELIMITED.search(text):
        return page if (page := typeset(text)) != html.escape(text) else None
    if "\\" in text:
        return None if _is_prose(text) else _mathml(text)
    if not _WORTH_TYPESETTING.search(text) or _THOUSANDS.search(text):
        return None
    try:
        return _mathml(_latex(_plain_parser().parse(text)))
    except (LarkError, RecursionError):
        return None


def _is_prose(latex: str) -> bool:
    return bool(_PROSE.search(_TEXT.sub("", latex)))


def _formulas(text: str) -> Iterator[tuple[Span, str]]:
    """Yield the span and the MathML of each formula between delimiters."""
    at = 0
    while found := _DELIMITED.search(text, at):
        latex, at = next(filter(None, found.groups())), found.end()
        if found[4] and latex[0].isdigit() and _is_prose(latex):
            at -= 1  # the first sign was money, so the second may open a formula
        elif len(latex) <= _LONGEST_FORMULA and not (found[4] and _is_prose(latex)) and (math := _mathml(latex)):
            yield found.span(), math


def _mathml(latex: str) -> str | None:
    if _MACRO.search(latex):
        return None
    try:
        # In a question, % is per cent and starts no comment.
        tree = convert_to_element(re.sub(r"(?<!\\)%", r"\\%", latex))
    except Exception:  # noqa: BLE001 (its errors share no base class; the formula is then shown as written)
        return None
    # A command that is not known comes through as text.
    is_known = all(node.tag in _TAGS and not (node.text or "").startswith("\\") for node in tree.iter())
    _tighten(tree)
    return _markup(tree) if is_known and any(node.text for node in tree.iter()) else None


def _tighten(tree: Element) -> None:
    """Mark a number's sign and an absolute value's bars, which a browser would space as if between two operands."""
    for row in tree.iter():
        signs = [html.unescape(node.text or "") for node in row]
        for node, (before, sign) in zip(row, pairwise(["", *signs]), strict=True):
            if node.tag == "mo" and (sign == "|" or (sign in ("−", "+", "±") and before in _BEFORE_A_SIGN)):
                node.set("form", node.get("form", "prefix"))


def _markup(node: Element) -> str:
    """The converter's own writer undoes all escaping, users' text included."""
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in node.items() if name in _ATTRIBUTES)
    text = html.escape(_ENTITY.sub(lambda entity: html.unescape(entity[0]), node.text or ""))
    return f"<{node.tag}{attributes}>{text}{''.join([_markup(child) for child in node])}</{node.tag}>"


@cache
def _plain_parser() -> Lark:
    return Lark(_PLAIN, start="list", parser="lalr")


def _is(node: Tree[Token] | Token, *kinds: str) -> bool:
    return isinstance(node, Tree) and node.data in kinds


def _bare(node: Tree[Token] | Token) -> str:
    """Return the LaTeX without the round brackets that a fraction bar or a raised position makes needless."""
    is_round = isinstance(node, Tree) and node.data == "group" and node.children[::2] == ["(", ")"]
    return _latex(node.children[1] if is_round and isinstance(node, Tree) else node)


def _latex(node: Tree[Token] | Token) -> str:
    if isinstance(node, Token):
        return f"{_SIGNS.get(node, node)} "
    first, last = node.children[0], node.children[-1]
    if node.data == "fraction":
        return rf"\frac{{{_bare(first)}}}{{{_bare(last)}}}"
    if node.data == "power":
        return f"{{{_latex(first)}}}^{{{_bare(last)}}}"
    if node.data == "beside" and _is(first, "fraction"):
        raise LarkError("1/2x can be read in two ways")
    parts = [_latex(child) for child in node.children]
    if node.data == "product" and (_NEEDS_A_DOT.match(parts[1]) or _is(first, "fraction")):
        return r"\cdot ".join(parts)
    return _FORMS[node.data].format(*parts) if node.data in _FORMS else "".join(parts)
