"""The back end for one query whose answer is a formula."""

from collections.abc import Sequence
from typing import Any

import attrs
import sympy

from reasoner._problem import Problem
from reasoner._runtime import GaveUp
from reasoner._terms import Term, as_term, build, shown, value_of
from reasoner.engines.backend import Evidence, NoWorld, Part, Survey, lazy
from reasoner.engines.complex_roots import complex_solutions
from reasoner.engines.exact import all_values
from reasoner.engines.symbolic.features import Graph, feature
from reasoner.engines.symbolic.proofs import IMAGINARY, is_identical, is_possible
from reasoner.engines.symbolic.rewriting import Found, common, conditions_of, equation_rewritten, plainest, rewritten
from reasoner.engines.symbolic.solving import solved
from reasoner.engines.system import System, evaluated
from reasoner.facts import (
    Always,
    Common,
    Entailed,
    Fact,
    Feature,
    Function,
    Option,
    Relation,
    Rewrite,
    SolveFor,
    Source,
    Total,
)
from reasoner.facts.queries import options_in


def accepts(part: Part) -> bool:
    return any(goal.kind == "formula" for goal in part.problem.goals)


def survey(part: Part) -> Survey | NoWorld:
    problem, (query,), (goal,) = part.problem, part.problem.queries, part.problem.goals
    if isinstance(query, Entailed):
        return _entailed(problem, query)
    if not part.system.find():
        return NoWorld()
    if isinstance(query, Total):
        return Survey([True], [_total(part, query)], evidence=Working(problem, Found(None)))
    # A bound letter is the query's own, whatever the facts say of one with its name.
    term, where = build.with_names(goal.term), goal.where or build.TRUE
    values = _settled(part, (term.names | where.names) - {*goal.over})
    imaginary = (
        query.imaginary
        if isinstance(query, Rewrite)
        else "i"
        if isinstance(query, SolveFor) and query.complex
        else None
    )
    term, where = (_with_i(build.substitute(one, values), imaginary) for one in (term, where))
    known = (one for one in build.conjuncts(problem.constraints) if one.names.isdisjoint(goal.over))
    system = System(problem.domains, known) if goal.over else part.system
    if isinstance(query, Rewrite) and term.op == "equation":
        found = equation_rewritten(term.args[0] - term.args[1], query.form)
    elif isinstance(query, Rewrite):
        term = (
            _value_if_any(term, system)
            if term.names and term.names <= build.tuple_of(*problem.constraints).names
            else term
        )
        found = rewritten(Graph(term, "", system).unrestricted, query.form, system, is_complex=bool(imaginary))
    elif isinstance(query, Always):
        found = _always(term, system)
    elif isinstance(query, Common):
        found = common(term.args, query.kind)
    elif isinstance(query, SolveFor):
        found = solved(where, query.unknowns, system, is_complex=query.complex)
    else:
        assert isinstance(query, Feature)
        found = feature(Graph(term, query.variable, system), query.kind)
    return Survey([True], [found.value], evidence=Working(problem, found._replace(value=None)))


def _total(part: Part, query: Total) -> Any:
    (goal,) = part.problem.goals
    here = part.system.given(build.holds(goal.where or build.TRUE))
    values = value_of(all_values(here, goal.term)[0]) if here.find() else None
    if not isinstance(values, sympy.FiniteSet):
        raise GaveUp(
            f"there are {'no' if values is None else 'infinitely many'} real values to take the {query.kind} of"
        )
    if not query.real and complex_solutions(part.problem):
        raise GaveUp("there are complex solutions too, which may or may not be meant")
    terms = list(map(as_term, values))
    return value_of(evaluated((build.add if query.kind == "sum" else build.mul)(*terms), part.problem.domains))


def _value_if_any(term: Term, system: System) -> Term:
    """Return the one value that the facts give a formula though they do not settle its letters, or else the formula."""
    world = system.find(build.defined(term))
    if world is None or system.find(build.holds(build.ne(term, value := world.value(term)))):
        return term
    return value


def _with_i(term: Term, imaginary: str | None) -> Term:
    return build.substitute(term, {imaginary: build.name(IMAGINARY)} if imaginary else {})


