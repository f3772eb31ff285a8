"""Formulas in several rows, as LaTeX sets them: a system of equations, or a function in pieces."""

import re

from reasoner._runtime import FactError, quoted

BEGIN = (
    r"(?:\\left\s*\\\{\s*)?\\begin\{(?:(?:array|alignat\*?|alignedat)\}\s*\{(?:[^{}]|\{\})*"
    r"|d?cases\*?|align\*?|aligned|gather\*?|gathered|split|eqnarray\*?|equation\*?|matrix)\}"
)
END = r"\\end\{\w+\*?\}(?:\s*\\right\s*\.)?"
ROW = r"\\\\(?:\[[\d.]+\s?[a-z]{2}\])?"
_WHEN = r"\b(?:if|for|when|where)\b"
# In plain text, pieces stand in braces, each with its condition.
PIECES = rf"{BEGIN}.{{0,800}}?{END}|\{{[^{{}}\n]{{1,100}}?{_WHEN}(?![(])[^{{}}\n]{{1,300}}\}}"
_BLOCK = re.compile(rf"(=\s*)(?:{PIECES})|{BEGIN}.{{0,5000}}?{END}", re.DOTALL)
_TEXT = re.compile(r"\\(?:text|textrm|mathrm|mbox)\s*\{([^{}]*)\}")
_PIECE = re.compile(
    rf"(.+?)[\s,&:]*(?:(?:{_WHEN}|[&,](?![^()]*\)))[\s&]*(?:{_WHEN})?(.+)|\b(?:otherwise|else)\b)", re.DOTALL
)


def in_one_line(text: str) -> str:
    r"""Return a formula with each system joined by `and`, and each function in pieces written with `if`.

    >>> in_one_line(r"\begin{cases} x + y &= 3 \\ x &= 1 \end{cases}")
    '(x + y = 3) and (x = 1)'
    >>> in_one_line(r"y = \begin{cases} -x & x < 0 \\ 2 & \text{otherwise} \end{cases}")
    'y = if(x < 0, -x, 2)'
    """
    return _BLOCK.sub(_joined, text)


def _joined(block: re.Match[str]) -> str:
    body = _TEXT.sub(r" \1 ", re.sub(f"{BEGIN}|{END}", "", block[0].removeprefix(block[1] or "")))
    rows = re.split(ROW, body) if "\\begin" in block[0] else re.split("[;,]" if ";" not in body else ";", body[1:-1])
    rows = list(filter(None, (re.sub(r"^[\s&]+|(?:[\s&.]|(?<!\\)[,;])+$", "", row) for row in rows)))
    if not block[1]:
        return " and ".join(f"({row.replace('&', '')})" for row in rows)
    rest = "1/0"
    for at, row in enumerate(reversed(rows)):
        piece = _PIECE.fullmatch(re.sub(r"\\[,;: ]|\\q?quad|~", " ", row))
        if piece is None or (at and not piece[2]):
            raise FactError(f"the piece {quoted(row)} has no condition", "bad_formula")
        condition = re.sub(r"\bis\s+(even|odd)\b", lambda said: f"% 2 = {int(said[1] == 'odd')}", piece[2] or "")
        rest = f"if({condition.replace('&', '').strip()}, {piece[1]}, {rest})" if condition else piece[1]
    return block[1] + rest
