"""The smallest pieces of a question's text, and which runs of them are formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from reasoner._terms.environments import BEGIN, END, PIECES, ROW

LABEL = r"[A-Z](?:_?\d|_\{\d\}|[₀-₉])?(?:['′’″](?![a-z]))*"
SPELLINGS = {
    "centre": "center", "centres": "centers", "centred": "centered", "labelled": "labeled", "unlabelled": "unlabeled",
    "anticlockwise": "counterclockwise", "ccw": "counterclockwise", "cw": "clockwise", "zeroes": "zeros",
    "colinear": "collinear", "coords": "coordinates", "furthest": "farthest", "further": "farther", "deg": "degrees",
    "towards": "toward", "trapezium": "trapezoid", "centimetres": "centimeters", "centimetre": "centimeter",
    "metres": "meters", "°": "degrees", "△": "triangle", "Δ": "triangle", "∆": "triangle", "∥": "parallel",
    "⊥": "perpendicular", "∠": "angle", "&": "and", "→": "->", "↦": "->", "⟶": "->", "\\to": "->", "\\rightarrow": "->",
    "\\mapsto": "->", "ℓ": "l", "!": ".", "'s": "s", "’s": "s", "n't": "not", "n’t": "not", "ca": "can", "wo": "will",
    "\\in": "∈",
    "\\mathbb{R}": "ℝ", "\\mathbb{Z}": "ℤ", "\\cup": "or", "∪": "or",
    "\\%": "%", "grey": "gray", "coeff": "coefficient", "coef": "coefficient", "coord": "coordinate",
    "pt": "point", "pts": "points", "eqn": "equation", "eq": "equation", "dist": "distance", "btwn": "between",
    "bw": "between", "wat": "what", "poly": "polynomial", "func": "function", "num": "number", "perp": "perpendicular",
    "col": "column", "…": ".", "coloured": "colored", "colour": "color", "neighbouring": "neighboring",
    "int": "intercept", "ints": "intercepts", "approx": "approximately", "≈": "=", "avg": "average",
    "incl": "including", "excl": "excluding", "circumcentre": "circumcenter", "broken": "dashed",
    "factorise": "factorize", "rationalise": "rationalize", "rationalising": "rationalizing",
}  # fmt: skip
_FUNCTIONS = frozenset({"sqrt", "cbrt", "abs", "pi", "Abs"})
SHORT_WORDS = frozenset(
    """an as at be do if in is it no of on or so to up we all and any are but can for has how its let mid new non not
    off one out per pre say set six sum ten the top two use was why yes you by my me get got put see cut hit max
    way it's odd row rod add had her him his our who too now may yet lie ap go he us am""".split()  # noqa: SIM905
)
_ATOM = re.compile(
    rf"(?P<begin>{BEGIN})|(?P<end>{END})|(?P<row>{ROW})|=\s*(?P<pieces>{PIECES})|"
    r"""(?P<gap>[^\S\n]+|~|\\[,;:! ]|\\(?:left|right|[bB]igg?[lr]?|(?:display|text)style|q?quad|nonumber)(?![a-z])
      |\*\*(?=[A-Za-z]{2})
      |(?<=[A-Za-z])['’](?:m|re|ve|ll|d)\b)
    |(?P<blank>(?:\\?_){2,}|\\underline\{[^{}]*(?:\{[^{}]*\})?\}|(?<=\s)(?:\.{4,}|…{2,}|-{3,})|\\(?:square|Box)\b|[□☐])
    |['‘"“`(](?P<symbol>[?.#])(?:,\ ?\?)?['’"”`)]|(?P<quote>["“”`])
    |(?P<stray>(?<=\d)(?:!(?!=)|\.\.\.|…))
    |(?P<calculus>\\[dt]?frac\{d[^{}]{0,4}\}\{d[xyt][^{}]{0,2}\}|d(?:\^?2|²)?[a-zA-Z]?/d[xyt]\b
      |(?<!['‘])(?:[fgxy]['′″]+(?![a-z])|[hp]['′″]+(?=\([-\w]+\)))|(?:ln|lg|log|sin|cos|tan|exp)x?(?![a-z]))
    |(?P<word>[A-Za-z]{2,6}(?=n['’]t\b)|n['’]t\b)
    |(?P<dollar>\$+|\\[()\[\]])
    |(?P<mark>\\cup\b|\\in\b|\\mathbb\s*(?:\{[RZ]\}|[RZ]\b)|(?<=[)\]]\s)U(?=\s[(\[])|\^\s*\{?\\circ\}?|\\(?:to|rightarrow|mapsto)\b|->|\\%|\|\||(?<=[\w)$])['’]s\b|(?<=[a-z]s)['’](?=\s))
    |\\(?:over(?:line|rightarrow|leftrightarrow)|vec|bar|text(?:bf|it|rm)?|math(?:bf|rm)|mbox|emph)
      \s*\{\s*(?P<wrapped>[A-Za-z' ]+)\}
    |(?P<builder>\\?\{\s*[a-z]\s*(?:\\in\s*\\mathbb\s*\{R\}\s*)?(?:[|:]|\\mid\b))
    |\\(?P<named>triangle|Delta|angle|parallel|perp|ell)\b
    |<(?P<angled>\s*[-−]?\d+\s*,\s*[-−]?\d+\s*)>
    |\\begin\{[pb]matrix\}(?P<column>[-−\d ]{1,12}\\\\[-−\d ]{1,12})\\end\{[pb]matrix\}
    |(?P<coordinate>[xy]_(?:[A-Z]|\{[A-Z]\}))
    |(?P<ordinal>\d{1,2}(?:st|nd|rd|th)\b)
    |(?P<number>\d{1,3}(?:(?:\{,\}|,\\!)\d{3})+|\d{1,3}(?:,\d{3})*,0\d\d(?:,\d{3})*(?!\d)
      |\d{1,3}(?:,\d{3})+(?![\d)])(?=\s*[a-z]|[.?]|$)|\\infty\b|∞|\d+(?:\.\d+)?|(?<![\w)])\.\d+|[½⅓⅔¼¾π])
    |(?P<operator><=|>=|!=|\*\*|\+/-|[-+*/^=<>−–—‐‑×·⋅∙÷⁄≤≥≠⩽⩾±∓∘≡]|(?<=\b[fgh]\s)o(?=\s[fgh]\b)
      |\\(?:cdot|times|div|[lg]eq?|[lg]eqslant|neq?|[lg]t|pm|mp|circ|equiv)(?![a-z]))
    |(?P<prefix>[√∛∜]|(?<![\w)])³√|\\(?:[dt]?frac|sqrt|m(?:ax|in))(?![a-z]))
    |(?P<bar>\\[lr]?vert\b)
    |(?P<open>[(\[{⟨]|\\langle|\\\{)|(?P<close>[)\]}⟩]|\\rangle|\\\})
    |(?P<suffix>[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)
    |(?P<label>(?:"""
    + LABEL
    + r""")+(?![a-z]))
    |(?P<greek>[αβγλθ]|\\?(?:alpha|beta|gamma|lambda|theta)\b)
    |(?P<letters>[a-zℓ](?:_\d|_\{\d\}|[₀-₉]|\d(?![\d.]\d))(?![a-z])|\\?[A-Za-z][a-z]*|ℓ)
    |(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
# A dy/dx that is no part of a formula. In one, it would be taken for the whole.
_LONE_DERIVATIVE = re.compile(
    r"(?:(?<=[A-Za-z,.:]{2}[ $])|(?<=[a-z]{2} \$)|(?<=[,.] )|^)"
    r"(?:dy/dx|\\[dt]?frac\{dy\}\{dx\})"
    r"(?! ?[-−+*/^(]| [a-z]\b)"
)
_NAMED = {"Delta": "triangle", "perp": "⊥", "parallel": "∥", "ell": "l"}
GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "lambda": "λ", "theta": "θ"}
_SIGNS = {"\\pm": "±", "\\mp": "∓", "+/-": "±", "\\infty": "∞"}
DASHES = "-−–—‐‑"


class Atom(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    # Where the stretch between dollar signs that it is in begins, or 0.
    in_math: int


def plain_label(text: str) -> str:
    """One spelling for each name: `P′` is `P'`, and `A_{1}` is `A1`."""
    text = re.sub(r"[_{}]", "", text.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉′’", "0123456789''")))
    return text.replace("″", "''")


def labels_in(text: str) -> list[str]:
    """The letters of a name such as `A'B'C'`; none if it is not such a name."""
    found = re.findall(LABEL, text)
    return list(map(plain_label, found)) if "".join(found) == text else []


def atoms_of(text: str) -> list[Atom]:
    return _sorted_letters(list(_atoms(text)))


def _atoms(text: str) -> Iterator[Atom]:
    in_math, outside, in_builder = 0, None, False
    opens_a_quotation = re.search(r"(?<!\S)'\S", text)
    for match in _ATOM.finditer(text):
        kind = match.lastgroup or "other"
        piece = match[kind].strip(" ")
        if kind == "dollar":
            in_math = 0 if in_math else match.end()
        elif kind in ("begin", "end"):
            in_math, outside = (match.end(), in_math) if kind == "begin" else (outside or 0, None)
        elif kind == "row":
            yield Atom("word", "and", *match.span(), 0)
        elif outside is not None and piece in "&\n":
            pass
        elif kind == "builder" or (in_builder and piece.endswith("}") and "}" not in text[match.end() :]):
            in_builder = kind == "builder"  # {x | x < 4} says no more than x < 4
        elif kind == "pieces":
            yield Atom("operator", "=", match.start(), match.start() + 1, in_math)
            yield Atom(kind, piece, *match.span(kind), in_math)
        elif kind == "bar" or piece in _SIGNS:
            yield Atom(kind.replace("bar", "other"), _SIGNS.get(piece, "|"), *match.span(), in_math)
        elif kind == "calculus" and piece[1:] == "'" and opens_a_quotation:
            yield Atom("letters", piece[0], match.start(), match.start() + 1, in_math)
        elif kind == "calculus" and _LONE_DERIVATIVE.match(text, match.start()):
            yield Atom("mark", "<dy/dx>", *match.span(), in_math)
        elif kind in ("blank", "symbol", "stray", "calculus"):  # no lexicon has "<stray>" or "<calculus>"
            word = {"blank": "___", "symbol": f"<{piece}>"}.get(kind, f"<{kind}>")
            yield Atom("mark", word, *match.span(), in_math)
        elif kind == "greek":
            yield Atom("letters", GREEK.get(piece.lstrip("\\"), piece), *match.span(), in_math)
        elif kind in ("angled", "column"):
            yield Atom("number", "({})".format(piece.replace("\\\\", ",")), *match.span(), in_math)
        elif kind == "coordinate":
            yield Atom("number", f"(`{piece[0]};{piece.strip('xy_{}')}`)", *match.span(), in_math)
        elif kind == "named":
            yield Atom("letters" if piece == "ell" else "word", _NAMED.get(piece, piece), *match.span(), in_math)
        elif kind == "wrapped" and labels_in(piece) and match[0].startswith(("\\vec", "\\overright", "\\overleft")):
            noun = "line" if "left" in match[0] else "vector"
            yield from (Atom("word", noun, *match.span(), False), Atom("label", piece, *match.span(), in_math))
        elif kind == "wrapped" and match[0].startswith("\\math") and len(piece) == 1 and piece.islower():
            yield Atom("letters", piece, *match.span(), in_math)
        elif kind == "wrapped" and not labels_in(piece):
            yield from (Atom("word", word, *match.span(), False) for word in piece.split())
        elif kind not in ("gap", "quote"):
            piece = "°" if kind == "mark" and piece.endswith(("\\circ", "\\circ}")) else "∥" if piece == "||" else piece
            piece = "∪" if (kind, piece) == ("mark", "U") else piece
            piece = "'s" if kind == "mark" and piece in "'’" else piece
            yield Atom("label" if kind == "wrapped" else kind, piece, *match.span(), in_math)


def _sorted_letters(atoms: list[Atom]) -> list[Atom]:
    """Tell words from products of unknowns, and drop the hyphens between words."""
    for at, atom in enumerate(atoms):
        if atom.kind != "letters" or len(plain_label(atom.text).rstrip("0123456789")) == 1:
            continue
        before, after = atoms[max(at - 1, 0)], atoms[min(at + 1, len(atoms) - 1)]
        touches = before.kind == "number" and before.end == atom.start
        is_raised = after.start == atom.end and (after.text == "^" or after.kind == "suffix")
        signs = [one.text for one in (before, after) if one.kind == "operator" and one.in_math == atom.in_math]
        beside = any(one not in DASHES + "/" or atom.text[-1] in "xyzt" for one in signs)
        is_word = atom.text.lower() in SHORT_WORDS or atom.text.lower() in SPELLINGS
        is_unit = atom.text in ("cm", "mm", "km", "ft")
        # "an" and "by" are also products, where they are set as mathematics among operators.
        is_set = atom.in_math and all(one.kind != "letters" or len(one.text) == 1 for one in (before, after))
        is_tight = touches or is_raised or (beside and (is_set or atom.text.lower() == "by"))
        product = len(atom.text) <= 3 + bool(is_tight) and (
            (is_tight and len(atom.text) == 2) if is_word else atom.in_math or ((beside or is_tight) and not is_unit)
        )
        is_term = atom.text[0] != "\\" and (atom.in_math or "+" in (before.text, after.text))
        is_composed = re.fullmatch("[fgh]o?[fgh]", atom.text) and after.text in "()"
        if not (atom.text.lstrip("\\") in _FUNCTIONS or is_composed or (product and (atom.text.islower() or is_term))):
            atoms[at] = atom._replace(kind="word")
    kept = []
    for at, atom in enumerate(atoms):
        if atom.text in DASHES and 0 < at < len(atoms) - 1:
            before, after = atoms[at - 1], atoms[at + 1]
            is_hyphen = before.kind == "word" and before.end == atom.start
            joined = is_hyphen and after.start == atom.end and after.kind != "number"
            is_minus = atom.text == "−" and not is_hyphen and before.kind != "letters"
            if (after.kind == "word" and not is_minus) or joined or (is_hyphen and before.text.lower() == "degree"):
                continue
        kept.append(atom)
    return kept


def group_end(atoms: list[Atom], start: int) -> int | None:
    """Where a bracket closes, if all that it holds is mathematics."""
    depth = 0
    for at in range(start, len(atoms)):
        atom = atoms[at]
        depth += (atom.kind == "open") - (atom.kind == "close")
        is_part = atom.text == "___" and "," in (one.text for one in atoms[at - 1 : at + 2])
        if (atom.kind in ("word", "mark", "ordinal") and not is_part) or (
            atom.kind == "other" and atom.text not in ",?|"
        ):
            return None
        if depth == 0:
            return at + 1
    return None


def _is_pair(atoms: list[Atom], start: int, end: int) -> bool:
    depth = 0
    for atom in atoms[start:end]:
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth == 1 and atom.text == ",":
            return True
    return False


def _multiplies(atoms: list[Atom], at: int) -> bool:
    """Whether the operand at `at` goes on from the one before it, with no operator between."""
    before, atom = atoms[at - 1], atoms[at]
    if before.end == atom.start or (before.in_math and atom.in_math):
        return True
    if before.kind == "number":
        is_power = at > 1 and atoms[at - 2].text in ("^", "**")
        is_factor = atom.kind == "open" or (
            atom.kind == "letters" and (atom.text not in "aiu" or (atoms[at + 1 :][:1] and atoms[at + 1].text == "^"))
        )
        return atom.kind == "prefix" or bool(is_power and is_factor) or atom.text in ("x", "y", "pi", "sqrt", "π")
    is_spaced = at > 1 and atoms[at - 2].kind in ("number", "operator") and before.kind in ("letters", "suffix")
    if is_spaced and atom.kind == "letters" and atom.text not in "aiu" and before.text != "a":
        return True  # 3x y^2
    return atom.kind == "open" and (before.kind in ("close", "suffix") or before.text in ("f", "g", "p", "sqrt"))


def formula_end(atoms: list[Atom], start: int) -> int:
    """The end of the longest formula that begins here; `start` if none does."""
    at = end = start
    complete = after_pair = in_bars = False
    while at < len(atoms):
        atom, after = atoms[at], at + 1
        if complete and 0 != atom.in_math != atoms[at - 1].in_math != 0:
            break
        if atom.text == "|":
            if in_bars != complete and (in_bars or not _multiplies(atoms, at)):
                break
            in_bars = not in_bars
            complete = not in_bars
        elif atom.kind == "operator":
            is_word = at == start and atom.text == "+" and any(one.start > atom.end for one in atoms[after : after + 1])
            if not complete and (is_word or atom.text not in DASHES + "+±"):
                break
            complete = False
        elif atom.kind == "suffix" and complete:
            pass
        elif atom.kind in ("number", "letters", "label", "prefix", "open", "pieces"):
            closing = group_end(atoms, at) if atom.kind == "open" else after
            if closing is None:
                break
            is_argument = at > start and atoms[at - 1].text.lstrip("\\") in _FUNCTIONS | {"max", "min"}
            pair, after = _is_pair(atoms, at, closing) and not is_argument, closing
            if complete and (pair or after_pair or not _multiplies(atoms, at)):
                break
            complete, after_pair = atom.kind != "prefix" and atom.text != "sqrt", pair
        else:
            break
        at = after
        if complete and not in_bars:
            end = at
    return end
