"""Facts as versioned JSON, and the schema of that JSON."""

import contextlib
import inspect
import json
import types
import typing
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import attrs

from reasoner._runtime import FactError, quoted
from reasoner._terms import Term, as_term
from reasoner._terms.numbers import WRITTEN
from reasoner.facts import fields
from reasoner.facts.base import FACT_TYPES, Fact, type_name
from reasoner.facts.given import Facts, as_facts

FORMAT = "reasoner.facts"
VERSION = 1
_BASES = ("Query", "AboutPolynomial")
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_OBJECT = {"type": "object", "additionalProperties": False}
_SCALARS: dict[Any, dict[str, Any]] = {
    **{kind: {"type": name} for kind, name in _JSON_TYPES.items()},
    Fraction: {"type": ["string", "number"], "pattern": f"^{WRITTEN}$", "description": 'Such as 3, 0.25 or "1/3".'},
    Term: {"type": ["string", "number", "boolean"], "description": 'A formula, such as "2(x - 1) + y^2".'},
}


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    return {field.name: _annotation(kind, field.name) for field in attrs.fields(kind) if field.init}


def _annotation(kind: type, name: str) -> Any:
    """One field's type. Resolving the whole class's would trip over names imported only for type checkers."""
    for owner in kind.__mro__:
        if written := inspect.get_annotations(owner).get(name):
            alone = type("Field", (), {"__annotations__": {name: written}, "__module__": owner.__module__})
            with contextlib.suppress(NameError):
                return typing.get_type_hints(alone)[name]
    return Any


def _plain(value: Any) -> Any:
    if attrs.has(type(value)):
        parts = ((field, getattr(value, field.name)) for field in attrs.fields(type(value)) if field.init)
        return {field.name: _plain(part) for field, part in parts if part != field.default}
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    if isinstance(value, Term | Fraction):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    raise FactError(f"a field of type {type(value).__name__} cannot be saved as JSON", "bad_fact")


def as_plain(fact: Fact) -> dict[str, Any]:
    return {"type": type_name(type(fact)), **_plain(fact)}


def dumps(facts: Facts) -> str:
    """Return the facts, in any form that `solve` takes, as JSON text with one to a line.

    >>> from reasoner.facts import Relation
    >>> loads(dumps([Relation("x + 1 = 3")]))
    [Relation(formula='x + 1 = 3')]
    """
    lines = ",\n".join(f"  {json.dumps(as_plain(fact), ensure_ascii=False)}" for fact in as_facts(facts))
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "facts": [\n{lines}\n]}}\n'


def _bad(message: str) -> FactError:
    return FactError(message, "bad_facts_file")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        keys = [key for key, _ in pairs]
        raise _bad(f"the key {quoted(next(key for key in found if keys.count(key) > 1))} is given twice")
    return found


class _Written(float):
    """A JSON number with a point or an exponent. Where an exact number belongs, it is its `digits` that count."""

    digits: str


def _number(text: str) -> float:
    """JSON does not tell 2.0 from 2, and some writers add the point."""
    (value := _Written(text)).digits = text
    return int(value) if abs(value) < 2**53 and Decimal(text) == int(value) else value


