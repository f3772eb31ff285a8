"""Algebra, measurements, chances and mazes in one problem, and each back end, against trying every world."""

import itertools
import math
import pickle
import random
from collections import Counter, defaultdict
from fractions import Fraction

import attrs
import numpy as np
import pytest
import sympy
from scipy import ndimage

import reasoner
from reasoner import Source, Status, solve
from reasoner._problem import Problem
from reasoner._terms import Term
from reasoner._terms.symbolic import value_of
from reasoner.adapters import maze
from reasoner.engines import planner
from reasoner.engines.backend import NoWorld, Part
from reasoner.facts import (
    AllDifferent,
    Cell,
    Chance,
    Count,
    Estimate,
    Greatest,
    Integer,
    Least,
    Maze,
    Measured,
    OneOf,
    Option,
    Point,
    Polynomial,
    Relation,
    Roots,
    Solutions,
    Value,
)

ROWS, WALL_CHANCE = ["S?.", "?#?", "..T"], 0.25
FORK = ["S?T", "..."]


def fillings():
    """The numbers of each way to fill ROWS, with its probability."""
    for marks in itertools.product(".#", repeat=3):
        free = np.array([list(row) for row in "\n".join(ROWS).replace("?", "{}").format(*marks).split()]) != "#"
        labels, components = ndimage.label(free)
        numbers = {"obstacles": int((~free).sum()), "reachable": int((labels == labels[0, 0]).sum())}
        weight = WALL_CHANCE ** marks.count("#") * (1 - WALL_CHANCE) ** marks.count(".")
        yield {**numbers, "components": components}, weight


def formula(rng, names):
    """Text that is Python too."""
    a, b = rng.choice(names), rng.choice(names)
    return rng.choice([a, f"{a} + {b}", f"2*{a} - {b}", f"{a}*{b}", f"max({a}, 2) + {b}", f"{a} + 1"])


def run(text, world):
    return eval(text, {}, world)  # noqa: S307 (our own formulas)


class Mix:
    """A random problem of these kinds of fact. `worlds` has the weight and the worlds of each random outcome."""

    def __init__(self, rng, kinds):
        self.facts, self.reading, outcomes = [Integer("h", 0, 2), "k = 3"], [{}], [[({"k": 3}, 1.0)]]
        for name in "cd" if "chances" in kinds else "":
            table = dict(zip(rng.sample(range(4), 2), rng.choice([(0.3, 0.7), (0.9, 0.1)]), strict=True))
            self.facts.append(Chance(name, table))
            outcomes.append([({name: value}, chance) for value, chance in table.items()])
        if "maze" in kinds:
            self.facts += maze.facts(ROWS, chance=WALL_CHANCE, connected=False)
            outcomes.append(list(fillings()))
        names = [name for table in outcomes for name in table[0][0]] + ["h"] * (rng.random() < 0.5)
        stated = [f"{formula(rng, names)} {rng.choice(['<=', '>=', '!=', '=='])} {rng.randint(1, 6)}" for _ in "ab"]
        stated = stated[: rng.randint(0, 2)]
        if "measured" in kinds:
            value, tolerance = Fraction(rng.choice(["2.02", "1.37"])), Fraction("0.03")
            self.facts.append(Measured("m", value, tolerance))
            values = [2] if value > 2 else [value, value - tolerance, value + tolerance]
            self.reading = [{"m": one} for one in values]
            names += ["m", "m"]
        definitions = {}
        for name in "uv"[: rng.randint(0, 2)]:
            definitions[name] = formula(rng, names)
            names.append(name)
        self.facts += [*stated, *(f"{name} = {text}" for name, text in definitions.items())]
        rng.shuffle(self.facts)
        self.names, self.worlds = names, []
        for picks in itertools.product(*outcomes):
            drawn = {name: value for some, _ in picks for name, value in some.items()}
            fitting = [world for h in range(3) if all(run(one, world := {**drawn, "h": h}) for one in ["1", *stated])]
            readings = [[world | reading for world in fitting] for reading in self.reading]
            for world in itertools.chain(*readings):
                for name, text in definitions.items():
                    world[name] = run(text, world)
            if fitting:
                self.worlds.append((math.prod(chance for _, chance in picks), readings))

    def values(self, query):
        return {run(query, world) for _, readings in self.worlds for some in readings for world in some}

    def status(self, query):
        if any(len({run(query, one) for one in some}) > 1 for _, readings in self.worlds for some in readings):
            return Status.INCOMPLETE
        return [Status.CONFLICT, Status.UNIQUE, Status.ESTIMATE][min(len(self.values(query)), 2)]

    def distribution(self, query):
        found = defaultdict(float)
        for weight, readings in self.worlds:
            found[sympy.Rational(run(query, readings[0][0]))] += weight / self.evidence
        return dict(found)

    @property
    def evidence(self):
        return sum(weight for weight, _ in self.worlds)


