import io

import pytest
from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image


@pytest.fixture
def chart():
    """Draws with matplotlib, which shares no code with the project's own renderer."""

    def draw(fill, *, theme="default", size=(5.6, 4.8), panels=1, centred=False):
        with style.context(theme):
            figure = Figure(figsize=size, dpi=100)
            for axes in figure.subplots(1, panels, squeeze=False)[0]:
                if centred:
                    axes.spines[["left", "bottom"]].set_position("zero")
                    axes.spines[["right", "top"]].set_visible(False)
                fill(axes)
            file = io.BytesIO()
            figure.savefig(file, format="png", dpi=100)
        return Image.open(file).convert("RGB")

    return draw


@pytest.fixture
def lettered(chart):
    """A picture of named points on a grid from -6 to 6."""

    def draw(points, *, marker="o", theme="default", centred=True, **look):
        def fill(axes):
            axes.set(xlim=(-6.5, 6.5), ylim=(-6.5, 6.5), xticks=range(-6, 7, 2), yticks=range(-6, 7, 2))
            axes.grid(True, alpha=0.4)
            for name, point in points.items():
                axes.plot(*point, marker, **{"color": "C3", "ms": 8, "zorder": 5, **look})
                axes.annotate(name, point, (7, 7), textcoords="offset points", fontsize=12)

        return chart(fill, theme=theme, centred=centred)

    return draw
