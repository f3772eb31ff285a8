"""Turns a picture, a grid or a sentence into typed facts, and the facts into a verdict with evidence."""

import importlib
import pathlib
from typing import TYPE_CHECKING, Any

from reasoner import facts
from reasoner._errors import FactError, ImageError, QuestionError, ReasonerError
from reasoner._result import Result, Status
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


def __getattr__(name: str) -> Any:
    if name in ("ask", "read"):
        return getattr(importlib.import_module("reasoner.adapters.asking"), name)
    raise AttributeError(f"module 'reasoner' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
