"""Local structure: a network that gives a cell's odds from its surroundings, learnt on the cells that were seen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import attrs
import numpy as np
from scipy.special import expit

from reasoner._sampler import Chances
from reasoner.adapters.maze.prior.contexts import (
    EARLIER,
    INPUTS,
    MOST_PARENTS,
    RATES,
    WINDOW,
    Atlas,
    inputs_for,
    parents_in,
    rates_of,
    summary_of,
)
from reasoner.adapters.maze.prior.networks import Layers, Learner, forward
from reasoner.facts.grid import UNSEEN, WALL, Array

SIZES = (INPUTS, 96, 32)
_BATCH, _RATE, _DECAY = 512, 4e-3, 0.02
_PASSES, _FEWEST_STEPS, _MOST_STEPS = 3, 100, 12_000
_STEPS_A_CUT = 10
_CELLS_AT_ONCE = 256
_SUREST = 9.0  # log-odds
# A cell's neighbours come first in its window.
_NEIGHBOURS = 8


@attrs.frozen(eq=False)
class Odds:
    """Log-odds in the form of `Chances`, with the maze's summary."""

    table: Array
    entries: Array
    parents: Array
    summary: Array

    def chances(self, bias: float) -> Chances:
        return Chances(expit((self.table.astype(float) + bias).clip(-_SUREST, _SUREST)), self.entries, self.parents)


def odds_in(layers: Layers, cells: Array) -> Odds:
    """Ask the network about each unseen cell, once for each way that its parents can have been drawn."""
    atlas, rates = Atlas([cells]), rates_of(cells)
    sites = np.flatnonzero(atlas.states == UNSEEN)
    windows = atlas.windows(sites)
    is_parent = parents_in(windows)
    slots = np.argsort(~is_parent, axis=1, kind="stable")[:, :MOST_PARENTS]
    parents = np.ascontiguousarray(np.take_along_axis(atlas.numbers_around(sites), EARLIER[slots], 1))
    cases = 1 << is_parent.sum(axis=1)
    entries = np.concatenate([[0], cases.cumsum()])
    # With its parents open; making one a wall then adds twice its row of weights.
    windows[:, EARLIER] *= ~is_parent
    bits = np.where(is_parent, 1 << (is_parent.cumsum(axis=1) - 1).clip(0), 0).astype(np.uint8)
    table = np.empty(entries[-1], np.float16)
    for first in range(0, len(sites), _CELLS_AT_ONCE):
        part = slice(first, first + _CELLS_AT_ONCE)
        own = rates[sites[part]]
        cell = np.arange(len(own)).repeat(cases[part])
        case = (np.arange(len(cell)) + entries[first] - entries[first + cell]).astype(np.uint8)
        hidden = (bits[part][cell] & case[:, None] > 0).astype(np.float32) @ (2 * layers[0][2 * EARLIER])
        hidden += (inputs_for(windows[part], own) @ layers[0] + layers[1]).take(cell, axis=0)
        odds = own[cell, 0] + forward(layers[2:], np.maximum(hidden, 0, out=hidden))[-1]
        table[entries[first] : entries[first] + len(cell)] = odds.clip(-2 * _SUREST, 2 * _SUREST)
    return Odds(table, entries, parents, summary_of(cells, rates))


def _hidden_as_in_patches(windows: Array, others: Array) -> Array:
    """Deep in a hidden patch a cell has only its parents to go by, but no seen cell stands there to learn from.

    So each window takes on the hidden cells of another, cut around an unseen cell, if that one lies in a patch.
    """
    hidden = others == UNSEEN
    in_patch = (hidden[:, :_NEIGHBOURS].sum(axis=1) >= _NEIGHBOURS - 3) | (hidden.sum(axis=1) > len(WINDOW) // 3 + 2)
    hidden[:, EARLIER] &= ~parents_in(others)
    return np.where(hidden & in_patch[:, None] & (windows < UNSEEN), np.int8(UNSEEN), windows)


def learn_structure(mazes: Sequence[Array], random: np.random.Generator, report: Callable[[int, int], None]) -> Layers:
    atlas = Atlas(mazes)
    rates, filled = np.empty((len(atlas.states), RATES), np.float16), 0
    for cells in mazes:
        rates[filled : (filled := filled + cells.size)] = rates_of(cells)
    seen, unseen = (
        np.flatnonzero(which).astype(np.int32) for which in (atlas.states != UNSEEN, atlas.states == UNSEEN)
    )
    random.shuffle(seen)
    learner = Learner(SIZES, random, _DECAY)
    steps = min(max(_PASSES * len(seen) // _BATCH, _FEWEST_STEPS), _MOST_STEPS) // _STEPS_A_CUT * _STEPS_A_CUT
    for first in range(0, steps, _STEPS_A_CUT):
        sites = seen[np.arange(first * _BATCH, (first + _STEPS_A_CUT) * _BATCH) % len(seen)]
        windows = atlas.windows(sites)
        if len(unseen):
            windows = _hidden_as_in_patches(windows, atlas.windows(random.choice(unseen, len(sites))))
        inputs = inputs_for(windows, rates.take(sites, axis=0)).reshape(_STEPS_A_CUT, _BATCH, INPUTS)
        walls = (atlas.states[sites] == WALL).reshape(_STEPS_A_CUT, _BATCH)
        for step, (batch, is_wall) in enumerate(zip(inputs, walls, strict=True), first):
            slope = partial(_slope, batch[:, -RATES], is_wall)
            learner.step(batch, slope, _RATE * min(1 - step / steps, (step + 1) / _STEPS_A_CUT))
        report(first + _STEPS_A_CUT, steps)
    return [layer.copy() for layer in learner.layers]


def _slope(density_odds: Array, is_wall: Array, outputs: Array) -> Array:
    return np.asarray(expit(density_odds + outputs) - is_wall)
