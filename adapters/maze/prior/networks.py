"""Small dense networks in numpy, and their training."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

import attrs
import numpy as np

from reasoner.facts.grid import Array

# A network is each layer's weights and biases in turn, with rectifiers between layers and one output.
Layers = list[Array]
# Given outputs and which examples they are for: each one's loss and its derivative.
Objective = Callable[[Array, Array], tuple[Array, Array]]

FOLDS, FOLD_UNITS = 4, 32
_FOLD_STEPS, _FOLD_BATCH, _FOLD_RATE, _FOLD_DECAY = 1200, 256, 4e-3, 0.1
_CHECKPOINTS = (25, 50, 100, 200, 400, 700, _FOLD_STEPS)
_FEWEST_TO_VALIDATE = 5 * FOLDS
# Inputs further than this many standard deviations from what was learnt on are held at that.
_FURTHEST = 5.0


def layer_shapes(sizes: Sequence[int]) -> list[tuple[int, ...]]:
    return [shape for inputs, outputs in itertools.pairwise((*sizes, 1)) for shape in ((inputs, outputs), (outputs,))]


def forward(layers: Layers, inputs: Array) -> list[Array]:
    """The input of each layer, then the output."""
    states = [inputs]
    for at in range(0, len(layers) - 2, 2):
        state = states[-1] @ layers[at]
        state += layers[at + 1]
        states.append(np.maximum(state, 0, out=state))
    # Not a matrix-vector product, whose rounding can depend on how many threads share it.
    return [*states, np.einsum("ij,j->i", states[-1], layers[-2][:, 0]) + layers[-1]]


class Learner:
    """A network that starts at an output of zero, and learns by Adam with weight decay."""

    def __init__(self, sizes: Sequence[int], random: np.random.Generator, decay: float) -> None:
        shapes = layer_shapes(sizes)
        ends = np.cumsum([np.prod(shape) for shape in shapes])
        self._values, self._gradient, self._mean, self._square = np.zeros((4, ends[-1]), np.float32)
        self.layers, self._parts = (
            [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]
            for flat in (self._values, self._gradient)
        )
        for weights in self.layers[:-2:2]:
            weights[:] = random.normal(0, len(weights) ** -0.5, weights.shape)
        self._steps, self._decay = 0, decay

    def step(self, inputs: Array, slope: Callable[[Array], Array], rate: float) -> None:
        """`slope` gives the loss's derivative at the outputs."""
        *states, outputs = forward(self.layers, inputs)
        back = (slope(outputs) / len(outputs)).astype(np.float32)[:, None]
        for at in reversed(range(len(states))):
            np.matmul(states[at].T, back, out=self._parts[2 * at])
            self._parts[2 * at + 1][:] = back.sum(axis=0)
            if at:
                weights = self.layers[2 * at].T
                back = back * weights if len(weights) == 1 else back @ weights
                back *= states[at] > 0
        self._steps += 1
        self._gradient += 1e-12  # keeps the means of idle units clear of subnormal numbers, which are slow
        self._mean += 0.1 * (self._gradient - self._mean)
        self._square += 0.01 * (self._gradient**2 - self._square)
        unbiased = (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._values -= rate * (unbiased * self._mean / (np.sqrt(self._square) + 1e-8) + self._decay * self._values)


@attrs.frozen(eq=False)
class Regression:
    """A number from a maze's features. `arrays` is their means and scales, then a network."""

    arrays: Layers

    @staticmethod
    def shapes(features: int) -> list[tuple[int, ...]]:
        return [(features,), (features,), *layer_shapes((features, FOLDS * FOLD_UNITS))]

    def standard(self, features: Array) -> Array:
        return np.asarray(((features - self.arrays[0]) / self.arrays[1]).clip(-_FURTHEST, _FURTHEST), np.float32)

    def __call__(self, features: Array) -> float:
        return float(forward(self.arrays[2:], self.standard(features)[None])[-1][0])


def cross_validated(features: Array, objective: Objective, random: np.random.Generator) -> Regression:
    """The mean of one network for each fold, trained for as long as that helps the examples left out.

    It is zero everywhere unless it helps them by more than a standard error.
    """
    everything = np.arange(len(features))
    scaling = [np.float32(1) * part for part in (features.mean(axis=0), features.std(axis=0) + 1e-3)]
    best = Regression([*scaling, *(np.zeros(shape, np.float32) for shape in Regression.shapes(features.shape[1])[2:])])
    if len(features) < _FEWEST_TO_VALIDATE:
        return best
    inputs, folds = best.standard(features), random.permutation(everything) % FOLDS
    plain, best_gain = objective(np.zeros(len(features)), everything)[0], 0.0
    learners = [Learner((features.shape[1], FOLD_UNITS), random, _FOLD_DECAY) for _ in range(FOLDS)]
    left_out = np.empty(len(features))
    for first, last in itertools.pairwise((0, *_CHECKPOINTS)):
        for fold, learner in enumerate(learners):
            batches = random.choice(everything[folds != fold], (last - first, min(_FOLD_BATCH, len(features))))
            for step, batch in enumerate(batches, first):
                rate = _FOLD_RATE * (1 - step / _FOLD_STEPS)
                learner.step(inputs[batch], lambda outputs, batch=batch: objective(outputs, batch)[1], rate)  # type: ignore[misc]
            left_out[folds == fold] = forward(learner.layers, inputs[folds == fold])[-1]
        gains = plain - objective(left_out, everything)[0]
        if gains.mean() > max(best_gain, gains.std() / len(gains) ** 0.5):
            hidden, biases, weights, bias = zip(*(learner.layers for learner in learners), strict=True)
            joined = [np.hstack(hidden), np.hstack(biases), np.vstack(weights) / FOLDS, np.mean(bias, axis=0)]
            best, best_gain = Regression([*scaling, *joined]), gains.mean()
        elif last >= _CHECKPOINTS[3] and gains.mean() < 0:
            break
    return best
