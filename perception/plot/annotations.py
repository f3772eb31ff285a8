"""What is drawn on the graph paper, apart from strokes: markers, their labels and other text."""

from __future__ import annotations

import re
from collections.abc import Callable

import attrs
import numpy as np

from reasoner.perception.arrays import Floats, Mask, chroma, hue_gap
from reasoner.perception.boxes import PixelBox, holds, overlap, window
from reasoner.perception.plot.axes import Axes, clear_numbers, without_digits
from reasoner.perception.plot.clutter import without_strokes
from reasoner.perception.plot.label_priors import Place
from reasoner.perception.plot.labels import FARTHEST, LEGIBLE, Label, assign, gap, is_crossed, is_prose, read_labels
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.legends import FARTHEST_WORDS, find_keys
from reasoner.perception.plot.markers import LABELLED, SURE, Spot, clear_spot, find_markers
from reasoner.perception.plot.texts import RIM, find_plaques
from reasoner.perception.plot.words import (
    SAME_HUE,
    SMALLEST_TEXT,
    Blobs,
    Word,
    find_blobs,
    find_text_lines,
    find_words,
    glyphs_among,
    joined,
    tallest_glyph,
)

# Of the tick numbers' height.
SMALLEST_LABEL = 0.55
SMALLEST_LETTER = 0.72
CLEARLY = 0.9


@attrs.frozen(eq=False)
class Figure:
    """`strays` are labels without a marker. All words are made of `blobs`."""

    spots: list[Spot]
    doubtful: list[PixelBox]
    labels: dict[Spot, tuple[Label, float]]
    strays: list[Label]
    texts: list[Word]
    number_boxes: list[PixelBox]
    blobs: Blobs


def read_figure(sheet: Sheet, axes: Axes, place_of: Callable[[Spot], Place]) -> Figure:
    mask, searched = axes.mask.copy(), without_digits(sheet, axes)
    number_boxes = clear_numbers(sheet, axes, mask)
    plaques = find_plaques(axes.blobs, axes.text_height)
    for plaque in plaques:
        mask[window(plaque.box, 2 * RIM)] = searched[window(plaque.box, 2 * RIM)] = False
    found = find_markers(sheet, searched, axes.text_height, number_boxes)
    figure = _with_labels(sheet, axes, mask, found, number_boxes, place_of)
    figure = attrs.evolve(figure, texts=plaques + figure.texts)
    return _without_keys(sheet, figure, axes.text_height)


def _without_keys(sheet: Sheet, figure: Figure, text_height: float) -> Figure:
    names = [label.word for label, _ in figure.labels.values() if "(" not in label.text or label.confidence < CLEARLY]
    keys, suspects = find_keys(sheet.area, figure.blobs, figure.spots, names + figure.texts, text_height)
    gone = keys + suspects
    return attrs.evolve(
        figure,
        spots=[spot for spot in figure.spots if spot not in gone],
        doubtful=figure.doubtful + [spot.box for spot in suspects],
        labels={spot: label for spot, label in figure.labels.items() if spot not in gone},
        strays=[label for label in figure.strays if not any(gap(label.word, key) < FARTHEST_WORDS for key in keys)],
        texts=figure.texts + [label.word for spot, (label, _) in figure.labels.items() if spot in gone],
    )


def _with_labels(
    sheet: Sheet,
    axes: Axes,
    mask: Mask,
    found: list[Spot],
    number_boxes: list[PixelBox],
    place_of: Callable[[Spot], Place],
) -> Figure:
    """Clear the sure spots from `mask` and read what is left. The others stay doubts, unless text accounts for them."""
    spots = [spot for spot in found if spot.sure]
    for spot in spots:
        clear_spot(mask, spot)
    tallest = tallest_glyph(sheet)
    blobs = find_blobs(sheet, without_strokes(sheet, axes.blobs, mask, spots, axes.text_height, tallest))
    least = max(SMALLEST_TEXT + (axes.text_height > SMALLEST_TEXT + 1), SMALLEST_LABEL * axes.text_height)
    glyphs = glyphs_among(blobs, tallest)
    glyphs = glyphs[~_are_remains(blobs, number_boxes, axes)[glyphs]]
    words = [word for word in find_words(blobs, glyphs[blobs.areas[glyphs] > 1]) if not _is_arrowhead(sheet, word)]
    text_lines = [
        line
        for line in find_text_lines(words)
        if any(word.height >= least and not _is_line(blobs, word) for word in line)
    ]
    wholes = [joined(blobs, line) for line in text_lines]
    wanted = [
        line
        for line, whole in zip(text_lines, wholes, strict=True)
        if any(gap(whole, spot) < FARTHEST for spot in spots) or _may_be_label(sheet, whole, axes)
    ]
    labels = read_labels(sheet, blobs, wanted, spots, place_of)
    blank = [label for label in labels if _is_scrap(label, axes.text_height)]
    offered = [one for one in labels if one not in blank and one.word.height <= 2 * tallest and not is_prose(one)]
    chosen = assign(offered, spots, place_of)
    chosen |= _bars_as_letters(words, spots, chosen)
    used = [label for label, _ in chosen.values()]
    strays = [
        label
        for label in offered
        if label not in used
        and label.confidence > CLEARLY
        and label.text != "I"
        and not label.readings[0].text.isdigit()
        and not is_crossed(sheet, blobs, label.word)
    ]
    letters = [label for label in strays if label.text != "O"]  # which names the origin
    hopeful = [
        spot
        for spot in found
        if not spot.sure
        and spot.odds + LABELLED >= SURE
        and not any(holds(one.word.box, spot.x, spot.y) for one in used + strays)
    ]
    borne_out = assign(letters, hopeful, place_of)
    chosen, spots = chosen | borne_out, spots + list(borne_out)
    used = [label for label, _ in chosen.values()]
    strays = [label for label in strays if label not in used]
    spent = {member for label in used + blank for member in label.word.members}
    texts = [whole for whole in wholes if spent.isdisjoint(whole.members)]
    texts += [label.word for label in strays if not any(overlap(label.word.box, text.box) for text in texts)]
    written = [label.word.box for label in labels if label not in blank] + [
        text.box for text in texts if len(text.members) > 2
    ]
    unsure = [spot for spot in found if spot not in spots and not any(holds(box, spot.x, spot.y) for box in written)]
    hues = [label.word.tint for label in used if label.confidence > CLEARLY]
    doubtful = [spot.box for spot in unsure] + [
        label.word.box
        for label in labels
        if label not in used + strays and _is_like_a_label(sheet, blobs, label, hues, used)
    ]
    return Figure(spots, doubtful, chosen, strays, texts, number_boxes, blobs)


