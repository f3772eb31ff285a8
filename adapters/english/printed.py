"""Options that are printed after the question, such as "(A) 3 (B) 5"."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import attrs

from reasoner._runtime.errors import Span
from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.english.definitions import in_interval
from reasoner.adapters.english.question import Question, blanked
from reasoner.adapters.english.requests import Reader
from reasoner.adapters.english.things import Thing
from reasoner.adapters.english.tokens import Token, text_of
from reasoner.facts import Choose, Entailed, Feature, Option, Query, Rewrite, Solutions, SolveFor, Value

_MARK = re.compile(
    r"(?<!\S)\(([A-Ha-h])\)|(?<![^\s])(?<![-+−*/=]\s)([A-Ha-h])\)|(?:^|(?<=\n))["
    r" \t]{0,8}([A-Ha-h])[.:](?=\s)|(?<=\s)([A-H])\.(?=\s)"
)
_PART = re.compile(
    r" {0,3}(?:the|its|their|find|what|write|state|calculate|determine|how)\b(?! (?:origin|[xy]-axis|same))",
    re.IGNORECASE,
)
_HEADING = re.compile(r"\b(?:options|choices|answer choices|select one) ?:\Z", re.IGNORECASE)

_ASKS = re.compile(r"\b(?:which|what|how|find|solve|simplify|evaluate)\b[^.?\n]{0,200}\Z|__", re.IGNORECASE)
_TO_CHOOSE = re.compile(
    r"\b(?:choose|select|pick|tick|circle|mark|give|write|state|provide|identify)(?: (?:only|just|the|down|your"
    r"|letter|of|for|correct|right|best"
    r"|most|appropriate|one|an?))* (?:option|choice|alternative|answer|one)(?: letter)?(?: (?:from|among|of|below"
    r"|the|those|given|following|four|options|choices|alternatives))*(?=\s*[.:,\n])",
    re.IGNORECASE,
)


class Printed(NamedTuple):
    label: str
    span: Span


def printed_options(question: Question) -> tuple[Question, list[Printed]]:
    """Return the question without a closing run such as "(A) 3 (B) 5", and those options."""
    marks = list(_MARK.finditer(question.text))
    run: list[re.Match[str]] = []
    for mark in marks:
        letter, style = mark[mark.lastindex or 0], mark.lastindex
        if letter in "Aa" and (len(run) < 2 or style != 4):
            run = [mark]
        elif (
            run
            and ord(letter) == ord(run[-1][run[-1].lastindex or 0]) + 1
            and (style == run[0].lastindex or {style, run[0].lastindex} == {3, 4})
        ):
            run.append(mark)
    # "... from A. Find B. ..." is no list of options.
    if len(run) < 2 or (run[0].lastindex == 4 and not question.text[: run[0].start()].rstrip().endswith(tuple("?.:"))):
        return question, []
    # Nor is "Find (a) the slope, (b) the midpoint".
    if all(_PART.match(question.text, mark.end()) for mark in run) and "?" not in question.text[: run[0].start()]:
        text = question.text
        for mark in run:
            text = blanked(text, mark.span(), "&" * (mark is not run[0]))
        return attrs.evolve(question, text=text), []
    last_end = run[-1].end() + len(question.text[run[-1].end() :].split("\n")[0])
    ends = [*(mark.start() for mark in run[1:]), last_end]
    text = blanked(question.text, (run[0].start(), last_end))
    if heading := _HEADING.search(text[: run[0].start()].rstrip()):
        text = blanked(text, heading.span())
    for request in _TO_CHOOSE.finditer(text):
        text = blanked(text, request.span())
    stem = text[: run[0].start()].rstrip(" :\n")
    if stem[-1:].isalnum() and not _ASKS.search(stem):  # the options finish its last sentence
        text = f"{stem} __{text[len(stem) + 3 :]}"
    found = [Printed(mark[mark.lastindex or 0].upper(), (mark.end(), end)) for mark, end in zip(run, ends, strict=True)]
    return attrs.evolve(question, text=text), found


def choose_among(reader: Reader, options: list[Printed]) -> None:
    """Put a choice among printed options in place of the reader's query."""
    query, conditions = reader.queries[0], list[Term]()
    is_of_formulas = (
        isinstance(query, Rewrite)
        or getattr(query, "kind", "") == "inverse"
        or (isinstance(query, SolveFor) and not query.complex and not query.unknowns[1:])
    )
    if len(reader.queries) > 1 or not (is_of_formulas or isinstance(query, Value | Solutions | Choose)):
        raise reader.question.error(
            "a question with options must ask for one value, unlike", options[0].span, "unsupported"
        )
    sets = _as_sets(reader, query, options) if isinstance(query, Solutions) else None
    for option in options:
        with reader.at(reader.node, option.span):
            said = " ".join((reader.source().text or "").lower().strip(" .,;\n").split())
            if re.fullmatch(r"none(?: of (?:these|the above|them))?", said):
                if is_of_formulas or sets:
                    reader.doubts.append(reader.error("cannot weigh the option", "unsupported"))
                    continue
                conditions.append(build.negate(build.any_of(*conditions)))
            elif sets:
                conditions.append(sets[option])
            elif is_of_formulas:
                conditions.append(_is_the_formula(reader, query, option))
            else:
                conditions.append(
                    _is_right(reader, query, said, partial(reader.option, option.span, reader.wants[-1][0].sorts))
                )
            reader.state(Option(option.label, conditions[-1]))
    choice = Entailed(imaginary=getattr(query, "imaginary", None)) if is_of_formulas or sets else Choose()
    reader.queries = [attrs.evolve(choice, source=query.source, family=query.family)]


