"""Accounts for each phrase that only mentions something: it is asked for, used, a remark, or else declined."""

from __future__ import annotations

import re
from itertools import repeat

import attrs

from reasoner._terms import build
from reasoner.adapters.english.lexicon import ANY, STRONG
from reasoner.adapters.english.queries import Queries
from reasoner.adapters.english.statements import ANYTHING
from reasoner.adapters.english.states import COUNTS, IS, LIST, MEMBER
from reasoner.adapters.english.things import Kind, Meaning, Thing, Values
from reasoner.adapters.english.trees import (
    Node,
    has_idle_value,
    has_verb,
    is_bare,
    is_class,
    is_hedged,
    is_next_step,
    is_request,
    only_shows,
)

# What follows one of these belongs to something else.
_BINDING = frozenset({"than", "to", "by", "between", "before", "after", "into", "without", "per"})
_EITHER_BLANK = re.compile(r"__ ?,? (?:and|or) (?:x ?= ?)?__")
_SPATIAL = STRONG - {"from", "to", "by", "through", "between", "about", "along", "against", "after"}


class Mentions(Queries):
    @property
    def asking(self) -> bool:
        top = self.node.top
        return is_request(top) or ("?" in self.moods[top.sentence] and self.is_loose(top))

    def stands_alone(self, phrase: Node, value: Meaning) -> bool:
        """Return whether a mere mention of this is a statement, as that of a curve's equation may be."""
        return False

    def is_before_blank(self, node: Node) -> bool:
        after = [token.word for token in self.text.tokens if token.span[0] >= node.span[1]][:2]
        return after[:1] == ["___"] or after in (["at", "___"], ["of", "___"])

    def _follows_blank(self, node: Node) -> bool:
        return [token.word for token in self.text.tokens if token.span[1] <= node.span[0]][-1:] == ["___"]

    def want(self, node: Node, *, is_first: bool = True) -> None:
        """Ask for what a phrase stands for."""
        if node.parent and node.parent.has("picks") and any(one.gap.has("'s") for one in node.filling("it")):
            raise self.error("cannot understand")  # "which card's number" asks for a card
        if outcome := self._outcome(node):
            self.wants.append((node, self.value(outcome)))
            return
        asker, has_blanks = node.parent, _EITHER_BLANK.search(self.question.original)
        slot = asker.concept.slots.get("it") if asker else None
        value = self.value(node, slot.sorts if slot else ANYTHING)
        if asker and asker.has("picks") and ("parts" in node.sorts or (node.concept.test and "figure" in node.sorts)):
            raise self.error("cannot understand")
        # In "the midpoint of A, B and C", C is no second thing to find.
        is_point = node.written and "point" in node.sorts and node.concept.role != "noun"
        is_input = node.lead.preposition == "at" and isinstance(value, Thing) and value.term.op == "number"
        is_input |= bool(node.concept.test and asker and asker.has("wh") and node.gap.preposition == "for")
        is_input |= "vector" in node.sorts and node.has("does")  # "7 below" is half of a description
        if is_input or self._is_told(node, value) or (is_point and not is_first and not self.wants[-1][0].written):
            raise self.error("there is nothing to work out in")
        if asker and node.concept.test and isinstance(value, Thing) and value.term.op == "name":
            before, after = self.word_at(node.at - 1), self.word_at(node.at + 1)
            is_every = asker.words[0] == "for" or after == "values" or before in ("can", "could") or has_blanks
            value = Kind(Values(self, "value", [value]), True) if is_every else value  # "for which x"
        if node.many and isinstance(value, Kind) and self._follows_blank(node):
            value = value.size()  # "it has ___ roots"
        elif has_blanks and isinstance(value, Kind) and "number" in node.sorts:
            value = attrs.evolve(value, plural=True)
        self.wants.append((node, value))

    def _outcome(self, node: Node) -> Node | None:
        """Return the calculation that a vague request is about: "Multiply them. What number results?"."""
        steps = [one for one in self.phrases if one.concept.role == "thing" and "number" in one.sorts]
        steps = [one for one in steps if one.has("does") or (one.filling("it") and not one.has("vague", "verb"))]
        steps = [
            one for one in steps if not (is_request(one) or one in self.taken or one is node) and self.is_loose(one)
        ]
        if len(steps) != 1 or any(one.role != COUNTS and not one.has("shown") for one in node.dependents):
            return None
        is_operand = (
            (is_class(node) or node.has("vague")) and node.many and steps[0].lead.has("if") and steps[0].has("does")
        )
        if not (is_operand or (node.has("vague") and "number" in node.sorts and not node.many)):
            return None
        if is_operand:
            self.value(node)
        self.taken[steps[0]] = node
        return steps[0]

    def _is_told(self, node: Node, value: Meaning) -> bool:
        """Return whether a phrase comes with its own value, as "the slope 2" and "7" do."""
        if node.written:
            is_numeral = node.written == "value" and node.token.text.lstrip("-").replace(".", "").isalnum()
            is_number = is_numeral and "number" in node.sorts and isinstance(value, Thing) and value.term.op == "number"
            return is_number or (node.concept is LIST and "figure" in node.sorts)
        is_named = self.picture and node.concept.role == "noun" and node.sorts == {"point"}
        if is_named or (isinstance(value, Kind) and value.tests):
            return False  # the value picks one out
        values = (one for one in node.filling(IS) if one.written == "value")
        given = (one.token.term for one in values if not (one.finite or is_hedged(one)))
        return any(term and not term.names and term.op != "call" for term in given)

    def account_for(self, phrase: Node) -> None:
        parts = phrase.filling(MEMBER)
        if phrase in self.taken or "placing" in phrase.sorts or (parts and all(one in self.taken for one in parts)):
            return
        is_loose = self.is_loose(phrase)
        if is_loose and self._is_bound(phrase):
            raise self.error("cannot tell what to do with")
        is_remark = is_loose and self.is_remark(phrase)
        is_claim = phrase.sorts == {"truth"} and phrase.concept.role == "thing"
        if self._is_asked(phrase, is_loose=is_loose, is_remark=is_remark):
            nouns = (one for one in phrase.walk() if one is not phrase and one.concept.role == "noun")
            if any(self.is_before_blank(one) for one in nouns):
                raise self.error("cannot tell what the blank stands for in")
            if not self._is_beside_the_blank(phrase):
                raise self.error("cannot tell what the blank stands for, beside")
            self.want(phrase)
            return
        is_plain = phrase.written or is_claim or (is_class(phrase) and not phrase.descriptions)
        if is_loose and not (is_plain or "there" in self.moods[phrase.sentence] or any(map(only_shows, phrase.walk()))):
            # What was said of it may have been passed over, so it is not the problem that is to blame.
            self.doubts.append(self.error("cannot tell what is said of"))
        if is_loose and not (is_remark and is_bare(phrase) and not is_claim) and not self._is_echo(phrase):
            self._state_mention(phrase, is_remark=is_remark)

    def _is_beside_the_blank(self, phrase: Node) -> bool:
        """Return whether a blank before a phrase stands for it, as in "___ is the slope"."""
        tokens = self.text.tokens
        for at in (at for at, token in enumerate(tokens[:-1]) if token.word == "___"):
            start, end = tokens[at].span
            if tokens[at + 1].span[0] == phrase.span[0] and (phrase.many or "word" in phrase.sorts):
                return True  # "it has ___ walls", "in the ___ quadrant"
            if end < phrase.span[0] and "." not in self.question.text[end : phrase.span[0]]:
                return tokens[at + 1].word in ("is", "are", "=") and not any(
                    one.sentence == phrase.sentence and one.span[1] <= start for one in self.phrases
                )
        return True

    def requests_in(self, phrase: Node) -> list[Node]:
        """Return what is asked for in the same sentence."""
        return [node for node, _ in self.wants if node.sentence == phrase.sentence]

    def _is_bound(self, phrase: Node) -> bool:
        """Return whether a phrase's preposition shows that it should have been part of another."""
        lead, follows = phrase.lead, any(one.at < phrase.at for one in self.requests_in(phrase))
        is_marked = (
            lead.has("besides")
            or lead.preposition in _BINDING
            or (lead.preposition == "of" and follows and not lead.has(","))
            or (lead.preposition == "from" and follows and lead.has("be"))
        )
        return is_marked and not lead.has("verb", "noun") and bool(phrase.written or phrase.concept.role != "thing")

    def _is_asked(self, phrase: Node, *, is_loose: bool, is_remark: bool) -> bool:
        """Return whether a phrase is asked for without a request of its own, as in "Slope of AB?"."""
        mood, term, lead, role = self.moods[phrase.sentence], phrase.token.term, phrase.lead, phrase.concept.role
        is_all = self.phrases == [phrase] and bool(phrase.descriptions) and not has_verb(phrase) and not phrase.written
        is_all &= not self.mentions("=")  # "..., r = ?" asks for something else
        is_plain = role == "noun" and "number" not in phrase.sorts and "wh" not in mood and not is_all
        is_formula = term and (term.args or term.names) and "number" in phrase.sorts and role != "list"
        if "truth" in phrase.sorts or is_plain or (phrase.written and role == "list") or phrase.has("detail"):
            return False
        if any(only_shows(said) for one in phrase.filling(MEMBER)[1:] for said in one.descriptions):
            return False  # "... with slope 2 and the intercept shown"
        if (phrase.written == "value" and not is_formula) or (lead.has("use") and not lead.has("request", "to")):
            return False
        if phrase.written == "name" and any(one.lead.preposition == "to" for one in self.phrases if one.at > phrase.at):
            return False  # "A to B"
        if phrase.has("step") and is_loose and all(node.at < phrase.at for node, _ in self.wants):
            return True
        if requests := self.requests_in(phrase):  # "Count the walls and the number of open cells."
            is_added = lead.has("and") and not (lead.has("verb", "if") or lead.preposition)
            follows = any(one.at < phrase.at and one.has("asks") for one in requests)
            is_next = is_next_step(phrase) and not phrase.has("moves")
            if all(one.at > phrase.at and one.lead.keys == {"and"} and not is_request(one.top) for one in requests):
                return is_loose and role == "thing"  # "centre and radius?"
            return is_loose and role == "thing" and (is_next or (is_added and follows and bool(phrase.filling("it"))))
        is_question = not mood.isdisjoint(("?", "wh"))
        is_told = any(one.finite or (one.role == IS and one.written == "value") for one in phrase.descriptions)
        is_open = (
            is_loose
            or (is_all and role == "noun" and self.picture is None)
            or (is_question and not (phrase.written or is_told))
        )
        is_answered = self.wants or (is_remark and not is_question and any("?" in one for one in self.moods))
        return is_open and (not is_answered or (is_question and not is_remark))

    def _is_echo(self, phrase: Node) -> bool:
        """Return whether a word such as "the equation" only points at something that is written out."""
        is_vague = phrase.has("vague") and ANY not in phrase.concept.sorts and not phrase.dependents
        is_placed = phrase.lead.preposition in _SPATIAL
        return is_vague and not is_placed and any(one.written for one in self.antecedents(phrase.sorts | {"truth"}))

    def _state_mention(self, phrase: Node, *, is_remark: bool) -> None:
        value = self.value(phrase)
        if self.stands_alone(phrase, value):
            return
        kind = value if isinstance(value, Kind) and (ANY not in phrase.sorts or phrase.dependents) else None
        if kind and (kind.count is not None or phrase.lead.has("there") or (kind.joint and not is_remark)):
            kind.exists()
        elif "truth" in phrase.sorts:
            self.affirm(phrase, value)
        elif not is_remark or has_idle_value(phrase):
            raise self.error("cannot tell what to do with")

    def affirm(self, phrase: Node, value: Meaning) -> None:
        """State an equation, or each of a list of them. A definition has been stated already."""
        members = phrase.filling(MEMBER)
        truths = [one.seen_as("truth") for one in self.things(value)]
        if any(one.gap.has("or") for one in members):
            if None in truths:
                raise self.error("cannot understand")
            truths = [build.any_of(*filter(None, truths))]
        for truth, node in zip(truths, members if len(members) == len(truths) else repeat(phrase), strict=False):
            with self.at(node):
                self.claim(truth)

    def is_remark(self, phrase: Node) -> bool:
        """Return whether a mention may only be pointing at the picture, or at the method."""
        lead, role, nodes = phrase.lead, phrase.concept.role, list(phrase.walk())
        is_shown = any(node.has("shown") for node in nodes) or (lead.has("use") and self.picture is not None)
        is_source = lead.preposition == ("for" if role == "noun" else "from")  # "..., from its intercepts"
        is_shown |= is_source and phrase.many and not phrase.dependents and self.picture is not None
        is_early = all(phrase.at < node.at for node in self.requests_in(phrase))
        is_asked = bool(self.wants) or any("?" in mood for mood in self.moods[: phrase.sentence])
        is_last = is_asked and all(node.at < phrase.at for node, _ in self.wants)
        is_feature = role == "thing" and not (is_shown or phrase.has("vague"))
        is_fragment = self.moods[phrase.sentence].isdisjoint(("verb", "finite"))
        selectors = [one for one in nodes if one.concept.role == "selector" and not one.has("shown")]
        adjectives = [one for one in phrase.descriptions if one.concept.role == "predicate" and not one.dependents]
        says_more = (
            lead.preposition in {*_SPATIAL, "after"} and not lead.has("noun"),
            phrase.has("detail") or any(node.has("does") for node in nodes),
            phrase.has("verb") and lead.has("if") and not is_early,  # "which values make it vanish"
            ANY in phrase.concept.sorts and not is_shown,
            any(not one.has("many") and "other" not in one.words for one in selectors),
            any(not one.has("shown") for one in adjectives) or any(one.has("narrows") for one in phrase.descriptions),
            # After a request, it would narrow that down: "how many walls, in the first row".
            not is_early and (selectors or is_feature),
            # So it would before one: "On the tens rod, how many beads count?"
            is_feature and lead.preposition in ("on", "in", "at") and self.requests_in(phrase),
            # And in a later sentence: "Just the y-value."
            is_last and role == "thing" and not is_shown and (is_fragment or phrase.filling("it")),
        )
        is_pointed_at = is_shown or lead.has("verb") or lead.preposition in ("from", "in", "on", "among")
        is_setting = is_early and (lead.preposition or self.moods[phrase.sentence] & {"verb", "noun"})
        if any(says_more) or not (is_pointed_at or is_setting):
            return False
        is_repeated = any(one.concept is phrase.concept and one is not phrase and not one.written for one in self.nodes)
        is_vague = (role == "noun" and not phrase.dependents) or phrase.has("vague")
        return self.picture is not None or is_repeated or is_vague or (lead.has("verb") and is_early)
