"""From a question and its picture to facts: run the clauses, then see that nothing was left hanging."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import attrs

from reasoner._result import Status
from reasoner._runtime.errors import QuestionError
from reasoner._solve import solve
from reasoner._terms import Term
from reasoner._terms.term import walk
from reasoner.adapters.english.question import Question
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.function_facts import settle_functions
from reasoner.adapters.plane.phrases import choices, images, printed, sections
from reasoner.adapters.plane.phrases.roles import Roles
from reasoner.adapters.plane.phrases.tables import GRAMMAR
from reasoner.facts import Fact, Point, Query, Value

if TYPE_CHECKING:
    from reasoner.perception.images import Picture

CLAUSES = ("statement", "request", "aside")
# A problem is of the first family that has one of its formula functions.
_FAMILIES = {
    "turning points": "peaks valleys",
    "transformations": "reflect rotate translate dilate",
    "polygons": "polygon untangled",
    "circles and ellipses": "center radius radii tangent inside",
    "midpoints and sections": "midpoint along",
    "distances": "distance squared_distance length",
    "lines and slopes": "line slope slope_of collinear parallel perpendicular line_relation equation_of on",
}


def facts_of(question: Question, picture: Picture | None) -> list[Fact]:
    question, options = printed.printed_options(question)
    context = Context(question, GRAMMAR.parse(question, CLAUSES), picture)
    context.printed = options
    _note_lengths(context)
    # Statements come first, as a request may speak of what is only given after it.
    for context.asking in (False, True):
        for clause in context.parse.clauses:
            if clause.category == ("request" if context.asking else "statement"):
                context.earlier_curves = list(context.curves)
                context.value(clause)
    _doubt_run_on_clauses(context)
    context.catch_up()
    settle_functions(context)
    for table in (sections, images, choices):
        table.finish(context)
    if not context.queries:
        raise context.error("nothing is asked in", "no_query")
    queries = _rounded(context)
    if context.printed:
        queries = printed.among_printed(context, queries)
    unseen = _declare_points(context)
    _check_nothing_hangs(context, queries)
    family = context.family or _family([*queries, *context.facts])
    facts = [*context.facts, *(attrs.evolve(query, family=query.family or family) for query in queries)]
    _weigh_doubts(context, facts, unseen)
    return facts


def _family(facts: list[Fact]) -> str:
    used = {node.atom for fact in facts for node in walk(*_terms_in(fact)) if node.op == "call"}
    found = (family for family, functions in _FAMILIES.items() if not used.isdisjoint(functions.split()))
    return next(found, "coordinates" if any(isinstance(fact, Point) for fact in facts) else "algebra")


def _doubt_run_on_clauses(context: Context) -> None:
    """Clauses with nothing between them may be pieces of one that the rules do not cover."""
    clauses, tokens = context.parse.clauses, context.parse.tokens
    for before, after in pairwise(clauses):
        between = {token.word for token in tokens[before.end : after.start]}
        if {before.category, after.category} == {"request", "statement"} and between.isdisjoint({*",:(\n", "given"}):
            context.doubts.append(context.question.error("cannot tell how to take", context.parse.span(after)))


def _note_lengths(context: Context) -> None:
    """The points in a formula such as `AB = 5`."""
    for token in context.parse.tokens:
        for node in walk(token.term) if token.term else ():
            if node.op == "call" and node.atom == "distance":
                context.labels.update(dict.fromkeys(sorted(node.names), token.span))


def _rounded(context: Context) -> list[Query]:
    """A request to round that comes between the parts of a question is about the part before it."""
    queries, roundings = list(context.queries), context.question.roundings
    starts = [(query.source.span or (0, 0))[0] for query in queries]
    for rounding in roundings:
        before = [at for at, start in enumerate(starts) if start < rounding.span[0]]
        for_all = not before or (len(before) == len(queries) and len(roundings) == 1)
        for at in range(len(queries)) if for_all else before[-1:]:
            if queries[at].decimals not in (None, rounding.decimals):
                raise context.question.error("two different roundings are asked for, the second in", rounding.span)
            queries[at] = attrs.evolve(queries[at], decimals=rounding.decimals)
    return queries


def _declare_points(context: Context) -> list[QuestionError]:
    """Each lettered point is in the picture, or the words must describe it. Gives an error for each of the latter."""
    moved = context.kept(images.Motion).named
    # Words that give every point are still checked against a picture that is there.
    if context.labels and context.picture is not None:
        context.diagram.state_mentioned()
    declared = {fact.name for fact in context.facts if isinstance(fact, Point)}
    spoken_of = {name for fact in context.facts for term in _terms_in(fact) for name in term.names}
    if context.picture is not None:
        spoken_of &= moved | context.kept(Roles).described
    unseen = []
    for label, span in list(context.labels.items()):
        if label in declared:
            continue
        where = "is not in the picture" if context.picture else "is not given, and there is no picture"
        missing = QuestionError(f"point {label} {where}", "missing_point", span=span)
        if label not in spoken_of:
            raise missing
        if context.picture is not None and label not in moved:
            unseen.append(missing)
        context.facts.append(Point(label, source=context.question.source(span)))
    return unseen


def _terms_in(fact: Fact) -> list[Term]:
    values = attrs.astuple(fact, recurse=False)
    return [
        one for value in values for one in (value if isinstance(value, tuple) else [value]) if isinstance(one, Term)
    ]


def _check_nothing_hangs(context: Context, queries: list[Query]) -> None:
    for span in context.unused.values():
        raise context.question.error("cannot tell what to do with", span)
    asked = (fact for fact in (*context.facts, *queries) if not isinstance(fact, Point))
    used = {name for fact in asked for term in _terms_in(fact) for name in term.names}
    for label, span in context.kept(Roles).mentions.items():
        if label not in used:
            raise context.question.error("cannot understand", span)
    known = {getattr(fact, "name", "") for fact in context.facts}
    known.update(name for fact in context.facts for term in _terms_in(fact) for name in term.names)
    known.update(node.atom for fact in context.facts for node in walk(*_terms_in(fact)) if node.op.startswith("call"))
    bound = {"x", "y"} if context.curves else set()
    for query in queries:
        if isinstance(query, Value) and query.quantity.op == "name":
            name = query.quantity.atom
            in_pairs = any(
                name in token.term.names for token in context.parse.tokens if token.term and token.term.op == "tuple"
            )
            if name not in known or (name in bound and not in_pairs):
                raise context.question.error(
                    "nothing is said about", query.source.span or context.span, "missing_object"
                )


def _weigh_doubts(context: Context, facts: list[Fact], unseen: list[QuestionError]) -> None:
    """Where our own reading may be why there is no single answer, decline instead of blaming the problem."""
    if context.picture is not None and not context.looked:
        unseen = [context.error("cannot tell what the picture has to do with", "unused_picture")]
    rough = context.rough if any(map(_is_discrete, facts)) else None
    if not (context.doubts or unseen or rough):
        return
    status = solve(facts).status
    if status is Status.INCOMPLETE and unseen:
        raise unseen[0]
    if status in (Status.INCOMPLETE, Status.CONFLICT) and context.doubts:
        raise context.doubts[0]
    if status is Status.ESTIMATE and rough:
        raise rough


def _is_discrete(fact: Fact) -> bool:
    """Whether it asks for something that hangs on an exact equality, which no estimate can stand in for."""
    tests = ("on", "collinear", "parallel", "perpendicular", "line_relation", "tangent", "same_line")
    nodes = walk(fact.quantity) if isinstance(fact, Value) else ()
    return any(
        node.op in ("eq", "count") or node.atom in tests or str(node.atom).startswith(("is_", "classify"))
        for node in nodes
    )
