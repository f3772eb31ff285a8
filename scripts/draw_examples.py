"""Draw the pictures in examples/, and the README's overlay."""

from pathlib import Path

import reasoner
from reasoner.adapters import overlay
from reasoner.adapters.plane.drawing import Curve, Dot, Figure, Style, render
from reasoner.adapters.scenes import scene_named

ROOT = Path(__file__).resolve().parent.parent
GRID = Figure((-6, 6, -6, 6), [Dot(-2, 1, "A"), Dot(2, 4, "B"), Dot(4, -3, "C")], equal=True, x_step=1, y_step=1)
PARABOLA = Figure(
    (-5, 2, -18, 4),
    [
        Curve(lambda x: -2 * (x + 3) * (x + 2)),
        Dot(-3, 0, "(-3, 0)"),
        Dot(-2, 0, "(-2, 0)"),
        Dot(0, -14, "(0, -14)"),
    ],
)
CLASHING = "A parabola has leading coefficient -2 and its zeros are labelled in the graph. Find p(0)."


def main() -> None:
    render(GRID, Style(size=(560, 540))).save(ROOT / "examples/grid.png", optimize=True)
    parabola = render(PARABOLA, Style(size=(640, 480)))
    parabola.save(ROOT / "examples/parabola.png", optimize=True)
    scene_named("abacus").generate(1).image.save(ROOT / "examples/abacus.png", optimize=True)
    overlay(reasoner.ask(CLASHING, parabola), parabola).save(ROOT / "docs/overlay.png", optimize=True)


if __name__ == "__main__":
    main()
