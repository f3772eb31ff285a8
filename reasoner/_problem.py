"""A problem: facts and queries, lowered once to constraints and goals, and frozen."""

import copy
import graphlib
import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import attrs

from reasoner._runtime import FactError, check_time, quoted
from reasoner._terms import Domains, Term, build, connected, defined, holds
from reasoner.facts import Cell, Chance, Choose, Connected, Fact, Maze, Option, Query, Relation, Soft, Source, Value
from reasoner.facts.base import Measurement, Scope
from reasoner.facts.cells import MAZE_NAMES, QUANTITIES, MazeMeasure, guarded, has_value
from reasoner.facts.given import members_of
from reasoner.facts.queries import Goal
from reasoner.facts.spelling import check_declared, check_not_arrays, check_words

TOO_DEEP = "the definitions are nested too deeply: declare the values of the variables in between"
# How much evidence is listed.
MAX_CANDIDATES, LIKELIEST_LISTED = 12, 10


def _seed(seed: int) -> int:
    if not isinstance(seed, int | numbers.Integral) or seed < 0:
        raise FactError(f"seed must be a whole number, zero or more, not {seed!r}", "bad_option")
    return int(seed)


@attrs.frozen
class Options:
    """As `solve` takes them."""

    timeout: float | None = None
    assume: bool = True
    seed: int = attrs.field(default=0, converter=_seed)
    strict: bool = False


_USUAL, _NONE = Options(), frozenset[str]()


class Wish(NamedTuple):
    """A `Soft` fact at its position, with its condition lowered."""

    position: int
    fact: Soft
    condition: Term


