"""A question as words, marks and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import attrs

from reasoner._runtime.errors import FactError, QuestionError, Span
from reasoner._terms import Term, build
from reasoner._terms.functions import FUNCTIONS
from reasoner._terms.grammar import parse
from reasoner._terms.term import walk
from reasoner.adapters.english.numbers import NUMBER_WORDS, whole_number
from reasoner.adapters.english.question import Question

MAX_TOKENS = 500
LABEL = r"[A-Z](?:_?\d|_\{\d\}|[₀-₉])?(?:['′’″](?![a-z]))*"

_SPELLINGS = {
    "centre": "center", "centres": "centers", "centred": "centered", "labelled": "labeled", "unlabelled": "unlabeled",
    "anticlockwise": "counterclockwise", "ccw": "counterclockwise", "cw": "clockwise", "zeroes": "zeros",
    "colinear": "collinear", "coords": "coordinates", "furthest": "farthest", "further": "farther", "deg": "degrees",
    "towards": "toward", "trapezium": "trapezoid", "centimetres": "centimeters", "centimetre": "centimeter",
    "metres": "meters", "°": "degrees", "△": "triangle", "Δ": "triangle", "∆": "triangle", "∥": "parallel",
    "⊥": "perpendicular", "∠": "angle", "&": "and", "→": "->", "↦": "->", "⟶": "->", "\\to": "->", "\\rightarrow": "->",
    "\\mapsto": "->", "ℓ": "l", "!": ".", "'s": "s", "’s": "s", "n't": "not", "n’t": "not", "ca": "can", "wo": "will",
    "\\pm": "±", "\\%": "%", "grey": "gray", "coeff": "coefficient", "coef": "coefficient", "coord": "coordinate",
    "pt": "point", "pts": "points", "eqn": "equation", "eq": "equation", "dist": "distance", "btwn": "between",
    "bw": "between", "wat": "what", "poly": "polynomial", "func": "function", "num": "number", "perp": "perpendicular",
    "col": "column", "…": ".", "coloured": "colored", "colour": "color", "neighbouring": "neighboring",
    "factorise": "factorize",
}  # fmt: skip
_FUNCTIONS = frozenset({"sqrt", "cbrt", "abs", "pi"})
_SHORT_WORDS = frozenset(
    """an as at be do if in is it no of on or so to up we all and any are but can for has how its let mid new non not
    off one out per pre say set six sum ten the top two use was why yes you by my me get got put see cut hit max
    way it's odd row rod add had her him his our who too now may yet lie""".split()  # noqa: SIM905
)
_JOINED = {
    "whats": "what is", "wheres": "where is", "thats": "that is", "heres": "here is", "theres": "there is",
    "dont": "do not", "doesnt": "does not", "isnt": "is not", "arent": "are not", "cant": "can not",
    "cannot": "can not",
}  # fmt: skip
_IS_AFTER = frozenset({"what", "that", "it", "here", "there", "where", "who", "how"})
_AFTER_A_NAME = frozenset(
    """and or is are be was has have if in on to at by for from with that such so when where given as s lies lie moves
    moved equals equal must can does do will would makes make using across over about onto sits than or but
    after before through then while whose which it being as plus minus times lying goes go gets get""".split()  # noqa: SIM905
)
_ATOM = re.compile(
    r"""(?P<gap>[^\S\n]+|\\[,;:! ]|\\(?:left|right|displaystyle|q?quad)(?![a-z])|\*\*(?=[A-Za-z]{2})
      |(?<=[A-Za-z])['’](?:m|re|ve|ll|d)\b)
    |(?P<blank>(?:\\?_){2,}|\\underline\{[^{}]*(?:\{[^{}]*\})?\}|(?<=\s)(?:\.{4,}|…{2,}|-{3,})|\\(?:square|Box)\b|□)
    |['‘"“`(](?P<symbol>[?.#])['’"”`)]|(?P<quote>["“”`])
    |(?P<stray>(?<=\d)(?:!(?!=)|\.\.\.|…))
    |(?P<word>[A-Za-z]{2,6}(?=n['’]t\b)|n['’]t\b)
    |(?P<dollar>\$+|\\[()\[\]])
    |(?P<mark>\^\s*\{?\\circ\}?|\\(?:to|rightarrow|mapsto)\b|->|\\\{|\\\}|\\pm\b|\\%|\|\||(?<=[\w)$])['’]s\b|(?<=[a-z]s)['’](?=\s))
    |\\(?:over(?:line|rightarrow|leftrightarrow)|vec|bar|text|mathrm|textbf|mathbf)\s*\{\s*(?P<wrapped>[A-Za-z' ]+)\}
    |\\(?P<named>triangle|Delta|angle|parallel|perp|ell)\b
    |<(?P<angled>\s*[-−]?\d+\s*,\s*[-−]?\d+\s*)>
    |\\begin\{[pb]matrix\}(?P<column>[-−\d ]{1,12}\\\\[-−\d ]{1,12})\\end\{[pb]matrix\}
    |(?P<ordinal>\d{1,2}(?:st|nd|rd|th)\b)
    |(?P<number>\d{1,3}(?:,\d{3})+(?![\d)])(?=\s+[a-z]|[.?]|$)|\d+(?:\.\d+)?|(?<![\w)])\.\d+|[½⅓⅔¼¾π])
    |(?P<operator><=|>=|!=|\*\*|[-+*/^=<>−–—‐‑×·⋅∙÷⁄≤≥≠⩽⩾]|\\(?:cdot|times|div|[lg]eq?|neq?|[lg]t)(?![a-z]))
    |(?P<prefix>√|\\(?:[dt]?frac|sqrt)(?![a-z]))
    |(?P<open>[(\[{⟨]|\\langle)|(?P<close>[)\]}⟩]|\\rangle)
    |(?P<suffix>[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)
    |(?P<label>(?:"""
    + LABEL
    + r""")+(?![a-z]))
    |(?P<greek>[αβγλθ]|\\?(?:alpha|beta|gamma|lambda|theta)\b)
    |(?P<letters>[a-zℓ](?:_\d|_\{\d\}|[₀-₉]|\d(?![\d.]\d))(?![a-z])|\\?[A-Za-z][a-z]*|ℓ)
    |(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_NAMED = {"Delta": "triangle", "perp": "perpendicular", "ell": "l"}
_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "lambda": "λ", "theta": "θ"}
_DASHES = "-−–—‐‑"
_NUMBER_WORDS = re.compile(NUMBER_WORDS, re.IGNORECASE)
_LENGTH = re.compile(rf"\|?(?<![A-Za-z\\])({LABEL})({LABEL})(?![A-Za-z])\|?")


@attrs.frozen
class Token:
    """A word, a mark or a formula. `word` is its usual spelling in lower case. Number words also have a `term`."""

    text: str
    span: Span
    word: str
    term: Term | None = None
    in_math: bool = False
    # The points or options that it may name: one for `P'`, three for `ABC`.
    labels: tuple[str, ...] = ()


@attrs.frozen
class Text:
    """A question's tokens, with all its `words`, the `unknowns` in its formulas, and the names that they call."""

    tokens: list[Token]
    words: frozenset[str]
    unknowns: frozenset[str]
    called: dict[str, Span]
    # The sorts of each formula, which many concepts ask for.
    sorts: dict[Token, str] = attrs.field(factory=dict, eq=False)

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(label for token in self.tokens for label in token.labels)


class _Atom(NamedTuple):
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


def _atoms(text: str) -> Iterator[_Atom]:
    in_math = 0
    for match in _ATOM.finditer(text):
        kind = match.lastgroup or "other"
        piece = match[kind].strip(" ")
        if kind == "dollar":
            in_math = 0 if in_math else match.end()
        elif kind in ("blank", "symbol", "stray"):
            word = {"blank": "___", "symbol": f"<{piece}>", "stray": f"{piece} after a number"}[kind]
            yield _Atom("mark", word, *match.span(), in_math)
        elif kind == "greek":
            yield _Atom("letters", _GREEK.get(piece.lstrip("\\"), piece), *match.span(), in_math)
        elif kind in ("angled", "column"):
            yield _Atom("number", "({})".format(piece.replace("\\\\", ",")), *match.span(), in_math)
        elif kind == "named":
            yield _Atom("letters" if piece == "ell" else "word", _NAMED.get(piece, piece), *match.span(), in_math)
        elif kind == "wrapped" and labels_in(piece) and match[0].startswith(("\\vec", "\\overrightarrow")):
            yield from (_Atom("word", "vector", *match.span(), False), _Atom("label", piece, *match.span(), in_math))
        elif kind == "wrapped" and not labels_in(piece):
            yield from (_Atom("word", word, *match.span(), False) for word in piece.split())
        elif kind not in ("gap", "quote"):
            piece = "°" if piece.endswith(("\\circ", "\\circ}")) else "∥" if piece == "||" else piece
            piece = "'s" if kind == "mark" and piece in "'’" else piece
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
        is_power = at > 1 and atoms[at - 2].text in ("^", "**")
        return atom.kind == "prefix" or (is_power and atom.kind == "open") or atom.text in ("x", "y", "pi", "sqrt", "π")
    return atom.kind == "open" and (before.kind in ("close", "suffix") or before.text in ("f", "g", "p", "sqrt"))


def _formula_end(atoms: list[_Atom], start: int) -> int:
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
        return Token(first.text, span, first.text.lower(), term, bool(first.in_math), tuple(letters))
    pieces = []
    for before, atom in zip([first, *atoms], atoms, strict=False):
        piece = {"?": f"`?{atom.start}`", "⟨": "(", "\\langle": "(", "⟩": ")", "\\rangle": ")"}.get(
            atom.text, atom.text
        )
        if atom.kind in ("label", "letters"):
            piece = f"(`{piece}`)" if piece in _GREEK.values() else plain_label(piece).replace("ℓ", "l")
        piece = piece.replace(",", "") if piece[0].isdigit() else piece
        pieces.append(piece if before.end >= atom.start else f" {piece}")
    text = "".join(pieces)
    try:
        term = _with_lengths(parse(_LENGTH.sub(r"(`\1;\2`)", text), single_letters=True))
    except FactError as error:
        code = "too_large" if error.code == "too_large" else "bad_formula"
        raise QuestionError(str(error), code, span=span) from None
    return Token(text, span, text.replace(" ", "").lower(), term, bool(first.in_math))


def _with_lengths(term: Term) -> Term:
    """In a formula, two capitals are the distance between those points."""
    lengths = {name: build.call("distance", *map(build.name, name.split(";"))) for name in term.names if ";" in name}
    return build.substitute(term, lengths)


@lru_cache(maxsize=8)
def text_of(question: Question) -> Text:
    """Split a question into tokens. Each scene that is asked about the question shares the result.

    >>> from reasoner.adapters.english.question import prepared
    >>> [token.text for token in text_of(prepared("Is A(1, 2) on $y = 2x$, or the x-axis?")).tokens]
    ['Is', 'A', '(1, 2)', 'on', 'y = 2x', ',', 'or', 'the', 'x', 'axis', '?']
    """
    tokens = list(islice(_tokens(question), MAX_TOKENS + 1))
    if len(tokens) > MAX_TOKENS:
        raise QuestionError(f"the question is too long: the limit is {MAX_TOKENS} words", "too_large")
    formulas = [(token.term, token.span) for token in tokens if token.term and token.term.args]
    unknowns = frozenset(name for term, _ in formulas for name in term.names)
    called: dict[str, Span] = {}
    for term, span in formulas:
        for node in walk(term):
            if node.op.startswith("call") and node.atom not in FUNCTIONS and node.args[0].op != "add":
                called.setdefault(node.atom, span)
    edge = [Token("", (0, 0), ".")]
    tokens = [_among(*three) for three in zip(edge + tokens, tokens, tokens[1:] + edge, strict=False)]
    tokens = [_as_product(token, unknowns) for token in tokens]
    if not any(token.labels for token in tokens):
        tokens = [_in_lower_case(token, unknowns) for token in tokens]
    return Text(tokens, frozenset(token.word for token in tokens), unknowns, called)


def _tokens(question: Question) -> Iterator[Token]:
    atoms, at = _sorted_letters(list(_atoms(question.text))), 0
    while at < len(atoms):
        atom, end = atoms[at], _formula_end(atoms, at)
        if end > at:
            yield _formula(question, atoms[at:end])
        elif atom.kind == "word" and (spelt := _NUMBER_WORDS.match(question.text, atom.start)):
            end = next((later for later in range(at, len(atoms)) if atoms[later].start >= spelt.end()), len(atoms))
            yield Token(spelt[0], spelt.span(), spelt[0].lower(), build.number(whole_number(spelt[0])))
        elif atom.text not in "'’‘":
            word = _SPELLINGS.get(atom.text) or _SPELLINGS.get(atom.text.lower(), atom.text.lower())
            word = "-" if word in _DASHES else word
            yield from (Token(atom.text, (atom.start, atom.end), one) for one in _JOINED.get(word, word).split(" ", 1))
        at = max(end, at + 1)


def _among(before: Token, token: Token, after: Token) -> Token:
    """Return a token as its neighbours show it to be meant."""
    is_followed = after.text[:1].islower() or after.text[:1].isdigit()
    if token.word == "s" and token.term is None and before.word in _IS_AFTER:
        return attrs.evolve(token, word="is")
    if token.word == "\n" and is_followed and after.term is None and before.word.isalpha():
        return attrs.evolve(token, word="-")
    if token.word == "#" and after.term is None and "#" not in (before.text, after.text):
        return attrs.evolve(token, word="<#>")
    if token.word in ("?", ".") and before.span[1] + (before.term is not None) < token.span[0]:
        is_named = before.word in ("marked", "labeled", "each", "every", "a", "the") and token.word != "."
        if is_named or after.word in ("is", "are", "=", "means", "marks", "for"):
            return attrs.evolve(token, word=f"<{token.word}>")
    if token.in_math or token.term is None:
        return token
    if token.word in ("i", "u") and is_followed and after.word not in ("and", "or", "is") and before.word != "quadrant":
        return Token(token.text, token.span, "you")
    if token.word == "a":
        opens = token.text == "a" or before.word in (".", "?", "\n", ":")
        is_noun = after.word.replace("-", "").isalnum() and after.word not in _AFTER_A_NAME
        return Token(token.text, token.span, "an") if opens and is_noun and not _is_letter(after) else token
    return token


def _as_product(token: Token, unknowns: frozenset[str]) -> Token:
    """Return a word such as `xy` as the product of its letters, if each is an unknown of the question."""
    is_product = (
        token.term is None and 1 < len(set(token.text)) == len(token.text) < 4 and unknowns.issuperset(token.text)
    )
    return (
        attrs.evolve(token, term=build.mul(*map(build.name, token.text)))
        if is_product and token.word not in _SHORT_WORDS and not token.labels
        else token
    )


def _is_letter(token: Token) -> bool:
    return len(token.word) == 1 and token.word in "bcd"


def _in_lower_case(token: Token, unknowns: frozenset[str]) -> Token:
    """Return a token with the labels that it may be in a question that has no capitals, as `ab` is `AB`."""
    letters = re.findall(r"[a-z]'*", token.word) if token.term or not token.in_math else []
    is_run = len(letters) <= 2 or all(0 < ord(b[0]) - ord(a[0]) <= 2 for a, b in pairwise(letters))
    if "".join(letters) != token.word or not is_run or token.word in _SHORT_WORDS | unknowns | {"x", "y"}:
        return token
    is_plain = len(set(letters)) == len(letters) > 1 or token.term is not None
    return attrs.evolve(token, labels=tuple(letter.upper() for letter in letters)) if is_plain else token
