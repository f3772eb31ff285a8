"""Why a row was not read, in words that are the same for all the rows that one change would free."""

from __future__ import annotations

import re

from reasoner.adapters.banks.answering import Outcome

_QUOTED = re.compile(r'"[^"]*"')
_FEW_WORDS = re.compile(r'"[^\W\d_]+(?:[ \'’-][^\W\d_]+){0,2}"')
_BY_CODE = {
    "unclear_key": "the key cannot be compared with the answer",
    "no_key": "the row has no key",
    "gave_up": "the solver reached no verdict",
    "timeout": "the time limit ran out",
    "missing_image": "the picture is missing",
    "doubtful": "part of the picture is in doubt",
    "crash": "the program failed",
}


def cause_of(outcome: Outcome) -> str:
    """Return the refusal with only the few words that blocked the row, or else the name of its error code."""
    record, exhibit = outcome
    if not exhibit.get("span"):
        return _BY_CODE.get(record["error"]) or str(record["error"]).replace("_", " ")
    return _QUOTED.sub(lambda words: words[0].lower() if _FEW_WORDS.fullmatch(words[0]) else "…", record["explanation"])