@attrs.frozen(eq=False)
class Problem:
    """`facts` holds the queries too, as these can bring conditions. A pass makes a new problem from an old one."""

    facts: tuple[Fact, ...]
    options: Options = _USUAL
    scope: Scope = attrs.Factory(Scope)
    domains: Domains = attrs.Factory(lambda: Domains({}))
    maze: Maze | None = None
    cells: tuple[Cell, ...] = ()
    chances: Mapping[str, Chance] = attrs.Factory(dict)
    # For each fact: all that it states, and the names that it uses.
    constraints: tuple[Term, ...] = ()
    uses: tuple[frozenset[str], ...] = ()
    # The facts that measure something, by position, and the quantities that they leave inexact.
    measuring: tuple[tuple[int, Fact], ...] = ()
    measurements: tuple[Measurement, ...] = ()
    queries: tuple[Query, ...] = ()
    goals: tuple[Goal, ...] = ()
    wishes: tuple[Wish, ...] = ()

    @staticmethod
    def of(facts: Sequence[Fact], options: Options = _USUAL, *, asking: bool = True) -> "Problem":
        """Lower the facts. `asking` with no query is for the choice among any options, or for every unknown."""
        scope = Scope(members_of(facts))
        cells = *(fact for fact in facts if type(fact) is Cell), *scope.facts_of(Cell)
        problem = Problem((), options, scope, Domains(scope.domains), _the_maze(scope, cells), cells, _chances(scope))
        problem = problem._lowered(facts, scope.members)
        bound = {name for goal in problem.goals for name in goal.over}
        check_not_arrays(problem.domains, _NONE.union(*problem.uses).difference(scope.declarers, bound))
        if options.strict:
            problem.check_names()
        _check_run_together_names(problem)
        return problem.with_queries() if asking else problem.asking([])

    def extended(self, facts: Sequence[Fact], options: Options) -> "Problem":
        """Return the problem with more facts and its queries, which bring no new name, and with other options."""
        members = members_of(facts, len(self.facts))
        problem = attrs.evolve(self, options=options, scope=self.scope.including(members))._lowered(facts, members)
        if options.strict:
            problem.check_names(len(self.facts) if self.options.strict else 0)
        return problem

    def with_queries(self) -> "Problem":
        problem = self if self.queries else self._asking_the_usual()
        if problem.maze:
            _check_maze_queries(problem)
        return problem

    def check_names(self, first: int = 0) -> None:
        """Refuse an undeclared name, or a word that its variable cannot take, in the facts from this position on."""
        bound = {name for goal in self.goals for name in goal.over}
        check_declared(self.scope, _NONE.union(*self.uses[first:]) - bound)
        asked = (term for goal in self.goals for term in (goal.term, goal.where) if term)
        check_words(self.domains, [*self.constraints[first:], *asked, *(wish.condition for wish in self.wishes)])

    def _asking_the_usual(self) -> "Problem":
        names = self.named_things()
        names = [*QUANTITIES, *(name for name in names if name not in MAZE_NAMES)] if self.maze else names
        values = [Value(self.shown_as(name), label=name if names[1:] else None) for name in names]
        groups = dict.fromkeys(option.group for option in self.scope.facts_of(Option))
        queries: tuple[Query, ...] = tuple([*map(Choose, groups)] or values or [Value(True)])
        if self.maze:
            return self.stating(*queries)  # asking for its path supposes that there is one
        return attrs.evolve(self, queries=queries, goals=tuple(self._goal(one, self.scope) for one in queries))

    def stating(self, *facts: Fact) -> "Problem":
        """Return the problem with more facts, which declare nothing new."""
        return self._lowered(facts, members_of(facts, len(self.facts)))

    def assuming(self, why: str, constraints: Sequence[Term]) -> "Problem":
        """Return the problem with more constraints, each as an assumed fact."""
        facts = (Relation(one, source=Source(text=why, kind="assumed")) for one in constraints)
        uses = (*self.uses, *(one.names for one in constraints))
        return attrs.evolve(self, facts=(*self.facts, *facts), constraints=(*self.constraints, *constraints), uses=uses)

    def asking(self, positions: Sequence[int]) -> "Problem":
        """Return the problem with only some of its queries."""
        queries, goals = tuple(self.queries[at] for at in positions), tuple(self.goals[at] for at in positions)
        return attrs.evolve(self, queries=queries, goals=goals)

    def _lowered(self, facts: Sequence[Fact], members: Iterable[tuple[int, Fact]]) -> "Problem":
        constraints, uses = [*self.constraints, *[build.TRUE] * len(facts)], [*self.uses, *[_NONE] * len(facts)]
        scope, used = copy.copy(self.scope), set[str]()
        measuring, measurements, scope.note = [*self.measuring], [*self.measurements], used.add
        queries, goals, wishes = [*self.queries], [*self.goals], [*self.wishes]
        for at, fact in members:
            check_time()
            parts = [self._condition(term, scope) for term in fact._lower(scope)]
            if isinstance(fact, Query):
                queries.append(fact)
                goals.append(goal := self._goal(fact, scope))
                parts += [] if goal.where else [defined(goal.term), has_value(goal.term) if self.maze else build.TRUE]
            if isinstance(fact, Soft):
                wishes.append(Wish(at, fact, self._condition(fact.condition, scope)))
            constraints[at], uses[at] = build.all_of(constraints[at], *parts), uses[at] | used
            if found := list(fact._measurements(scope)):
                measuring.append((at, fact))
                measurements += [one._replace(quantity=scope.resolve(one.quantity)) for one in found if one.tolerance]
            used.clear()
        lowered = constraints, uses, measuring, measurements, queries, goals, wishes
        declared = self.options, self.scope, self.domains, self.maze, self.cells, self.chances
        return Problem((*self.facts, *facts), *declared, *map(tuple, lowered))  # type: ignore[arg-type]

    def _condition(self, term: Term, scope: Scope) -> Term:
        """With the conditions of its divisions and roots."""
        resolved = scope.resolve(term)
        if resolved.sort != "truth":
            raise FactError(f"{quoted(term)} states nothing: a fact needs a comparison, such as =", "bad_fact")
        return guarded(holds(resolved)) if self.maze else holds(resolved)

    def _goal(self, query: Query, scope: Scope) -> Goal:
        goal = query._goal(scope)
        term = scope.resolve(goal.term)
        if goal.kind in ("least", "greatest") and (term := build.counted(term)).sort != "number":
            raise FactError(f"{quoted(goal.term)} is not a number, so it has no {goal.kind} value", "bad_query")
        if goal.loss and any(part.sort not in ("number", "truth") for part in parts_of(term)):
            raise FactError(f"only numbers and conditions can be estimated, not {quoted(goal.term)}", "bad_query")
        where = goal.where and build.all_of(self._condition(goal.where, scope), defined(term))
        return attrs.evolve(goal, term=guarded(term) if self.maze else term, where=where)

    @property
    def maze_names(self) -> frozenset[str]:
        """The names whose values a maze gives."""
        return MAZE_NAMES.union(one.name for one in self.scope.facts_of(MazeMeasure)) if self.maze else _NONE

    @property
    def asks_everything(self) -> bool:
        return not self.scope.facts_of(Query) and not self.scope.facts_of(Option)

    @property
    def families(self) -> list[Term]:
        """Each chance that has parents, in a tuple with them."""
        return [build.tuple_of(*map(build.name, (one.name, *one.given))) for one in self.chances.values() if one.given]

    @property
    def weight_given_up(self) -> Term:
        return build.add(*(wish.fact.weight * build.counted(build.negate(wish.condition)) for wish in self.wishes))

    @property
    def asked(self) -> Term:
        """The one goal's term, or a tuple of them all."""
        return self.goals[0].term if len(self.goals) == 1 else build.tuple_of(*(goal.term for goal in self.goals))

    def named_things(self) -> list[str]:
        """Return the objects, and the variables that are neither part of one nor bound by a query."""
        hidden = {name for value in self.scope.objects.values() for name in value.names}
        if bound := {name for goal in self.goals for name in goal.over}:
            hidden |= bound - build.tuple_of(*self.constraints).names
        return sorted(set(self.scope.declarers).union(*self.uses) - hidden)

    def shown_as(self, name: str) -> Term:
        """Return a named thing as an answer: a line or a circle by its equation, not by its bare numbers."""
        is_curve = name in self.scope.objects and self.scope.objects[name].op == "record"
        return build.call("equation_of", build.name(name)) if is_curve else build.name(name)

    def measured_first(self, positions: Iterable[int]) -> list[int]:
        measuring = dict(self.measuring)
        return sorted(positions, key=lambda at: at not in measuring)

    def declarers_of(self, positions: Iterable[int], names: Iterable[str] = ()) -> list[int]:
        """Return the other facts that declare these names, or those which the facts at these positions use."""
        positions = set(positions)
        used = with_ancestors(self.chances, set(names).union(*(self.uses[at] for at in positions)))
        return sorted({at for name in used for at in self.scope.declarers.get(name, ())} - positions)

    def relevant(self) -> list[int]:
        """Return the statements that share a variable with the goals, directly or through others."""
        names = {name for goal in self.goals for name in goal.names}.union(self.maze_names)
        asked = build.tuple_of(*map(build.name, names))
        links = [asked, *build.conjuncts(self.constraints), *(wish.condition for wish in self.wishes), *self.families]
        linked = build.tuple_of(*connected(links)[0]).names
        sharing = {at for at, one in enumerate(self.constraints) if one.names & linked}
        sharing |= {wish.position for wish in self.wishes if wish.condition.names & linked}
        return [at for at in sorted(sharing) if not isinstance(self.facts[at], Query)]


