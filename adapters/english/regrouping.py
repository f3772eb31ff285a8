"""Joins and splits the phrases of a reading where they belong together or apart across a distance."""

from __future__ import annotations

import attrs

from reasoner.adapters.english.lexicon import ANY, PREPOSITIONS, Concept, Slot
from reasoner.adapters.english.statements import Statements
from reasoner.adapters.english.states import COUNTS, HAS, IS, LIST, SAYS, fits
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.english.trees import Node, has_verb, is_class, is_picked, is_request, names_nothing, only_shows
from reasoner.adapters.english.words import Gap

_WHETHER = Concept("request", "", "", None, {"it": Slot(ANY, claim=True, needed=True)})
_WHICH = Concept("request", "", "", None, {"it": Slot(ANY, whole=True, needed=True)}, "wh picks")


# What is sought, in the place that a question word or a blank has in a statement.
_TRACE = Concept("thing", "", "", lambda context: context.trace, traits="name trace")


def _size(context: Statements, it: Meaning) -> Thing:
    if not isinstance(it, Kind):
        raise context.error("cannot tell what is to be counted in")
    return it.size()


_HOW_MANY = Concept("thing", "", "number", _size, {"it": Slot(ANY, whole=True)}, "asks wh does")


def regroup(phrases: list[Node], nodes: list[Node], moods: list[frozenset[str]], words: list[str]) -> None:
    """Change the unjoined `phrases`, and the list of all `nodes`, in place. `moods` has each sentence's links."""
    for phrase in list(phrases):
        if phrase.concept is LIST and not phrase.written and not phrase.descriptions and phrase.lead.has("verb"):
            _split(phrase, phrases)
            nodes.remove(phrase)
        elif phrase.has("narrows", "early") or _is_fronted(phrase, phrases):
            _attach(phrase, phrases)
    for node in list(nodes):
        _raise_view(node, nodes)
        _give_owner(node)
    _drop_echo(phrases, nodes)
    _fill_ellipsis(phrases, nodes, words)
    _count_again(phrases, nodes, words)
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
    for node in nodes:
        if node.parent and (slot := node.parent.concept.slots.get(node.role)) and slot.claim and is_class(node):
            _lift(node)


def _raise_view(view: Node, nodes: list[Node]) -> None:
    """Read "two points with coordinates X and Y" as "two points X and Y"."""
    noun, names = view.parent, [one for one in view.filling(IS) if one.written and one.many]
    is_view = view.role == HAS and view.has("view") and names and fits(view.sorts, names[0].sorts)
    if is_view and noun and noun.many and is_class(noun) and fits(noun.sorts, names[0].sorts) and not noun.written:
        noun.dependents.remove(view)
        nodes.remove(view)
        noun.dependents += view.dependents
        noun.written = names[0].written
        for part in view.dependents:
            part.parent = noun


def _give_owner(link: Node) -> None:
    """In "for which pair is the distance least", the distance is the pair's own, and so is an "it"."""
    noun, slot = link.parent, link.concept.slots.get("it")
    is_told = [(one.role == SAYS or "figure" in one.sorts) and one.at > link.at for one in link.descriptions] == [True]
    is_told &= link.dependents == link.descriptions
    if noun and noun.parent and noun.parent.words[0] in PREPOSITIONS and link.role == IS and is_told:
        if link.words == ["it"] and "pair" in noun.sorts:
            noun.dependents[noun.dependents.index(link)] = link.dependents[0]
            link.dependents[0].parent = noun
        elif slot and fits(slot.sorts, noun.sorts) and noun.parent.has("picks"):
            link.role = HAS


def _lift(subject: Node) -> None:
    """In "is the point P on the line", what is said of the name is asked of the whole subject."""
    for name in [one for one in subject.filling(IS) if one.written and not one.gap.has("be")]:
        for said in [one for one in name.descriptions if one.at > name.at and (one.role != IS or one.gap.has("be"))]:
            name.dependents.remove(said)
            subject.dependents.append(said)
            said.parent = subject


def _split(mentioned: Node, phrases: list[Node]) -> None:
    """Take each of several things that are only mentioned, as in "it shows a line and six points", by itself."""
    at = phrases.index(mentioned)
    phrases[at : at + 1] = mentioned.dependents
    for member in mentioned.dependents:
        member.parent, member.role, member.lead = None, "", mentioned.lead


def _is_fronted(phrase: Node, phrases: list[Node]) -> bool:
    """Return whether a phrase is the "above the x-axis" of "Above the x-axis, how many points are there?"."""
    own = [one for one in phrases if one.sentence == phrase.sentence]
    is_placing = phrase.concept.role == "predicate" and not phrase.has("shown") and not phrase.lead.has("finite", "if")
    return is_placing and own[0] is phrase and len(own) == 2 and own[1].has("wh") and own[1].lead.has(",")


def _attach(exclusion: Node, phrases: list[Node]) -> None:
    """Let "not counting A", wherever it stands, narrow down what the request is about."""
    asked = (node for phrase in phrases if is_request(phrase) for node in phrase.walk())
    for node in sorted(asked, key=lambda node: (ANY in node.concept.sorts, node.has("verb"))):
        is_kind = node.concept.role in ("noun", "thing") and (
            is_class(node) or node.many or node.has("verb") or is_picked(node)
        )
        is_unknown = (
            node.concept.test and "point" not in node.sorts and node.token.text.isalpha() and not node.token.text[1:]
        )
        if (is_unknown or (is_kind and not node.written)) and fits(node.sorts, exclusion.sorts):
            phrases.remove(exclusion)
            exclusion.parent, exclusion.role, exclusion.at = node, SAYS, node.at
            node.dependents.append(exclusion)
            return


