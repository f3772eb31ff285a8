"""Seeded problems about drawn polynomials. Each key comes from the polynomial that was drawn, never from the solver."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

import attrs
import numpy as np

from reasoner._result import Status
from reasoner._runtime.errors import ReasonerError
from reasoner._terms import build
from reasoner._terms.answer_text import shown
from reasoner._terms.symbolic import value_of
from reasoner.adapters.plane.drawing import Curve, Dot, Figure, random_style, render
from reasoner.adapters.plane.families import (
    DOUBLED_ROOT,
    DRAWN_FUNCTION,
    HIDDEN_ROOT,
    OTHER_INTERSECTION,
    PROGRESSION,
    ROOTS_AND_SCALE,
    ZEROS_IN_GRAPH,
)
from reasoner.adapters.scenes import Example

_LEADS = (-3, -2, -1, 1, 2, 3)
_NOUNS = {2: ("parabola", "quadratic", "quadratic function"), 3: ("cubic", "degree-3 polynomial"), 4: ("quartic",)}
_MARGIN = 1.4
_HEADROOM = 0.22
_LEAST_HEIGHT = 6


@attrs.frozen
class _Drawn:
    """lead * (x - root) * ... + slope * x + lift"""

    lead: Fraction | int
    roots: Sequence[int]
    slope: Fraction | int = 0
    lift: int = 0

    def __call__(self, x: Any) -> Any:
        exact = float if isinstance(x, np.ndarray) else Fraction
        return exact(self.lead) * math.prod(x - root for root in self.roots) + exact(self.slope) * x + self.lift

    def formula(self) -> str:
        return shown(value_of(self(build.symbol("x"))))

    def dot(self, x: int, label: str | None = None) -> Dot:
        """Labelled with its coordinates, unless it is an unknown with a label of its own."""
        return Dot(x, self(x), label or f"({x}, {self(x)})", pen="red" if label else None)


@attrs.frozen
class _Problem:
    question: str
    answer: object
    family: str
    curves: Sequence[_Drawn]
    dots: Sequence[Dot] = ()
    y_numbers: bool = True


def _polynomial(rng: random.Random, degrees: Sequence[int] = (2, 3, 4)) -> _Drawn:
    return _Drawn(rng.choice(_LEADS), sorted(rng.sample([-4, -3, -2, -1, 1, 2, 3, 4], rng.choice(degrees))))


def _listed(parts: Iterable[object]) -> str:
    *first, last = map(str, parts)
    return f"{', '.join(first)} and {last}" if first else last


def _with_roots(rng: random.Random, roots: Sequence[int]) -> str:
    noun, each = rng.choice(_NOUNS[len(roots)]), _listed(f"$x = {root}$" for root in roots)
    chain = " = ".join(f"p({root})" for root in roots)
    return rng.choice(
        (
            f"The graph shows a {noun} with roots {each}.",
            f"A {noun} has zeros at {each}.",
            f"The {noun} $p(x)$ satisfies ${chain} = 0$.",
            f"The {noun} in the figure crosses the $x$-axis at {each}.",
        )
    )


def _about_scale(rng: random.Random, p: _Drawn) -> tuple[str, object]:
    x = rng.choice([x for x in range(-5, 6) if p(x)])
    second = f"Find the coefficient of $x^{len(p.roots) - 1}$." if len(p.roots) > 2 else "Find the coefficient of $x$."
    asked = [("Find the leading coefficient.", p.lead), (f"Find $p({x})$.", p(x)), (f"Evaluate $p({x})$.", p(x))]
    return rng.choice(asked + [(second, -p.lead * sum(p.roots))] * bool(sum(p.roots)))


def _beside(rng: random.Random, p: _Drawn) -> int:
    """A place near the roots, and not one of them."""
    inside = [x for x in range(min(p.roots), max(p.roots)) if p(x)]
    return rng.choice(inside or [min(p.roots) - 1, max(p.roots) + 1])


def _scale_from_point(rng: random.Random) -> _Problem:
    p = _polynomial(rng)
    if rng.random() < 0.2:
        p = _Drawn(p.lead, [root + 9 for root in p.roots[:2]])  # far from the y-axis
    asked, answer = _about_scale(rng, p)
    dots = [*map(p.dot, p.roots), p.dot(_beside(rng, p))]
    return _Problem(f"{_with_roots(rng, p.roots)} {asked}", answer, ROOTS_AND_SCALE, [p], dots)


def _scale_from_curve(rng: random.Random) -> _Problem:
    p = attrs.evolve(_polynomial(rng, (2, 3)), lead=Fraction(rng.choice(_LEADS), rng.choice((1, 2))))
    asked, answer = _about_scale(rng, p)
    return _Problem(f"{_with_roots(rng, p.roots)} {asked}", answer, ROOTS_AND_SCALE, [p], [*map(p.dot, p.roots)])


def _no_scale(rng: random.Random) -> _Problem:
    return attrs.evolve(_scale_from_curve(rng), answer="INCOMPLETE", y_numbers=False)


def _scale_does_not_matter(rng: random.Random) -> _Problem:
    near, far = sorted(rng.sample(range(1, 5), 2))
    p = _Drawn(rng.choice(_LEADS), [-far, -near, near, far])
    question = f"{_with_roots(rng, p.roots)} Find the coefficient of $x^3$."
    return _Problem(question, 0, ROOTS_AND_SCALE, [p], [*map(p.dot, p.roots)], y_numbers=False)


def _wrong_root(rng: random.Random) -> _Problem:
    p = _polynomial(rng, (2, 3))
    told = [p.roots[0] - 1, *p.roots[1:]] if rng.random() < 0.5 else [*p.roots[:-1], p.roots[-1] + 1]
    question = f"{_with_roots(rng, told)} {_about_scale(rng, p)[0]}"
    return _Problem(question, "CONFLICT", ROOTS_AND_SCALE, [p], [*map(p.dot, p.roots)])


def _zeros_in_graph(rng: random.Random) -> _Problem:
    p = _polynomial(rng, (2, 3))
    noun = rng.choice(_NOUNS[len(p.roots)])
    told = f"A monic {noun} is shown" if p.lead == 1 else f"A {noun} has leading coefficient ${p.lead}$"
    question = f"{told} and its zeros are labelled in the graph. Find $p(0)$."
    return _Problem(question, p(0), ZEROS_IN_GRAPH, [p], [*map(p.dot, p.roots)])


def _dot_off_curve(rng: random.Random) -> _Problem:
    problem = _zeros_in_graph(rng)
    height = int(problem.curves[0](0))
    height += int(math.copysign(max(3, abs(height) // 2), height))
    return attrs.evolve(problem, answer="CONFLICT", dots=[*problem.dots, Dot(0, height, f"(0, {height})")])


def _other_intersection(rng: random.Random) -> _Problem:
    known = rng.randint(-3, 3)
    other = rng.choice([x for x in range(-4, 5) if x and abs(x - known) > 1])
    line = _Drawn(0, [], rng.choice((-3, -2, 2, 3)), rng.choice((-4, -3, -2, 1, 2, 3)))
    f = attrs.evolve(line, lead=rng.choice(_LEADS), roots=[known, other])
    question = (
        f"The parabola $f(x)$ has leading coefficient ${f.lead}$ and $y$-intercept $(0, {f(0)})$. The line "
        f"$g(x) = {line.slope}x {'+-'[line.lift < 0]} {abs(line.lift)}$ is also plotted. One intersection is "
        "labelled. Find the $x$-coordinate of the other intersection."
    )
    dots = [*map(f.dot, sorted({0, known})), f.dot(other, "(?, ?)")]
    return _Problem(question, other, OTHER_INTERSECTION, [f, line], dots)


def _hidden_root(rng: random.Random) -> _Problem:
    p = _polynomial(rng, (3,))
    hidden = rng.choice(p.roots)
    known = [root for root in p.roots if root != hidden]
    question = (
        f"A cubic has leading coefficient ${p.lead}$ and zeros at $x = {known[0]}$ and $x = {known[1]}$. "
        "The third zero is marked '?' in the graph. Find that zero."
    )
    return _Problem(question, hidden, HIDDEN_ROOT, [p], [*map(p.dot, known), p.dot(hidden, "?")])


def _doubled_root(rng: random.Random) -> _Problem:
    a = rng.randint(1, 3)
    p = _Drawn(rng.choice(_LEADS), [a, 2 * a])
    lead = {1: "", -1: "-"}.get(int(p.lead), str(p.lead))
    question = f"The graph shows $p(x) = {lead}(x - a)(x - 2a)$. Find the positive value of $a$."
    return _Problem(question, a, DOUBLED_ROOT, [p], [p.dot(a, "(a, 0)"), p.dot(2 * a, "(2a, 0)"), p.dot(0)])


def _progression(rng: random.Random) -> _Problem:
    a, gap = rng.randint(-4, 1), rng.randint(1, 3)
    p = _Drawn(1, [a, a + gap, a + 2 * gap])
    told = f"roots $a$, $a + {gap}$, $a + {2 * gap}$ in arithmetic progression. Use the graph to find $a$"
    if gap == 1:
        told = "three consecutive integers as its roots. Use the graph to find the smallest root"
    return _Problem(f"A monic cubic has {told}.", a, PROGRESSION, [p], [p.dot(a, "(a, 0)"), p.dot(a - 1)])


def _least_degree(rng: random.Random) -> _Problem:
    roots = rng.choice([[-3, -1, 2], [-3, 1, 3], [-2, 1, 4], [-2, 2], [-1, 3], [-3, 1]])
    p = _Drawn(rng.choice((-1, 1)), roots + [rng.choice(roots)] * (len(roots) == 2))
    asked = (
        ("Use the graph to write a polynomial function of least degree.", p.formula()),
        ("Use the graph to identify the zeros.", f"{{{', '.join(map(str, roots))}}}"),
        (f"What is the least possible multiplicity of the zero at x = {p.roots[-1]}?", p.roots.count(p.roots[-1])),
    )
    question, answer = rng.choice(asked)
    return _Problem(question, answer, DRAWN_FUNCTION, [p])


def _parabola(rng: random.Random) -> _Problem:
    across, up = rng.randint(-3, 3), rng.choice((-4, -3, -2, -1, 1, 2, 3, 4))
    p = _Drawn(rng.choice((-2, -1, 1, 2)), [across, across], lift=up)
    asked = (
        ("Find the vertex of the parabola shown.", f"({across}, {up})"),
        ("Write the equation of the quadratic function in the graph.", p.formula()),
        (f"The graph shows a parabola. Solve f(x) = {p(across + 1)}.", f"{{{across - 1}, {across + 1}}}"),
    )
    question, answer = rng.choice(asked)
    return _Problem(question, answer, DRAWN_FUNCTION, [p])


def _line(rng: random.Random) -> _Problem:
    line = _Drawn(0, [-3, 3], Fraction(rng.choice(_LEADS), rng.randint(1, 3)), rng.randint(-3, 3))
    asked = (("Find the slope of the line shown.", line.slope), ("Write an equation for the line.", line.formula()))
    question, answer = rng.choice(asked)
    return _Problem(question, answer, DRAWN_FUNCTION, [line])


_KINDS: dict[Status, tuple[Callable[[random.Random], _Problem], ...]] = {
    Status.UNIQUE: (
        _scale_from_point, _scale_from_curve, _scale_does_not_matter, _zeros_in_graph, _other_intersection,
        _hidden_root, _doubled_root, _progression, _least_degree, _parabola, _line,
    ),
    Status.INCOMPLETE: (_no_scale,),
    Status.CONFLICT: (_wrong_root, _dot_off_curve),
}  # fmt: skip


def _window(problem: _Problem) -> tuple[float, float, float, float]:
    main = problem.curves[0]
    places = [*main.roots, *(dot.x for dot in problem.dots)]
    if min(places) < 5:
        places.append(0)
    if len(set(main.roots)) == 1:
        places += [main.roots[0] - 1, main.roots[0] + 1]
    between = np.linspace(min(main.roots) - (len(set(main.roots)) == 1), max(main.roots), 50)
    heights = [0, *main(between), *(dot.y for dot in problem.dots)]
    room = max(_HEADROOM * (max(heights) - min(heights)), (_LEAST_HEIGHT - max(heights) + min(heights)) / 2, 1)
    return min(places) - _MARGIN, max(places) + _MARGIN, min(heights) - room, max(heights) + room


def generate(seed: int, verdict: Status = Status.UNIQUE) -> Example:
    """A problem with this verdict, the same for the same seed."""
    if verdict not in _KINDS:
        raise ReasonerError(f"there are no graph problems with the verdict {verdict}", "no_generator")
    rng = random.Random(f"graph {verdict} {seed}")
    problem = rng.choice(_KINDS[verdict])(rng)
    names = ("f(x)", "g(x)") if len(problem.curves) > 1 and rng.random() < 0.5 else (None, None)
    curves = [Curve(curve, pen=at, dashed=at > 0, name=names[at]) for at, curve in enumerate(problem.curves)]
    figure = Figure(_window(problem), [*curves, *problem.dots], y_numbers=problem.y_numbers)
    image = render(figure, random_style(rng))
    return Example(question=problem.question, image=image, answer=str(problem.answer), family=problem.family)
