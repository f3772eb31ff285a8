"""Text to terms, through a grammar of our own: nothing that a user writes is run as code."""

import json
import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from reasoner._runtime import FactError, clock_stopped, quoted
from reasoner._terms import build
from reasoner._terms.function_notation import as_calls
from reasoner._terms.functions import PRIMITIVES, apply
from reasoner._terms.notation import KEYWORDS, NAME, plain_notation, with_each_sign
from reasoner._terms.numbers import exact
from reasoner._terms.term import Term

MAX_LENGTH = 100_000
MAX_DEPTH = 100

_GRAMMAR = rf"""
?start: formula | formula ("," formula)+ -> tuple
?formula: implication | implication ("iff" | "<->" | "<=>") implication -> iff
?implication: either | either ("implies" | "->" | "=>") implication -> implies
?either: both ("or" both)*
?both: negation ("and" negation)*
?negation: comparison | "not" negation -> negate
?comparison: sum (COMPARE sum)* | sum "in" "{{" arguments "}}" -> member
?sum: product (SIGN product)*
?product: signed (TIMES signed | unsigned)*
?signed: power | SIGN signed -> sign
?power: unsigned | literal | literal POWER signed -> raised
?unsigned: group | group POWER signed -> raised
    | CALL arguments ")" -> call | CALL arguments ")" POWER signed -> call_power
?literal: NUMBER -> number | WORD -> word | literal "％" -> percent
?group: NAME -> name | ESCAPED -> escaped | "(" start ")" | "[" start "]" | group "％" -> percent
arguments: formula ("," formula)*

CALL.2: /(?!(?:and|or|not|implies|iff|in|pi)\b){NAME}\s*\(/
NAME: /{NAME}/
ESCAPED: /`[^`]+`/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
WORD: /"([^"\\]|\\.)*"/
COMPARE: /<=(?!>)|>=|==|!=|=(?!>)|<(?!->|=>)|>/
SIGN: /\+|-(?!>)/
POWER.2: "^" | "**"
TIMES: "*" | "/" | "%" | "÷"
%ignore /\s+/
"""

_COMPARISONS: dict[str, Callable[[Term, Term], Term]] = {
    "=": build.eq, "==": build.eq, "!=": build.ne, "<": build.lt, "<=": build.le,
    ">": lambda left, right: build.lt(right, left), ">=": lambda left, right: build.le(right, left),
}  # fmt: skip
_CONSTANTS = {"true": build.TRUE, "True": build.TRUE, "false": build.FALSE, "False": build.FALSE, "pi": build.PI}


def _spread(constructor: Callable[..., Term]) -> Any:
    return staticmethod(lambda parts: constructor(*parts))


class _Rules:
    """One method a grammar rule; each gets the rule's children."""

    tuple, implies, either = _spread(build.tuple_of), _spread(build.implies), _spread(build.any_of)
    both, negate, arguments = _spread(build.all_of), _spread(build.negate), list

    def iff(self, sides: list[Term]) -> Term:
        # Under "not", bare names are known for conditions.
        return build.eq(*map(build.negate, sides))

    def comparison(self, parts: list[Any]) -> Term:
        links = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
        return build.all_of(*(_COMPARISONS[sign](left, right) for left, sign, right in links))

    def member(self, parts: list[Any]) -> Term:
        return build.any_of(*(build.eq(parts[0], option) for option in parts[1]))

    def sum(self, parts: list[Any]) -> Term:
        return build.add(parts[0], *(self.sign(parts[at : at + 2]) for at in range(1, len(parts), 2)))

    def sign(self, parts: list[Any]) -> Term:
        return build.mul(-1, parts[1]) if parts[0] == "-" else build.number(parts[1])

    def product(self, parts: list[Any]) -> Term:
        # Each run of factors side by side, with the operator before it.
        runs: list[tuple[str, list[Term]]] = [("*", [])]
        for part in parts:
            runs[-1][1].append(part) if isinstance(part, Term) else runs.append((str(part), []))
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

    def raised(self, parts: list[Any]) -> Term:
        return build.power(parts[0], parts[2])

    def call(self, parts: list[Any]) -> Term:
        name = parts[0][:-1].strip()
        return apply(name, PRIMITIVES[name], parts[1]) if name in PRIMITIVES else build.call(name, *parts[1])

    def call_power(self, parts: list[Any]) -> Term:
        # Only a scope can tell a*(x - 1)^2 from (f(x - 1))^2.
        called = self.call(parts)
        if parts[0][:-1].strip() in PRIMITIVES:
            return build.power(called, parts[3])
        return Term("call_power", (*called.args, parts[3]), called.atom)

    def number(self, parts: list[str]) -> Term:
        return build.number(exact(str(parts[0])))

    def percent(self, parts: list[Term]) -> Term:
        return parts[0] / 100

    def word(self, parts: list[str]) -> Term:
        try:
            return build.word(json.loads(parts[0], strict=False))
        except json.JSONDecodeError:
            raise FactError(f"{quoted(parts[0])} has a stray backslash", "bad_formula") from None

    def name(self, parts: list[str]) -> Term:
        if parts[0] in KEYWORDS and parts[0] not in _CONSTANTS:
            raise FactError(f'"{parts[0]}" is out of place', "bad_formula")
        return _CONSTANTS.get(parts[0]) or build.name(str(parts[0]))

    def escaped(self, parts: list[str]) -> Term:
        return build.name(parts[0][1:-1])