KINDS = [kinds for size in (1, 2, 3) for kinds in itertools.combinations(("measured", "chances", "maze"), size)]


@pytest.mark.parametrize("kinds", KINDS, ids="+".join)
def test_random_mixes(kinds):
    rng, seen, is_random = random.Random("".join(kinds)), Counter(), kinds != ("measured",)
    for _ in range(40):
        mix = Mix(rng, kinds)
        query, other = formula(rng, mix.names), formula(rng, mix.names)
        result, expected, case = solve(mix.facts, query), mix.status(query), (mix.facts, query, other)
        assert result.status is expected, case
        assert pickle.loads(pickle.dumps(result)).explain().startswith(expected.name)
        seen[expected] += 1
        if expected is Status.CONFLICT:
            cells = [fact for fact in mix.facts if isinstance(fact, Cell) and Maze in map(type, result.conflict)]
            assert solve([*result.conflict, *cells], "1").status is Status.CONFLICT, case
            continue
        both = solve(mix.facts, [query, other])
        assert both.status is max(expected, mix.status(other), key=["UNIQUE", "ESTIMATE", "INCOMPLETE"].index), case
        if expected is Status.INCOMPLETE:
            assert len({run(query, dict(world)) for world in result.worlds}) == 2, case
            continue
        chances, values = mix.distribution(query), mix.values(query)
        assert result.value in chances, case
        assert result.bounds is None or all(sympy.Rational(value) in result.bounds for value in values), case
        assert result.confidence == pytest.approx(chances[result.value]), case
        mean = sum(float(value) * chance for value, chance in chances.items())
        assert float(solve(mix.facts, Estimate(query)).value) == pytest.approx(mean), case
        if is_random:
            assert math.exp(result.log_evidence) == pytest.approx(mix.evidence), case
            assert result.distribution is None or dict(result.distribution) == pytest.approx(chances), case
        if "measured" not in kinds:
            extremes = solve(mix.facts, [query, Least(query), Count(query)])
            assert (extremes.status, extremes.value) == (expected, (result.value, min(values), len(values))), case
    assert len(seen) == 4


# The symbolic back end takes no query for a value; test_symbolic.py holds it to its own oracles.
@pytest.mark.parametrize("name", [name for name in planner.BACKENDS if not name.startswith("symbolic")])
def test_every_back_end_finds_the_worlds_of_what_it_accepts(name):
    rng, backend, seen = random.Random(1), planner.backend(name), Counter()
    for kinds in [(), ("chances",), ("maze",), ("chances", "maze")] * 25:
        mix = Mix(rng, kinds)
        query = formula(rng, mix.names)
        part = Part(Problem.of([*(Relation(one) if isinstance(one, str) else one for one in mix.facts), Value(query)]))
        if not backend.accepts(part):
            continue
        survey, expected = backend.survey(part), mix.status(query)
        seen[expected] += 1
        assert isinstance(survey, NoWorld) == (expected is Status.CONFLICT)
        if expected is not Status.CONFLICT:
            assert list(survey.proven) == [expected is Status.UNIQUE]
            assert (survey.open_case is not None) == (expected is Status.INCOMPLETE)
            found = {value_of(one) if isinstance(one, Term) else one for one in survey.values}
            assert found <= set(map(sympy.Rational, mix.values(query))) and bool(found) == (survey.open_case is None)
    assert {Status.CONFLICT, Status.UNIQUE, Status.INCOMPLETE} <= seen.keys()


