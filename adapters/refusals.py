"""A refusal as plain data."""

from __future__ import annotations

import json
from typing import Any

from reasoner._runtime.errors import ReasonerError
from reasoner.facts import dumps

FORMAT, VERSION = "reasoner.error", 1


def error_document(error: ReasonerError) -> dict[str, Any]:
    """Return the error in the `reasoner.error` format."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "status": "ERROR",
        "message": str(error),
        "code": error.code,
        "span": error.span and list(error.span),
        "box": error.box and [float(edge) for edge in error.box],
        "facts": json.loads(dumps(error.facts))["facts"],
    }
