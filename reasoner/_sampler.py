"""The maze sampler as adapters use it: to draw fillings by chances of their own, and to show a result's."""

from collections.abc import Callable

import numpy as np

from reasoner._result import Result
from reasoner.engines.losses import best_estimate
from reasoner.engines.mazes.backend import Sampled
from reasoner.engines.mazes.blocks import LANES, Chances, Layout, key_for
from reasoner.engines.mazes.board import Board, own_chances
from reasoner.engines.mazes.bounds import bottlenecks
from reasoner.engines.mazes.sampling import drawn, led_to
from reasoner.facts.cells import JOINED
from reasoner.facts.grid import OPEN, Array, Grid

__all__ = ["LANES", "Board", "Chances", "best_estimate", "connected_fillings", "key_for", "own_chances", "sampled"]

_MOST_DRAWS_A_SAMPLE = 8
_POPULATION = 256
# If fewer of a first few fillings than this connect, it pays to open the cells that every route needs.
_SELDOM = 0.25


def connected_fillings(grid: Grid, prior: Callable[[Grid], Chances], key: np.uint64, count: int) -> tuple[Array, float]:
    """Return the four numbers of about `count` fillings that connect, and the share of all fillings that do."""
    searched = grid.fresh()
    layout, chances = Layout(searched), prior(grid)
    connecting = np.count_nonzero(layout.measure(chances.draw(~key, 0, 1))[:, -1] >= 0) / LANES
    if connecting < _SELDOM and (needed := bottlenecks(searched)[0]).any():
        layout, chances = Layout(opened := grid.filled(needed, OPEN)), prior(opened)
    sample = drawn(layout, chances, [JOINED], key, wanted=count, most=_MOST_DRAWS_A_SAMPLE * count, threads=1)
    if len(sample.kept) < LANES // 2:
        sample = led_to(layout, chances.marginals(key), [JOINED], key, _POPULATION)
    return sample.measures, float(connecting)


def sampled(result: Result) -> Sampled | None:
    """Return the fillings behind a UNIQUE or an ESTIMATE about a maze."""
    return next((one.evidence for one in result._verdict.pieces if isinstance(one.evidence, Sampled)), None)
