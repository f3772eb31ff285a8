"""Pixels in, measurements out. Everything here is loaded on first use."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reasoner.perception.images import Picture, load_image
    from reasoner.perception.plot import Plot, read_plot

__all__ = ["Picture", "Plot", "load_image", "read_plot"]

_HOMES = {"Picture": "images", "load_image": "images", "Plot": "plot", "read_plot": "plot"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