@cache
def _parser() -> Any:
    with clock_stopped():
        from lark import Lark

        return Lark(_GRAMMAR, parser="lalr", transformer=_Rules())


def _split_letters(run: re.Match[str]) -> str:
    letters = run[0]
    if letters in KEYWORDS or letters in PRIMITIVES:
        return letters
    if len(letters) > 4 or letters.lower() in ("sin", "cos", "tan", "cot", "sec", "csc", "log", "ln", "exp"):
        raise FactError(f'"{letters}" is not a known function or a product of unknowns', "bad_formula")
    return " ".join(letters)


def _check_depth(term: Term) -> None:
    """A shared part counts each time it occurs, as in `a < b < c`: nested, these double at every level."""
    level = [term]
    for _ in range(MAX_DEPTH):
        level = [arg for node in level for arg in node.args]
        if not level:
            return
        if len(level) > MAX_LENGTH:
            break
    raise _too_deep()


def _too_deep() -> FactError:
    return FactError(f"it is nested too deeply: the limit is {MAX_DEPTH} levels", "too_large")


@lru_cache(maxsize=4096)
def parse(text: str, *, single_letters: bool = False, functions: str = "") -> Term:
    """Read a formula. With `single_letters`, as in a school book, `ax` is a times x.

    `functions` has the letters that are known to be functions. A condition with `±` holds for either sign.

    >>> parse("2(x - 1) + y^2 = 7"), parse("ax^2", single_letters=True)
    ('2*(x - 1) + y^2 = 7', 'a*x^2')
    """
    from lark import UnexpectedInput

    try:
        if len(text) > MAX_LENGTH:
            raise FactError(f"it is too long: the limit is {MAX_LENGTH} characters", "too_large")
        if text.count("{") > MAX_DEPTH * MAX_DEPTH // 10:
            raise _too_deep()
        plain = as_calls(plain_notation(text, brackets_multiply=single_letters), functions)
        if single_letters:
            plain = re.sub(r"(?<![\\_A-Za-z])(?<![A-Za-z]\.)[A-Za-z]{2,}", _split_letters, plain)
            plain = re.sub(r"(?<=\))(?=\d)", "*", plain)
        term, *other = (_parser().parse(one) for one in with_each_sign(plain))
        if other and term.sort != "truth":
            raise FactError("with ± it has two values", "ambiguous")
        term = build.any_of(term, *other) if other else term
        _check_depth(term)
        return term
    except UnexpectedInput as error:
        at = error.pos_in_stream or 0
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        problem, code = "it ends too early" if ended else f"unexpected {quoted(plain[at:], 24)}", "bad_formula"
        span = (at, at + 1) if plain == text and text else (0, len(text))
    except (FactError, RecursionError) as error:
        cause = error if isinstance(error, FactError) else _too_deep()
        problem, code, span = str(cause), cause.code, (0, len(text))
    # Raised out here to have no context: Lark's errors do not pickle, and Dask pickles an error's context too.
    raise FactError(f"cannot read the formula {quoted(text)}: {problem}", code, span=span)
