"""Joins and splits the phrases of a reading where they belong together or apart across a distance."""

from __future__ import annotations

import attrs

from reasoner.adapters.english.lexicon import ANY, Concept, Slot
from reasoner.adapters.english.states import LIST, SAYS, fits
from reasoner.adapters.english.trees import Node, has_verb, is_class, is_picked, is_request

_WHETHER = Concept("request", "", "", None, {"it": Slot(ANY, claim=True, needed=True)})


def regroup(phrases: list[Node], nodes: list[Node], moods: list[frozenset[str]]) -> None:
    """Change the unjoined `phrases`, and the list of all `nodes`, in place. `moods` has each sentence's links."""
    for phrase in list(phrases):
        if phrase.concept is LIST and not phrase.written and not phrase.descriptions and phrase.lead.has("verb"):
            _split(phrase, phrases)
            nodes.remove(phrase)
        elif phrase.has("narrows", "early"):
            _attach(phrase, phrases)
    for sentence in range(len(moods)):
        _mark_question(sentence, phrases, moods)


def _split(mentioned: Node, phrases: list[Node]) -> None:
    """Take each of several things that are only mentioned, as in "it shows a line and six points", by itself."""
    at = phrases.index(mentioned)
    phrases[at : at + 1] = mentioned.dependents
    for member in mentioned.dependents:
        member.parent, member.role, member.lead = None, "", mentioned.lead


def _attach(exclusion: Node, phrases: list[Node]) -> None:
    """Let "not counting A", wherever it stands, narrow down what the request is about."""
    for node in (node for phrase in phrases if is_request(phrase) for node in phrase.walk()):
        is_kind = node.concept.role in ("noun", "thing") and (
            is_class(node) or node.many or node.has("verb") or is_picked(node)
        )
        if is_kind and not node.written and fits(node.sorts, exclusion.sorts):
            phrases.remove(exclusion)
            exclusion.parent, exclusion.role, exclusion.at = node, SAYS, node.at
            node.dependents.append(exclusion)
            return


def _mark_question(sentence: int, phrases: list[Node], moods: list[frozenset[str]]) -> None:
    """Take "A, B, C: collinear?" for a question, though no word of it asks."""
    own, mood = [phrase for phrase in phrases if phrase.sentence == sentence], moods[sentence]
    is_offered = any("yes/no" in one for one in moods) and not any(map(is_request, phrases))
    is_marked = "yes/no" in mood or ("?" in mood and "wh" not in mood) or (is_offered and own[-1:] == phrases[-1:])
    claims = [one for one in own if not one.lead.has("if") and (has_verb(one) or (is_offered and "truth" in one.sorts))]
    if claims and is_marked and not any(map(is_request, own)):
        asker = attrs.evolve(claims[-1], concept=_WHETHER, dependents=[claims[-1]])
        phrases[phrases.index(claims[-1])] = asker
        claims[-1].parent, claims[-1].role = asker, "it"
