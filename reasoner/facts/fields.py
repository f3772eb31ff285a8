"""Converters and validators for facts' fields. Each error says what was expected and what came."""

import difflib
import math
import numbers
import re
from collections.abc import Callable, Iterable
from typing import Any

import attrs

from reasoner._runtime import Box, FactError, Span, quoted
from reasoner._terms import Term, build
from reasoner._terms.expressions import Expression, Operand, terms_of
from reasoner._terms.notation import with_plain_indices
from reasoner._terms.symbolic import Formula, as_term, assumptions_of, name_of

Validator = Callable[[Any, "attrs.Attribute[Any]", Any], None]


def bad(field: str, expected: str, value: object) -> FactError:
    return FactError(f"{field} must be {expected}, not {quoted(repr(value))[1:-1]}", "bad_fact")


def offer(wrong: str, known: Iterable[str]) -> str:
    """Return the end of a message, which names the nearest of the known spellings if one is near."""
    folded = {one.casefold(): one for one in known}
    return "".join(
        f"; did you mean {quoted(folded[one])}?" for one in difflib.get_close_matches(wrong.casefold(), folded, 1)
    )


def checked(expected: str, test: Callable[[Any], bool], **in_schema: Any) -> Validator:
    """`in_schema` says as much of the test as JSON Schema can."""

    def validate(fact: Any, field: "attrs.Attribute[Any]", value: Any) -> None:
        if not (test(value) or (value is None and field.default is None)):
            raise bad(f"{type(fact).__name__}.{field.name}", expected, value)

    vars(validate)["in_schema"] = in_schema
    return validate


def limits(kind: type, name: str) -> dict[str, Any]:
    """Return what a field asks for, as JSON Schema."""
    field = attrs.fields_dict(kind)[name]
    return dict(getattr(field.validator, "in_schema", field.metadata.get("in_schema", {})))


def one_of(*allowed: str) -> Validator:
    return checked(" or ".join(map(repr, allowed)), lambda value: isinstance(value, str) and value in allowed)


def whole(low: int, high: int) -> Validator:
    expected = f"a whole number from {low} to {high}"
    return checked(expected, lambda value: type(value) is int and low <= value <= high, minimum=low, maximum=high)


_NAME = r"^[^`]*[^`\s][^`]*$"
text = checked("text", lambda value: isinstance(value, str))
name = checked("a name", lambda one: isinstance(one, str) and bool(one.strip()) and "`" not in one, pattern=_NAME)
some_names = checked("one name or more", bool, minItems=1, items={"type": "string", "pattern": _NAME})
some_terms = checked("one formula or more", bool, minItems=1)
flag = checked("True or False", lambda value: isinstance(value, bool))
not_negative = checked("zero or more", lambda value: value >= 0, minimum=0)
# Metadata for fields whose converter does the checking.
SHARE, COUNT = {"in_schema": {"minimum": 0, "maximum": 1}}, {"in_schema": {"minimum": 0}}


def listed(values: Any, field: str) -> tuple[Any, ...]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise bad(field, "a list", values)
    return tuple(values)


def names(given: str | Iterable[Any]) -> tuple[str, ...]:
    """One name, several in one string (`"x y"`), an array of variables, or a list of these or of sympy symbols."""
    if isinstance(given, str):
        given = re.findall(r"(?:\[[^][]*\]|[^\s,])+", given)
    entries = _entries(given) if isinstance(given, Iterable) else [given]
    found = tuple(one.atom if isinstance(one, Term) and one.op == "name" else name_of(one) for one in entries)
    if not all(isinstance(one, str) and one and "`" not in one for one in found):
        raise bad("names", "a list of names", given)
    return tuple(map(with_plain_indices, found))


def _entries(values: Iterable[Any]) -> list[Any]:
    """Return the members of a list, with an array's entries in place of the array."""
    values = [values] if isinstance(values, Expression) else values
    return [entry for one in values for entry in (one._flat() if isinstance(one, Expression) else [one])]


def condition(value: Formula) -> Term:
    """A formula that is stated; sympy symbols bring their assumptions into it. An array holds throughout."""
    if isinstance(value, Expression):
        return build.all_of(*value._flat())
    term = as_term(value)
    return build.all_of(*assumptions_of(value), term) if hasattr(value, "free_symbols") else term


def single(value: Formula, fact: str, each: str) -> Formula:
    """Refuse an array where a fact is about one formula. `each` is how to state it for every entry."""
    if isinstance(value, Expression) and value.size > 1:
        raise FactError(f"a {fact} is about one formula, not an array: for one each, write {each}", "bad_fact")
    return value.reshape(()) if isinstance(value, Expression) and value.shape and value.size else value


def terms(values: "Iterable[Formula] | Operand") -> tuple[Term, ...]:
    if hasattr(values, "__array__"):
        values = Expression(terms_of(values))
    if isinstance(values, str):
        whole = as_term(values)
        return whole.args if whole.op == "tuple" else (whole,)
    return tuple(map(as_term, _entries(values if isinstance(values, Expression) else listed(values, "formulas"))))


def constant(value: Operand) -> Term:
    """Text is a word here, not a formula."""
    if isinstance(value, str):
        return build.word(str(value))
    return as_term(value) if isinstance(value, int | Term) else Expression(terms_of(value))._as_term()


def _floats(values: Any, count: int, field: str) -> tuple[float, ...]:
    found = listed(values, field)
    if len(found) != count or not all(
        isinstance(one, float | numbers.Real) and math.isfinite(_float(one)) for one in found
    ):
        raise bad(field, f"{count} finite numbers", values)
    return tuple(map(_float, found))


def _float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        raise FactError("a number is too large for a position", "too_large") from None


def box(edges: Iterable[float]) -> Box:
    x0, y0, x1, y1 = _floats(edges, 4, "a box")
    return x0, y0, x1, y1


def span(ends: Iterable[int]) -> Span:
    start, end = _floats(ends, 2, "a span")
    return int(start), int(end)


def pixel_path(path: Iterable[Iterable[float]]) -> tuple[tuple[float, float], ...]:
    return tuple((x, y) for x, y in (_floats(pixel, 2, "a path's point") for pixel in listed(path, "a path")))


def chance(value: float) -> float:
    if not (isinstance(value, numbers.Real) and 0 <= value <= 1):
        raise bad("a confidence or chance", "from 0 to 1", value)
    return float(value)