def test_an_unrelated_part_changes_no_answer():
    wide = [*(Chance(f"d{at}", [0.1] * 10) for at in range(12)), "d0*d1*d2*d3*d4*d5 <= d6*d7*d8*d9*d10*d11"]
    for others in ([Chance("coin", 0.5)], maze.facts(FORK), wide):
        result = solve([Measured("side", 4.98, 0.05), *others], "side^2")
        assert (result.status, result.answer, result.confidence) == (Status.UNIQUE, "25", 1)
        assert [fact.describe() for fact in result.support] == ["side = 5"]


def test_separate_parts_are_joined():
    facts = [Chance("a", [0.25, 0.75]), Chance("b", [0.4, 0.6]), *maze.facts(FORK, chance=0.2), "3x = 1"]
    result = solve(facts, ["a", "x", "path"])
    assert (result.answer, result.confidence) == ("1; 1/3; 2", pytest.approx(0.6))
    assert result.distribution[0, sympy.Rational(1, 3), 4] == pytest.approx(0.05)
    assert result.bounds == (sympy.Interval(0, 1), sympy.Interval(*[sympy.Rational(1, 3)] * 2), sympy.Interval(2, 4))
    assert set(result.candidates) == set(result.distribution)
    assert set(result.posteriors) == {"a", "b", "(0, 1)"}
    assert result.likeliest[0] == ({"a": 1, "b": 1}, pytest.approx(0.45))
    assert "do not settle y." in solve([*facts, "y > 0"], ["a", "y", "x"]).explain()


def test_a_repair_ends_the_clashes_of_every_part():
    facts = [*maze.facts(["S#T"]), Chance("a", [0.5, 0.5]), Relation("a > 1"), Relation("x < x")]
    repair = solve(facts, "x").repair
    assert len(repair) == 3
    assert solve([fact for fact in facts if fact not in repair], "1").status is Status.UNIQUE


def test_a_maze_too_large_to_list_is_linked_through_its_sample():
    facts = [*maze.facts(["S" + "?" * 24, "T" + "." * 24], chance=0.5), Chance("fine", {0: 0.5, 10: 0.5})]
    cost = solve([*facts, "cost = fine*obstacles"], Estimate("cost"))
    assert 0 < cost.sampling_error < 0.3
    assert float(cost.value) == pytest.approx(60, abs=4 * cost.sampling_error)
    dear = solve([*facts, "fine*obstacles > 150"], "fine")
    assert (dear.value, dear.posteriors["(0, 5)"]["wall"]) == (10, pytest.approx(0.69, abs=0.05))
    assert all(filling.count("#") > 15 for filling in maze.fillings(dear, 5))
    assert solve([*facts, "fine*obstacles > 240"], "fine").status is Status.CONFLICT
    assert solve(facts, "fine*path").distribution == pytest.approx({0: 0.5, 10: 0.5})
    assert solve(facts, Greatest("obstacles")).status is Status.UNKNOWN


def test_several_numbers_of_a_large_maze_with_a_chance():
    facts = maze.facts(maze.generate(1, shape=(30, 30))[0][0])
    alone = solve(facts, [Estimate("path"), Estimate("reachable"), "obstacles"]).value
    linked = [*facts, Chance("w", {1: 0.5, 3: 0.5}), "cost = w*path + reachable"]
    cost, obstacles = solve(linked, [Estimate("cost"), "obstacles"], timeout=None).value
    assert (float(cost), obstacles) == (pytest.approx(float(2 * alone[0] + alone[1])), alone[2])