def parts_of(term: Term) -> list[Term]:
    """Return the numbers, words and conditions in a term that may be a tuple."""
    return [part for arg in term.args for part in parts_of(arg)] if term.op in ("tuple", "record") else [term]


def with_ancestors(chances: Mapping[str, Chance], names: Iterable[str]) -> set[str]:
    """Return the names, and all the chances that those among them depend on."""
    found, waiting = set[str](), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += chances[name].given if name in chances else ()
    return found


def _the_maze(scope: Scope, cells: Sequence[Cell]) -> Maze | None:
    mazes = scope.facts_of(Maze)
    if len(mazes) != 1 and (cells or len(mazes) + len(scope.facts_of(Connected)) + len(scope.facts_of(MazeMeasure))):
        raise FactError(f"a problem about a maze needs one Maze fact, not {len(mazes)}", "bad_fact")
    return mazes[0] if mazes else None


def _chances(scope: Scope) -> dict[str, Chance]:
    found: dict[str, Chance] = {}
    for chance in scope.facts_of(Chance):
        if found.setdefault(chance.name, chance) != chance or (chance.name in MAZE_NAMES and scope.facts_of(Maze)):
            raise FactError(f"{chance.name} is given two sets of probabilities", "bad_fact")
    parents = {name: chance.given for name, chance in found.items() if chance.given}
    for name in parents:
        found[name]._table(found)
    try:
        graphlib.TopologicalSorter(parents).prepare()
    except graphlib.CycleError as cycle:
        raise FactError(f"chances depend on each other in a ring: {' -> '.join(cycle.args[1])}", "bad_fact") from None
    return found


def _check_run_together_names(problem: Problem) -> None:
    """Refuse `xy` beside `x` and `y`: as a third unknown it would quietly pose another problem."""
    unknowns = _NONE.union(*problem.uses) - problem.scope.objects.keys()
    for name in sorted(name for name in unknowns if name[1:] and name not in problem.domains and unknowns >= {*name}):
        message = f'{name} could be a name or a product: write {"*".join(name)}, or declare Real("{name}")'
        raise FactError(message, "ambiguous")


def _check_maze_queries(problem: Problem) -> None:
    """A name that only a query has is a slip for one of the maze's, not a fact left out."""
    pairs = zip(problem.uses, problem.facts, strict=True)
    stated = (uses for uses, fact in pairs if uses and not isinstance(fact, Query))
    known = {*problem.domains, *build.tuple_of(*problem.scope.objects.values()).names}.union(*stated)
    if strangers := {name for goal in problem.goals for name in goal.names} - known:
        message = f"a query can use the facts' names and {', '.join(sorted(MAZE_NAMES))}, not {quoted(min(strangers))}"
        raise FactError(message, "bad_fact")
