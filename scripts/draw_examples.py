"""Draw the pictures in examples/, and the overlays in the manual."""

from pathlib import Path

import attrs
from PIL import Image

import reasoner
from reasoner.adapters import overlay
from reasoner.adapters.plane.drawing import Curve, Dot, Figure, Style, render
from reasoner.adapters.scenes import scene_named

ROOT = Path(__file__).resolve().parent.parent
GRID = Figure((-6, 6, -6, 6), [Dot(-2, 1, "A"), Dot(2, 4, "B"), Dot(4, -3, "C")], equal=True, x_step=1, y_step=1)
PARABOLA = Figure(
    (-5, 2, -18, 4),
    [Curve(lambda x: -2 * (x + 3) * (x + 2)), *(Dot(x, y, f"({x}, {y})") for x, y in ((-3, 0), (-2, 0), (0, -14)))],
)
CUBIC = Figure(
    (-4, 5, -5, 6),
    [Curve(lambda x: (x + 2) * (x - 1) * (x - 3) / 2), *(Dot(x, 0, f"({x}, 0)") for x in (-2, 1, 3))],
)
ABOUT_PARABOLA = "A parabola has leading coefficient -2 and its zeros are labelled in the graph. Find p(0)."
ABOUT_CUBIC = "The graph shows a cubic with roots $x = {}$, $x = 1$ and $x = 3$. Find $p(5)$."


def save_example(name: str, image: Image.Image) -> Image.Image:
    image.save(ROOT / f"examples/{name}.png", optimize=True)
    return image


def save_overlay(name: str, question: str, image: Image.Image) -> None:
    overlay(reasoner.ask(question, image), image).quantize().save(ROOT / f"docs/images/{name}.png", optimize=True)


def main() -> None:
    save_example("grid", render(GRID, Style(size=(560, 540))))
    save_overlay("overlay", ABOUT_PARABOLA, save_example("parabola", render(PARABOLA, Style(size=(640, 480)))))
    small = Style(size=(560, 480))
    cubic = save_example("cubic", render(CUBIC, small))
    save_overlay("graph-solved", ABOUT_CUBIC.format(-2), cubic)
    save_overlay("graph-conflict", ABOUT_CUBIC.format(-1), cubic)
    save_overlay("graph-incomplete", ABOUT_CUBIC.format(-2), render(attrs.evolve(CUBIC, y_numbers=False), small))
    board = scene_named("abacus").generate(0)
    save_overlay("abacus", board.question, save_example("abacus", board.image))


if __name__ == "__main__":
    main()
