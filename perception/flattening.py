"""A photograph or a skewed scan as a flat, level and evenly lit picture, which is what every reader works on."""

from __future__ import annotations

import math

import attrs
import numpy as np
from PIL import Image

from reasoner._runtime.deadline import check_time
from reasoner.perception.arrays import Array, Bytes
from reasoner.perception.bends import bend_of
from reasoner.perception.edges import Edges, level_edges
from reasoner.perception.images import Picture
from reasoner.perception.lighting import evenly_lit
from reasoner.perception.pages import find_page
from reasoner.perception.perspective import levelling
from reasoner.perception.views import View, projected

# Pixels: the longest side at which edges are sought, that of a flattened copy, and the shortest side worth a look.
SEARCH_SIDE, LARGEST_SIDE, SMALLEST_SIDE = 1400, 2800, 100
EDGES_A_SIDE = 10
# A drawn picture has most of its pixels in a few exact shades; a photograph's light and noise leave it none.
DRAWN_SHADES, DRAWN_SHARE = 4, 0.5
# An exactly level edge has one step in grey, of at least this size, at this share of the places along it.
LEAST_STEP, LEVEL_SHARE, PLACES = 6, 0.2, 64
# Of the page's size: a rim that is left out, lest the desk show.
PAGE_RIM = 0.006
# Pixels: less than this is not worth the blur that resampling brings.
LEAST_MOVE = 0.6


@attrs.frozen(eq=False)
class Flat:
    """A flattened picture, and how it lies in the one that was given. `is_page` says that a desk was cut away."""

    picture: Picture
    view: View
    is_page: bool = False


def page_in(picture: Picture) -> Flat:
    """Return the flattened page if the picture is a photograph of a whole one, and else the picture itself."""
    flat = None if _is_drawn(picture.grey) else picture.remembered(flattened)
    return flat if flat and flat.is_page else Flat(picture, View())


def flattened(picture: Picture) -> Flat:
    """Return the page that a picture shows, or else all of it, with its lines level and its light even."""
    rgb = picture.rgb
    green = rgb[..., 1]
    if min(green.shape) < SMALLEST_SIDE or (_has_level_edge(green) and _has_level_edge(green.T) and _is_drawn(green)):
        return Flat(picture, View())
    shrink = math.ceil(max(rgb.shape) / SEARCH_SIDE)
    small = picture if shrink == 1 else Picture(np.asarray(Image.fromarray(rgb).reduce(shrink)))
    is_drawn = _is_drawn(small.grey)
    found = _level_view(small, is_drawn) if min(small.grey.shape) >= SMALLEST_SIDE // 2 else None
    view, size, is_page = found or (View(), (0, 0), False)
    if found:
        check_time()
        # The source is reduced by as much as the copy is, because warping does not average.
        coarse = math.ceil(shrink * max(size) / LARGEST_SIDE)
        view = view.rescaled(shrink).part(zoom=coarse / shrink)
        source = np.asarray(Image.fromarray(rgb).reduce(coarse))
        rgb = view.rescaled(1 / coarse).warp(source, (size[0] * shrink // coarse, size[1] * shrink // coarse))
    check_time()
    rgb = rgb if is_drawn else evenly_lit(rgb)
    return Flat(picture if rgb is picture.rgb else Picture(rgb, picture.name), view, is_page)


def _has_level_edge(levels: Bytes) -> bool:
    """Return whether some long edge keeps exactly to one row, as no scan's or photograph's does."""
    columns = levels[:, :: max(levels.shape[1] // PLACES, 1)].astype(np.int16)
    steps = columns[1:] - columns[:-1]
    reach = round(LEVEL_SHARE * steps.shape[1] / 2)
    is_same = (abs(steps[:, reach:]) >= LEAST_STEP) & (
        8 * abs(steps[:, reach:] - steps[:, :-reach]) <= abs(steps[:, reach:])
    )
    return bool((is_same.sum(axis=1) >= 2 * reach).any())


def _is_drawn(grey: Bytes) -> bool:
    stride = max(grey.shape) // 200 + 1
    counts = np.bincount(grey[::stride, ::stride].ravel())
    return bool(np.sort(counts)[-DRAWN_SHADES:].sum() > DRAWN_SHARE * counts.sum())


def _level_view(picture: Picture, is_drawn: bool) -> tuple[View, tuple[int, int], bool] | None:
    """Return the view in which the picture's lines are level, its size, and whether it is a page's; None if none."""
    grey = picture.grey
    height, width = grey.shape
    level, upright = (level_edges(levels, max(grey.shape) // EDGES_A_SIDE + 20) for levels in (grey, grey.T))
    check_time()
    page = None if is_drawn else find_page(picture.rgb, grey, level, upright)
    if page is not None:
        level, upright = _on_page(level, page), _on_page(upright, page[::-1, ::-1])
    found = levelling(level, upright, (width, height), is_page=page is not None)
    if found is None:
        return None
    matrix, distortion = found
    corners = np.array([(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)])
    moved = np.array(projected(matrix, *corners.T))
    if abs(moved - corners.T).max() < LEAST_MOVE:
        return None
    if page is None:
        ends = np.array([(-width / 4, -height / 4), (1.25 * width, 1.25 * height)])
        low, high = np.maximum(moved.min(axis=1), ends[0]), np.minimum(moved.max(axis=1), ends[1])
    else:
        _, low, high, _ = np.sort(projected(matrix, *page.T), axis=1).T
        low, high = low + PAGE_RIM * (high - low), high - PAGE_RIM * (high - low)
    wide, tall = np.ceil(high - low).astype(int).tolist()
    bend = None if is_drawn else bend_of(level, upright, matrix, (width, height))
    return View(np.linalg.inv(matrix), 1.0, distortion, bend).part((low[0], low[1])), (wide, tall), page is not None


def _on_page(edges: Edges, corners: Array) -> Edges:
    """Return the edges that lie on a page or along its sides, given its corners clockwise."""
    sides = np.roll(corners, -1, 0) - corners
    inward = sides[:, 0] * (edges.across[:, None] - corners[:, 1]) - sides[:, 1] * (
        edges.along[:, None] - corners[:, 0]
    )
    return edges[(inward / np.hypot(*sides.T) > -2).all(axis=1)]
