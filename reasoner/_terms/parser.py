"""A formula in plain notation to a term, by precedence climbing. A parser generator would cost a tenth of start-up.

From the loosest to the tightest: `,`; `iff`; `implies`; `or`; `and`; `not`; comparisons and `in {...}`; `+ -`;
`* / % ÷` and factors side by side; a sign; `^`; `％`. Implications and powers group from the right, comparisons chain,
and a number cannot follow a factor without an operator.
"""

import json
import re
from collections.abc import Callable
from itertools import pairwise

from reasoner._runtime import FactError, quoted
from reasoner._terms import build
from reasoner._terms.functions import PRIMITIVES, apply
from reasoner._terms.notation import KEYWORDS, NAME
from reasoner._terms.numbers import exact
from reasoner._terms.term import Term

_TOKEN = re.compile(
    rf"\s*(?:(?P<call>(?!(?:and|or|not|implies|iff|in|pi)\b){NAME}\s*\()|(?P<name>{NAME})|(?P<escaped>`[^`]+`)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r'|(?P<word>"(?:[^"\\]|\\.)*")|(?P<sign><->|<=>|->|=>|[<>=!]=|\*\*|"[\s\S]*|\S|\Z))'
)
_COMPARISONS: dict[str, Callable[[Term, Term], Term]] = {
    "=": build.eq, "==": build.eq, "!=": build.ne, "<": build.lt, "<=": build.le,
    ">": lambda left, right: build.lt(right, left), ">=": lambda left, right: build.le(right, left),
}  # fmt: skip
_CONSTANTS = {"true": build.TRUE, "True": build.TRUE, "false": build.FALSE, "False": build.FALSE, "pi": build.PI}
_IFF, _IMPLIES, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT = range(8)
_LEVELS = {
    "iff": _IFF, "<->": _IFF, "<=>": _IFF, "implies": _IMPLIES, "->": _IMPLIES, "=>": _IMPLIES, "or": _OR, "and": _AND,
    "in": _COMPARISON, **dict.fromkeys(_COMPARISONS, _COMPARISON), "+": _SUM, "-": _SUM,
}  # fmt: skip
_BRACKETS = {"(": ")", "[": "]"}
_SHALLOW = 10


class Unexpected(Exception):
    """The token that starts at `at` cannot stand there. At the text's end, something is missing."""

    def __init__(self, at: int) -> None:
        self.at = at


def term_of(text: str) -> Term:
    """Return the term that the whole text stands for."""
    parser = _Parser(text)
    parser.read_deep_brackets()
    return parser.listed("")


class _Parser:
    """Each method reads one construct, from the present `token` on."""

    def __init__(self, text: str) -> None:
        self._tokens = [(str(found.lastgroup), found) for found in _TOKEN.finditer(text)]
        # By the place after an opening bracket: what it holds, and the place after it closes.
        self._read: dict[int, tuple[list[Term], int]] = {}
        self.move_to(0)

    def move_to(self, place: int) -> None:
        self.place = min(place, len(self._tokens) - 1)
        self.kind, found = self._tokens[self.place]
        self.token, self.at = found[self.kind], found.start(self.kind)

    def advance(self) -> str:
        """Move to the next token, and return the one that is left behind."""
        passed = self.token
        self.move_to(self.place + 1)
        return passed

    def read_deep_brackets(self) -> None:
        """Read these from the inside out, so that a program's `((a + b) + c) + ...` cannot overflow the stack."""
        opened: list[tuple[int, str]] = []
        for place, (kind, found) in enumerate(self._tokens):
            if kind == "call" or found[kind] in _BRACKETS:
                opened.append((place + 1, _BRACKETS[found[kind][-1]]))
            elif opened and found[kind] in _BRACKETS.values():
                start, closing = opened.pop()
                if len(opened) >= _SHALLOW:
                    self.move_to(start)
                    self._read[start] = self.arguments(closing), self.place
        self.move_to(0)

    def takes(self, *tokens: str) -> bool:
        if is_next := self.token in tokens:
            self.advance()
        return is_next

    def expect(self, token: str) -> None:
        if not self.takes(token):
            raise Unexpected(self.at)

    def arguments(self, closing: str) -> list[Term]:
        if self.place in self._read:
            terms, end = self._read[self.place]
            self.move_to(end)
            return terms
        terms = [self.formula(_IFF)]
        while self.takes(","):
            terms.append(self.formula(_IFF))
        self.expect(closing)
        return terms

    def listed(self, closing: str) -> Term:
        terms = self.arguments(closing)
        return build.tuple_of(*terms) if terms[1:] else terms[0]

    def formula(self, loosest: int) -> Term:
        if loosest <= _NOT and self.takes("not"):
            term, done = build.negate(self.formula(_NOT)), _NOT
        else:
            term, done = self.product(), _PRODUCT
        while loosest <= (level := _LEVELS.get(self.token, -1)) < done:
            term, done = self.joined(term, level), level
        return term

    def joined(self, first: Term, level: int) -> Term:
        """Return `first` with all that the operators of one level join to it."""
        if self.takes("in"):
            self.expect("{")
            return build.any_of(*(build.eq(first, option) for option in self.arguments("}")))
        if level in (_IFF, _IMPLIES):
            self.advance()
            second = self.formula(_IMPLIES)
            if level == _IMPLIES:
                return build.implies(first, second)
            # Under "not", bare names are known for conditions.
            return build.eq(build.negate(first), build.negate(second))
        signs, terms = [], [first]
        while _LEVELS.get(self.token) == level and self.token != "in":
            signs.append(self.advance())
            terms.append(self.formula(level + 1))
        if level == _SUM:
            return build.add(first, *map(_with_sign, signs, terms[1:]))
        if level == _COMPARISON:
            return build.all_of(*(_COMPARISONS[sign](*pair) for sign, pair in zip(signs, pairwise(terms), strict=True)))
        return build.any_of(*terms) if level == _OR else build.all_of(*terms)

    def product(self) -> Term:
        # Each run of factors side by side, with the operator before it.
        runs = [("*", [self.factor()])]
        while True:
            if self.token in ("*", "/", "%", "÷"):
                runs.append((self.advance(), [self.factor()]))
            elif self.token in _BRACKETS or (self.kind in ("call", "name", "escaped") and self.token not in _LEVELS):
                runs[-1][1].append(self.factor())
            else:
                return _multiplied(runs) if runs[1:] or runs[0][1][1:] else runs[0][1][0]

    def factor(self) -> Term:
        if self.token in ("+", "-"):
            return _with_sign(self.advance(), self.factor())
        if self.kind == "call":
            return self.call()
        term = self.listed(_BRACKETS[self.advance()]) if self.token in _BRACKETS else self.atom()
        while self.takes("％"):
            term = term / 100
        return build.power(term, self.factor()) if self.takes("^", "**") else term

    def call(self) -> Term:
        name, arguments = self.advance()[:-1].strip(), self.arguments(")")
        called = apply(name, PRIMITIVES[name], arguments) if name in PRIMITIVES else build.call(name, *arguments)
        if not self.takes("^", "**"):
            return called
        if name in PRIMITIVES:
            return build.power(called, self.factor())
        # Only a scope can tell a*(x - 1)^2 from (f(x - 1))^2.
        return Term("call_power", (*called.args, self.factor()), called.atom)

    def atom(self) -> Term:
        if self.kind == "sign":
            raise Unexpected(self.at)
        kind, text = self.kind, self.advance()
        if kind == "number":
            return build.number(exact(text))
        if kind == "escaped":
            return build.name(text[1:-1])
        if kind == "word":
            try:
                return build.word(json.loads(text, strict=False))
            except json.JSONDecodeError:
                raise FactError(f"{quoted(text)} has a stray backslash", "bad_formula") from None
        if text in KEYWORDS and text not in _CONSTANTS:
            raise FactError(f'"{text}" is out of place', "bad_formula")
        return _CONSTANTS.get(text) or build.name(text)


def _with_sign(sign: str, term: Term) -> Term:
    return build.mul(-1, term) if sign == "-" else build.number(term)


def _multiplied(runs: list[tuple[str, list[Term]]]) -> Term:
    factors: list[Term] = []
    for operator, run in runs:
        for pair in pairwise(run):
            if all(one.op == "name" for one in pair) and any(one.atom[1:] and one.atom.isalpha() for one in pair):
                raise FactError(f'"{pair[0].atom} {pair[1].atom}" has no operator between its words', "bad_formula")
        # Books divide by all of `2x` after ÷, and by 2 alone after a slash.
        first, *rest = [build.mul(*run)] if operator == "÷" and any(one.names for one in run) else run
        if operator == "*":
            factors += run
        else:
            factors = [(build.mod if operator == "%" else build.div)(build.mul(*factors), first), *rest]
    return build.mul(*factors)
