"""Finds a maze that is typed in the question."""

from __future__ import annotations

import re

# Rows with gaps between their cells, or runs of cells one after another. The "T?" that ends the sentence above is none.
_GRID = re.compile(
    r"(?:^ {0,12}[ST.#?](?: [ST.#?])+ *(?:\n|$))+|(?<![\w.#?])(?!(?<=[a-z] )[ST#][.?] *\n)[ST.#?]{2,}"
    r"(?:(?: {0,12}\n {0,12}| ?/ ?)[ST.#?]{2,})*(?![\w.#?])",
    re.MULTILINE,
)
# Other marks in common use. A grid that has them is laid out in lines of its own.
_MARKS = {"E": "T", "G": "T", "X": "#", "0": ".", "1": "#"}
_LINES = re.compile(r"(?:^ {0,12}[STEGX.#?01](?: ?[STEGX.#?01])+ *(?:\n|$)){2,}", re.MULTILINE)
# What stands round the rows of a list of strings, or numbers them.
_ROW = r"[ST.#?]{2}"
_WRAPPING = re.compile(
    rf"""\[["'](?={_ROW})|(?<={_ROW})["'](?:,\s{{0,9}}["'](?={_ROW})|\],?)|(?:^|\n)Row \d{{1,2}}: (?={_ROW})"""
)
_LEGEND = r"(?:'?s)?(?= ?(?:=|(?:is|are|means?|marks?|denotes?|represents?|stands?|for)\b))"


def grid_in(text: str) -> re.Match[str] | None:
    """Return the longest run of cells that can hardly be punctuation or a heading's marks."""

    def is_grid(run: str) -> bool:
        marks = set(run) & set("ST.#?")
        return len(marks) > 1 and (marks >= set("ST") or re.search("[\n/]", run.strip()) is not None)

    return max((run for run in _GRID.finditer(text) if is_grid(run[0])), key=lambda run: len(run[0]), default=None)


def in_usual_marks(text: str) -> str:
    r"""Return the text with a grid's own marks as `T . #`, in the grid and in the words. Nothing changes its place.

    Digits are taken for marks only if the words say what one of them means. The scene's rules then check that.

    >>> in_usual_marks("0 is free. Can E be reached in 1 move?\nS0\n1E")
    '. is free. Can T be reached in 1 move?\nS.\n#T'
    """
    text = _WRAPPING.sub(lambda match: "\n".ljust(len(match[0])), text)
    grid = _LINES.search(text)
    own = {mark: usual for mark, usual in _MARKS.items() if grid and mark in grid[0]}
    usual = [*own.values(), *set(grid[0] if grid else "")]
    is_explained = own.keys().isdisjoint("01") or re.search(rf"\b[01]{_LEGEND}", text)
    if not (grid and own and is_explained) or any(usual.count(one) > 1 for one in own.values()):
        return text
    mentions = "|".join(rf"\b{mark}{_LEGEND}" if mark.isdigit() else rf"\b{mark}\b" for mark in own)
    before, after = (
        re.sub(mentions, lambda match: own[match[0][0]].ljust(len(match[0])), part)
        for part in (text[: grid.start()], text[grid.end() :])
    )
    return before + grid[0].translate(str.maketrans(own)) + after
