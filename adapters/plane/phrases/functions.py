"""Functions and their graphs."""

from __future__ import annotations

from reasoner._terms import Term
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve


def function_from(context: Context, equation: Term) -> Curve | None:
    return None


def drawn_curves(context: Context, kind: str | None) -> list[Curve]:
    return []


def new_function(context: Context, name: str | None = None) -> Curve:
    raise context.error("nothing is given about the curve in", "missing_object")