def loads(text: str | bytes) -> list[Fact]:
    """Return the facts in JSON text. A fact type of your own must be defined first; nothing is imported by name.

    >>> loads('{"format": "reasoner.facts", "version": 1, "facts": [{"type": "Real", "names": ["x"], "low": 0.1}]}')
    [Real(names=('x',), low=Fraction(1, 10), high=None)]
    """
    try:
        bare = text.lstrip("\ufeff") if isinstance(text, str) else text
        document = json.loads(bare, object_pairs_hook=_without_repeats, parse_float=_number)
    except (ValueError, RecursionError) as error:
        raise _bad(f"not valid JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _bad(f'not a facts document: it needs "format": "{FORMAT}"')
    version = document.get("version")
    if type(version) is not int or not 1 <= version <= VERSION:
        raise _bad(f"version {version!r} is not known: this release reads the whole numbers up to {VERSION}")
    if not isinstance(document.get("facts"), list) or len(document) != 3:
        raise _bad('a facts document has "format", "version" and a list of "facts", and nothing else')
    facts: list[Fact] = []
    for number, entry in enumerate(document["facts"], 1):
        try:
            facts += as_facts([entry]) if isinstance(entry, str) else [_fact(entry)]
        except FactError as error:
            raise FactError(f"fact {number}: {error}", error.code) from None
    return facts


def _fact(entry: Any) -> Fact:
    name = entry.get("type") if isinstance(entry, dict) else None
    if not isinstance(name, str):
        raise _bad('expected a formula, or an object with a "type"')
    if name not in _storable_types():
        raise _bad(f"the fact type {quoted(name)} is not known; if it is your own, define it before loading")
    fact: Fact = _typed({key: value for key, value in entry.items() if key != "type"}, FACT_TYPES[name], name)
    return fact


def _typed(value: Any, kind: Any, place: str) -> Any:
    """A JSON value as the annotated type, with no quiet coercion."""
    origin, parameters = typing.get_origin(kind), typing.get_args(kind)
    if kind is Any or origin is typing.Literal:
        return value
    if origin in (typing.Union, types.UnionType):
        fitting = [one for one in parameters if _could_be(value, one)]
        if fitting[1:] and isinstance(value, list) and value:
            fitting.sort(key=lambda one: not _could_be(value[0], typing.get_args(one)[0]))
        return _typed(value, (fitting or parameters)[0], place)
    if not _could_be(value, kind):
        raise _bad(f"{place} cannot be {quoted(json.dumps(value), 40)[1:-1]}")
    if attrs.has(kind):
        known, required = _field_types(kind), _required(kind)
        if wrong := [key for key in value if key not in known] or [key for key in required if key not in value]:
            raise _bad(f"{place} {'needs the' if wrong[0] in known else 'has no'} field {quoted(wrong[0])}")
        return kind(**{key: _typed(part, known[key], f"{place}.{key}") for key, part in value.items()})
    if place in ("OneOf.values", "Chance.values") and origin and all(isinstance(part, str) for part in value):
        return _constants(value)
    if place in ("Table.rows", "Chance.cases") and parameters[:1] == (Term,):
        return [_constants([part])[0] if isinstance(part, str) else _typed(part, Term, place) for part in value]
    if origin in (tuple, list):
        kinds = parameters if _is_fixed_tuple(kind) else parameters[:1] * len(value)
        return origin(_typed(part, one, place) for part, one in zip(value, kinds, strict=True))
    if kind not in (Term, Fraction):
        return float(value) if isinstance(value, float) else value
    if (term := as_term(getattr(value, "digits", value))).op != "number" and kind is Fraction:
        raise _bad(f"{place} must be a number, not {quoted(value)}")
    return term if kind is Term else term.atom


def _constants(texts: list[str]) -> Sequence[Term | str]:
    """Return the numbers, truths or quoted words that the texts spell; or else each text is itself a word."""
    with contextlib.suppress(FactError):
        if {term.op for term in map(as_term, texts)} in ({"number"}, {"truth"}, {"word"}):
            return list(map(as_term, texts))
    return texts


def _is_fixed_tuple(kind: Any) -> bool:
    return typing.get_origin(kind) is tuple and typing.get_args(kind)[-1] is not Ellipsis


def _could_be(value: Any, kind: Any) -> bool:
    if typing.get_origin(kind) in (tuple, list):
        return isinstance(value, list) and (not _is_fixed_tuple(kind) or len(value) == len(typing.get_args(kind)))
    accepted = {float: (int, _Written), Fraction: (str, int, _Written), Term: (str, int, _Written, bool)}
    if typing.get_origin(kind) is typing.Literal:
        return value in typing.get_args(kind)
    return type(value) in ((dict,) if attrs.has(kind) else accepted.get(kind, (kind,)))


def _required(kind: Any) -> list[str]:
    return [field.name for field in attrs.fields(kind) if field.init and field.default is attrs.NOTHING]


def _storable_types() -> dict[str, type[Fact]]:
    """The public built-in types, and users' own, whose names have their module's in front."""
    return {name: kind for name, kind in FACT_TYPES.items() if name[0] != "_" or "." in name if name not in _BASES}


def schema() -> dict[str, Any]:
    """Return the JSON Schema of what `loads` reads, with every fact type that is defined so far.

    >>> schema()["$defs"]["Measured"]["required"]
    ['type', 'quantity', 'value', 'tolerance']
    """
    definitions: dict[str, Any] = {}

    def of_class(kind: Any) -> dict[str, Any]:
        properties = {name: of_type(part) | fields.limits(kind, name) for name, part in _field_types(kind).items()}
        description = " ".join((kind.__doc__ or "").split(">>>")[0].split())
        return {**_OBJECT, "description": description, "properties": properties, "required": _required(kind)}

    def of_type(kind: Any) -> dict[str, Any]:
        origin, parameters = typing.get_origin(kind), typing.get_args(kind)
        if origin in (typing.Union, types.UnionType):
            return {"anyOf": [of_type(one) for one in parameters]}
        if origin is typing.Literal:
            return {"enum": list(parameters)}
        if _is_fixed_tuple(kind):
            size = len(parameters)
            return {"type": "array", "prefixItems": list(map(of_type, parameters)), "minItems": size, "maxItems": size}
        if origin in (tuple, list):
            return {"type": "array", "items": of_type(parameters[0])}
        if attrs.has(kind):
            definitions[kind.__name__] = of_class(kind)
            return {"$ref": f"#/$defs/{kind.__name__}"}
        return dict(_SCALARS.get(kind, {}))

    entries = [{"type": "string", "description": 'A relation, such as "x + y = 10".'}]
    for name, kind in _storable_types().items():
        definitions[name] = entry = of_class(kind)
        entry["properties"]["type"] = {"const": name}
        entry["required"].insert(0, "type")
        entries.append({"$ref": f"#/$defs/{name}"})
    facts = {"type": "array", "items": {"anyOf": entries}}
    properties = {"format": {"const": FORMAT}, "version": {"const": VERSION}, "facts": facts}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "reasoner facts", **_OBJECT}
    return {**head, "properties": properties, "required": list(properties), "$defs": definitions}
