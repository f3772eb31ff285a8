"""Accuracy on generated scenes as the picture gets worse. `python -m benchmarks.accuracy` prints the table."""

from __future__ import annotations

import io
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np
from PIL import Image, ImageFilter

import reasoner
from reasoner import Status
from reasoner.adapters import Example
from reasoner.adapters.scenes import scene_named

from .timing import QUICK

SCENES = ("plane", "abacus", "ledger", "maze")
# Far from the seeds that the tests use.
FIRST_SEED = 50_000
_VERDICTS = (Status.UNIQUE,) * 4 + (Status.INCOMPLETE, Status.CONFLICT)

Damage = Callable[[Image.Image], Image.Image]


def blurred(radius: float) -> Damage:
    return lambda image: image.filter(ImageFilter.GaussianBlur(radius))


def noisy(deviation: float) -> Damage:
    def damage(image: Image.Image) -> Image.Image:
        noise = np.random.default_rng(0).normal(0, deviation, (image.height, image.width, 1))
        return Image.fromarray(np.clip(np.asarray(image) + noise, 0, 255).astype(np.uint8))

    return damage


def shrunk(share: float) -> Damage:
    return lambda image: image.resize([round(side * share) for side in image.size], Image.Resampling.LANCZOS)


def as_jpeg(quality: int) -> Damage:
    def damage(image: Image.Image) -> Image.Image:
        file = io.BytesIO()
        image.save(file, "JPEG", quality=quality)
        return Image.open(file)

    return damage


def turned(degrees: float) -> Damage:
    return lambda image: image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=image.getpixel((0, 0)))


DAMAGES: dict[str, Damage] = {
    "none": lambda image: image,
    **{f"blur {radius} px": blurred(radius) for radius in (0.7, 1.5, 3)},
    **{f"noise {deviation}/255": noisy(deviation) for deviation in (8, 20, 50)},
    **{f"shrunk to {share:.0%}": shrunk(share) for share in (0.75, 0.5, 0.3)},
    **{f"JPEG quality {quality}": as_jpeg(quality) for quality in (60, 25, 8)},
    **{f"turned {degrees}°": turned(degrees) for degrees in (1, 3, 8)},
}


@cache
def pictured_examples(scene: str, count: int) -> dict[int, Example]:
    examples: dict[int, Example] = {}
    seed = FIRST_SEED
    while len(examples) < count:
        seed += 1
        try:
            example = scene_named(scene).generate(seed, _VERDICTS[seed % len(_VERDICTS)])
        except reasoner.ReasonerError as error:
            if error.code != "no_generator":
                raise
        else:
            if example.image is not None:
                examples[seed] = example
    return examples


def outcome(example: Example, damage: Damage) -> str:
    """Right, wrong or declined. An ESTIMATE that misses the key but allows it is hedged: it claimed no more."""
    try:
        result = reasoner.ask(example.question, damage(example.image.convert("RGB")))
    except reasoner.ReasonerError:
        return "declined"
    judgement = None if result.status is Status.UNKNOWN else result.check(example.answer)
    if judgement is None:
        return "hedged" if result.status is Status.ESTIMATE else "declined"
    return "right" if judgement else "wrong"


def tally(scene: str, damage: str, count: int) -> Counter[str]:
    outcomes = {seed: outcome(example, DAMAGES[damage]) for seed, example in pictured_examples(scene, count).items()}
    if wrong := [seed for seed, one in outcomes.items() if one == "wrong"]:
        print(f"wrong: {scene}, {damage}, seeds {wrong}", file=sys.stderr)
    return Counter(outcomes.values())


class Accuracy:
    params = SCENES
    param_names = ("scene",)
    unit = "share"
    count = 3 if QUICK else 60

    def track_right(self, scene: str) -> float:
        return tally(scene, "none", self.count)["right"] / self.count

    def track_wrong_when_blurred(self, scene: str) -> float:
        return tally(scene, "blur 1.5 px", self.count)["wrong"] / self.count


def main(count: int = 40, scenes: tuple[str, ...] = SCENES) -> None:
    print(f"Of {count}: right / declined or hedged / wrong\n")
    print("| Damage |", " | ".join(scenes), "|\n|---|" + "---|" * len(scenes))
    for damage in DAMAGES:
        tallies = (tally(scene, damage, count) for scene in scenes)
        cells = (f"{one['right']} / {one['declined'] + one['hedged']} / {one['wrong']}" for one in tallies)
        print(f"| {damage} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40, tuple(sys.argv[2:]) or SCENES)
