"""The few errors that callers see."""

from typing import Any

Box = tuple[float, float, float, float]
Span = tuple[int, int]


class ReasonerError(Exception):
    """Input that cannot be read or used. Never a claim about the problem itself.

    `code` names the cause for programs. `box` is the region of the picture at fault, and `span` the
    characters of the text; either may be None. `facts` are what was understood of a question that is declined.
    """

    facts: tuple[Any, ...] = ()

    def __init__(self, message: str, code: str = "invalid", box: Box | None = None, span: Span | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.box = box
        self.span = span


class FactError(ReasonerError):
    """A formula, fact or option that is malformed."""


class QuestionError(ReasonerError):
    """Words that were not understood."""


class ImageError(ReasonerError):
    """A picture, or a region of one, that cannot be read."""


def quoted(text: object, limit: int = 80) -> str:
    """Users' text on one line, short enough for a message."""
    line = " ".join(str(text).split())
    return f'"{line}"' if len(line) <= limit else f'"{line[: limit - 3]}..."'
