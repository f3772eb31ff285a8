"""Reads a whole question: states what it says, asks what it asks, and sees that no phrase is left hanging."""

from __future__ import annotations

import attrs

from reasoner._result import Result, Status
from reasoner._solve import solve
from reasoner._terms import build
from reasoner.adapters.english.lexicon import ANY, Slot
from reasoner.adapters.english.mentions import Mentions
from reasoner.adapters.english.regrouping import regroup
from reasoner.adapters.english.states import HAS, IS, LIST, MEMBER
from reasoner.adapters.english.steps import is_a_step, names_the_method
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.english.tokens import BLANK
from reasoner.adapters.english.trees import (
    Node,
    has_two_scopes,
    is_bare,
    is_class,
    is_given,
    is_next_step,
    is_request,
    is_strained,
    names_nothing,
)
from reasoner.adapters.scenes import ASSUMING
from reasoner.facts import Choose, Fact, Solutions


def solved_as_asked(facts: list[Fact]) -> Result:
    return solve(facts, assume=ASSUMING.get())


class Reader(Mentions):
    """Reads one reading of a question through. Each scene has a subclass."""

    def begin(self) -> None:
        """Do what must come before any phrase is read."""

    def settle(self) -> None:
        """Give the queries their last form, once every phrase has been read."""

    def finish(self) -> None:
        """Complete the facts, once any printed options have been read too."""

    def salvage(self) -> None:
        """Complete such facts as there are, for a question that is declined."""

    def check(self, facts: list[Fact]) -> None:
        """Decline, where the reading itself may be why the facts give no single answer."""
        if self.doubts:
            result = solved_as_asked(facts)
            # Of a picture's things, that none fits says as little as no answer does.
            if result.status not in (Status.UNIQUE, Status.ESTIMATE) or (self.picture and result.answer == "{}"):
                raise self.doubts[0]

    def read(self, moods: list[frozenset[str]]) -> None:
        self.moods, self.queries, self.wants = moods, [], []
        regroup(self.phrases, self.nodes, moods, [token.word for token in self.text.tokens])
        for node in self.nodes:
            if has_two_scopes(node):
                raise self.question.error("cannot tell how far the operation reaches in", node.top.span, "ambiguous")
            if is_strained(node):
                self.doubts.append(self.question.error("cannot tell how to take", node.span))
        self.begin()
        # Statements come first, as a request may speak of what is only given after it.
        for phrase in sorted(self.phrases, key=is_request):
            with self.at(phrase):
                self._ask(phrase) if is_request(phrase) else self._tell(phrase)
        for phrase in self.phrases[::-1]:
            if not is_request(phrase) and phrase.concept.role not in ("predicate", "selector"):
                with self.at(phrase):
                    self.account_for(phrase)
        for node in (one for one in self.nodes if one.concept.test and BLANK in (one.token.term or build.ONE).names):
            self.wants.append((node, Thing("number", build.name(BLANK))))  # "it passes through (0, ___)"
        # What is asked for twice, as in "Find it, and give it as a pair", is asked for once.
        self.wants.sort(key=lambda want: want[0].at)
        self.wants = list({id(value): (node, value) for node, value in self.wants[::-1]}.values())[::-1]
        for node, value in self.wants:
            if is_a_step(self, node):
                if isinstance(value, Kind) and value.domain.listed and value.tests and node not in self.taken:
                    raise self.question.error("cannot tell what to do with", node.span)
            else:
                used = [
                    one.span
                    for one, taker in self.taken.items()
                    if taker.top is node.top and one.concept.test and one.parent is None
                ]
                spans = [node.span, *(used if node.has("asks") and not any(one.written for one in node.walk()) else ())]
                with self.at(node, (min(start for start, _ in spans), max(end for _, end in spans))):
                    self.queries += [attrs.evolve(one, source=self.source()) for one in self.queries_for(value)]
        self.catch_up()
        if not self.queries:
            raise self.error("nothing is asked in", "no_query")
        self._round()
        self.settle()
        self._check_requests()

    def _check_requests(self) -> None:
        """Decline where the request was passed over, or where its answer would only repeat its own words."""
        strained = [one for one in self.doubts if one.code == "unread_words"]
        if strained and self.queries[1:] and len({node.sentence for node, _ in self.wants}) > 1:
            raise strained[0]  # one of the requests may only lead up to the other
        if not (any(map(is_request, self.phrases)) or self.mentions("?")):
            self.doubts.append(self.error("cannot tell what is asked in"))
            if self.mentions("choose", "select", "tick") and not any(isinstance(one, Choose) for one in self.queries):
                raise self.doubts[-1]
        told = [node for node, _ in self.wants if not (is_request(node.top) or is_a_step(self, node))]
        if told[1:] and told[0].has("does") and is_next_step(told[-1]):
            raise self.question.error("cannot tell what is to be worked on in", told[-1].span, "ambiguous")
        bare = [node for node, _ in self.wants if is_request(node.top) and names_nothing(node.top)]
        if bare and self.queries[1:] and self.wants[1:]:
            raise self.question.error("cannot tell whether something more is asked for by", bare[0].span, "ambiguous")
        is_told = not any(isinstance(value, Thing) and value.sort in ("truth", "word") for _, value in self.wants)
        if is_told and any({"yes/no", "?"} <= mood for mood in self.moods):
            self.doubts.append(self.error("cannot tell what is asked in"))  # what is in question may have been stated
        asked = {node.sentence for node, _ in self.wants}
        for phrase in self.phrases:
            is_passed = phrase.sentence not in asked and phrase.concept.role == "thing" and phrase not in self.taken
            if is_passed and "___" in self.moods[phrase.sentence]:
                raise self.question.error("cannot tell what the blank stands for, beside", phrase.span)
        for (node, _), query in zip(self.wants, self.queries, strict=False):
            stated = getattr(query, "where", None) or getattr(query, "quantity", build.TRUE)
            around = self.nodes if (node.top.has("picks") or self.picture) and not node.dependents else node.top.walk()
            numerals = {one.token.term for one in around if one.concept.test and "figure" in one.sorts}
            is_echo = stated in numerals or (
                stated.op == "eq" and stated.args[0].op == "name" and stated.args[1] in numerals
            )
            is_computed = any(one.has("does") for one in node.walk()) or any(one.has("does") for one in self.taken)
            is_vague = node.has("vague", "view") and not (is_computed or (node.filling("it") and not node.many))
            typed = (build.eq(getattr(query, "quantity", stated), one.term) for one in self.text.tokens if one.term)
            if (is_echo and is_vague) or (self.picture and isinstance(query, Solutions) and stated in list(typed)):
                raise self.question.error("there is nothing to work out in", node.span)

    def recover(self, phrase: Node) -> None:
        """State what one phrase of a declined question says."""
        with self.at(phrase):
            self._tell(phrase)
            if "truth" in phrase.sorts and self.is_loose(phrase):
                self.affirm(phrase, self.value(phrase))

    def _tell(self, phrase: Node) -> None:
        """State what an unjoined phrase says."""
        before = [one for one in self.phrases if one.sentence == phrase.sentence and one.at < phrase.at]
        asker = next((one for one in reversed(before) if is_request(one) or one.lead.has("if")), None)
        if asker and is_request(asker) and not phrase.lead.has("if"):
            is_closed = any(slot.claim for slot in asker.concept.slots.values())
            # In "how many cells could it visit", what follows is the condition.
            is_closed |= asker.has("wh") and asker.has("does") and phrase.lead.has("do")
            if (is_closed and not is_given(phrase)) or (phrase.concept.role == "predicate" and not phrase.has("shown")):
                raise self.error("cannot tell whether this is asked or stated:")
        if before and not phrase.lead.keys and not phrase.written:
            self.doubts.append(self.error("cannot tell how to take"))
        if phrase.concept.role in ("predicate", "selector"):
            self._tell_of_another(phrase)
        elif not is_bare(phrase) or any(map(self.is_before_blank, phrase.filling(HAS))):
            self.value(phrase)

    def _tell_of_another(self, phrase: Node) -> None:
        """State a predicate whose subject is elsewhere, as in "Degree 3. Passes through (1, 2)."."""
        if phrase.has("shown") and not (phrase.concept.means or phrase.dependents):
            return
        is_predicate = phrase.concept.role == "predicate"
        is_said = (
            phrase.dependents
            or phrase.words[1:]
            or (phrase.lead.has("be", "have", ":") and "wh" not in self.moods[phrase.sentence])
        )
        if phrase.has("narrows") or not (phrase.has("shown") or (is_predicate and is_said)):
            raise self.error("cannot tell what is meant by")
        if not (phrase.has("shown") or phrase.lead.has("it") or phrase is self._opening(phrase)):
            self.doubts.append(self.error("cannot tell what is"))
        subject = self.meant(Slot(phrase.sorts, many=phrase.has("joint")), is_pronoun=True)
        self.tell(phrase, subject) if is_predicate else self._picked(phrase, subject)

    def _opening(self, phrase: Node) -> Node:
        return next(one for one in self.phrases if one.sentence == phrase.sentence)

    def _have(self, link: Node, owner: Meaning) -> None:
        """A feature with a blank for its value is asked for."""
        if self.is_before_blank(link) and self.stating and all(map(is_bare, link.descriptions)):
            self.wants.append((link, self._feature(link, owner)))
        else:
            super()._have(link, owner)

    def _ask(self, phrase: Node) -> None:
        if (not phrase.dependents and names_the_method(self, phrase)) or self._asks_again(phrase):
            return
        asked = (one for one in self.phrases if one.sentence == phrase.sentence and one.at < phrase.at)
        if phrase.lead.preposition == "to" and any(one.has("picks") and one.has("wh") for one in asked):
            raise self.error("cannot tell whether this is asked for too:")  # "in which quadrant do you look to find B"
        if phrase.concept.means is not None:
            value = self.value(phrase)
            if phrase.has("counts") and not phrase.descriptions:
                raise self.error("cannot tell what is to be counted in")
            self.wants.append(
                (phrase, attrs.evolve(self.kind(value), plural=True).size() if phrase.has("counts") else value)
            )
            return
        nodes = phrase.filling("it")
        if nodes[1:] and not any(one.gap.has("and", "then") or one.has("step") for one in nodes):
            raise self.error("cannot tell whether several things are asked for in")
        if nodes and phrase.has("inverts") and "?" not in self.moods[phrase.sentence]:
            is_sole = phrase is self._opening(phrase) and sum(map(is_request, self.phrases)) == 1
            if not is_sole or names_nothing(phrase):
                raise self.error("cannot tell whether this is asked or stated:")
        for node in nodes:
            if phrase.concept.slots["it"].claim:
                if node.lead.has("a") and not node.lead.has("there"):  # what is asked may have been taken as stated
                    self.doubts.append(self.error("cannot tell what is asked in", "ambiguous"))
                self.wants.append((node, Thing("truth", self.condition(node))))
                continue
            if phrase.words[0] == "=" and is_class(node) and node.descriptions and not node.written:
                raise self.error("cannot understand")  # the equals sign belongs to something nearer
            if phrase.words[0] == "for" and any(one.finite for one in node.filling(IS)):
                raise self.error("cannot understand")  # in "for which k is the sum 4", k is not the sum
            is_list = node.concept is LIST and not node.written and all(one.has("shown") for one in node.descriptions)
            if is_list and any(one.gap.preposition and not one.gap.has("and") for one in node.filling(MEMBER)):
                raise self.error("cannot tell whether several things are asked for in")
            for part in node.filling(MEMBER) if is_list else [node]:
                with self.at(part):
                    self.want(part, is_first=part.span[0] == nodes[0].span[0])

    def _asks_again(self, request: Node) -> bool:
        """Return whether a request only calls for the answer to the one before it: "How many? Give the number."."""
        earlier = [node for node, _ in self.wants if not node.top.has("soft")]
        if not (earlier and names_nothing(request)) or any(map(self._outcome, request.filling("it"))):
            return False
        is_number = "number" in earlier[-1].sorts and "card" not in earlier[-1].sorts
        is_pronoun = all(ANY in one.concept.sorts for one in request.dependents)
        is_claim = any(slot.claim for one in (earlier[-1].top, request) for slot in one.concept.slots.values())
        if is_claim or not (is_number or is_pronoun) or request.words == ["solve"]:
            raise self.error("cannot tell whether something more is asked for by", "ambiguous")
        return True