def _tokens(reader: Reader, option: Printed) -> list[Token]:
    said = reader.question.original[slice(*option.span)].rstrip(" .,;\n")
    return text_of(attrs.evolve(reader.question, text=" " * option.span[0] + said), reader.lexicon.books).tokens


def _is_the_formula(reader: Reader, query: Query, option: Printed) -> Term:
    term, *more = [token.term for token in _tokens(reader, option)] or [None]
    term = term.args[1] if term and term.op == "eq" and len(list(walk(term.args[0]))) <= 2 else term
    if (
        more
        or term is None
        or term.sort != "number"
        or (isinstance(query, Rewrite) and query.expression.sort != "number")
    ):
        raise reader.error("cannot compare the answer with the option", "unsupported")
    if isinstance(query, Rewrite):
        return build.eq(build.with_names(query.expression), term)
    if isinstance(query, Feature):
        return build.eq(build.substitute(term, {query.variable: query.function}), build.name(query.variable))
    assert isinstance(query, SolveFor)
    return build.substitute(build.all_of(*query.equations), {query.unknowns[0]: term})


def _as_sets(reader: Reader, query: Solutions, options: list[Printed]) -> dict[Printed, Term] | None:
    """Return the condition that each option is the whole set of solutions, unless each is only one value."""
    x, found, is_several = query.quantity, {}, False
    for option in options if x.op == "name" and query.where is not None else ():
        tokens = _tokens(reader, option)
        said = " ".join(token.word for token in tokens if token.term is None)
        parts = [_has(token, x) for token in tokens if token.term is not None]
        if re.fullmatch(
            r"(?:there (?:is|are) )?no (?:real )?(?:solutions?|values?)|∅|\\emptyset|all real numbers", said
        ):
            parts = [build.truth(not parts and said.startswith("all"))]
        elif said.startswith("none") or not (
            parts and re.fullmatch(r"(?:(?:,|and|or|only|all real numbers(?: except)?) ?)*", said)
        ):
            if said.startswith("none"):
                continue
            return None
        is_both = "or" not in said.split() and all(one.op != "eq" for one in parts)
        stated = build.all_of(*parts) if is_both else build.any_of(*parts)
        found[option] = build.eq(
            build.holds(query.where or build.TRUE), build.negate(stated) if "except" in said else stated
        )
        is_several |= len(parts) > 1 or parts[0].op != "eq"
    if is_several:
        reader.doubts.append(reader.error("cannot find the set of solutions among the options of", "unsupported"))
    return found if is_several else None


def _has(token: Token, x: Term) -> Term:
    """Return the condition that `x` is a number, is in an interval, or meets a condition."""
    assert token.term is not None
    if token.term.op == "tuple" and len(token.term.args) == 2:
        return in_interval(token, x)
    return token.term if token.term.sort == "truth" else build.eq(x, token.term)


def _is_right(reader: Reader, query: Query, said: str, read: Callable[[], Thing]) -> Term:
    if isinstance(query, Choose):
        label = " and ".join(sorted(re.findall(r"\b[A-Z]\b'*", reader.source().text or ""))) or str(read().term)
        if not any(isinstance(one, Option) and (one.group, one.label) == (query.group, label) for one in reader.facts):
            raise reader.error("cannot understand the option")
        return build.eq(build.name(query.group), build.word(label))
    assert isinstance(query, Value | Solutions)
    asked = query.quantity
    if said in ("yes", "no", "true", "false"):
        return asked if said in ("yes", "true") else build.negate(asked)
    said = re.sub(r"^(?:the|an?|quadrant) | (?:triangle|lines?|quadrant)$", "", said) if said != "same line" else said
    for word, holds in reader.words_for(asked).items():
        if said in (word.lower(), word.split()[0]):
            return holds
    value, wanted = read(), reader.wants[-1][1]
    if value.sort == "said":
        return value.term
    if value.sort == "number" and value.term.names and not value.label:
        reader.doubts.append(reader.error("cannot compare formulas with the option", "unsupported"))
    if isinstance(query, Solutions) and query.where is not None:
        parts = zip(*((asked.args, value.term.args) if asked.op == "tuple" else ([asked], [value.term])), strict=False)
        settings = {part.atom: given for part, given in parts if part.op == "name"}
        if settings.keys() != asked.names or query.over:
            raise reader.error("cannot compare the answer with the option", "unsupported")
        return build.substitute(query.where, settings)
    if decimals := re.fullmatch(r"-?\d*\.(\d+)(?: .*)?", said):
        if value.term.op == "number" and (query.decimals is not None or "distance" in str(asked)):
            half = Fraction(10) ** -len(decimals[1]) / 2
            return build.between(value.term - half, asked, value.term + half)
        reader.doubts.append(reader.error("cannot tell whether the answer has been rounded in", "ambiguous"))
    elif query.decimals is not None and value.term.op == "number":
        half = Fraction(10) ** -query.decimals / 2
        return build.between(value.term - half, asked, value.term + half)
    return reader.equality(wanted if isinstance(wanted, Thing) else Thing(value.sort, asked), value)
