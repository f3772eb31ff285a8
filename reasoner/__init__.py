"""Turns a picture, a grid or a sentence into typed facts, and the facts into a verdict with evidence."""

from typing import TYPE_CHECKING

from reasoner._runtime.lazy import collector_paused, find_beside, on_first_use

with collector_paused():
    from reasoner import facts
    from reasoner._model import Model
    from reasoner._result import Result, Status
    from reasoner._runtime.errors import FactError, ImageError, QuestionError, ReasonerError
    from reasoner._solve import solve, to_smtlib
    from reasoner._terms.expressions import Expression
    from reasoner._world import World
    from reasoner.facts import Fact, Source
    from reasoner.facts.variables import array, booleans, integers, reals

if TYPE_CHECKING:
    from reasoner._grading.keys import grade
    from reasoner.adapters.asking import ask, read

__version__ = "0.1.0"
__all__ = [
    "Expression", "Fact", "FactError", "ImageError", "Model", "QuestionError", "ReasonerError", "Result", "Source",
    "Status", "World", "array", "ask", "booleans", "facts", "grade", "integers", "read", "reals", "solve", "to_smtlib",
]  # fmt: skip

find_beside(__name__, __file__, ("adapters", "perception"))
__getattr__ = on_first_use(__name__, {"ask": "adapters.asking", "read": "adapters.asking", "grade": "_grading.keys"})


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