def _drop_echo(phrases: list[Node], nodes: list[Node]) -> None:
    """Leave out an opening request that a later one spells out, as in "Can you solve this? Find ..."."""
    first, *later = [one for one in phrases if is_request(one)] or phrases[:1]
    if any(one.written for one in first.walk()) or any(one.sentence <= first.sentence for one in later):
        return
    said = {one.concept for one in first.walk() if not one.has("shown", "vague") and one.words != ["each"]}
    is_repeated = any(
        said <= {one.concept for one in request.walk()} and any(one.written for one in request.walk())
        for request in later
    )
    is_opening = all(one.sentence > first.sentence for one in phrases if one is not first)
    if is_repeated or (is_opening and later and names_nothing(first)):
        phrases.remove(first)
        nodes[:] = [one for one in nodes if one.top is not first]


def _fill_ellipsis(phrases: list[Node], nodes: list[Node], words: list[str]) -> None:
    """Read "One card shows 7. Which?", "7 is on which card?" and "Card ___ shows 7" as "Which card shows 7?".

    Beside another request, or a phrase that is asked for, "give the letter" only says how to answer.
    """
    requests = list(filter(is_request, phrases))
    bare = [one for one in requests if one.has("elliptic") or _is_for_a_label(one)]

    places = {one.at for one in nodes}

    def is_open(noun: Node) -> bool:
        if bare:
            return noun.words == ["one"] or any("one" in count.sorts for count in noun.filling(COUNTS))
        end = max(one.at + len(one.words) for one in (noun, *filter(only_shows, noun.dependents)))
        is_before_blank = words[end : end + 1] == ["___"] and end not in places
        return words[max(noun.at - 1, 0)] in ("which", "what") or is_before_blank

    subjects = [one for one in phrases if has_verb(one) and not one.written and is_open(one)]
    nouns = [one for one in nodes if one.parent and is_class(one) and not is_request(one.top) and is_open(one)]
    nouns = [one for one in nouns if one.role != HAS]
    if bare == requests and len(subjects + nouns) == 1:
        sought = subjects[0] if subjects else _fronted(nouns[0], phrases, nodes)
        sought.dependents[:] = [one for one in sought.dependents if one.role != COUNTS and one.words != ["only"]]
        sought.many = False
        _ask(sought, _WHICH, phrases)
    elif bare == requests and all(one.concept.role != "thing" or one.sorts & {"point", "pivot"} for one in phrases):
        return
    phrases[:] = [one for one in phrases if one not in bare]
    nodes[:] = [one for one in nodes if one.top not in bare]


def _count_again(phrases: list[Node], nodes: list[Node], words: list[str]) -> None:
    """Let a bare "How many?" count what "some cells are cut off" speaks of, or only repeat a count just asked for."""
    if len(phrases) < 2:
        return
    before, last = phrases[-2:]
    if last.words != ["how", "many"] or not all(map(only_shows, last.dependents)):
        return
    if "some" in words[: before.at] and before.many and has_verb(before) and before.parent is None:
        _ask(before, _HOW_MANY, phrases)
    elif not (before.has("asks") and before.words[0] == "count"):
        return
    phrases.remove(last)
    nodes[:] = [one for one in nodes if one.top is not last]


def _fronted(noun: Node, phrases: list[Node], nodes: list[Node]) -> Node:
    """Turn "the turn takes P to the noun" into "the turn takes P to U. The noun is U", with U an unknown."""
    assert noun.parent is not None
    trace = attrs.evolve(noun, concept=_TRACE, dependents=[], many=False, written="name")
    noun.parent.dependents[noun.parent.dependents.index(noun)] = trace
    said = attrs.evolve(trace, parent=noun, role=IS, gap=Gap(frozenset({"be"})), finite=True, at=noun.at + 1)
    noun.dependents.append(said)
    noun.parent, noun.role = None, ""
    phrases.append(noun)
    nodes += [trace, said]
    return noun


def _is_for_a_label(request: Node) -> bool:
    """Return whether a request is only "give the letter", or "choose A, B or C"."""
    parts = [one for one in request.walk() if one is not request and not one.has("shown") and one.words != ["only"]]
    are_letters = request.has("picks") and len(parts) > 3 and all(one.has("name") for one in parts[1:])
    return are_letters or (len(parts) == 1 and parts[0].words[-1] in ("letter", "letters", "label", "option", "choice"))


def _ask(phrase: Node, how: Concept, phrases: list[Node]) -> None:
    asker = attrs.evolve(phrase, concept=how, dependents=[phrase])
    phrases[phrases.index(phrase)] = asker
    phrase.parent, phrase.role = asker, "it"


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


def _ends_in_adjective(phrase: Node) -> bool:
    said = [one for one in phrase.filling(SAYS) if one.at > phrase.at and not one.has("shown", "narrows")]
    return any(one.concept.role == "predicate" and not one.dependents and not one.gap.keys for one in said)


def _mark_question(sentence: int, phrases: list[Node], moods: list[frozenset[str]]) -> None:
    """Take "A, B, C: collinear?" for a question, though no word of it asks."""
    own, mood = [phrase for phrase in phrases if phrase.sentence == sentence], moods[sentence]
    is_offered = any("yes/no" in one for one in moods) and not any(map(is_request, phrases))
    is_marked = "yes/no" in mood or ("?" in mood and "wh" not in mood) or (is_offered and own[-1:] == phrases[-1:])
    claims = [one for one in own if has_verb(one) or _ends_in_adjective(one) or (is_offered and "truth" in one.sorts)]
    claims = [one for one in claims if not one.lead.has("if")]
    if claims and is_marked and not any(map(is_request, own)):
        _ask(claims[-1], _WHETHER, phrases)
