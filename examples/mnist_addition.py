"""MNIST addition: learn to read digits from the sums of two numbers alone.

    python examples/mnist_addition.py MNIST_FOLDER --digits 4

As is usual for this benchmark, each image is used in one sum only, and a test sum counts if all of it is right.
"""

from __future__ import annotations

import argparse
import time

import numpy as np
import torch
from numpy.typing import NDArray
from rich.progress import Progress

from reasoner.chances import CompiledProblem
from reasoner.facts import Chance
from reasoner.learning import ConstraintLoss

# The project's own network and training loop. They are not public: any network that gives logits will do.
from reasoner.perception.digits.mnist import load_mnist
from reasoner.perception.digits.training import train


def addition(digits: int) -> CompiledProblem:
    chances = [Chance(f"{number}{at}", [0.1] * 10) for number in "ab" for at in range(digits)]
    places = " + ".join(f"{10 ** (digits - 1 - at)}*(a{at} + b{at})" for at in range(digits))
    return CompiledProblem([*chances, f"total = {places}"], given="total")


def sums_of(rows: NDArray[np.intp]) -> NDArray[np.object_]:
    numbers = rows.reshape(len(rows), 2, -1).astype(object)
    return np.asarray(numbers.sum(axis=1) @ [10**place for place in reversed(range(numbers.shape[2]))])


def grouped(
    images: NDArray[np.uint8], labels: NDArray[np.intp], digits: int, seed: int
) -> tuple[NDArray[np.float32], NDArray[np.object_]]:
    """Rows of images and their sums. The digits' own labels go no further than this."""
    rows = np.random.default_rng(seed).permutation(len(images))[: len(images) // (2 * digits) * 2 * digits]
    rows = rows.reshape(-1, 2 * digits)
    return images[rows] / np.float32(255), sums_of(labels[rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder with MNIST's four files")
    parser.add_argument("--digits", type=int, default=1, help="digits in each number")
    parser.add_argument("--steps", type=int, default=2500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    started = time.perf_counter()
    frames, sums = grouped(*load_mnist(options.data, "train"), options.digits, options.seed)
    constraint = ConstraintLoss(addition(options.digits))

    def loss(logits: torch.Tensor, rows: NDArray[np.intp]) -> torch.Tensor:
        return constraint.forward(logits, {"total": sums[rows]})

    with Progress(transient=True) as progress:
        task = progress.add_task("Training", total=options.steps)
        network = train(frames, loss, steps=options.steps, seed=options.seed, on_step=lambda _: progress.advance(task))

    test_frames, test_sums = grouped(*load_mnist(options.data, "t10k"), options.digits, options.seed)
    read = network(test_frames.reshape(-1, *test_frames.shape[2:])).argmax(axis=1).reshape(len(test_frames), -1)
    right = sums_of(read) == test_sums
    print(f"digits a number: {options.digits}; test sums right: {right.sum()} of {len(right)} ({right.mean():.2%})")
    print(f"{time.perf_counter() - started:.0f} s in all, {time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
