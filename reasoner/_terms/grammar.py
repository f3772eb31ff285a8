"""Text to terms, through a grammar of our own: nothing that a user writes is run as code."""

import re
from functools import lru_cache

from reasoner._runtime import FactError, quoted
from reasoner._terms import build
from reasoner._terms.function_notation import as_calls
from reasoner._terms.functions import PRIMITIVES
from reasoner._terms.notation import KEYWORDS, plain_notation, with_each_sign
from reasoner._terms.parser import Unexpected, term_of
from reasoner._terms.term import Term

MAX_LENGTH = 100_000
MAX_DEPTH = 100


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
    try:
        if len(text) > MAX_LENGTH:
            raise FactError(f"it is too long: the limit is {MAX_LENGTH} characters", "too_large")
        if text.count("{") > MAX_DEPTH * MAX_DEPTH // 10:
            raise _too_deep()
        plain = as_calls(plain_notation(text, brackets_multiply=single_letters), functions)
        if single_letters:
            plain = re.sub(r"(?<![\\_A-Za-z])(?<![A-Za-z]\.)[A-Za-z]{2,}", _split_letters, plain)
            plain = re.sub(r"(?<=\))(?=\d)", "*", plain)
        term, *other = map(term_of, with_each_sign(plain))
        if other and term.sort != "truth":
            raise FactError("with ± it has two values", "ambiguous")
        term = build.any_of(term, *other) if other else term
        _check_depth(term)
        return term
    except Unexpected as error:
        ended, at = not plain[error.at :], min(error.at, len(plain) - 1)
        problem, code = "it ends too early" if ended else f"unexpected {quoted(plain[at:], 24)}", "bad_formula"
        span = (at, at + 1) if plain == text and text else (0, len(text))
    except (FactError, RecursionError) as error:
        cause = error if isinstance(error, FactError) else _too_deep()
        problem, code, span = str(cause), cause.code, (0, len(text))
    # Raised out here to have no context, which Dask would pickle along with it.
    raise FactError(f"cannot read the formula {quoted(text)}: {problem}", code, span=span)
