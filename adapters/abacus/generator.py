"""Seeded abacus problems: match a number to a card, or read one abacus."""

from __future__ import annotations

from random import Random

import attrs

from reasoner._result import Status
from reasoner.adapters.abacus.drawing import cards_picture, random_design, read_out_picture
from reasoner.adapters.scenes import Example

_MATCH_WORDINGS = (
    "Which option shows {}?",
    "Which abacus represents the number {}?",
    "Select the card whose beads show {}.",
)
_PLACE_WORDS = ("ones", "tens", "hundreds", "thousands")


def example(seed: int, verdict: Status) -> Example:
    random = Random(f"abacus {seed}")
    return _match(random, verdict) if random.random() < 0.55 else _read_out(random, verdict)


def _digits(number: int, rods: int) -> list[int]:
    return [int(digit) for digit in f"{number:0{rods}}"]


def _choices(random: Random, right: int, rods: int, count: int, verdict: Status) -> list[int]:
    """Wrong numbers are one digit off the right one, which is among them once, twice or not at all."""
    near = {right + (digit - right // 10**power % 10) * 10**power for power in range(rods) for digit in range(10)}
    copies = {Status.UNIQUE: 1, Status.INCOMPLETE: 2}.get(verdict, 0)
    return random.sample([right] * copies + random.sample(sorted(near - {right}), count - copies), count)


def _match(random: Random, verdict: Status) -> Example:
    rods, (count, columns) = (
        random.choice((2, 3, 3, 3, 4)),
        random.choice(((6, 3), (6, 3), (6, 2), (4, 2), (3, 3), (5, 3), (8, 4))),
    )
    design, target = random_design(random, rods, random.uniform(18, 27)), random.randrange(10**rods)
    numbers = _choices(random, target, rods, count, verdict)
    if random.random() < 0.4 and any(
        int(digit) % 5 for number in numbers for digit in str(number) if digit not in "49"
    ):
        design = attrs.evolve(design, travel=3)
    image, boxes = cards_picture(design, [_digits(number, rods) for number in numbers], columns, random.uniform(15, 70))
    problem = Example(
        question=random.choice(_MATCH_WORDINGS).format(target), image=image, answer=verdict.name, family="abacus match"
    )
    if verdict is not Status.UNIQUE:
        return problem
    return attrs.evolve(problem, answer=chr(ord("A") + numbers.index(target)), bbox=boxes[numbers.index(target)])


def _read_out(random: Random, verdict: Status) -> Example:
    rods = random.choice((2, 3, 3, 4, 5, 7))
    design, number = random_design(random, rods, random.uniform(24, 42)), random.randrange(10**rods)
    right, subject, length = number, "number does the abacus show", rods
    if random.random() < 0.35:
        power = random.randrange(min(rods, len(_PLACE_WORDS)))
        right, subject, length = (
            number // 10**power % 10,
            f"digit does the abacus show in the {_PLACE_WORDS[power]} column",
            1,
        )
    has_options = verdict is not Status.UNIQUE or random.random() < 0.6
    numbers = _choices(random, right, length, random.choice((4, 6)), verdict) if has_options else []
    image, boxes = read_out_picture(design, _digits(number, rods), list(map(str, numbers)), random.uniform(15, 90))
    question = f"What {subject}?" + " Choose the correct option." * has_options
    problem = Example(question=question, image=image, answer=str(right), family="abacus read-out")
    if verdict is not Status.UNIQUE:
        return attrs.evolve(problem, answer=verdict.name)
    if not has_options:
        return problem
    return attrs.evolve(problem, answer=chr(ord("A") + numbers.index(right)), bbox=boxes[numbers.index(right)])
