"""Options that are printed after the question, such as "(A) 3 (B) 5"."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import attrs

from reasoner._runtime.errors import QuestionError, Span
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.question import Question, blanked
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, line_of
from reasoner.adapters.plane.phrases.base import GRAMMAR, itself, rules
from reasoner.adapters.plane.phrases.referents import written_curve
from reasoner.facts import Choose, Option, Query, Solutions, Value

_MARK = re.compile(
    r"(?<!\S)\(([A-Ha-h])\)|(?<![^\s])([A-Ha-h])\)|(?:^|(?<=\n))[ \t]*([A-Ha-h])[.:](?=\s)|(?<=\s)([A-H])\.(?=\s)"
)
_HEADING = re.compile(r"\b(?:options|choices|answer choices)\s*:\s*\Z", re.IGNORECASE)


class Printed(NamedTuple):
    label: str
    span: Span


def printed_options(question: Question) -> tuple[Question, list[Printed]]:
    """The question without a closing run such as "(A) 3 (B) 5", and those options."""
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
    if len(run) < 2 or (run[0].lastindex == 4 and not re.search(r"[?.:]\s*\Z", question.text[: run[0].start()])):
        return question, []
    last_end = run[-1].end() + len(question.text[run[-1].end() :].split("\n")[0])
    ends = [*(mark.start() for mark in run[1:]), last_end]
    text = blanked(question.text, (run[0].start(), last_end))
    if heading := _HEADING.search(text, 0, run[0].start()):
        text = blanked(text, heading.span())
    found = [Printed(mark[mark.lastindex or 0].upper(), (mark.end(), end)) for mark, end in zip(run, ends, strict=True)]
    return attrs.evolve(question, text=text), found


def read_option(context: Context, option: Printed, category: str) -> Term:
    start, end = option.span
    text = " " * start + context.question.original[start:end].rstrip(" .,;\n")
    parse = GRAMMAR.parse(attrs.evolve(context.question, text=text), [category])
    if len(parse.clauses) != 1:
        raise context.question.error("cannot understand the option", option.span)
    whole, context.parse = context.parse, parse
    try:
        value: Term = context.value(parse.clauses[0])
        return value
    finally:
        context.parse = whole


_WORD_ANSWERS = {
    "slope_of": ("undefined",),
    "compare": ("greater than", "less than", "equal to"),
    "line_relation": ("parallel", "perpendicular", "neither", "same line"),
    "quadrant": ("I", "II", "III", "IV", "origin", "x-axis", "y-axis"),
    "classify": ("square", "rectangle", "rhombus", "parallelogram", "trapezoid", "kite", "quadrilateral"),
    "classify_by_sides": ("equilateral", "isosceles", "scalene"),
    "classify_by_angles": ("right", "acute", "obtuse"),
}
rules("printed_value", ("{quantity}", itself), ("{point}", itself), ("{setting}", lambda _, setting: setting[1]))


def _matches(context: Context, query: Value, option: Printed) -> Term:
    asked = query.quantity
    said = " ".join(context.question.original[slice(*option.span)].lower().strip(" .,;\n").split())
    said = re.sub(r"^(?:the|an?|quadrant) | (?:triangle|lines?)$", "", said) if said != "same line" else said
    for word in _WORD_ANSWERS.get(asked.atom if asked.op == "call" else "", ()):
        if said in (word.lower(), word.split()[0]):
            return build.eq(asked, build.word(word))
    if said in ("yes", "no", "true", "false"):
        return asked if said in ("yes", "true") else build.negate(asked)
    if curve := context.notes.get("equations", {}).get(asked):
        return _same_curve(context, curve, option)
    value = read_option(context, option, "printed_value")
    decimals = re.fullmatch(r"-?\d*\.(\d+)(?: .*)?", said)
    places = len(decimals[1]) if decimals else query.decimals
    if places is not None and value.op == "number" and (query.decimals is not None or "distance" in str(asked)):
        half = Fraction(10) ** -places / 2
        return build.between(value - half, asked, value + half)
    return build.eq(asked, value)


def _same_curve(context: Context, curve: Curve, option: Printed) -> Term:
    other = read_option(context, option, "printed_curve")
    if curve.kind == "function" and other.args[0] in (build.name("y"), call(curve.name, build.name("x"))):
        gap = curve.term - build.substitute(other.args[1], {"x": build.symbol("x")})
        return build.eq(call("leading", gap), 0)
    written = written_curve(context, other)
    if curve.kind in ("circle", "ellipse"):
        return build.all_of(
            *(build.eq(call(part, curve.term), call(part, written.term)) for part in ("center", "radii"))
        )
    return call("same_line", line_of(context, curve), line_of(context, written))


rules(
    "printed_curve",
    ("{curve_equation}", itself),
    ("{expression}", lambda _, expression: Term("eq", (build.name("y"), expression))),
)


def offer(context: Context, condition: Callable[[Printed], Term]) -> None:
    """Each printed option, right only if its condition holds."""
    conditions: dict[Printed, Term] = {}
    for option in context.printed:
        with context.at(option.span):
            if re.fullmatch(r"\W*none(?: of (?:these|the above|them))?\W*", context.source().text or "", re.IGNORECASE):
                conditions[option] = build.negate(build.any_of(*conditions.values()))
            else:
                conditions[option] = condition(option)
            context.state(Option(option.label, conditions[option]))
    context.printed = []


def among_printed(context: Context, queries: list[Query]) -> list[Query]:
    query = queries[0]
    if len(queries) > 1 or not isinstance(query, Value | Solutions | Choose) or getattr(query, "where", None):
        raise QuestionError(
            "printed options need a question that asks for one value", "unsupported", span=context.printed[0].span
        )
    if isinstance(query, Choose):
        offer(context, lambda option: _names_choice(context, query.group, option))
    else:
        offer(context, lambda option: _matches(context, Value(query.quantity, decimals=query.decimals), option))
    return [Choose(source=query.source, family=query.family)]


def _names_choice(context: Context, group: str, option: Printed) -> Term:
    label = " and ".join(sorted(re.findall(r"\b[A-Z]\b'*", context.question.original[slice(*option.span)])))
    if not any(isinstance(fact, Option) and (fact.group, fact.label) == (group, label) for fact in context.facts):
        raise context.error("cannot understand the option")
    return build.eq(build.name(group), build.word(label))
