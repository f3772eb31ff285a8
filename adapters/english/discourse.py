"""Narrows things down, or states facts of them, by what is said of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner.adapters.english.lexicon import Means
from reasoner.adapters.english.meanings import Meanings
from reasoner.adapters.english.statements import ANYTHING
from reasoner.adapters.english.states import COUNTS, HAS, IS, LIST, SAYS, fits
from reasoner.adapters.english.things import Kind, Meaning, Several, Test, Thing, Values
from reasoner.adapters.english.trees import (
    Node,
    alternatives,
    asked_of,
    gives_value,
    is_class,
    is_equating,
    is_hedged,
    is_of_all,
    is_picked,
    only_shows,
    restricts,
)


class Context(Meanings):
    """A question as it is being read. A scene overrides the methods that need its own knowledge."""

    def _described(self, node: Node, value: Meaning, descriptions: list[Node]) -> Meaning:
        groups = alternatives([one for one in descriptions if one not in self.used])
        is_wh, late = restricts(node), False
        # In "the card that shows 96", the equation picks one out.
        is_choice = (
            isinstance(value, Kind)
            and value.domain.listed
            and not value.view
            and (node.parent is not None or is_wh)
            and node.role != HAS
        )
        stages: list[list[list[Node]]] = [[], [], []]
        for group in groups:
            link = group[0]
            is_equation = is_equating(link) and not (is_choice and not link.gap.has("("))
            is_picking = link.concept.role == "selector" or link.role == COUNTS
            late = late or (
                link.at > node.at and not is_picking and (link.finite or is_equation) and not (is_wh and link.finite)
            )
            stages[1 if is_picking else 2 if (late if link.at > node.at else is_equation) else 0].append(group)
        if is_wh and isinstance(value, Several) and stages[0]:
            value = attrs.evolve(self.kind(value), plural=False)
        if (
            is_wh
            and isinstance(value, Kind)
            and node.parent
            and ("of" in node.parent.words or node.gap.preposition == "of")
        ):
            # In "which of the four options matches", four is the number of them all, and one is sought.
            for group in [group for group in stages[1] if group[0].role == COUNTS]:
                value = self.kind(self._picked(group[0], value))
                stages[1].remove(group)
            if value.count:
                with self.at(node):
                    value.candidates()
            verbs = [group[0] for group in stages[0] if group[0].finite]
            is_one = all(
                one.gap.has("singular") or (one.words[0].endswith("s") and not one.gap.has("be")) for one in verbs
            )
            value = attrs.evolve(value, count=None, plural=(value.plural and not is_one) or node.parent.has("asks"))
        stages[1].sort(
            key=lambda group: (
                group[0].role != COUNTS,
                -group[0].at * (group[0].role == COUNTS),  # in "two of the three", the whole comes first
                "early" not in group[0].concept.traits,
                "last" in group[0].concept.traits,
                bool(group[0].concept.traits & {"most", "least", "ranks"}),
            )
        )
        picks = sorted(
            (group[0] for group in stages[1] if group[0].has("most", "least", "ranks")), key=lambda one: one.at
        )
        for stage, some in enumerate(stages):
            for group in some:
                link = group[0]
                if link in picks and any(one.gap.has("and") for one in picks) and picks[1:]:
                    # "The leftmost and rightmost points" are one of each.
                    value = self._each_picked(picks, value) if link is picks[0] else value
                    continue
                is_whole = len(groups) == 1 or (link.finite and link is descriptions[-1] and len(descriptions) == 1)
                with self.at(link, node.span if is_whole else link.span):
                    value = self._picked(link, value) if stage == 1 else self._told(group, value, stage == 0)
        return value

    def _each_picked(self, links: list[Node], value: Meaning) -> Several:
        found = []
        for link in links:
            with self.at(link):
                found.append(self.single(self._picked(link, value)))
        return Several(found)

    def _picked(self, link: Node, value: Meaning) -> Meaning:
        if is_hedged(link):
            raise self.error("cannot understand")
        if link.role != COUNTS:
            picked: Meaning = self._applied(link, link.concept.means, self._arguments(link) | {"it": value})
            return picked
        count = int(link.token.term.atom) if link.token.term and link.concept.test else self._test(link)
        if isinstance(value, Kind) and value.count is None:
            return attrs.evolve(value, count=count, plural=count != 1)
        if isinstance(value, Kind) and link.gap.has("of") and isinstance(value.count, int):
            if value.domain.listed:
                attrs.evolve(value, tests=()).candidates()
            elif not value.tests and link.parent and not any(map(gives_value, link.parent.descriptions)):
                return value  # "one of the two points is labelled"
            else:
                value.exists()
            return attrs.evolve(value, count=count, plural=count != 1)
        attrs.evolve(self.kind(value), count=count).candidates()
        return value

    def _told(self, group: list[Node], value: Meaning, is_restriction: bool) -> Meaning:
        link = group[0]
        if link.role == IS and link.has("does") and self.picture and isinstance(value, Kind):
            self.doubts.append(self.error("cannot tell how to take"))
        is_unknown = isinstance(value, Thing) and value.term.op == "name" and value.term.atom in self.text.unknowns
        is_lone = link.has("narrows") and not (isinstance(value, Kind) or is_unknown)
        if is_lone or (link.role == IS and link.gap.has("(") and link.has("does")):
            raise self.error("cannot understand")
        if (
            link.role == IS
            and link.written
            and not link.finite
            and link.parent
            and is_class(link.parent)
            and isinstance(value, Thing)
        ):
            self.doubts.append(self.error("cannot tell how to take"))
        if len(group) > 1 or is_hedged(link):
            return self._restricted(value, partial(self._claim_any, group), is_restriction=is_restriction)
        if link.has("shown") and link.concept.means is None:
            self._arguments(link)
            return value
        way = next((one for one in link.descriptions if one.has("most", "least", "ranks")), None)
        if link.role == HAS and way and isinstance(value, Kind):
            self.used.add(way)
            if any(one is not way and not only_shows(one) for one in link.descriptions):
                value = value.where(self._test(link))  # "the largest even number"
            measure = partial(self._run, link)
            if way.has("ranks"):
                picked = self.things(self._picked(way, value.mapped(lambda one: self.single(measure(one)))))[0]
                return value.where(lambda one: self.claim(self.equality(self.single(measure(one)), picked)))
            return self.ranked(value, lambda one: self.number(self.single(measure(one))), 1 if way.has("most") else -1)
        if (
            link.role == IS
            and not is_hedged(link)
            and link.has("vague")
            and is_class(link)
            and link.descriptions
            and all(only_shows(one) or one.role == COUNTS for one in link.dependents)
        ):
            if not isinstance(value, Kind):
                self.doubts.append(self.error("cannot tell which is meant by"))
            for count in link.filling(COUNTS):
                if isinstance(value, Kind) and value.count is not None:
                    raise self.error("two counts are given in")
                self.kind(self._picked(count, attrs.evolve(self.kind(value), count=None))).exists()
            return value
        is_stated = self.stating and not (is_restriction and isinstance(value, Kind))
        if link.role == IS and not link.written and self.asking and is_stated:
            self.doubts.append(self.error("cannot tell how to take"))  # a request seldom tells
        if is_equating(link) and not is_restriction and isinstance(value, Kind):
            other = self.value(link, link.parent.sorts if link.parent else ANYTHING)
            return self.equated(value, other)
        if is_of_all(link) and self.stating:
            self._have(link, value)
            return value
        is_joint = link.has("joint")
        if link.has("distinct") and is_restriction and isinstance(value, Kind) and value.plural and not link.finite:
            return value.marked("distinct")
        if is_joint and is_restriction and isinstance(value, Kind) and not link.has("sorts"):
            return attrs.evolve(value, joint=(*value.joint, self._test(link)))
        is_restriction = is_restriction and not link.has("sorts")
        return self._restricted(value, self._test(link), is_restriction=is_restriction, is_joint=is_joint)

    def tell(self, description: Node, value: Meaning) -> None:
        """State what a description says of something other than its own noun."""
        with self.at(description):
            self._told([description], value, False)

    def ranked(self, kind: Kind, measure: Callable[[Thing], Term], way: int) -> Kind:
        return kind.ranked(measure, way)

    def _restricted(self, value: Meaning, test: Test, *, is_restriction: bool, is_joint: bool = False) -> Meaning:
        if not isinstance(value, Kind):
            test(value)
        elif is_restriction:
            return value.where(test)
        elif "any" in value.marks or (value.count is not None and value.domain.listed):
            value = attrs.evolve(value, joint=(*value.joint, test)) if is_joint else value.where(test)
            value.exists()
        elif "only" in value.marks and value.plural:
            raise self.error('cannot tell what "only" rules out in')
        elif is_joint or not value.plural:
            value = Several(value.all()) if is_joint else value.one()
            test(value)
        else:
            for thing, passes in value.candidates():
                met = build.all_of(passes, value.domain.is_there(thing))
                test(thing) if met == build.TRUE else self.claim(build.implies(met, self.weighed(test, thing)))
        return value

    def _claim_any(self, group: list[Node], value: Meaning) -> None:
        if any(link.concept.role == "selector" or link.role == COUNTS for link in group):
            raise self.error("cannot understand")
        each = [self.weighed(self._test(link), value) for link in group]
        has_list = (
            any(one.concept is LIST for one in group[0].dependents)
            and group[0].role == SAYS
            and "between" not in group[0].words
        )
        if group[0].gap.has("not") and (
            len(group) > 1
            or (has_list and self.stating)
            or (isinstance(value, Several) and "joint" not in group[0].concept.traits)
        ):
            raise self.error('cannot tell how much "not" applies to in', "ambiguous")
        signed = (build.negate(one) if link.gap.has("not") else one for link, one in zip(group, each, strict=True))
        self.claim(build.any_of(*signed))

    def _test(self, link: Node) -> Test:
        """Return the function that claims of a thing what this description says."""
        if link.role == HAS:
            return lambda value: self._have(link, value)
        if link.role != IS:
            return self._in_place(link, partial(self._predicate, link, link.concept.means, self._arguments(link)))
        if is_equating(link) or is_picked(link):
            other = self.value(link, link.parent.sorts if link.parent else ANYTHING)
            return lambda value: self.equated(value, other)

        def is_such(value: Meaning) -> None:
            with self.at(link):
                self._noun_test(link)(value)
                self._described(link, value, link.descriptions)

        return is_such

    def _noun_test(self, node: Node) -> Test:
        """Return the function that claims of a thing that it is what a noun says, such as "a line through A"."""

        def test(value: Meaning) -> None:
            if node.concept.holds is not None:
                self._applied(node, node.concept.holds, {"it": value})
            if node.dependents != node.descriptions:
                self.equated(value, self._applied(node, node.concept.means, self._arguments(node)))

        return test

    def _named(self, node: Node, name: Node) -> Meaning:
        self.used.add(name)
        value = self.value(name, node.concept.sorts)
        if not is_class(node):
            seen: Meaning = self._applied(node, node.concept.means, {"it": value})
            return seen
        if isinstance(value, Kind):
            value = attrs.evolve(value, plural=node.many)
        is_plain = node.concept.holds is None and node.dependents == node.descriptions
        return value if is_plain else self._restricted(value, self._noun_test(node), is_restriction=True)

    def _predicate(self, node: Node, means: Means | None, arguments: dict[str, Meaning], value: Meaning) -> None:
        self._applied(node, means, {"it": value} | arguments)

    def _feature(self, link: Node, owner: Meaning) -> Meaning:
        for node in self._dependent.intersection(link.walk()):
            self._heads.pop(node, None), self._values.pop(node, None)
        head = self._run(link, owner)
        self._subjects[link] = owner
        if isinstance(head, Kind) and self.stating and not link.filling(IS) and (place := self._fronted(link)):
            self.taken[place] = link
            place.role, place.gap = IS, place.lead
            link.dependents.append(place)
        self._open.append(link)
        with self.at(link):
            value = self._described(link, head, link.descriptions)
        self._open.pop()
        if self.stating:
            self._heads.setdefault(link, head)
            self._values.setdefault(link, value)
        return value

    def _fronted(self, link: Node) -> Node | None:
        """Return the place that opens a clause such as "at x = 2 it has a root"."""
        before = [one for one in self.phrases if one.sentence == link.sentence and one.at < link.ancestors[-1].at][-1:]
        return next(
            (
                one
                for one in before
                if one.written and one.lead.preposition == "at" and not one.descriptions and fits(one.sorts, link.sorts)
            ),
            None,
        )

    def _have(self, link: Node, owner: Meaning) -> None:
        value = self._feature(link, owner)
        if isinstance(value, Kind) and not any(one.finite or is_of_all(one) for one in link.descriptions):
            if value.tests or value.joint or value.count is not None or not self.stating:
                return value.exists()
        elif any(gives_value(one) and not (self.asking and one.has("most", "least")) for one in link.descriptions):
            return None
        is_shown = any(one.has("shown") for one in link.walk())
        is_measure = "length" in link.sorts and not is_shown  # a picture shows no distance by itself
        if (
            is_measure
            or not self.stating
            or (self.asking and ((self.picture and not is_shown) or link.has("verb") or link.filling("at")))
        ):
            raise self.error("cannot understand")
        # A feature with no value points at the picture, unless something else goes on to speak of it.
        return None if self.picture else self.later(partial(self._need_taken, link))

    def _need_taken(self, node: Node) -> None:
        if node not in self.taken and not any(one.concept is node.concept for one in self.nodes if one is not node):
            raise self.question.error("cannot tell what to do with", node.span)

    def equated(self, one: Meaning, other: Meaning) -> Meaning:
        """Claim that two phrases stand for the same, and return the better known of them."""
        if isinstance(one, Kind) and isinstance(other, Kind):
            if not (self.stating or other.domain.listed):
                raise self.error("cannot understand")
            is_any = isinstance(one.domain, Values) and one.plural and not (one.tests or other.domain.listed)
            if is_any and other.domain.variable(None).term == one.domain.given[0].term:
                return other  # "the values of x at which it crosses the axis"
            if (
                other.domain.listed
                or (not other.tests and not other.marks and other.count is not None)
                or type(one.domain) is type(other.domain)
            ):
                return self.merged(one, other)
            other = Several(self.things(other)) if other.plural else other.one()
        for kind, value in ((one, other), (other, one)):
            if (
                isinstance(kind, Kind)
                and "other" in kind.marks
                and isinstance(value, Thing)
                and value.term.op == "name"
                and value.sort == "number"
            ):
                return self.equated(kind.one(), value)
            if isinstance(kind, Kind):
                kind.include(self.things(value))
                return value
        lefts, rights = self.things(one), self.things(other)
        is_either = self.node.concept is LIST and any(member.gap.has("or") for member in self.node.dependents)
        if len(lefts) != len(rights) and (len(rights) > 1) != is_either:
            raise self.error(f"{len(lefts)} things cannot be the {len(rights)} in")
        if is_either:
            self.claim(build.all_of(*(build.any_of(*(self.equality(a, b) for b in rights)) for a in lefts)))
            return one
        for left, right in zip(lefts, rights * len(lefts), strict=False):
            letter, formula = sorted((left.term, right.term), key=lambda term: bool(term.args))
            if (
                self.asking
                and letter.op == "name"
                and letter.atom in self.text.unknowns
                and formula.sort == "number"
                and formula.args
                and letter.names <= formula.names
            ):
                raise self.error("cannot understand")  # "for which x is 3/x ..." does not say that x is 3/x
            is_assigned = self.stating and any(a.assign and a.assign(b) for a, b in ((left, right), (right, left)))
            if not is_assigned and left is not right:
                self.claim(self.equality(left, right))
        return one

    def merged(self, one: Kind, other: Kind) -> Meaning:
        """Claim that the things of two kinds are the same."""
        return self.equated(one, Several(self.things(other)))

    def condition(self, node: Node) -> Term:
        """Return the condition that a clause puts, without stating it."""
        value, groups = self.value(node), asked_of(node)

        def claims() -> None:
            subject = value
            is_open = node.lead.has("there") or (node.lead.has("a") and not node.many)
            if isinstance(subject, Kind) and (is_open or not groups):
                for group in groups:
                    subject = self.kind(self._told(group, subject, True))
                return subject.exists()
            if not groups:
                return self.claim(self.passed(self.single(subject), frozenset({"truth"})))
            for group in groups:
                with self.at(group[0], node.span):
                    if group[0].concept.role == "selector":
                        raise self.error("cannot understand")
                    subject = self._told(group, subject, False)
            return None

        with self.at(node):
            return self.weighed(claims)
