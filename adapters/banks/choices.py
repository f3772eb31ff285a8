"""A `choices` cell as a list of texts, and as lettered lines under the question."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from string import ascii_uppercase
from typing import Any

from reasoner._grading.responses import as_text, pieces
from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.banks.pictures import NOTHING

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LETTER = r"\(?([A-Za-z])[.):]\s*"


def choices_in(cell: Any) -> tuple[str, ...]:
    """Return the choices in a list, a mapping from letters or `{text, label}`, or in one of these written as text.

    >>> choices_in("['1/2', '(0, 3)']"), choices_in("A) 4 | B) 5"), choices_in("(1, 2), (3, 4)")
    (('1/2', '(0, 3)'), ('4', '5'), ('(1, 2)', '(3, 4)'))
    """
    listed = _listed(cell.strip()) if isinstance(cell, str) else cell
    if labelled := labelled_choices(listed):
        are_letters = all(label.isalpha() for label in labelled)
        listed = labelled if are_letters else list(labelled.values())
    if isinstance(listed, Mapping):
        by_letter = {str(letter).upper(): text for letter, text in listed.items() if text is not None}
        if "".join(sorted(by_letter)) != ascii_uppercase[: len(by_letter)]:
            raise ReasonerError(f"the choices {quoted(cell)} are not lettered from A on", "bad_row")
        listed = [by_letter[letter] for letter in sorted(by_letter)]
    if not isinstance(listed, Iterable) or len(listed := list(listed)) not in (0, *range(2, len(ascii_uppercase) + 1)):
        raise ReasonerError(f"the choices {quoted(cell)} are not a list of 2 to {len(ascii_uppercase)}", "bad_row")
    texts = [" ".join(as_text(choice).split()) for choice in listed]
    marks = [re.match(_LETTER, text) for text in texts]
    if "".join(mark[1].upper() for mark in marks if mark) == ascii_uppercase[: len(texts)]:
        texts = [re.sub(_LETTER, "", text, count=1) for text in texts]
    return tuple(texts)


def labelled_choices(cell: Any) -> dict[str, Any]:
    """Return each label's text, if the cell has the form `{text, label}`: as two lists, or once for each choice."""
    cell = _listed(cell.strip()) if isinstance(cell, str) else cell
    is_paired = isinstance(cell, Mapping) and all(isinstance(cell.get(name), list) for name in ("label", "text"))
    if is_paired and len(cell["label"]) == len(cell["text"]):
        return dict(zip(map(str, cell["label"]), cell["text"], strict=True))
    if isinstance(cell, list) and all(isinstance(one, Mapping) and one.keys() >= {"label", "text"} for one in cell):
        return {str(one["label"]): one["text"] for one in cell}
    return {}


def _listed(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str) or []
    except (ValueError, RecursionError):
        pass
    if re.fullmatch(rf"[\[(]\s*(?:(?:{_QUOTED})[\s,]*)+[\])]", text):
        return [re.sub(r"""\\([\\'"])""", r"\1", item[1:-1]) for item in re.findall(_QUOTED, text)]
    lettered = r"[,;]?\s+(?=\(?[B-H][.):]\s)" if re.match(r"\(?A[.):]", text) else r"\n"
    splits = (pieces(text, separator) for separator in (r"\n", r"\|", lettered, ";", ","))
    return next((split for split in splits if len(split) > 1), [] if text.lower() in NOTHING else [text])


def with_choices(question: str, choices: tuple[str, ...]) -> str:
    """Unless the question lists them already, or they only name letters that the picture shows."""
    only_letters = "".join(choices) == ascii_uppercase[: len(choices)]
    is_listed = all(
        re.search(rf"(?<!\w){letter}[.):]\s*{re.escape(text)}", question)
        for letter, text in zip(ascii_uppercase, choices, strict=False)
    )
    if only_letters or is_listed:
        return question
    return "\n".join([question.rstrip(), *map("{}. {}".format, ascii_uppercase, choices)])
