"""What phrases stand for: one thing, several, or all things of some kind."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import TYPE_CHECKING, Any

import attrs

from reasoner._runtime.errors import QuestionError
from reasoner._terms import Term, build
from reasoner.facts import Count, Greatest, Least, Query, Solutions

if TYPE_CHECKING:
    from reasoner.adapters.english.statements import Statements


_MOST_TO_GROUP = 10


@attrs.define(eq=False)
class Thing:
    """One thing of some sort. `term` is its formula as an answer, and `views` are its formulas as other sorts."""

    sort: str
    term: Term
    views: dict[str, Term] = attrs.field(factory=dict, kw_only=True)
    # Its letter, among things to choose from.
    label: str | None = attrs.field(default=None, kw_only=True)
    # States that it is some other thing, where a special fact says that best; returns whether it did.
    assign: Callable[[Thing], bool] | None = attrs.field(default=None, kw_only=True)
    # Gives what is meant by its greatest (1) or least (-1).
    extreme: Callable[[int], Thing] | None = attrs.field(default=None, kw_only=True)
    # What to ask in place of its value. A thing that has this cannot be used in formulas.
    query: Query | None = attrs.field(default=None, kw_only=True)

    def seen_as(self, sort: str) -> Term | None:
        return None if self.query else self.views.get(sort, self.term if sort == self.sort else None)


@attrs.frozen
class Several:
    members: list[Thing]


Test = Callable[[Any], object]


@attrs.define(eq=False)
class Domain:
    """What a noun ranges over. One that is `listed` has known members; any other has a condition for being one."""

    context: Statements
    noun: str
    given: list[Thing] = attrs.Factory(list)
    # The unknown that stands for "a point", by the tests that it passes: to speak of it again means the same one.
    picked: dict[tuple[Test, ...], Thing] = attrs.field(factory=dict, init=False)
    listed = True

    def refusal(self, problem: str) -> QuestionError:
        return self.context.error(
            problem.format(self.noun), "missing_object" if "tell which" in problem else "unsupported"
        )

    def members(self) -> list[Thing]:
        if not self.listed:
            raise self.refusal("cannot go through every {} for")
        return self.given

    @property
    def is_countable(self) -> bool:
        """Whether its members can be gone through one by one."""
        return self.listed

    def variable(self, name: str | None) -> Thing:
        """Return an unknown of this sort; with no `name`, one that runs through all values."""
        return Thing("number", build.name(self.context.fresh(name or "n")))

    def holds(self, thing: Thing) -> Term:
        """Return the condition under which a thing is a member."""
        return build.any_of(*(self.context.equality(thing, member) for member in self.members()))

    def assign(self, things: list[Thing], *, only: bool) -> None:
        """Claim that these things are members, and perhaps that there is no other."""
        for thing in things:
            self.context.claim(self.holds(thing))
        for member in self.members() if only else ():
            self.context.claim(build.any_of(*(self.context.equality(thing, member) for thing in things)))

    def other(self) -> Thing | None:
        """Return an unknown for the member that is left over, where that is not found by going through them."""
        if not self.listed:
            raise self.refusal("cannot tell which other {} is meant by")
        return None

    def is_other(self, thing: Thing) -> Term:
        """Return the condition under which a member is none of those that the question singles out."""
        members = self.members() if self.listed else []
        apart = dict(zip((one.term for one in members), self.context.singled_out(members), strict=True))
        if set(apart.values()) <= {build.FALSE} and not (members and self.context.leaves_out()):
            raise self.refusal("cannot tell which other {}s are meant by")
        self.context.doubts.append(self.refusal("cannot tell which other {}s are meant by"))
        return build.negate(apart[thing.term])

    def size(self, conditions: list[Term]) -> Term:
        """Return how many members meet their conditions."""
        return build.count(*conditions)

    def is_there(self, member: Thing) -> Term:
        """Return the condition under which a listed member stands for anything, as a class may be empty."""
        return build.TRUE

    def total(self, kind: Kind, combine: Callable[..., Term]) -> Term | None:
        """Return the count, sum or product of a kind, where there is a shorter way than through its members."""
        return None

    def has_count(self, kind: Kind) -> None:
        """Claim that there are as many of the kind as the words say."""
        raise self.refusal("cannot use the number of {}s in")

    def exists(self, kind: Kind) -> Term:
        """Return the condition under which there is a thing of this kind."""
        raise self.refusal("cannot tell whether there is any {}, for")


class Values(Domain):
    """The values that the facts allow a formula to have."""

    listed = False

    def variable(self, name: str | None) -> Thing:
        return self.given[0]

    def holds(self, thing: Thing) -> Term:
        return build.TRUE if thing is self.given[0] else self.context.equality(self.given[0], thing)


@attrs.frozen
class Kind:
    """The members of a domain that pass some `tests`, each seen through `view`.

    `joint` tests are of all together, and `count` is what the words say of their number. `marks` may have "other",
    "only" and "any". `best` is the measure of the members that were picked as the greatest or least.
    """

    domain: Domain
    plural: bool
    tests: tuple[Test, ...] = ()
    joint: tuple[Test, ...] = ()
    view: Callable[[Thing], Thing] | None = None
    count: int | Test | None = None
    marks: frozenset[str] = frozenset()
    best: Term | None = None

    @property
    def context(self) -> Statements:
        return self.domain.context

    def seen(self, member: Thing) -> Thing:
        return self.view(member) if self.view else member

    def where(self, test: Test) -> Kind:
        return attrs.evolve(self, tests=(*self.tests, lambda member: test(self.seen(member))))

    def mapped(self, view: Callable[[Thing], Thing]) -> Kind:
        return attrs.evolve(self, view=lambda member: view(self.seen(member)))

    def marked(self, mark: str) -> Kind:
        if mark in self.marks:
            raise self.context.error("cannot understand")
        return attrs.evolve(self, marks=self.marks | {mark})

    def passes(self, member: Thing) -> Term:
        """Return the condition under which a member of the domain is of this kind."""
        is_other = self.domain.is_other(member) if "other" in self.marks else build.TRUE
        return build.all_of(is_other, *(self.context.weighed(test, member) for test in self.tests))

    def candidates(self) -> list[tuple[Thing, Term]]:
        """Return each thing that may be of this kind, with the condition under which it is."""
        members = self.domain.members()
        conditions = self.conditions(members)
        self.check_count(self.domain.size(conditions))
        for test in () if self._is_grouped else self.joint:
            if any(condition != build.TRUE for condition in conditions):
                raise self.domain.refusal("cannot tell which ones are meant by")
            test(Several(members))
        return [(self.seen(one), met) for one, met in zip(members, conditions, strict=True) if met != build.FALSE]

    @property
    def _is_grouped(self) -> bool:
        if not (self.joint and isinstance(self.count, int) and self.domain.listed):
            return False
        return self.count < len(self.domain.members()) <= _MOST_TO_GROUP

    def groups(self) -> dict[tuple[int, ...], Term]:
        """Return the places of each group that may be meant by "two of them are equal", with its condition."""
        if not (self._is_grouped and isinstance(self.count, int)):
            return {}
        members, found = self.domain.members(), {}
        for group in combinations(range(len(members)), self.count):
            together = Several([self.seen(members[at]) for at in group])
            each = (self.passes(members[at]) for at in group)
            found[group] = build.all_of(*each, *(self.context.weighed(test, together) for test in self.joint))
        self.context.doubts.append(self.domain.refusal("cannot tell which {}s are meant by"))
        return found

    def conditions(self, members: list[Thing]) -> list[Term]:
        """Of "distinct" things, one counts only the first time that its value comes up."""
        conditions = list(map(self.passes, members))
        if groups := self.groups():
            return [build.any_of(*(met for group, met in groups.items() if at in group)) for at in range(len(members))]
        if "distinct" not in self.marks or any(one.sort != "number" for one in members):
            return conditions
        values = [self.seen(one).term for one in members]
        firsts = [build.all_of(*(build.ne(value, one) for one in values[:at])) for at, value in enumerate(values)]
        return list(map(build.all_of, conditions, firsts))

    def check_count(self, size: Term) -> None:
        if callable(self.count):
            self.count(Thing("number", size))
        elif self.count is not None and size.op == "number" and self.context.stating and size.atom != self.count:
            raise self.context.miscount(f"{size} were found, which does not fit")
        elif self.count is not None:
            self.context.claim(build.eq(size, self.count))

    def all(self) -> list[Thing]:
        """Return the things of this kind, where that does not hang on anything unknown."""
        candidates = self.candidates()
        if any(met != build.TRUE for _, met in candidates):
            raise self.domain.refusal("cannot tell which ones are meant by")
        return [thing for thing, _ in candidates]

    def one(self) -> Thing:
        """Return the one thing of this kind, and state what makes it so."""
        context, alone = self.context, attrs.evolve(self, count=None if self.count == 1 else self.count)
        if self.joint and not self.plural:
            raise context.error("several things are needed for")
        if "other" in self.marks and (member := self.domain.other()):
            context.state(attrs.evolve(self, marks=self.marks - {"other"}).passes(member))
            return self.seen(member)
        if not self.domain.listed and alone.count is None and not self.joint:
            if self.tests in self.domain.picked:
                return self.seen(self.domain.picked[self.tests])
            name = f"the {self.domain.noun}"
            if context.is_in_use(name):
                context.doubts.append(context.error(f"cannot tell whether another {self.domain.noun} is meant by"))
            member = self.domain.picked[self.tests] = self.domain.variable(name)
            context.state(build.all_of(self.domain.holds(member), self.passes(member)))
            return self.seen(member)
        candidates = alone.candidates()
        if len(candidates) == 1:
            context.state(candidates[0][1])
            return candidates[0][0]
        if not (self.tests or "other" in self.marks) or not candidates:
            raise context.miscount(f"one {self.domain.noun} is meant, and {len(candidates)} were found, for")
        unknown = context.unknown(candidates[0][0].sort, f"the {self.domain.noun}")
        context.define(unknown, [(met, one) for one, met in candidates])
        if (first := candidates[0][0]).term.op == "name":
            unknown.views = {
                sort: build.substitute(one, {first.term.atom: unknown.term}) for sort, one in first.views.items()
            }
        return unknown

    def include(self, things: list[Thing]) -> None:
        """Claim that these things are of this kind."""
        if self.view:
            seen = list(self.all())
            Kind(Domain(self.context, self.domain.noun, seen), self.plural).include(things)
            return
        if self.count not in (None, len(things)):
            raise self.context.error(f"{len(things)} are listed, which does not fit")
        if "other" in self.marks:
            self.context.later(self.context.need_another)
        if "only" in self.marks and self.tests and self.domain.listed:
            passing = [(one, self.passes(one)) for one in self.domain.members()]
            for one, met in passing:
                self.context.claim(build.implies(met, build.any_of(*(self.context.equality(one, it) for it in things))))
        self.domain.assign(things, only="only" in self.marks and not (self.tests and self.domain.listed))
        for test in self.tests:
            for thing in things:
                test(thing)
        for test in self.joint:
            test(Several(things))
        if "distinct" in self.marks and things[1:]:
            self.context.claim(build.distinct(*(one.term for one in things)))

    def exists(self) -> None:
        """Claim that there is such a thing, or as many as the words say."""
        if self.count is not None and not self.domain.listed:
            self.domain.has_count(self)
        elif "only" in self.marks and self.count is None and self.plural:
            self.include_all()
        elif self.domain.listed:
            each = [build.all_of(met, self.domain.is_there(one)) for one, met in self.candidates()]
            self.context.claim(build.any_of(*each) if self.count is None else build.TRUE)
        elif not (self.context.stating or self.joint):
            self.context.claim(self.domain.exists(self))
        elif self.plural:
            self.include_all()
        else:
            self.one()

    def include_all(self) -> None:
        """Claim that every member of the domain is of this kind."""
        members = self.domain.members()
        for test in self.tests:
            for member in members:
                test(member)
        for test in self.joint:
            test(Several(members))
        if "distinct" in self.marks and members[1:]:
            self.context.claim(build.distinct(*(one.term for one in members)))

    def as_query(self, query: type[Solutions] | type[Count]) -> Query:
        """Return the query for all the things of this kind, or their number, where they cannot be listed."""
        if self.joint or callable(self.count):
            raise self.domain.refusal("cannot find such {}s as in")
        if self.count is not None and "other" not in self.marks:
            Domain.has_count(self.domain, self) if self.tests else self.domain.has_count(self)
        member = self.domain.variable(None)
        condition, term = build.all_of(self.domain.holds(member), self.passes(member)), self.seen(member).term
        over = sorted(member.term.names)
        return query(term, where=condition, over=() if set(over) == term.names else over)

    def size(self) -> Thing:
        if not self.joint and (total := self.domain.total(self, build.count)) is not None:
            return Thing("number", total)
        if not self.domain.listed:
            return Thing("number", build.ZERO, query=self.as_query(Count))
        if self.joint:
            raise self.domain.refusal("cannot count such {}s as in")
        attrs.evolve(self, tests=()).candidates() if self.count else None
        return Thing("number", self.domain.size(self.conditions(self.domain.members())))

    def ranked(self, measure: Callable[[Thing], Term], way: int) -> Kind:
        """Return those whose measure is greatest (1) or least (-1). A tie leaves the choice open."""
        if self.plural and self.count and not self.context.picks_from_all:
            raise self.domain.refusal("only one {} can be picked by")
        best = build.name(self.context.fresh(f"the {'greatest' if way > 0 else 'least'}"))
        sizes = [(measure(thing), met) for thing, met in attrs.evolve(self, count=None).candidates()]
        self.context.state(build.eq(best, self._extreme_of(sizes, way)))
        test = self.where(lambda thing: self.context.claim(build.eq(measure(thing), best))).tests
        return attrs.evolve(self, tests=test, best=best, count=None)

    def extreme(self, way: int) -> Thing:
        """Return the greatest (1) or least (-1) of these numbers."""
        if self.plural and self.count and not self.context.picks_from_all:
            raise self.domain.refusal("only one {} can be picked by")
        if self.domain.is_countable:
            sizes = [(self.context.number(thing), met) for thing, met in self.candidates()]
            return Thing("number", self._extreme_of(sizes, way))
        term = self.context.number(attrs.evolve(self, count=None).one())
        return Thing("number", term, query=(Greatest if way > 0 else Least)(term))

    def _extreme_of(self, sizes: list[tuple[Term, Term]], way: int) -> Term:
        if not sizes:
            raise self.context.miscount(f"there is no {self.domain.noun} for")
        if len(sizes) == 1 and self.domain.noun != "pair":
            raise self.context.error("there is only one to choose from, for", "missing_object")
        pick, opposite = (build.greatest, build.least) if way > 0 else (build.least, build.greatest)
        self.context.state(build.any_of(*(met for _, met in sizes)))
        worst = opposite(*(size for size, _ in sizes))
        return pick(*(build.ite(met, size, worst) for size, met in sizes))


Meaning = Thing | Several | Kind
