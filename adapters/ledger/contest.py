"""The Product-Sum task: fit a reader from totals alone, predict a folder, and score predictions."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from rich.console import Console
from rich.progress import Progress

from reasoner._runtime.errors import ImageError, ReasonerError, quoted
from reasoner.adapters.files import PathLike, written_atomically
from reasoner.adapters.ledger.labels import TOTALS, Label, id_key, images_in, read_labels
from reasoner.adapters.ledger.totals import most_probable_totals, with_totals_given
from reasoner.adapters.tables import bad_table, guarded
from reasoner.chances import CompiledProblem
from reasoner.perception.digits.centring import Ink, framed
from reasoner.perception.digits.reader import Digit, bundled_model, classified, load_model, read_digits
from reasoner.perception.digits.rows import MAX_DIGITS, Row, squares
from reasoner.perception.images import Picture, load_image
from reasoner.perception.network import Network

# Batch normalisation needs two rows to compare.
_LEAST_ROWS = 2


@attrs.frozen
class Report:
    """How many rows were used or predicted, and a line for each image or label row that was not."""

    rows: int
    problems: tuple[str, ...]


def _check_whole(name: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not low <= value <= high:
        raise ReasonerError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}", "bad_option")


def _progress(shown: bool) -> Progress:
    return Progress(console=Console(stderr=True), disable=not shown)


def _cut(picture: Picture, count: int) -> list[Ink]:
    """Exactly `count` digits, found without any model."""
    if cells := squares(picture.grey, count):
        return cells
    row = Row(picture.grey, picture.name)
    if len(row.pieces) != count:
        raise ImageError(f"{picture.name} shows {len(row.pieces)} digits, not {count}", "unreadable_digit")
    return [row.ink_of(piece) for piece in row.pieces]


def _given(labels: list[Label]) -> dict[str, list[int | None]]:
    return {f"the_{total}": [label.totals[total] for label in labels] for total in labels[0].totals}


def _examples(
    images: PathLike, path: PathLike, count: int, progress: Progress
) -> tuple[CompiledProblem, list[Label], list[list[Ink]], list[str]]:
    totals, labels, problems = read_labels(path)
    files: dict[str, list[Path]] = {}
    for file in images_in(images):
        files.setdefault(id_key(file.name), []).append(file)
    problem, anything = with_totals_given(totals, count), np.full((1, count, 10), 0.1)
    used, frames = [], []
    for key, label in progress.track(labels.items(), description="Reading"):
        matching = [file for file in files.get(key, ()) if label.id in (file.stem, file.name)] or files.get(key, [])
        stated = " and ".join(f"{total} {value}" for total, value in label.totals.items() if value is not None)
        try:
            if len(matching) != 1:
                raise ReasonerError(f"{len(matching) or 'no'} images in {images} have the id {quoted(label.id)}")
            if not stated:
                raise ReasonerError("no total is given")
            if problem.log_evidence(anything, _given([label]))[0] == -np.inf:
                raise ReasonerError(f"no {count} digits have {stated} (id {quoted(label.id)})")
            frames.append([framed(ink) for ink in _cut(load_image(matching[0]), count)])
            used.append(label)
        except ReasonerError as error:
            problems.append(str(bad_table(path, str(error), label.line)))
    return problem, used, frames, problems


def fit(
    images: PathLike,
    labels: PathLike,
    output: PathLike,
    *,
    digits: int = 4,
    steps: int = 6000,
    seed: int = 0,
    progress: bool = False,
) -> Report:
    """Train a digit model on a folder of images and a table of `id` with `sum`, `product` or both. Needs torch.

    It starts from random weights and sees nothing else. `digits` is how many each image shows.
    """
    _check_whole("digits", digits, 1, MAX_DIGITS)
    _check_whole("steps", steps, 1, 10**9)
    _check_whole("seed", seed, 0, 2**32 - 1)
    from reasoner.learning import ConstraintLoss  # first: it says what to install

    # isort: split
    from reasoner.perception.digits.training import train

    with written_atomically(output) as scratch, _progress(progress) as bars:
        scratch.touch()  # a bad path is better found before the training than after
        problem, used, frames, problems = _examples(images, labels, digits, bars)
        if len(used) < _LEAST_ROWS:
            first = f"; {problems[0]}" if problems else ""
            raise bad_table(labels, f"fewer than {_LEAST_ROWS} rows can be used{first}")
        constraint, task = ConstraintLoss(problem), bars.add_task("Training", total=steps)

        def loss(logits: Any, rows: Any) -> Any:
            return constraint(logits, _given([used[row] for row in rows]))

        train(np.array(frames), loss, steps=steps, seed=seed, on_step=lambda _: bars.advance(task)).save(scratch)
    return Report(len(used), tuple(problems))


def _read(picture: Picture, network: Network, count: int | None) -> list[Digit]:
    if count is None:
        try:
            return list(read_digits(picture, network).digits)
        except ImageError:
            # The layout of a tiled strip says what is a digit, however odd it looks.
            if not (inks := squares(picture.grey)):
                raise
    else:
        inks = _cut(picture, count)
    return [Digit(chances, picture.box, 1.0) for chances in classified(inks, network)[0]]


def predict(
    images: PathLike,
    output: PathLike,
    *,
    model: PathLike | None = None,
    digits: int | None = None,
    progress: bool = False,
) -> Report:
    """Write `id,sum,product` for a folder of images, in id order. An unreadable image gets blank totals.

    `model` is a file from `fit`, by default the bundled model. `digits` is how many each image shows, if known.
    """
    if digits is not None:
        _check_whole("digits", digits, 1, MAX_DIGITS)
    network, files = bundled_model() if model is None else load_model(model), images_in(images)
    problems = []
    with (
        written_atomically(output) as scratch,
        scratch.open("w", newline="", encoding="utf-8", errors="backslashreplace") as table,
        _progress(progress) as bars,
    ):
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(["id", *TOTALS])
        for file in bars.track(files, description="Reading"):
            try:
                writer.writerow([guarded(file.stem), *most_probable_totals(_read(load_image(file), network, digits))])
            except ReasonerError as error:
                problems.append(str(error) if str(file) in str(error) else f"{file}: {error}")
                writer.writerow([guarded(file.stem), "", ""])
    return Report(len(files) - len(problems), tuple(problems))


def score(predictions: PathLike, labels: PathLike) -> dict[str, float]:
    """The shares of right answers under "sum" and "product", and their mean under "score".

    Every row of `labels` counts, so a missing or blank prediction is wrong. A malformed row is an error.
    """
    (offered, guesses, faults), (totals, truths, label_faults) = read_labels(predictions), read_labels(labels)
    if faults or label_faults:
        raise ReasonerError([*faults, *label_faults][0], "bad_table")
    if missing := [total for total in totals if total not in offered]:
        raise bad_table(predictions, f"no column is called {quoted(missing[0])}")
    if guesses.keys().isdisjoint(truths):
        raise bad_table(predictions, f"none of its ids is in {labels}")
    shares = {}
    for total in totals:
        if blank := [label for label in truths.values() if label.totals[total] is None]:
            raise bad_table(labels, f"the {total} is missing", blank[0].line)
        right = sum(key in guesses and guesses[key].totals[total] == one.totals[total] for key, one in truths.items())
        shares[total] = right / len(truths)
    return {**shares, "score": sum(shares.values()) / len(shares)}
