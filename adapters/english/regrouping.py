"""Joins and splits the phrases of a reading where they belong together or apart across a distance."""

from __future__ import annotations

import attrs

from reasoner.adapters.english.lexicon import ANY, Concept, Slot
from reasoner.adapters.english.states import HAS, IS, LIST, SAYS, fits
from reasoner.adapters.english.trees import Node, has_verb, is_class, is_picked, is_request
from reasoner.adapters.english.words import Gap

_WHETHER = Concept("request", "", "", None, {"it": Slot(ANY, claim=True, needed=True)})


def regroup(phrases: list[Node], nodes: list[Node], moods: list[frozenset[str]]) -> None:
    """Change the unjoined `phrases`, and the list of all `nodes`, in place. `moods` has each sentence's links."""
    for phrase in list(phrases):
        if phrase.concept is LIST and not phrase.written and not phrase.descriptions and phrase.lead.has("verb"):
            _split(phrase, phrases)
            nodes.remove(phrase)
        elif phrase.has("narrows", "early"):
            _attach(phrase, phrases)
    _drop_echo(phrases, nodes)
    for node in list(nodes):
        alike = node.parent.filling(HAS) if node.parent and node.role == HAS and not node.dependents else [node]
        if (
            any(one.words == ["given"] for other in alike for one in other.descriptions)
            and not node.written
            and is_request(node.top)
        ):
            _fill_in(node, phrases, nodes)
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


def _drop_echo(phrases: list[Node], nodes: list[Node]) -> None:
    """Leave out an opening request that the exercise repeats in full, as in "Solve. Solve 2x = 6."."""
    first, *later = [one for one in phrases if is_request(one)] or phrases[:1]
    if any(one.written for one in first.walk()) or any(one.sentence <= first.sentence for one in later):
        return
    said = {one.concept for one in first.walk() if not one.has("shown", "vague") and one.words != ["each"]}
    if any(
        said <= {one.concept for one in request.walk()} and any(one.written for one in request.walk())
        for request in later
    ):
        phrases.remove(first)
        nodes[:] = [one for one in nodes if one.top is not first]


def _fill_in(given: Node, phrases: list[Node], nodes: list[Node]) -> None:
    """Join "the given line" of a group's instruction with the "line y = 2x" that its exercise then sets out."""
    later = [one for one in phrases if one.sentence > given.sentence and not is_request(one)]
    named = [one for one in later if one.concept is given.concept and [part.role for part in one.dependents] == [IS]]
    bare = [one for one in later if one.concept.test and not one.dependents and "x" not in one.sorts]
    found = named or [one for one in bare if fits(one.sorts, given.sorts) and given.role == HAS]
    if len(found) == 1 and not given.many:
        value = found[0].dependents[0] if named else found[0]
        phrases.remove(found[0])
        nodes[:] = [one for one in nodes if one is value or one is not found[0]]
        sought = next((one for one in given.ancestors if one.concept is given.concept), given)
        for part in [one for one in given.dependents if one.role in given.concept.slots]:
            # The given line is set out in full, so "through P" is said of the line that is sought.
            given.dependents.remove(part)
            sought.dependents.append(part)
            part.parent = sought
        value.parent, value.role, value.gap = given, IS, Gap()
        given.dependents.append(value)
        given.written = found[0].written if named else ""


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
