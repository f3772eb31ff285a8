"""Draw the example and the three overlays on the manual's page about graphs."""

from pathlib import Path

import attrs

import reasoner
from reasoner.adapters import overlay
from reasoner.adapters.plane.drawing import Curve, Dot, Figure, Style, render

ROOT = Path(__file__).resolve().parent.parent
DOTS = [Dot(x, 0, f"({x}, 0)") for x in (-2, 1, 3)]
CUBIC = Figure((-4, 5, -5, 6), [Curve(lambda x: (x + 2) * (x - 1) * (x - 3) / 2), *DOTS])
QUESTION = "The graph shows a cubic with roots $x = {}$, $x = 1$ and $x = 3$. Find $p(5)$."
STYLE = Style(size=(560, 480))


def main() -> None:
    render(CUBIC, STYLE).save(ROOT / "examples/cubic.png", optimize=True)
    cases = {"solved": (CUBIC, -2), "incomplete": (attrs.evolve(CUBIC, y_numbers=False), -2), "conflict": (CUBIC, -1)}
    for name, (figure, root) in cases.items():
        image = render(figure, STYLE)
        drawn = overlay(reasoner.ask(QUESTION.format(root), image), image)
        drawn.quantize().save(ROOT / f"docs/images/graph-{name}.png", optimize=True)


if __name__ == "__main__":
    main()
