"""Read the text near markers, and give each marker its label by one assignment over the whole picture."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

import attrs
import numpy as np
from scipy.optimize import linear_sum_assignment

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import ImageError
from reasoner.perception.arrays import Array, chroma, hue_gap
from reasoner.perception.boxes import overlap, window
from reasoner.perception.plot.crops import clean_crop, lifted_crop, raw_crop
from reasoner.perception.plot.label_priors import Place, agreement, weighed
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.markers import Spot
from reasoner.perception.plot.model import Alternatives, Ranked
from reasoner.perception.plot.number_rows import TINY
from reasoner.perception.plot.words import SAME_HUE, Blobs, Word, joined, word_of
from reasoner.perception.text import Reading, read_text

# Costs are gaps between a marker and a label, in heights of the label.
FARTHEST = 2.4
OTHER_COLOUR = 0.5
AGREEING_NUMBER = 0.7
UNSURE = 0.6
NEXT_LETTER = 5
# A difference in cost of 1 makes an assignment this many nats likelier.
SHARPNESS = 12
SURE = 0.97
LEGIBLE = 0.5
MAX_PARTS = 6
MAX_LABELS = 200
# In heights: the widest gap that a stroke may leave in a label, and how much it may have taken from each end.
CUT_GAP = 2.5
WIDENINGS = ((0, 0), (0.5, 0.5), (0.6, 0), (0, 0.7), (0, 1.4), (1.3, 0))
_BRACKET_TWINS = ("I", "C", "J", "L")


@attrs.frozen(eq=False)
class Label(Ranked):
    """`readings` are of different views of the word. `is_label` is the probability that it has a label's form."""

    word: Word
    readings: list[Reading]
    alternatives: Alternatives
    is_label: float


def gap(word: Word, spot: Spot) -> float:
    """From the marker's edge to the word, in heights of the word."""
    x0, y0, x1, y1 = word.box
    x, y = spot.x + 0.5, spot.y + 0.5
    return (math.hypot(max(x0 - x, x - x1, 0), max(y0 - y, y - y1, 0)) - spot.radius) / word.height


def read_labels(
    sheet: Sheet, blobs: Blobs, lines: list[list[Word]], spots: list[Spot], place_of: Callable[[Spot], Place]
) -> list[Label]:
    """Each line is read whole. One that makes no label is tried in parts, as labels and clutter may stand in a row."""

    def judged(word: Word, readings: list[Reading]) -> Label:
        nearest = sorted(spots, key=lambda spot: gap(word, spot))[:2]
        places = [place_of(spot) for spot in nearest if gap(word, spot) < FARTHEST]
        crossed, tiny = is_crossed(sheet, blobs, word), word.height < TINY
        label = Label(word, readings, *weighed(readings, places[0] if places else None, crossed, tiny))
        if len(places) > 1 and "(" in label.text and agreement(label.text, places[0]) < 0:
            return max(
                label,
                Label(word, readings, *weighed(readings, places[1], crossed, tiny)),
                key=lambda label: label.confidence,
            )
        return label

    def read(words: list[Word]) -> list[Label]:
        check_time()
        clean = read_text([clean_crop(sheet, blobs, word) for word in words])
        labels = [judged(word, [reading]) for word, reading in zip(words, clean, strict=True)]
        unsure = [i for i, label in enumerate(labels) if min(label.confidence, clean[i].confidence) < SURE]
        for i, raw in zip(unsure, read_text([raw_crop(sheet, words[i]) for i in unsure]), strict=True):
            is_tiny = words[i].height <= TINY
            labels[i] = judged(words[i], read_text([lifted_crop(sheet, words[i])]) if is_tiny else [clean[i], raw])
        return labels

    def widened(label: Label) -> Label | None:
        """A stroke may have cut a pair of coordinates in two, or taken its brackets."""
        word, height = label.word, label.word.height
        if min((gap(word, spot) for spot in spots), default=FARTHEST) >= FARTHEST or is_prose(label):
            return None
        if label.text not in _BRACKET_TWINS and not any(
            re.search(r"[(),?]", reading.text) for reading in label.readings
        ):
            return None
        row = [other for other in wholes if _in_one_row(word, other)]
        bases = [
            word,
            *(joined(blobs, [word, other]) for other in row[:2]),
            *([joined(blobs, [word, *row])] if len(row) > 1 else []),
        ]
        boxes = [
            attrs.evolve(
                base,
                box=(
                    max(base.box[0] - round(left * height), 0),
                    base.box[1],
                    base.box[2] + round(right * height),
                    base.box[3],
                ),
            )
            for base in bases
            for left, right in (WIDENINGS if base is word else WIDENINGS[:2])
        ]
        readings = read_text([raw_crop(sheet, box) for box in boxes])
        tried = [judged(box, [reading]) for box, reading in zip(boxes, readings, strict=True) if "," in reading.text]
        best = max((other for other in tried if "(" in other.text), key=lambda other: other.confidence, default=None)
        return best if best and best.confidence > max(LEGIBLE, label.confidence * ("(" in label.text)) else None

    if len(lines) > MAX_LABELS:
        box = sheet.picture_box(sheet.area)
        raise ImageError(f"the plot at {box} is too busy: the limit is {MAX_LABELS} labels", "too_large", box)
    wholes = [joined(blobs, line) for line in lines]
    found = []
    for line, whole in zip(lines, read(wholes), strict=True):
        parts = (
            line if len(line) > 1 or len(line[0].members) > 3 else [word_of(blobs, [blob]) for blob in line[0].members]
        )
        if whole.confidence < SURE or whole.text in _BRACKET_TWINS:
            whole = widened(whole) or whole
        if whole.is_label >= LEGIBLE or not 1 < len(parts) <= MAX_PARTS or is_prose(whole):
            found.append(whole)
            continue
        spans = [(a, b) for a in range(len(parts)) for b in range(a + 1, len(parts) + 1) if b - a < len(parts)]
        spans = [(a, b) for a, b in spans if joined(blobs, parts[a:b]).height >= 0.5 * whole.word.height]
        is_bracketed = any(re.search(r"[(),]", reading.text) for reading in whole.readings)
        taken: set[int] = set()
        tried = zip(spans, read([joined(blobs, parts[a:b]) for a, b in spans]), strict=True)
        for (a, b), label in sorted(
            tried, key=lambda item: (-len(item[1].text) * (item[1].is_label >= LEGIBLE), -item[1].confidence)
        ):
            is_whole = "(" in label.text or (not is_bracketed and label.text[:1].isupper())
            if label.is_label >= LEGIBLE and is_whole and taken.isdisjoint(range(a, b)):
                taken.update(range(a, b))
                found.append(label)
        if not taken:
            found.append(whole)
    kept: list[Label] = []
    for label in sorted(found, key=lambda label: -label.confidence - ("(" in label.text) * label.is_label):
        if not any(
            overlap(label.word.box, other.word.box) > 0.5 * label.word.width * label.word.height for other in kept
        ):
            kept.append(label)
    return kept


