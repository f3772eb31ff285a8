"""Rows of pen-drawn digits, with questions about them. Nothing here comes from outside data."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from reasoner._result import Status
from reasoner.adapters.scenes import Example
from reasoner.perception.digits.handwriting import written

_PAPERS_AND_INKS = (
    ((255, 255, 255), (20, 20, 20)),
    ((245, 240, 225), (25, 45, 140)),
    ((225, 232, 238), (70, 70, 75)),
    ((0, 0, 0), (255, 255, 255)),
    ((30, 65, 50), (235, 235, 220)),
)
_ASKING = (
    "What is the {} of the digits?",
    "Find the {} of the handwritten digits in the picture.",
    "The image shows a row of digits. What is their {}?",
)
_TOTALS: dict[str, Callable[[list[int]], int]] = {"sum": sum, "product": math.prod}


def drawn(digits: Sequence[int], random: np.random.Generator) -> Image.Image:
    """The digits in one neat hand, at uneven gaps and heights."""
    size, pen = int(random.integers(22, 70)), random.uniform(0.07, 0.12)
    inks = [written(digit, random, round(size * random.uniform(0.9, 1.1)), pen, neat=True) for digit in digits]
    gaps = np.rint(size * random.uniform(0.25, 0.9, len(inks) + 1)).astype(int)
    page = np.zeros((2 * size, gaps.sum() + sum(ink.shape[1] for ink in inks)))
    left = gaps[0]
    for ink, gap in zip(inks, gaps[1:], strict=True):
        top = round(size * random.uniform(0.35, 0.55))
        page[top : top + ink.shape[0], left : left + ink.shape[1]] = ink
        left += ink.shape[1] + gap
    paper, colour = np.array(_PAPERS_AND_INKS[random.integers(len(_PAPERS_AND_INKS))])
    return Image.fromarray(np.rint(paper + page[..., None] * (colour - paper)).astype(np.uint8))


def example(seed: int, verdict: Status) -> Example:
    random = np.random.default_rng(seed)
    digits = random.integers(10, size=random.integers(3, 8)).tolist()
    asked = str(random.choice(list(_TOTALS)))
    question = str(random.choice(_ASKING)).format(asked)
    answer = str(_TOTALS[asked](digits))
    if verdict is Status.CONFLICT:
        # More than any one misread digit could account for.
        error = int(random.integers(10, 16))
        wrong = sum(digits) + (-error if sum(digits) >= error else error)
        asked, question, answer = "product", f"The sum is {wrong}. {_ASKING[0].format('product')}", verdict.name
    elif asked == "product" and random.random() < 0.5:
        question = f"The sum is {sum(digits)}. {question}"
    return Example(question=question, image=drawn(digits, random), answer=answer, family=f"digits: {asked}")
