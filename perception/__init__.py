"""Pixels in, measurements out. Everything here is loaded on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reasoner._runtime.lazy import on_first_use

if TYPE_CHECKING:
    from reasoner.perception.images import Picture, load_image
    from reasoner.perception.plot import Plot, read_plot

__all__ = ["Picture", "Plot", "load_image", "read_plot"]

_HOMES = {"Picture": "images", "load_image": "images", "Plot": "plot", "read_plot": "plot"}

__getattr__ = on_first_use(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
