"""A picture of square cells, such as an occupancy map: white is free, black a wall, grey unknown."""

from __future__ import annotations

import colorsys
from collections.abc import Iterator, Mapping
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import Box, ImageError
from reasoner.perception.flattening import flattened
from reasoner.perception.images import Picture
from reasoner.perception.views import View

FREE, WALL, UNKNOWN = 0, 1, 2
MAX_CELLS = 2048 * 2048

Array = NDArray[Any]
Shape = tuple[int, int]
Extent = tuple[int, int, int, int]

# Grey levels out of 255. A map's own levels are measured; these say only what can be called black or white.
_NOISE, _LEVEL_GAP, _WIDEST_LEVEL = 12, 16, 48
_BLACK, _DIM_WHITE, _WHITE = 90, 170, 226
_COLOURFUL = 70
_USUAL_GREY = 205  # that of ROS's maps
_HUES = {"red": 0, "orange": 39, "yellow": 60, "green": 125, "blue": 220, "purple": 290}
_MOST_MARKS = 8
_MOST_SHADES = 5  # three kinds of cell, a start and a goal
# How well edges must keep to a lattice (1 is perfectly), and how nearly as well as the best a coarser one must do.
_ON_LATTICE, _NEARLY = 0.55, 0.93
_SAME_PITCH = 1.2
# Shares of the least gap between levels: the unevenness allowed within a cell, and between lines that part cells.
_UNEVEN, _UNEVEN_LINES = 0.3, 0.8
_INSIDE = np.linspace(0.28, 0.72, 5)
_DOUBT = 0.002


@attrs.frozen(eq=False)
class Cells:
    """`states` holds FREE, WALL or UNKNOWN. Coloured cells, named in `marks`, and `blotted` ones are given as FREE."""

    states: Array
    box: Box
    marks: Mapping[tuple[int, int], str]
    blotted: tuple[tuple[int, int], ...]
    confidence: float
    # How a grid that was straightened lies in the picture, and its box before that.
    _straightened: tuple[View, Box] | None = None

    def box_of(self, row: int, column: int) -> Box:
        view, (x0, y0, x1, y1) = self._straightened or (None, self.box)
        high, wide = (y1 - y0) / self.states.shape[0], (x1 - x0) / self.states.shape[1]
        box = x0 + column * wide, y0 + row * high, x0 + (column + 1) * wide, y0 + (row + 1) * high
        return view.bounds(box) if view else box


def _unreadable(why: str, box: Box) -> ImageError:
    return ImageError(f"cannot read the picture as a grid of cells: {why}", "unreadable_cells", box=box)