def _in_one_row(word: Word, other: Word) -> bool:
    across = max(word.box[0], other.box[0]) - min(word.box[2], other.box[2])
    shared = min(word.box[3], other.box[3]) - max(word.box[1], other.box[1])
    height = max(word.height, other.height)
    return other is not word and across < CUT_GAP * height and shared > 0.6 * height


def is_crossed(sheet: Sheet, blobs: Blobs, word: Word) -> bool:
    where = window(word.box, 1)
    is_own = np.zeros(len(blobs.areas) + 1, bool)
    is_own[np.array(word.members) + 1] = True
    return bool((sheet.mask[where] & ~is_own[blobs.labels[where]]).sum() > 0.4 * word.height)


def is_prose(label: Label) -> bool:
    return any(
        re.search(r"[a-z]{3}|[a-z]\([a-z]\)|[a-z]=", reading.text) and reading.confidence > 0.3
        for reading in label.readings
    )


def assign(
    labels: list[Label], spots: list[Spot], place_of: Callable[[Spot], Place]
) -> dict[Spot, tuple[Label, float]]:
    """Each marker's label, with the probability that the next best assignment leaves to it."""
    if not labels or not spots:
        return {}
    costs = np.full((len(labels), len(spots) + len(labels)), FARTHEST)
    for row, label in enumerate(labels):
        for column, spot in enumerate(spots):
            costs[row, column] = _cost(label, spot, place_of) if gap(label.word, spot) < FARTHEST else 2 * FARTHEST
    rows, columns = linear_sum_assignment(costs)
    least = costs[rows, columns].sum()
    chosen = {}
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        if column < len(spots):
            chosen[spots[column]] = labels[row], 1 / (1 + math.exp(-SHARPNESS * (_without(costs, row, column) - least)))
    return chosen


def _without(costs: Array, row: int, column: int) -> float:
    barred = costs.copy()
    barred[row, column] = 10 * FARTHEST
    return float(barred[linear_sum_assignment(barred)].sum())


def _cost(label: Label, spot: Spot, place_of: Callable[[Spot], Place]) -> float:
    word = label.word
    apart = max(gap(word, spot), 0)
    cost = 0.7 * apart**2 / FARTHEST + 0.2 * apart
    is_coloured = chroma(word.tint) > SAME_HUE / 2
    if is_coloured and hue_gap(word.tint, spot.tint) > SAME_HUE:
        cost += OTHER_COLOUR
    if label.is_label < LEGIBLE:
        return (cost + FARTHEST) / 2
    return cost + UNSURE * (1 - label.confidence) - AGREEING_NUMBER * agreement(label.text, place_of(spot))


def with_distinct_names(labels: list[Label]) -> list[Alternatives]:
    """Each label's readings, weighed by the letters that the others claim."""
    claims = [{text: chance for text, chance in label.alternatives if text[:1].isupper()} for label in labels]
    results = []
    for i, label in enumerate(labels):
        others = claims[:i] + claims[i + 1 :]
        weights = [(text, chance * _fitness(text, others)) for text, chance in label.alternatives]
        total = sum(weight for _, weight in weights) + max(1 - sum(chance for _, chance in label.alternatives), 0)
        results.append(tuple(sorted(((text, weight / total) for text, weight in weights), key=lambda item: -item[1])))
    return results


def _fitness(text: str, others: list[dict[str, float]]) -> float:
    """Two points seldom share a name, and names mostly run on from A."""
    fitness = math.prod(1 - 0.98 * other.get(text, 0) for other in others)
    if len(text) == 1 and "A" <= text <= "H" and others:
        fitness *= 1 + NEXT_LETTER * (
            text == "A" or max((other.get(chr(ord(text) - 1), 0) for other in others), default=0)
        )
    return fitness