def _always(condition: Term, system: System) -> Found:
    if not is_possible(system, build.holds(condition)):
        return Found(False, notes=["it never holds"])
    equations = [one.args for one in build.conjuncts([condition]) if one.op == "eq" and one.args[0].sort == "number"]
    if len(equations) == len(build.conjuncts([condition])) and all(
        is_identical(sides[0], sides[1], system) for sides in equations
    ):
        return Found(True)
    if (world := system.find(build.holds(condition, False))) is None:
        return Found(True)
    values = (
        f"{name} = {shown(value_of(world.value(build.name(name))))}"
        for name in sorted(condition.names)
        if "." not in name
    )
    return Found(False, notes=[f"it fails at {', '.join(values)}"])


def _settled(part: Part, names: frozenset[str]) -> dict[str, Term]:
    """Return the value of each letter that has one, and the formula of each that a fact defines in others."""
    problem, system, found = part.problem, part.system, dict[str, Term]()
    stated = build.conjuncts(problem.constraints)
    world, mentioned = system.find(), build.tuple_of(*stated).names
    for name in sorted(names & mentioned) if world else ():
        assert world is not None
        letter = build.name(name)
        if not system.find(build.ne(letter, value := world.value(letter))):
            found[name] = value
        elif formula := next(
            (
                one.args[1]
                for one in stated
                if one.op == "eq" and one.args[0] == letter and name not in one.args[1].names
            ),
            None,
        ):
            rest = attrs.evolve(problem, constraints=tuple(one for one in stated if one != build.eq(letter, formula)))
            found[name] = build.substitute(formula, _settled(Part(rest), formula.names))
        elif "." in name or name in problem.chances or any(name in one.quantity.names for one in problem.measurements):
            raise GaveUp(f"the facts do not settle {name.partition('.')[0]} exactly")
    return found


def _entailed(problem: Problem, query: Entailed) -> Survey | NoWorld:
    pairs = zip(problem.facts, problem.constraints, strict=True)
    stated = [constraint for fact, constraint in pairs if not isinstance(fact, Option)]
    system = System(problem.domains, stated)
    if not system.find():
        return NoWorld()

    values = _settled(Part(attrs.evolve(problem, constraints=tuple(stated))), problem.goals[0].term.names)

    def always_holds(condition: Term) -> bool:
        condition = build.substitute(condition, values)
        if query.imaginary is None:
            return bool(_always(condition, system).value)
        if condition.op not in ("eq", "truth"):
            raise GaveUp("complex numbers can only be compared for equality")
        sides = [_with_i(side, query.imaginary) for side in condition.args]
        return bool(condition.atom) if not sides else is_identical(sides[0], sides[1], system, is_complex=True)

    options = options_in(problem.scope, query.group)
    right = [
        one
        for one, term in zip(options, problem.goals[0].term.args, strict=True)
        if always_holds(build.with_names(term)) != query.fails
    ]
    if right[1:]:
        raise GaveUp(f"the options {' and '.join(one.label for one in right)} are all right")
    evidence = Working(
        problem, Found(None, notes=[] if right else [f"{'every' if query.fails else 'no'} option holds in every world"])
    )
    if not right:
        evidence.conflict = (*evidence.support, *options)
        return NoWorld(evidence)
    evidence.chosen = (right[0],)
    return Survey([True], [right[0].label], evidence=evidence)


class Working(Evidence):
    """The facts that a formula rests on, and the conditions under which it holds."""

    chosen: tuple[Fact, ...] = ()

    def __init__(self, problem: Problem, found: Found) -> None:
        super().__init__(problem)
        self._found = found

    @lazy(())
    def support(self) -> tuple[Fact, ...]:
        problem = self.problem
        asking = [at for at, fact in enumerate(problem.facts) if fact is problem.queries[0] or isinstance(fact, Option)]
        functions = (
            problem.facts[at] for at in problem.declarers_of(asking) if isinstance(problem.facts[at], Function)
        )
        return tuple(
            dict.fromkeys([*functions, *(one for one in self.bearing if not isinstance(one, Option)), *self.chosen])
        )

    @lazy(())
    def assumptions(self) -> tuple[Fact, ...]:
        source = Source(text="a condition of the answer", kind="assumed")
        conditions = [*self._found.conditions, *conditions_of(self._found.partial)]
        stated = System(self.problem.domains, self.problem.constraints)
        return tuple(Relation(one, source=source) for one in plainest(conditions, stated))

    @lazy(())
    def notes(self) -> Sequence[str]:
        conditions = " and ".join(fact.describe() for fact in self.assumptions)
        return [*([f"for {conditions}"] if conditions else []), *self._found.notes]
