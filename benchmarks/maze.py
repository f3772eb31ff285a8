"""The maze sampler against plain searches, its cost on large grids, and the learnt prior's score on generated mazes."""

from __future__ import annotations

from collections import deque

import numba
import numpy as np
from scipy import ndimage

import reasoner
from reasoner.adapters import maze
from reasoner.adapters.maze.grids import as_grid
from reasoner.adapters.maze.scene import SCENE
from reasoner.engines.mazes.blocks import Chances, Layout, key_for
from reasoner.facts.grid import WALL

from .timing import QUICK, median_seconds, ratio, tesseract_ratio

SAMPLES = 4096


def _scattered(count, side=30):
    """Generated grids, each with its density of walls as the chance of its unseen cells."""
    grids = [as_grid(text)[0] for text in maze.generate(count, shape=(side, side))[0]]
    return [(grid, grid.known_walls / (grid.cells.size - len(grid.unseen))) for grid in grids]


def _ours(grids, samples):
    """On one thread, with preparing each maze and drawing its fillings."""
    for grid, chance in grids:
        walls = Chances.independent(np.full(len(grid.unseen), chance)).draw(key_for(0), 0, samples // 64)
        Layout(grid.fresh()).measure(walls)


@numba.njit
def _queue_search(cells, unseen, stride, start, goal, chance, samples):
    found, queue = np.zeros((samples, 4), np.int32), np.empty(len(cells), np.int32)
    steps = np.empty(len(cells), np.int32)
    for sample in range(samples):
        for cell in range(len(cells)):
            steps[cell] = -2 if cells[cell] == WALL else -1
        for cell in unseen:
            if np.random.random() < chance:
                steps[cell] = -2
                found[sample, 0] += 1
        for turn in range(-1, len(cells)):
            root = start if turn < 0 else turn
            if steps[root] != -1:
                continue
            steps[root], queue[0], head, tail = 0, root, 0, 1
            while head < tail:
                cell = queue[head]
                head += 1
                for other in (cell - stride, cell - 1, cell + 1, cell + stride):
                    if steps[other] == -1:
                        steps[other], queue[tail] = steps[cell] + 1, other
                        tail += 1
            found[sample, 2] += 1
            if turn < 0:
                found[sample, 1], found[sample, 3] = tail, steps[goal]
    return found


def _plain_numba(grids, samples):
    for grid, chance in grids:
        _queue_search(grid.flat, grid.unseen, grid.stride, *grid.ends, chance, samples)


def _scipy_and_python(grids, samples):
    random = np.random.default_rng(0)
    for grid, chance in grids:
        (start, goal), sides = grid.ends, grid.sides.tolist()
        for _ in range(samples):
            free = grid.flat != WALL
            free[grid.unseen] = random.random(len(grid.unseen)) >= chance
            labels = ndimage.label(free.reshape(-1, grid.stride))[0].ravel()
            np.count_nonzero(labels == labels[start])
            if labels[start] != labels[goal]:
                continue
            left, queue = free.tolist(), deque([(start, 0)])
            while (entry := queue.popleft())[0] != goal:
                for side in sides:
                    if left[other := entry[0] + side]:
                        left[other] = False
                        queue.append((other, entry[1] + 1))


class Sampler:
    def setup(self):
        self.grids = _scattered(3 if QUICK else 20)
        _ours(self.grids[:1], 64)

    def time_samples(self):
        _ours(self.grids, SAMPLES)

    def _speedup(self, peer, samples):
        return SAMPLES / samples / ratio(lambda: _ours(self.grids, SAMPLES), lambda: peer(self.grids, samples))

    def track_microseconds_a_sample(self):
        return 1e6 * median_seconds(self.time_samples) / (SAMPLES * len(self.grids))

    def track_speedup_over_plain_numba(self):
        return self._speedup(_plain_numba, 256)

    def track_speedup_over_scipy(self):
        return self._speedup(_scipy_and_python, 16)

    def track_cost_per_cell_at_300_over_30(self):
        large = _scattered(len(self.grids), 300)
        return ratio(lambda: _ours(large, 1024), lambda: _ours(self.grids, 1024), repeat=3) / 100


class Solve:
    params = (30, 300)
    param_names = ("side",)

    def setup(self, side):
        self.text = maze.generate(1, shape=(side, side))[0][0]
        reasoner.solve(maze.facts(["S" + "?" * 20, "?" * 20 + "T"]))

    def time_text_to_verdict(self, side):
        reasoner.solve(maze.facts(self.text), timeout=None)

    def peakmem_text_to_verdict(self, side):
        self.time_text_to_verdict(side)


class Prior:
    """Mixed families, hidden evenly, with a bias or in blocks."""

    timeout = 600
    number, repeat, rounds, warmup_time = 1, 1, 1, 0

    def setup(self):
        self.training = maze.generate(50 if QUICK else 5000, family="mixed", hiding="mixed")
        self.mazes, self.answers = maze.generate(30 if QUICK else 3000, family="mixed", hiding="mixed", seed=1)

    def time_fit_and_predict(self):
        return maze.predict(self.mazes, maze.fit(*self.training))

    def peakmem_fit_and_predict(self):
        self.time_fit_and_predict()

    def track_score(self):
        return maze.score(self.time_fit_and_predict(), self.answers).total

    def track_score_without_training(self):
        return maze.score(maze.predict(self.mazes), self.answers).total


def track_picture_to_answer_over_tesseract():
    return tesseract_ratio(SCENE.generate(seed) for seed in range(2 if QUICK else 10))
