"""A question as words, marks and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from reasoner._runtime.errors import FactError, QuestionError, Span
from reasoner._terms import Term, build
from reasoner._terms.grammar import parse
from reasoner.adapters.english.numbers import NUMBER_WORDS, whole_number
from reasoner.adapters.english.question import Question

LABEL = r"[A-Z](?:_?\d|_\{\d\}|[₀-₉])?(?:['′’″](?!s\b))*"

_SPELLINGS = {
    "centre": "center", "centres": "centers", "centred": "centered", "labelled": "labeled", "unlabelled": "unlabeled",
    "anticlockwise": "counterclockwise", "ccw": "counterclockwise", "cw": "clockwise", "zeroes": "zeros",
    "colinear": "collinear", "coords": "coordinates", "furthest": "farthest", "further": "farther", "deg": "degrees",
    "towards": "toward", "trapezium": "trapezoid", "centimetres": "centimeters", "metres": "meters", "°": "degrees",
    "△": "triangle", "Δ": "triangle", "∆": "triangle", "∥": "parallel", "⊥": "perpendicular", "∠": "angle",
    "&": "and", "→": "->", "↦": "->", "⟶": "->", "\\to": "->", "\\rightarrow": "->", "\\mapsto": "->", "ℓ": "l",
    "!": ".", "'s": "s", "’s": "s",
}  # fmt: skip
_FUNCTIONS = frozenset({"sqrt", "cbrt", "abs", "pi"})
_SHORT_WORDS = frozenset(
    """an as at be do if in is it no of on or so to up we all and any are but can for has how its let mid new non not
    off one out per pre say set six sum ten the top two use was why yes you""".split()  # noqa: SIM905
)
_AFTER_A_NAME = frozenset(
    """and or is are be was has have if in on to at by for from with that such so when where given as s lies lie moves
    moved equals equal must can does do will would makes make using across over about onto sits""".split()  # noqa: SIM905
)
_ATOM = re.compile(
    r"""(?P<gap>[^\S\n]+|\\[,;:! ]|\\(?:left|right|displaystyle|q?quad)(?![a-z])|\*\*(?=[A-Za-z]{2})|["“”`])
    |(?P<dollar>\$+|\\[()\[\]])
    |(?P<mark>\^\s*\{?\\circ\}?|\\(?:to|rightarrow|mapsto)\b|->|\\\{|\\\}|\|\||(?<=[\w)])['’]s\b)
    |\\(?:over(?:line|rightarrow|leftrightarrow)|vec|bar|text|mathrm|textbf|mathbf)\s*\{\s*(?P<wrapped>[A-Za-z' ]+)\}
    |\\(?P<named>triangle|Delta|angle|parallel|perp|ell)\b
    |<(?P<angled>\s*[-−]?\d+\s*,\s*[-−]?\d+\s*)>
    |(?P<ordinal>\d{1,2}(?:st|nd|rd|th)\b)
    |(?P<number>\d{1,3}(?:,\d{3})+(?![\d)])(?=\s+[a-z]|[.?]|$)|\d+(?:\.\d+)?|(?<![\w)])\.\d+|[½⅓⅔¼¾π])
    |(?P<operator><=|>=|!=|\*\*|[-+*/^=<>−–—‐‑×·⋅∙÷⁄≤≥≠⩽⩾]|\\(?:cdot|times|div|[lg]eq?|neq?|[lg]t)(?![a-z]))
    |(?P<prefix>√|\\(?:[dt]?frac|sqrt)(?![a-z]))
    |(?P<open>[(\[{⟨]|\\langle)|(?P<close>[)\]}⟩]|\\rangle)
    |(?P<suffix>[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)
    |(?P<label>(?:"""
    + LABEL
    + r""")+(?![a-z]))
    |(?P<letters>[a-zℓ](?:_\d|_\{\d\}|[₀-₉]|\d(?![\d.]\d))(?![a-z])|\\?[A-Za-z][a-z]*|ℓ)
    |(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_NAMED = {"Delta": "triangle", "perp": "perpendicular", "ell": "l"}
_DASHES = "-−–—‐‑"
_NUMBER_WORDS = re.compile(NUMBER_WORDS, re.IGNORECASE)
_LENGTH = re.compile(rf"\|?(?<![A-Za-z\\])({LABEL})({LABEL})(?![A-Za-z])\|?")


@attrs.frozen
class Token:
    """`word` is in lower case, or empty for a longer formula. Number words and lone letters also have a `term`."""

    text: str
    span: Span
    word: str
    term: Term | None = None
    in_math: bool = False


class _Atom(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    in_math: bool


def plain_label(text: str) -> str:
    """One spelling for each name: `P′` is `P'`, and `A_{1}` is `A1`."""
    text = re.sub(r"[_{}]", "", text.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉′’", "0123456789''")))
    return text.replace("″", "''")


def labels_in(text: str) -> list[str]:
    """The letters of a name such as `A'B'C'`; none if it is not such a name."""
    found = re.findall(LABEL, text)
    return list(map(plain_label, found)) if "".join(found) == text else []


def _atoms(text: str) -> Iterator[_Atom]:
    in_math = False
    for match in _ATOM.finditer(text):
        kind = match.lastgroup or "other"
        piece = match[kind].strip(" ")
        if kind == "dollar":
            in_math = not in_math
        elif kind == "angled":
            yield _Atom("number", f"({piece})", *match.span(), in_math)
        elif kind == "named":
            yield _Atom("letters" if piece == "ell" else "word", _NAMED.get(piece, piece), *match.span(), in_math)
        elif kind == "wrapped" and not labels_in(piece):
            yield from (_Atom("word", word, *match.span(), False) for word in piece.split())
        elif kind != "gap":
            piece = "°" if piece.endswith(("\\circ", "\\circ}")) else "∥" if piece == "||" else piece
            yield _Atom("label" if kind == "wrapped" else kind, piece, *match.span(), in_math)


def _sorted_letters(atoms: list[_Atom]) -> list[_Atom]:
    """Tell words from products of unknowns, and drop the hyphens between words."""
    for at, atom in enumerate(atoms):
        if atom.kind != "letters" or len(plain_label(atom.text).rstrip("0123456789")) == 1:
            continue
        before, after = atoms[max(at - 1, 0)], atoms[min(at + 1, len(atoms) - 1)]
        touches = before.kind == "number" and before.end == atom.start
        beside = any(one.kind in ("operator", "suffix") for one in (before, after)) and atom.text[-1] in "xyzt"
        short = len(atom.text) <= 3 and atom.text not in _SHORT_WORDS and atom.text not in _SPELLINGS
        product = short and (atom.in_math or beside or (touches and atom.text not in ("cm", "mm", "km", "ft")))
        if not (atom.text.lstrip("\\") in _FUNCTIONS or (product and atom.text.islower())):
            atoms[at] = atom._replace(kind="word")
    kept = []
    for at, atom in enumerate(atoms):
        if atom.text in _DASHES and 0 < at < len(atoms) - 1:
            before, after = atoms[at - 1], atoms[at + 1]
            joined = before.kind == "word" and before.end == atom.start and after.start == atom.end
            if after.kind == "word" or (joined and (after.kind != "number" or before.text.lower() == "degree")):
                continue
        kept.append(atom)
    return kept


def _group_end(atoms: list[_Atom], start: int) -> int | None:
    """Where a bracket closes, if all that it holds is mathematics."""
    depth = 0
    for at in range(start, len(atoms)):
        atom = atoms[at]
        depth += (atom.kind == "open") - (atom.kind == "close")
        if atom.kind in ("word", "mark", "ordinal") or (atom.kind == "other" and atom.text not in ",?|"):
            return None
        if depth == 0:
            return at + 1
    return None


def _is_pair(atoms: list[_Atom], start: int, end: int) -> bool:
    depth = 0
    for atom in atoms[start:end]:
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth == 1 and atom.text == ",":
            return True
    return False


def _multiplies(atoms: list[_Atom], at: int) -> bool:
    """Whether the operand at `at` goes on from the one before it, with no operator between."""
    before, atom = atoms[at - 1], atoms[at]
    if (before.in_math and atom.in_math) or before.end == atom.start:
        return True
    if before.kind == "number":
        return atom.kind == "prefix" or atom.text in ("x", "y", "pi", "sqrt", "π")
    return atom.kind == "open" and (before.kind in ("close", "suffix") or before.text in ("f", "g", "p", "sqrt"))


def _formula_end(atoms: list[_Atom], start: int) -> int:
    """The end of the longest formula that begins here; `start` if none does."""
    at = end = start
    complete = after_pair = in_bars = False
    while at < len(atoms):
        atom, after = atoms[at], at + 1
        if atom.text == "|":
            if in_bars != complete and (in_bars or not _multiplies(atoms, at)):
                break
            in_bars = not in_bars
            complete = not in_bars
        elif atom.kind == "operator":
            if not complete and atom.text not in _DASHES + "+":
                break
            complete = False
        elif atom.kind == "suffix" and complete:
            pass
        elif atom.kind in ("number", "letters", "label", "prefix", "open"):
            closing = _group_end(atoms, at) if atom.kind == "open" else after
            if closing is None:
                break
            pair, after = _is_pair(atoms, at, closing), closing
            if complete and (pair or after_pair or not _multiplies(atoms, at)):
                break
            complete, after_pair = atom.kind != "prefix" and atom.text != "sqrt", pair
        else:
            break
        at = after
        if complete and not in_bars:
            end = at
    return end


def _formula(question: Question, atoms: list[_Atom]) -> Token:
    span, first = (atoms[0].start, atoms[-1].end), atoms[0]
    if len(atoms) == 1 and first.kind == "label":
        letters = labels_in(first.text)
        term = build.name(letters[0]) if len(letters) == 1 else None
        return Token(first.text, span, first.text.lower(), term, first.in_math)
    pieces = []
    for before, atom in zip([first, *atoms], atoms, strict=False):
        piece = {"?": f"`?{atom.start}`", "⟨": "(", "\\langle": "(", "⟩": ")", "\\rangle": ")"}.get(
            atom.text, atom.text
        )
        if atom.kind in ("label", "letters"):
            piece = plain_label(piece).replace("ℓ", "l")
        piece = piece.replace(",", "") if piece[0].isdigit() else piece
        pieces.append(piece if before.end >= atom.start else f" {piece}")
    text = "".join(pieces)
    try:
        term = _with_lengths(parse(_LENGTH.sub(r"(`\1;\2`)", text), single_letters=True))
    except FactError as error:
        code = "too_large" if error.code == "too_large" else "bad_formula"
        raise QuestionError(str(error), code, span=span) from None
    word = text if len(atoms) == 1 else ""
    return Token(text, span, word, term, first.in_math)


def _with_lengths(term: Term) -> Term:
    """In a formula, two capitals are the distance between those points."""
    lengths = {name: build.call("distance", *map(build.name, name.split(";"))) for name in term.names if ";" in name}
    return build.substitute(term, lengths)


def tokens_of(question: Question) -> list[Token]:
    """
    >>> from reasoner.adapters.english.question import prepared
    >>> [token.text for token in tokens_of(prepared("Is A(1, 2) on $y = 2x$, or the x-axis?"))]
    ['Is', 'A', '(1, 2)', 'on', 'y = 2x', ',', 'or', 'the', 'x', 'axis', '?']
    """
    atoms, tokens, at = _sorted_letters(list(_atoms(question.text))), [], 0
    while at < len(atoms):
        atom, end = atoms[at], _formula_end(atoms, at)
        if end > at:
            tokens.append(_formula(question, atoms[at:end]))
        elif atom.kind == "word" and (spelt := _NUMBER_WORDS.match(question.text, atom.start)):
            end = next((later for later in range(at, len(atoms)) if atoms[later].start >= spelt.end()), len(atoms))
            tokens.append(Token(spelt[0], spelt.span(), spelt[0].lower(), build.number(whole_number(spelt[0]))))
        elif atom.text not in "'’‘":
            word = _SPELLINGS.get(atom.text) or _SPELLINGS.get(atom.text.lower(), atom.text.lower())
            tokens.append(Token(atom.text, (atom.start, atom.end), word))
        at = max(end, at + 1)
    return [_article_or_name(tokens, at) if token.word == "a" else token for at, token in enumerate(tokens)]


def _article_or_name(tokens: list[Token], at: int) -> Token:
    token, following = tokens[at], tokens[at + 1].word if at + 1 < len(tokens) else ""
    opens = token.text == "a" or at == 0 or tokens[at - 1].word in (".", "?", "\n", ":")
    is_noun = following.replace("-", "").isalnum() and following not in _AFTER_A_NAME
    if opens and is_noun and not token.in_math:
        return attrs.evolve(token, term=None)
    return attrs.evolve(token, word="")
