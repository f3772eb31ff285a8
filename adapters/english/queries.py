"""Turns what is asked for into queries."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from reasoner._runtime.errors import Span
from reasoner._terms import Term, build
from reasoner.adapters.english.chart import Chart
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import Lexicon, Sorts
from reasoner.adapters.english.question import Question
from reasoner.adapters.english.states import MEMBER, THINGS, fits
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.tokens import text_of
from reasoner.adapters.english.trees import Node, is_class, restricts
from reasoner.adapters.english.words import looked_up
from reasoner.facts import Choose, OneOf, Option, Query, Solutions, Value


class Queries(Context):
    lexicon: Lexicon
    moods: list[frozenset[str]]
    # The letter and the characters of each printed option that is still to be read.
    printed: Sequence[tuple[str, Span]] = ()
    queries: list[Query]
    wants: list[tuple[Node, Meaning]]

    def queries_for(self, value: Meaning) -> list[Query]:
        if isinstance(value, Thing):
            return [value.query or Value(value.term)]
        if isinstance(value, Several):
            is_lettered = len(value.members) > 1 and all(one.label for one in value.members)
            found = [(one, query) for one in value.members for query in self.queries_for(one)]
            return [attrs.evolve(query, label=one.label) if is_lettered else query for one, query in found]
        if not value.domain.listed:
            is_any = value.plural or (bool(self.printed) and "other" not in value.marks and self.node.lead.has("a"))
            return [value.as_query(Solutions)] if is_any else self.queries_for(value.one())
        candidates = value.candidates() if value.plural or value.tests else []
        if value.tests and candidates and all(thing.label for thing, _ in candidates):
            return [self.choice(candidates, plural=value.plural)]
        if (
            value.plural
            and any(met != build.TRUE for _, met in candidates)
            and all(one.sort == "number" for one, _ in candidates)
        ):
            name = build.name(self.fresh(value.domain.noun))
            return [
                Solutions(
                    name, where=build.any_of(*(build.all_of(met, build.eq(name, one.term)) for one, met in candidates))
                )
            ]
        return self.queries_for(Several(value.all()) if value.plural else value.one())

    def choice(self, candidates: list[tuple[Thing, Term]], *, plural: bool = False) -> Query:
        """Return the query for the letter of the candidate whose condition holds, or for all such letters."""
        if plural:
            letter = build.name(self.fresh("letter"))
            self.state(OneOf([letter.atom], [str(thing.label) for thing, _ in candidates]))
            each = (build.all_of(build.eq(letter, build.word(str(thing.label))), met) for thing, met in candidates)
            return Solutions(letter, where=build.any_of(*each))
        group = self.fresh("choice")
        for thing, met in candidates:
            self.state(Option(str(thing.label), met, group=group, box=self.box_of(thing)))
        return Choose(group)

    def words_for(self, asked: Term) -> tuple[str, ...]:
        """Return the words that a formula can have as its value, where they do not stand in it."""
        return ()

    def box_of(self, thing: Thing) -> tuple[float, float, float, float] | None:
        return None

    def _round(self) -> None:
        """A request to round that comes between the parts of a question is about the part before it."""
        queries, roundings = self.queries, self.question.roundings
        queries[:] = {attrs.evolve(query, source="?"): query for query in queries}.values()
        starts = [(query.source.span or (0, 0))[0] for query in queries]
        for rounding in roundings:
            before = [at for at, start in enumerate(starts) if start < rounding.span[0]]
            for_all = not before or (len(before) == len(queries) and len(roundings) == 1)
            for at in range(len(queries)) if for_all else before[-1:]:
                if queries[at].decimals not in (None, rounding.decimals):
                    raise self.question.error("two different roundings are asked for, the second in", rounding.span)
                queries[at] = attrs.evolve(queries[at], decimals=rounding.decimals)

    def apart(self, question: Question, sorts: Sorts) -> Thing:
        """Return the one thing that some other words stand for, such as a printed option."""
        readings = (
            one.phrases for one in Chart(looked_up(text_of(question), self.lexicon)).readings() if not one.unread
        )
        nodes = [phrases[0] for phrases in readings if len(phrases) == 1 and phrases[0].concept.role in THINGS]
        for node in [one for one in nodes if fits(one.sorts, sorts)][:1] or nodes[:1]:
            if isinstance(value := self.value(node, sorts), Thing):
                return value
        raise self.error("cannot understand")

    def option(self, span: Span, sorts: Sorts) -> Thing:
        text = " " * span[0] + self.question.original[span[0] : span[1]].rstrip(" .,;\n")
        return self.apart(attrs.evolve(self.question, text=text), sorts)

    def offered(self, node: Node) -> Meaning | None:
        is_open = is_class(node) or (node.has("vague") and not node.has("view"))
        if not (is_open and restricts(node) and node.descriptions and not node.filling("it")):
            return None
        for phrase in self.phrases:
            is_choice = (
                any(one.gap.has("or") for one in phrase.filling(MEMBER)) and phrase.written and not phrase.descriptions
            )
            if is_choice and phrase.sentence == node.sentence and fits(phrase.sorts, node.sorts):
                things = self.things(self.referent(phrase))
                named = [
                    attrs.evolve(one, label=one.label or member.token.text)
                    for one, member in zip(things, phrase.dependents, strict=False)
                ]
                return Kind(Domain(self, "one", named), False)
        has_none = any("none" in self.question.original[slice(*span)].lower() for _, span in self.printed)
        if (
            not self.printed
            or has_none
            or "card" in node.sorts
            or not any(one.finite and not one.has("shown") for one in node.descriptions)
            or not (node.parent or node).has("picks")
        ):
            return None
        options, self.printed = self.printed, []
        return Kind(
            Domain(
                self, "option", [attrs.evolve(self.option(span, node.sorts), label=label) for label, span in options]
            ),
            False,
        )