def _bars_as_letters(
    words: list[Word], spots: list[Spot], chosen: dict[Spot, tuple[Label, float]]
) -> dict[Spot, tuple[Label, float]]:
    """An I without serifs is only a bar. It is a letter if it is set as the other points' letters are."""
    letters = [label.word for label, _ in chosen.values() if len(label.text) == 1 and label.confidence > CLEARLY]
    taken = {member for label, _ in chosen.values() if label.confidence > CLEARLY for member in label.word.members}
    bars = [
        word
        for word in words
        if word.width <= max(2, 0.3 * word.height)
        and taken.isdisjoint(word.members)
        and any(
            abs(word.height - one.height) <= 1
            and np.linalg.norm(word.tint - one.tint) < 0.35 * np.linalg.norm(one.tint)
            for one in letters
        )
    ]
    free = [spot for spot in spots if spot not in chosen or chosen[spot][0].confidence <= CLEARLY]
    pairs = [(spot, bar) for spot in free for bar in bars if gap(bar, spot) < FARTHEST / 2]
    return {spot: (Label(bar, [], (("I", CLEARLY),), 1.0), 1.0) for spot, bar in pairs if len(pairs) == 1}


def _may_be_label(sheet: Sheet, word: Word, axes: Axes) -> bool:
    """A letter or a pair of coordinates far from every marker may belong to one that was missed."""
    return (
        holds(sheet.area, *word.centre, -axes.text_height)
        and word.width < 6 * word.height
        and word.height >= 0.8 * axes.text_height
    )


def _is_scrap(label: Label, text_height: float) -> bool:
    """A piece of a stroke or of a number, and neither a label nor text that could not be read."""
    if label.is_label >= LEGIBLE:
        return label.text[:1].isupper() and label.word.height < SMALLEST_LETTER * text_height
    return not any(len(reading.text) >= 3 and re.search(r"[(),a-z]", reading.text) for reading in label.readings)


def _is_arrowhead(sheet: Sheet, word: Word) -> bool:
    """Ink that sits squarely on an axis' last stretch."""
    x, y = word.centre
    for rule in (rule for rule in sheet.rules if rule.role != "grid"):
        along, across, size = (x, y, word.height) if rule.horizontal else (y, x, word.width)
        if (
            abs(across - rule.position) < 0.15 * size + 1
            and -1 < min(along - rule.start, rule.end - along) < 1.5 * size
        ):
            return True
    return False


def _is_line(blobs: Blobs, word: Word) -> bool:
    """A straight scrap of a rule or a stroke."""
    if word.width <= max(2, 0.15 * word.height):
        return True
    if word.height < 10 or blobs.areas[list(word.members)].sum() > 3.5 * max(word.width, word.height):
        return False
    pixels = np.isin(blobs.labels[window(word.box)], np.array(word.members) + 1).nonzero()
    stem = pixels[1][pixels[0] < 0.7 * word.height]
    if np.ptp(stem) <= 0.2 * word.height and stem.min() >= 2:
        return False  # the hook of a J
    breadths = np.bincount(pixels[0])
    if breadths[2 : word.height // 2].max() >= max(word.width - 1, np.median(breadths) + 2):
        return False  # the bar of an f
    return bool(np.linalg.eigvalsh(np.cov(pixels))[0] < 0.9)


def _is_like_a_label(sheet: Sheet, blobs: Blobs, label: Label, hues: list[Floats], used: list[Label]) -> bool:
    """Unexplained ink of the letters' own colour and size may be a letter that has run into its marker."""
    word = label.word
    if not hues or is_prose(label) or not holds(sheet.area, *word.centre, -word.height):
        return False
    height = min(other.word.height for other in used if other.confidence > CLEARLY)
    is_coloured = chroma(word.tint) > SAME_HUE / 2
    is_hued = hue_gap(np.array(hues), word.tint).min() < SAME_HUE / 2
    is_sized = 0.85 * height <= word.height <= 2.5 * height and 0.4 * height < word.width < 3 * height
    return bool(is_coloured and is_hued and is_sized and blobs.areas[list(word.members)].sum() > 2.5 * height)


def _are_remains(blobs: Blobs, number_boxes: list[PixelBox], axes: Axes) -> Mask:
    """Blobs that are what is left of a tick number."""
    if not number_boxes:
        return np.zeros(len(blobs.areas), bool)
    edges = (blobs.boxes[:, None] - np.array(number_boxes)) * (1, 1, -1, -1)
    remains: Mask = (edges >= -3).all(axis=2).any(axis=1) & (hue_gap(blobs.tints, axes.number_tint) < SAME_HUE)
    return remains
