"""Turns what is asked for into queries."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from reasoner._runtime.errors import Span
from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.english.chart import Chart
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import Lexicon, Proviso, Sorts
from reasoner.adapters.english.question import Question
from reasoner.adapters.english.states import MEMBER, THINGS, fits
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.trees import Node, is_class, restricts
from reasoner.adapters.english.words import cues_in, looked_up
from reasoner.facts import Choose, OneOf, Option, Query, Solutions, Value


class Queries(Context):
    lexicon: Lexicon
    moods: list[frozenset[str]]
    # The letter and the characters of each printed option that is still to be read.
    printed: Sequence[tuple[str, Span]] = ()
    queries: list[Query]
    wants: list[tuple[Node, Meaning]]

    def cues(self, name: str) -> list[Span]:
        """Return the characters of each cue of this name, those in instructions included."""
        return [span for meaning, span in cues_in(self.question.original, self.lexicon.books) if meaning == name]

    def mind_provisos(self) -> None:
        """Decline words that were passed over, where they turn out to matter."""
        used = {word for node in self.nodes for word in node.words}
        for one, span in cues_in(self.question.text, self.lexicon.books):
            is_passed = self.question.text[slice(*span)].split()[0].lower() not in used
            if isinstance(one, Proviso) and is_passed and one.matters(self):
                raise self.question.error(one.problem, span)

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
        members = value.domain.members() if (groups := value.groups()) else []
        if groups and all(one.label for one in members):
            labels = (" and ".join(str(members[at].label) for at in group) for group in groups)
            each = [Thing("group", build.TRUE, label=label) for label in labels]
            return [self.choice(list(zip(each, groups.values(), strict=True)))]
        is_left = "other" in value.marks and value.domain.other() is None
        candidates = value.candidates() if value.plural or value.tests or is_left else []
        if (value.tests or value.joint or is_left) and candidates and all(thing.label for thing, _ in candidates):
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
        if not candidates:
            raise self.error("there is nothing to choose from, for", "missing_object")
        if plural:
            letter = build.name(self.fresh("letter"))
            self.state(OneOf([letter.atom], [str(thing.label) for thing, _ in candidates]))
            each = (build.all_of(build.eq(letter, build.word(str(thing.label))), met) for thing, met in candidates)
            return Solutions(letter, where=build.any_of(*each))
        group = self.fresh("choice")
        for thing, met in candidates:
            self.state(Option(str(thing.label), met, group=group, box=self.box_of(thing)))
        return Choose(group)

    def words_for(self, asked: Term) -> dict[str, Term]:
        """Return each word that a formula can have as its value, with the condition under which it does."""
        return {node.atom: build.eq(asked, node) for node in walk(asked) if node.op == "word"}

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
        readings = Chart(looked_up(question, self.lexicon)).readings()
        nodes = [one.phrases[0] for one in readings if len(one.phrases) == 1 and not one.unread]
        nodes = [one for one in nodes if one.concept.role in (*THINGS, "predicate") and not one.has("detail")]
        for node in [one for one in nodes if fits(one.sorts, sorts)][:1] or nodes[:1]:
            if node.concept.role == "predicate" and self.wants and isinstance(asked := self.wants[-1][1], Thing):
                node.gap = node.lead
                return Thing("said", self.weighed(self._claim_any, [node], asked))  # "greater than 10"
            if node.concept.role in THINGS and isinstance(value := self.value(node, sorts), Thing):
                return value
        raise self.error("cannot understand")

    def option(self, span: Span, sorts: Sorts) -> Thing:
        text = " " * span[0] + self.question.original[span[0] : span[1]].rstrip(" .,;\n")
        return self.apart(attrs.evolve(self.question, text=text), sorts)

    def _label(self, alternative: Node) -> str | None:
        """Return what to call one of several alternatives: its one letter, or else as it is written."""
        letters = [label for one in alternative.walk() for label in one.token.labels]
        return letters[0] if len(letters) == 1 else alternative.token.text if alternative.written else None

    def offered(self, node: Node) -> Meaning | None:
        is_open = is_class(node) or (node.has("vague") and not node.has("view"))
        if not (is_open and restricts(node) and node.descriptions and not node.filling("it")):
            return None
        for phrase in self.phrases:
            is_choice = any(one.gap.has("or") for one in phrase.filling(MEMBER)) and not phrase.descriptions
            if is_choice and phrase.sentence == node.sentence and fits(phrase.sorts, node.sorts):
                things = self.things(self.referent(phrase))
                named = [
                    attrs.evolve(one, label=one.label or self._label(member))
                    for one, member in zip(things, phrase.dependents, strict=False)
                ]
                return Kind(Domain(self, "one", named), False)
        has_none = any("none" in self.question.original[slice(*span)].lower() for _, span in self.printed)
        if (
            not self.printed
            or has_none
            or "card" in node.sorts
            or ("digit" in node.sorts and any(one.concept.role == "selector" for one in node.walk()))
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