def test_words_options_and_every_unknown_beside_a_maze():
    facts = maze.facts(FORK, chance=0.2)
    assert solve([*facts, Option("A", "path = 4"), Option("B", "path = 2")]).distribution["B"] == pytest.approx(0.8)
    assert solve(facts, "compare(path, 3)").answer == "less than"
    assert solve([*facts, "cost = 2*path"]).answer.endswith("path = 2; cost = 4")
    assert solve([*facts, "cost = 2*path"], Solutions("cost")).answer == "{4, 8}"


def test_a_measurement_beside_chances_has_bounds_over_its_tolerance():
    result = solve([Chance("d", [0.25, 0.75]), Measured("x", 1.37, 0.02)], "x + d")
    assert (result.answer, result.candidates) == ("2.37", None)
    assert result.bounds == sympy.Interval(sympy.Rational("1.35"), sympy.Rational("2.39"))
    assert [result.check(response) for response in ("2.38", "3")] == [None, False]


@pytest.mark.parametrize(
    ("facts", "query"),
    [
        ([Chance("d", {1.36: 0.5, 1.38: 0.5}), Measured("x", 1.37, 0.02), "x > d"], "x + d"),
        ([Chance("d", {1: 0.5, 4: 0.5})], Solutions("x", where="x^2 = d")),
    ],
)
def test_what_cannot_be_mixed_is_unknown(facts, query):
    assert solve(facts, query).status is Status.UNKNOWN


def test_an_estimate_of_anything():
    skewed = [Chance("a", {1: 0.3, 4: 0.3, 100: 0.4})]
    assert [solve(skewed, Estimate("a", loss)).answer for loss in ("percentage", "absolute")] == ["1", "4"]
    assert solve(skewed, Estimate("(a, a > 1)")).answer == "(41.5, 0.7)"
    assert solve([Measured("x", 1.37, 0.02)], Estimate("2x")).answer == "2.74"
    assert solve(["x = 3"], [Estimate("x"), Estimate("x > 2")]).value == (3, sympy.Integer(1))
    assert solve(["x > 3"], Estimate("x")).status is Status.INCOMPLETE
    with pytest.raises(reasoner.FactError, match="only numbers and conditions"):
        solve([Chance("hat", {"red": 1})], Estimate("hat"))


def test_confidence_is_the_readings_behind_the_answer_times_its_probability():
    doubtful, unrelated = Source(confidence=0.5), Relation("z = 1", source=Source(confidence=0.1))
    chance = [Chance("path", {2: 0.8, 4: 0.2}, source=doubtful)]
    walls = [Maze(2, 3, (0, 0), (0, 2)), Cell(0, 1, "unseen", 0.2, source=doubtful)]
    for facts in (chance, walls):
        assert solve([*facts, unrelated], "path").confidence == pytest.approx(0.4)
        assert solve([*facts, unrelated], Estimate("path")).confidence == pytest.approx(0.5)


@attrs.frozen
class Bundle(reasoner.Fact):
    facts: tuple

    def constraints(self):
        return [one for fact in self.facts for one in fact.constraints()]


@pytest.mark.parametrize(
    ("facts", "query"),
    [
        ([Integer("a b", 0, 1), AllDifferent("a, b"), Relation("a > 0")], "b"),
        ([OneOf("hat", ["red", "blue"]), Relation("hat != red")], "hat"),
        ([Measured("x", 2.98, 0.05), Point("A", "x", 4)], "distance(A, (0, 0))"),
        ([Chance("d", [0.2, 0.8])], "d"),
        ([Polynomial("p", "least"), Roots("p", [1, 2]), Relation("p(0) = 2")], "p"),
        (maze.facts(FORK, chance=0.7), "path"),
    ],
)
def test_a_fact_of_ones_own_can_delegate_to_any_built_in_one(facts, query):
    direct, delegated = solve(facts, query), solve([Bundle((Bundle(tuple(facts)),))], query)
    assert delegated == direct and direct.value is not None
    assert delegated.explain()
