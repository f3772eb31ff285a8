"""Splits a problem into parts that share no variable, and gives each to the first back end that can take it."""

import importlib
from collections.abc import Iterator
from functools import cache

import attrs

from reasoner._problem import Problem
from reasoner._runtime import GaveUp, TooHard, clock_stopped
from reasoner._terms import Term, build, connected
from reasoner.engines.backend import Backend, NoWorld, Part, Survey

# Each is imported only when those before it have refused a part, so the light ones come first.
BACKENDS = ("exact", "symbolic.backend", "elimination.backend", "likeliest", "mazes.backend")


@cache
def backend(name: str) -> Backend:
    with clock_stopped():
        return importlib.import_module(f"reasoner.engines.{name}")


def surveyed(part: Part) -> Survey | NoWorld:
    reasons = []
    for name in BACKENDS:
        if backend(name).accepts(part):
            try:
                return backend(name).survey(part)
            except TooHard as stop:
                reasons.append(str(stop))
    raise GaveUp(", and ".join(reasons) or "no back end takes these facts together")


def plan(problem: Problem) -> Iterator[tuple[Part, list[int]]]:
    """Yield each part with the positions of its goals. Connected pieces of one kind stay together."""
    if formulas := [at for at, goal in enumerate(problem.goals) if goal.kind == "formula"]:
        yield from ((Part(problem.asking([at])), [at]) for at in formulas)
        others = [at for at in range(len(problem.goals)) if at not in formulas]
        for rest, own in plan(problem.asking(others)) if others or problem.maze else ():
            yield rest, [others[at] for at in own]
        return
    if not problem.chances and not problem.maze:
        yield Part(problem), list(range(len(problem.goals)))
        return
    # What one fact measures is assumed as a whole, so it is not split.
    whole = dict(problem.measuring)
    stated = ((at, one) for at, one in enumerate(problem.constraints) if one is not build.TRUE)
    pieces = {at: [one] if at in whole else build.conjuncts([one]) for at, one in stated}
    kinds = _kinds(problem, [piece for some in pieces.values() for piece in some])

    def kind_of(names: frozenset[str]) -> str:
        return kinds.get(min(names, default=""), "exact")

    asks_values = any(goal.kind == "value" for goal in problem.goals)
    for kind in ("maze", "exact", "chances", "unasked chances"):
        if kind != "exact" and kind not in kinds.values():
            continue
        constraints = [build.TRUE] * len(problem.constraints)
        for at, some in pieces.items():
            constraints[at] = build.all_of(*(piece for piece in some if kind_of(piece.names) == kind))
        part = attrs.evolve(
            problem,
            constraints=tuple(constraints),
            maze=problem.maze if kind == "maze" else None,
            cells=problem.cells if kind == "maze" else (),
            chances={name: chance for name, chance in problem.chances.items() if kinds[name] == kind},
            measuring=tuple((at, fact) for at, fact in problem.measuring if constraints[at] is not build.TRUE),
            measurements=tuple(one for one in problem.measurements if kind_of(one.quantity.names) == kind),
        )
        own = [at for at, goal in enumerate(problem.goals) if kind_of(goal.names) == kind]
        possibilities = [at for at in own if problem.goals[at].kind != "value" and kind != "exact"]
        if (values := [at for at in own if at not in possibilities]) or asks_values or not possibilities:
            yield Part(part.asking(values)), values
        if possibilities:
            yield Part(part.asking(possibilities)), possibilities


def _kinds(problem: Problem, pieces: list[Term]) -> dict[str, str]:
    """Return, for each variable that is linked to something random, what that is."""
    maze = problem.maze_names
    asked = {name for goal in problem.goals if goal.kind == "value" for name in goal.names}
    links = [maze, *(goal.names for goal in problem.goals), *([name] for name in problem.chances)]
    kinds: dict[str, str] = {}
    for group in connected([*pieces, *problem.families, *(build.tuple_of(*map(build.name, names)) for names in links)]):
        names = build.tuple_of(*group).names
        if names & maze or any(name in problem.chances for name in names):
            kinds |= dict.fromkeys(names, "maze" if names & maze else "chances" if names & asked else "unasked chances")
    return kinds
