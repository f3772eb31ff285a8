"""A question as words, marks and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice, pairwise, takewhile

import attrs

from reasoner._runtime.errors import FactError, QuestionError, Span
from reasoner._terms import Term, build
from reasoner._terms.function_notation import INVERSE
from reasoner._terms.functions import FUNCTIONS
from reasoner._terms.grammar import parse
from reasoner._terms.notation import with_each_sign
from reasoner._terms.number_words import NUMBER_WORDS, ORDINALS, whole_number
from reasoner._terms.term import walk
from reasoner.adapters.english.atoms import (
    DASHES,
    GREEK,
    LABEL,
    SHORT_WORDS,
    SPELLINGS,
    Atom,
    atoms_of,
    formula_end,
    group_end,
    labels_in,
    plain_label,
)
from reasoner.adapters.english.definitions import with_domains, with_memberships, with_sought_letters
from reasoner.adapters.english.lexicon import Books
from reasoner.adapters.english.question import Question
from reasoner.adapters.english.templates import with_templates

MAX_TOKENS = 500
# The unknown that a blank in a pair stands for.
BLANK = "the blank"

_JOINED = {
    "whats": "what is", "wheres": "where is", "thats": "that is", "heres": "here is", "theres": "there is",
    "dont": "do not", "doesnt": "does not", "isnt": "is not", "arent": "are not", "cant": "can not",
    "cannot": "can not",
}  # fmt: skip
_IS_AFTER = frozenset({"what", "that", "it", "here", "there", "where", "who", "how"})
_AFTER_A_NAME = frozenset(
    """the and or is are be was has have if in on to at by for from with that such so when where given as s lies lie
    moves moved equals equal must can does do will would makes make using across over about onto sits than or but
    after before through then while whose which it being as plus minus times lying goes go gets get squared
    cubed""".split()  # noqa: SIM905
)
# Short words that may be in capitals for stress, or are so as a rule.
_STRESSED = ("no", "or", "is", "if", "on", "in", "up", "to", "of", "ap", "ii", "iv")
# With these, "one" is anyone.
_MODALS, _DOING = ("can", "could", "must", "may"), ("walk", "go", "get", "reach", "travel", "move", "draw", "find")
_LENGTH = re.compile(rf"\|?(?<![A-Za-z\\])({LABEL})({LABEL})(?![A-Za-z])\|?")
_IN_FORMULAS = {"⟨": "(", "\\langle": "(", "⟩": ")", "\\rangle": ")", "___": "`___`"}
_DEFINED = re.compile(r"(?<![A-Za-z\\])([A-Za-z]) ?(?:\\left)?\( ?[a-z] ?(?:\\right)?\) ?&?=")
_CALLED = re.compile(r"(?<![A-Za-z\\])([fgh])(?: ?\^ ?[{(]?-1[})]?|⁻¹)? ?(?:\\left)?\(")
_POWERS = {"squared": 2, "cubed": 3} | {f"to the {word}": power for power, word in enumerate(ORDINALS[1:], 2)}
_NUMBER_WORDS = re.compile(NUMBER_WORDS, re.IGNORECASE)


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


def _formulas(question: Question, atoms: list[Atom], functions: str) -> Iterator[Token]:
    """Yield a formula; or the members of a set, or the two values of a formula with `±`, with links between."""
    first, last = atoms[0], atoms[-1]
    if (
        first.text in ("{", "\\{")
        and first.kind == "open"
        and group_end(atoms, 0) == len(atoms)
        and (first.text != "{" or any(one.text == "," for one in atoms))
    ):
        yield from _tokens(question, atoms[1:-1], functions)
        return
    is_condition = any(re.fullmatch(r"[=<>≤≥≠]=?|\\[lgn]e.*", one.text) for one in atoms)
    is_setting = [one.text for one in atoms[1:2]] == ["="] and first.kind == "letters"
    if (is_condition and not is_setting) or not any(one.text in "±∓" for one in atoms):
        yield _formula(question, atoms, functions)
        return
    lower, upper = ([one._replace(text=with_each_sign(one.text)[at]) for one in atoms] for at in (-1, 0))
    yield _formula(question, lower, functions)
    yield Token("or", (first.start, last.end), "or" if is_setting else "and")
    yield _formula(question, upper, functions)


def _formula(question: Question, atoms: list[Atom], functions: str) -> Token:
    span, first = (atoms[0].start, atoms[-1].end), atoms[0]
    if len(atoms) == 1 and first.kind == "label":
        letters = labels_in(first.text)
        term = build.name(letters[0]) if len(letters) == 1 else None
        return Token(first.text, span, first.text.lower(), term, bool(first.in_math), tuple(letters))
    pieces = []
    for before, atom in zip([first, *atoms], atoms, strict=False):
        piece = f"`?{atom.start}`" if atom.text == "?" else _IN_FORMULAS.get(atom.text, atom.text)
        if atom.kind in ("label", "letters"):
            piece = f"(`{piece}`)" if piece in GREEK.values() else plain_label(piece).replace("ℓ", "l")
        piece = re.sub(r"[,{}\\!]", "", piece) if piece[0].isdigit() else piece
        pieces.append(piece if before.end >= atom.start else f" {piece}")
    text = "".join(pieces)
    # An interval is read as the pair of its ends. Its text says which are included.
    plain = (
        f"({text[1:-1]})" if re.fullmatch(r"\[.*,.*\)|\(.*,.*\]", text) and group_end(atoms, 0) == len(atoms) else text
    )
    plain = _LENGTH.sub(r"(`\1;\2`)", plain).replace("∞", "`∞`")
    try:
        term = _with_lengths(parse(plain, single_letters=True, functions=functions))
        term = build.substitute(term, {"___": build.name(BLANK)}) if "___" in plain else term
    except FactError as error:
        code = "too_large" if error.code == "too_large" else "bad_formula"
        raise QuestionError(str(error), code, span=span) from None
    if "∞" in term.names and term.op != "tuple":
        raise question.error("infinity can only be the end of an interval, unlike in", span, "unsupported")
    return Token(text, span, text.replace(" ", "").lower(), term, bool(first.in_math))


def _with_lengths(term: Term) -> Term:
    """In a formula, two capitals are the distance between those points, and `x_A` is a coordinate."""

    def measure(one: str, other: str) -> Term:
        point = build.name(other)
        return build.call(f"{one}_of", point) if one in "xy" else build.call("distance", build.name(one), point)

    return build.substitute(term, {name: measure(*name.split(";")) for name in term.names if ";" in name})


def _functions_in(text: str) -> set[str]:
    """Return the letters that are functions. Unless it is defined, h is as often a height or a step."""
    return {*_DEFINED.findall(text), *(one for one in _CALLED.findall(text) if one != "h")} - {"x"}


@lru_cache(maxsize=8)
def tokens_of(question: Question) -> tuple[Token, ...]:
    """Split a question into tokens. Each scene that is asked about the question shares the result.

    >>> from reasoner.adapters.english.question import prepared
    >>> [token.text for token in tokens_of(prepared("Is A(1, 2) on $y = 2x$, or the x-axis?"))]
    ['Is', 'A', '(1, 2)', 'on', 'y = 2x', ',', 'or', 'the', 'x', 'axis', '?']
    """
    functions = "".join(sorted(_functions_in(question.text)))
    tokens = tuple(islice(_tokens(question, atoms_of(question.text), functions), MAX_TOKENS + 1))
    if len(tokens) > MAX_TOKENS:
        raise QuestionError(f"the question is too long: the limit is {MAX_TOKENS} words", "too_large")
    return tokens


def _without_idle(tokens: tuple[Token, ...], books: Books) -> list[Token]:
    """Return the tokens less idle glue, which so can change nothing. Where `m` and `r` are unknowns, `mr` stays."""
    letters = {name.lower() for token in tokens if token.term for name in token.term.names}
    kept = [one for one in tokens if one.term or one.labels or letters >= {*one.word} or not books.is_idle(one.word)]
    words, tight = [token.word for token in kept], [False] * len(kept)
    asides = {
        at
        for start in range(len(kept))
        for one in books.asides.matches(words, start, tight)
        for at in range(start, one.end)
    }
    return [token for at, token in enumerate(kept) if at not in asides]


@lru_cache(maxsize=8)
def text_of(question: Question, books: Books) -> Text:
    """Return the tokens that matter to a lexicon, each as its neighbours show it to be meant."""
    tokens, functions = _without_idle(tokens_of(question), books), _functions_in(question.text)
    letters = {name for token in tokens if token.term and token.term.args for name in token.term.names}
    letters |= {token.text for token in tokens if token.labels == (token.text,)}
    tokens = with_domains(with_memberships([_with_products(token, letters - functions) for token in tokens]))
    tokens = with_templates(_with_powers(with_sought_letters(tokens)))
    for at, token in enumerate(tokens[:-2]):
        if (token.text, token.word) == ("or", "and") and tokens[at + 2].word in (",", "and"):
            tokens[at] = attrs.evolve(token, word=",")  # the two values of a ± are in a longer list
    formulas = [(token.term, token.span) for token in tokens if token.term and token.term.args]
    unknowns = frozenset(name for term, _ in formulas for name in term.names) - {"∞"}
    _check_powers(question, tokens)
    called: dict[str, Span] = {}
    for term, span in formulas:
        for node in walk(term):
            if node.op.startswith("call") and node.atom not in FUNCTIONS and node.args[0].op != "add":
                called.setdefault(node.atom.removesuffix(INVERSE), span)
    edge = [Token("", (0, 0), ".")]
    tokens = [_among(*three, question.text) for three in zip(edge + tokens, tokens, tokens[1:] + edge, strict=False)]
    tokens = _with_last_blank([_as_product(token, unknowns) for token in tokens])
    if not any(token.labels for token in tokens):
        tokens = [_in_lower_case(token, unknowns) for token in tokens]
    return Text(tokens, frozenset(token.word for token in tokens), unknowns, called)


def _with_last_blank(tokens: list[Token]) -> list[Token]:
    """Return the tokens with a blank after a sentence that is left to be finished, as "the slope is" is."""
    last = {token.word for token in takewhile(lambda token: token.word not in (".", "?"), reversed(tokens))}
    is_open = last and tokens[-1].word in ("is", "are", "equals") and last.isdisjoint(("what", "how", "which", "where"))
    return [*tokens, attrs.evolve(tokens[-1], word="___")] if is_open else tokens


def _check_powers(question: Question, tokens: list[Token]) -> None:
    """Decline an `x2` that has no `x1`, and is not spoken of by itself: a power loses its height when it is pasted."""
    names = {name for one in tokens if one.term for name in one.term.names}
    for token in (one for one in tokens if one.term and one.term.args):
        for name in re.findall(r"[a-z][2-9]", question.text[slice(*token.span)]):
            if (
                name in names
                and names.isdisjoint((f"{name[0]}1", f"{name[0]}0"))
                and all(one.text != name for one in tokens)
            ):
                problem = f"write {name[0]}^{name[1]} for a power, or {name[0]}_{name[1]} for a name, in"
                raise question.error(problem, token.span, "ambiguous")


def _with_powers(tokens: list[Token]) -> list[Token]:
    """Return the tokens with "x squared" as one formula."""
    found: list[Token] = []
    for token in tokens:
        found.append(token)
        for at in (-2, -4):
            base, power = found[max(at, -len(found))], _POWERS.get(" ".join(one.word for one in found[at + 1 :]))
            if power and base.term and base.text in ("x", "t"):
                span = base.span[0], token.span[1]
                found[at:] = [Token(f"{base.text}^{power}", span, f"{base.word}^{power}", base.term**power)]
    return found


def _with_products(token: Token, letters: set[str]) -> Token:
    """Return a formula in which an unknown before a bracket is a factor, as in `x(3x)`. `y(2)` is left as a value."""
    calls = [node for node in walk(token.term) if node.op.startswith("call")] if token.term else []
    factors = letters & {node.atom for node in calls if node.args[0].args or node.atom == "x"}
    return attrs.evolve(token, term=build.as_products(token.term, factors)) if token.term and factors else token


def _tokens(question: Question, atoms: list[Atom], functions: str) -> Iterator[Token]:
    at = 0
    while at < len(atoms):
        atom, end = atoms[at], formula_end(atoms, at)
        if end > at and _is_spaced_list(atoms[max(at - 1, 0) : end]):
            end = at + 1 + (atom.kind != "number")
            yield from (*_formulas(question, atoms[at:end], functions), Token(",", (atoms[end].start,) * 2, ","))
        elif end > at:
            yield from _formulas(question, atoms[at:end], functions)
            after = atoms[min(end, len(atoms) - 1)]
            if atom.in_math and after.kind == "word" and after.text.istitle() and after.text != "The":
                yield Token("\n", (after.start, after.start), "\n")  # a displayed formula ends its sentence
        elif atom.kind == "word" and (spelt := _NUMBER_WORDS.match(question.text, atom.start)):
            end = next((later for later in range(at, len(atoms)) if atoms[later].start >= spelt.end()), len(atoms))
            yield Token(spelt[0], spelt.span(), spelt[0].lower(), build.number(whole_number(spelt[0])))
        elif atom.text not in "'’‘":
            word = SPELLINGS.get(atom.text) or SPELLINGS.get(atom.text.lower(), atom.text.lower())
            word = "-" if word in DASHES and word != "−" else word
            word += " to" * (atom.text in ("⊥", "∥") and at + 1 < len(atoms) and atoms[at + 1].kind != "word")
            yield from (Token(atom.text, (atom.start, atom.end), one) for one in _JOINED.get(word, word).split(" ", 1))
        at = max(end, at + 1)


def _is_spaced_list(atoms: list[Atom]) -> bool:
    """Return whether this is a plural or a number, and then numbers with only spaces between, as in "roots -4 -3"."""
    is_listing = atoms[0].kind == "number" or (atoms[0].kind == "word" and atoms[0].text.endswith(("ts", "os")))
    signs = [
        (before, one, after)
        for before, one, after in zip(atoms, atoms[1:], atoms[2:], strict=False)
        if one.kind != "number"
    ]
    return (
        is_listing
        and sum(one.kind == "number" for one in atoms[1:]) > 1
        and all(
            one.text in DASHES and before.end < one.start and one.end == after.start for before, one, after in signs
        )
        and atoms[-1].kind == "number"
    )


def _among(before: Token, token: Token, after: Token, text: str) -> Token:
    """Return a token as its neighbours show it to be meant."""
    is_followed = after.text[:1].islower() or after.text[:1].isdigit()
    if token.word == "s" and token.term is None and before.word in _IS_AFTER:
        return attrs.evolve(token, word="is")
    if token.word == "\n" and is_followed and after.term is None and before.word.isalpha():
        return attrs.evolve(token, word="-")
    if token.word == "given" and after.word in ("its", "their"):
        return attrs.evolve(token, word="assume")
    if (
        token.word == "given"
        and after.term
        and after.term.sort == "truth"
        and before.word not in ("the", "an", "a", "is", "are")
    ):
        return attrs.evolve(token, word="provided")
    if token.word == "#" and after.term is None and "#" not in (before.text, after.text):
        return attrs.evolve(token, word="<#>")
    if token.word in ("?", ".") and text.endswith("  " if before.term else (" ", "\n"), 0, token.span[0]):
        is_named = (
            before.word in ("marked", "labeled", "each", "every", "a", "the")
            and token.word != "."
            and not before.in_math
        )
        if token.word == "?" and before.word in ("=", "is") and after.word == ".":
            return attrs.evolve(token, word="___")
        if is_named or after.word in ("is", "are", "=", "means", "marks", "for"):
            return attrs.evolve(token, word=f"<{token.word}>")
    if token.term and str(token.term) in ("i = sqrt(-1)", "i^2 = -1"):
        return Token(token.text, token.span, "<i>")
    if len(token.labels) == 2 and token.word not in _STRESSED and (before.text.islower() or is_followed):
        return attrs.evolve(token, word=token.text)  # "BE" is a segment, and no verb
    if token.in_math or token.term is None:
        return token
    if (
        token.word in ("i", "u")
        and is_followed
        and after.word not in ("and", "or", "is", "has")
        and before.word != "quadrant"
    ):
        # "I cannot see it" is a remark, and "cells you cannot see" is not.
        return Token(token.text, token.span, "we" if token.word == "i" and after.word in ("can", "do") else "you")
    if token.text == "w" and (after.word == "/" or (len(after.word) > 4 and after.word not in _AFTER_A_NAME)):
        return Token(token.text, token.span, "with")
    is_linking = after.word in ("there", "the", "they", "in", "on") or after.text[:1].isdigit()
    if token.word == "r" and is_linking and before.word.endswith("s") and before.word != "radius":
        return Token(token.text, token.span, "are")
    if token.word == "one" and (
        after.word in _DOING if before.word in _MODALS else after.word in _MODALS and before.word.endswith("s")
    ):
        return Token(token.text, token.span, "you")
    if token.word == "a":
        opens = token.text == "a" or before.word in (".", "?", "\n", ":")
        is_noun = after.word.replace("-", "").isalnum() and after.word not in _AFTER_A_NAME
        is_noun |= (before.word, after.word) == ("is", "___")
        return Token(token.text, token.span, "an") if opens and is_noun and not _is_letter(after) else token
    return token


def _as_product(token: Token, unknowns: frozenset[str]) -> Token:
    """Return a word such as `xy` as the product of its letters, if each is an unknown of the question."""
    is_product = (
        token.term is None and 1 < len(set(token.text)) == len(token.text) < 4 and unknowns.issuperset(token.text)
    )
    return (
        attrs.evolve(token, term=build.mul(*map(build.name, token.text)))
        if is_product and token.word not in SHORT_WORDS and not token.labels
        else token
    )


def _is_letter(token: Token) -> bool:
    return len(token.word) == 1 and token.word in "bcd"


def _in_lower_case(token: Token, unknowns: frozenset[str]) -> Token:
    """Return a token with the labels that it may be in a question that has no capitals, as `ab` is `AB`."""
    letters = re.findall(r"[a-z]'*", token.word) if token.term or not token.in_math else []
    is_run = len(letters) <= 2 or all(0 < ord(b[0]) - ord(a[0]) <= 2 for a, b in pairwise(letters))
    if "".join(letters) != token.word or not is_run or token.word in SHORT_WORDS | unknowns | {"x", "y"}:
        return token
    is_plain = len(set(letters)) == len(letters) > 1 or token.term is not None
    return attrs.evolve(token, labels=tuple(letter.upper() for letter in letters)) if is_plain else token