def _extents(grey: Array) -> Iterator[Extent]:
    """The whole picture, then what is inside a plain margin, then what is inside a frame."""
    x0, y0, (y1, x1) = 0, 0, grey.shape
    for _ in range(3):
        yield x0, y0, x1, y1
        part = grey[y0:y1, x0:x1]
        rim = np.concatenate([part[0], part[-1], part[:, 0], part[:, -1]])
        level = float(np.median(rim))
        contrast = max(4 * float(np.quantile(abs(rim - level), 0.75)), 2.5 * _NOISE)
        differs = (part > min(int(level + contrast), 255)) | (part < max(int(level - contrast), 0))
        # A line of cells differs from the margin in a whole cell at least, and noise in scattered pixels.
        columns, rows = (np.flatnonzero(differs.sum(axis) > differs.shape[axis] // 100) for axis in (0, 1))
        if not (len(rows) and len(columns)):
            return
        inner = x0 + int(columns[0]), y0 + int(rows[0]), x0 + int(columns[-1]) + 1, y0 + int(rows[-1]) + 1
        if not (inner[0] > x0 and inner[1] > y0 and inner[2] < x1 and inner[3] < y1):
            return
        x0, y0, x1, y1 = inner


def _edges(grey: Array, axis: int) -> Array:
    """How much changes just before each pixel along an axis, over and above noise."""
    lines = grey if axis else grey.T
    lines = lines[:: max(len(lines) // 400, 1)].astype(np.int16)
    steps = abs(np.diff(lines, axis=1, prepend=lines[:, :1]))
    profile = np.square(steps, dtype=np.float32).sum(axis=0, dtype=float)
    # Only noise lifts the quietest lines; where pixels are cells none is quiet, but then few steps are faint.
    is_noisy = np.mean((steps > 0) & (steps < 2 * _NOISE)) > 0.2
    return np.asarray((profile - is_noisy * np.quantile(profile, 0.25)).clip(0))


def _lattice(across: Array, down: Array) -> tuple[Shape, float] | None:
    """The coarsest lattice of squares that the edges keep to, and how well they do."""
    if not (total := across.sum() + down.sum()):
        return None
    long, short = (across, down) if len(across) >= len(down) else (down, across)
    counts = np.arange(2, len(long) // 2 + 1)
    exact = counts * len(short) / len(long)
    others = np.rint(exact).astype(int).clip(1, max(len(short) // 2, 1))
    fit = (np.fft.rfft(long).real[counts] + np.fft.rfft(short, max(len(short), 2)).real[others]) / total
    fit[abs(others - exact) > 0.2 + 0.02 * exact] = -1
    if not len(fit) or fit.max() < _ON_LATTICE:
        return None
    at = int(np.argmax(fit >= _NEARLY * fit.max()))
    pair = int(others[at]), int(counts[at])
    return (pair if long is across else pair[::-1]), float(fit[at])


def _points(start: int, end: int, count: int, shares: Array) -> Array:
    """For each of `count` cells along an axis, the pixels at these shares of the way across it."""
    return np.asarray(start + (np.arange(count)[:, None] + shares) * (end - start) / count, int).clip(start, end - 1)


def _levels(greys: Array, box: Box) -> tuple[Array, list[int]]:
    """The grey levels that cells have, rising, and what each one means."""
    found = np.unique(greys)
    groups = np.split(found, np.flatnonzero(np.diff(found) > _LEVEL_GAP) + 1)
    if not len(found) or len(groups) > 3 or max(np.ptp(group) for group in groups) > _WIDEST_LEVEL:
        raise _unreadable("its cells are not plainly black, grey or white", box)
    levels = np.array([group.mean() for group in groups])
    if len(levels) == 3 and levels[0] < _BLACK and levels[2] > _DIM_WHITE:
        return levels, [WALL, UNKNOWN, FREE]
    if len(levels) < 3 and levels[-1] >= _WHITE:
        return levels, [WALL if levels[0] < _BLACK else UNKNOWN, FREE][-len(levels) :]
    raise _unreadable("it has no white cells, or two kinds of grey", box)


def _line_depths(grey: Array, extent: Extent, free: Array) -> Array:
    """For each two free cells side by side, how much darker than they are the line between them is."""
    x0, y0, x1, y1 = extent
    pitch = (x1 - x0) / free.shape[1]
    shares = 1 + np.arange(-int(pitch / 4), int(pitch / 4) + 1)[:: max(int(pitch / 40), 1)] / pitch
    rows, columns = _points(y0, y1, free.shape[0], _INSIDE), _points(x0, x1, free.shape[1], shares)[:-1]
    strips = grey[rows[:, None, :, None], columns[None, :, None, :]].mean(axis=2)[free[:, 1:] & free[:, :-1]]
    return np.asarray(strips.max(axis=1) - strips.min(axis=1))


def _colour(rgb: Array) -> str:
    hue = 360 * colorsys.rgb_to_hsv(*(rgb / 255))[0]
    return min(_HUES, key=lambda name: abs((hue - _HUES[name] + 180) % 360 - 180))


def _sampled(picture: Picture, extent: Extent, shape: Shape) -> Cells:
    check_time()
    if shape[0] * shape[1] > MAX_CELLS:
        raise ImageError(f"a grid of {shape[0]}x{shape[1]} is too large: the limit is {MAX_CELLS:,} cells", "too_large")
    x0, y0, x1, y1 = extent
    pitch = min((y1 - y0) / shape[0], (x1 - x0) / shape[1])
    inside = _INSIDE if pitch >= 4 else np.array([0.5])
    rows, columns = _points(y0, y1, shape[0], inside), _points(x0, x1, shape[1], inside)
    points = rows[:, None, :, None], columns[None, :, None, :]
    patches = picture.grey[points].reshape(*shape, -1).astype(np.float32)
    colours = picture.rgb[points].reshape(*shape, -1, 3).mean(axis=2, dtype=np.float32)
    greys, unevenness = patches.mean(axis=2), patches.std(axis=2)

    coloured = np.ptp(colours, axis=2) > _COLOURFUL
    noise = float(np.median(unevenness))
    plain = ~coloured & (unevenness < 2 * noise + _WIDEST_LEVEL / 2)
    levels, meanings = _levels(greys[plain], extent)
    gap = float(np.diff(levels).min(initial=255))
    plain &= unevenness < 2 * noise + _UNEVEN * gap
    if np.count_nonzero(~plain) > _MOST_MARKS or noise > gap / 2:
        raise _unreadable("its cells are not each of one plain shade", extent)
    states = np.array(meanings, np.int8)[np.searchsorted((levels[1:] + levels[:-1]) / 2, greys)]
    states[~plain] = FREE

    if pitch >= 4:
        free = plain & (states == FREE)
        across, down = _line_depths(picture.grey, extent, free), _line_depths(picture.grey.T, (y0, x0, y1, x1), free.T)
        depths = np.concatenate([across, down])
        # Lines of one width come out lighter or darker as they fall on the pixels, but are never missing.
        if len(depths) and depths.max() > 4 * depths.min() + 2 * noise + _UNEVEN_LINES * min(gap, _WIDEST_LEVEL):
            raise _unreadable("there are lines between some free cells only, and walls must be whole cells", extent)
    marks = {(row, column): _colour(colours[row, column]) for row, column in np.argwhere(coloured).tolist()}
    blotted = tuple((row, column) for row, column in np.argwhere(~plain & ~coloured).tolist())
    return Cells(states, extent, marks, blotted, 1 - _DOUBT - 0.1 * (noise / gap) ** 2)


def _is_pixel_map(picture: Picture, across: Array, down: Array) -> bool:
    """A few exact shades, with edges at most of the lines that the map spans."""
    spans = [np.trim_zeros(profile) for profile in (across, down)]
    is_busy = all(len(span) and np.count_nonzero(span) > 0.7 * len(span) for span in spans)
    return is_busy and int(np.count_nonzero(np.bincount(picture.grey.ravel()))) <= _MOST_SHADES


def _check_margin(picture: Picture, cells: Cells) -> None:
    """Free cells look like a white page, so the grid's edge must show in some other way."""
    states, (x0, y0, x1, y1), (_, _, width, height) = cells.states, cells.box, picture.box
    pitch = (x1 - x0) / states.shape[1]
    is_lopsided = max(abs(x0 - (width - x1)), abs(y0 - (height - y1))) > 0.75 * pitch
    has_free_rim = pitch > 1 and not (states[[0, -1]].any() or states[:, [0, -1]].any())
    # Grid lines too faint to stop the trimming still show in what was taken for margin.
    is_cut = is_lopsided and _margin_range(picture, cells.box) > _NOISE / 2
    if is_cut or ((is_lopsided or has_free_rim or not states.any()) and not _is_outlined(picture, cells)):
        raise _unreadable("its edge does not show: state its size, as in 'a 30 by 30 grid', or a region", cells.box)


def _margin_range(picture: Picture, box: Box) -> int:
    x0, y0, x1, y1 = map(int, box)
    outside = np.ones(picture.grey.shape, bool)
    outside[max(y0 - 1, 0) : y1 + 1, max(x0 - 1, 0) : x1 + 1] = False
    return int(np.ptp(picture.grey[outside])) if outside.any() else 0


def _is_outlined(picture: Picture, cells: Cells) -> bool:
    x0, y0, x1, y1 = map(int, cells.box)
    part = picture.grey[y0:y1, x0:x1]
    outline = np.concatenate([side[:2].min(axis=0) for side in (part, part[::-1], part.T, part.T[::-1])])
    return bool(np.quantile(outline, 0.98) < int(part.max()) - _NOISE) and len(np.unique(cells.states)) > 1


def read_cells(picture: Picture, shape: Shape | None = None) -> Cells:
    """The cells of a picture: one to a pixel or many pixels wide, with or without grid lines and a plain margin.

    `shape` is its rows and columns, if they are known. Transparent cells are unknown.

    >>> from reasoner.perception import load_image
    >>> read_cells(load_image(np.array([[255, 0], [128, 255]], np.uint8)), (2, 2)).states.tolist()
    [[0, 1], [2, 0]]
    """
    picture = _with_grey_for_transparent(picture)
    try:
        return _upright_cells(picture, shape)
    except ImageError:
        if (flat := picture.remembered(flattened)).picture is picture:
            raise
    try:
        cells = _upright_cells(flat.picture, shape)
    except ImageError as error:
        error.box = error.box and flat.view.bounds(error.box)
        raise
    return attrs.evolve(cells, box=flat.view.bounds(cells.box), straightened=(flat.view, cells.box))


def _with_grey_for_transparent(picture: Picture) -> Picture:
    if picture.transparent is None:
        return picture
    counts = np.bincount(picture.grey[~picture.transparent & (np.ptp(picture.rgb, axis=2) < _NOISE)], minlength=256)[
        _BLACK:_WHITE
    ]
    grey = _BLACK + counts.argmax() if counts.any() else _USUAL_GREY
    return Picture(np.where(picture.transparent[..., None], np.uint8(grey), picture.rgb), picture.name, picture.origin)


def _upright_cells(picture: Picture, shape: Shape | None) -> Cells:
    grey = picture.grey
    whole = 0, 0, grey.shape[1], grey.shape[0]
    if np.ptp(grey) <= _NOISE:
        raise _unreadable("it is blank", whole)
    if shape == grey.shape:
        return _sampled(picture, whole, shape)
    across, down = _edges(grey, 1), _edges(grey, 0)
    fits = []
    for extent in _extents(grey):
        x0, y0, x1, y1 = extent
        profiles = across[x0:x1], down[y0:y1]
        found = _lattice(*profiles) if shape is None else (shape, _fit(shape, *profiles))
        if found and found[1] >= _ON_LATTICE:
            fits.append(((x1 - x0) / found[0][1], found[1], extent, found[0]))
    if shape is None:
        # Margins that are a fraction of a cell make a finer lattice fit as well.
        fits = [fit for fit in fits if fit[0] * _SAME_PITCH >= max(fits)[0]]
    refusal = _unreadable("no lattice of squares fits its edges: state its size, as in 'a 30 by 30 grid'", whole)
    for _, _, extent, counted in sorted(fits, key=lambda fit: (-fit[3][0], -fit[1])):
        try:
            cells = _sampled(picture, extent, counted)
        except ImageError as error:
            refusal = error
            continue
        if shape is None:
            _check_margin(picture, cells)
        return cells
    if shape is None and not fits and _is_pixel_map(picture, across, down):
        return _sampled(picture, whole, (whole[3], whole[2]))
    raise refusal


def _fit(shape: Shape, across: Array, down: Array) -> float:
    """How well the edges keep to a lattice of this shape."""
    if shape[0] > len(down) or shape[1] > len(across):
        return -1.0
    pairs = (down, shape[0]), (across, shape[1])
    along = sum(edges @ np.cos(2 * np.pi * count * np.arange(len(edges)) / len(edges)) for edges, count in pairs)
    return float((along + 1) / (across.sum() + down.sum() + 1))
