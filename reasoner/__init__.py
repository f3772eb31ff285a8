"""Turns a picture, a grid or a sentence into typed facts, and the facts into a verdict with evidence."""

import pathlib
from typing import TYPE_CHECKING

from reasoner import facts
from reasoner._result import Result, Status
from reasoner._runtime.errors import FactError, ImageError, QuestionError, ReasonerError
from reasoner._runtime.lazy import on_first_use
from reasoner._solve import solve, to_smtlib
from reasoner.facts import Fact, Source

if TYPE_CHECKING:
    from reasoner.adapters.asking import ask, read

__version__ = "0.1.0"
__all__ = [
    "Fact",
    "FactError",
    "ImageError",
    "QuestionError",
    "ReasonerError",
    "Result",
    "Source",
    "Status",
    "ask",
    "facts",
    "read",
    "solve",
    "to_smtlib",
]

# In a checkout, perception/ and adapters/ stand beside this folder; once installed they are inside it.
_here = pathlib.Path(__file__).parent
if not (_here / "adapters").is_dir() and (_here.parent / "adapters").is_dir():
    __path__.append(str(_here.parent))

__getattr__ = on_first_use(__name__, dict.fromkeys(("ask", "read"), "adapters.asking"))


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
