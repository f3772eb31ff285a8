"""A bank made by a scene's generator, with keys from the generator's own state."""

from __future__ import annotations

import json
import math
import random
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from reasoner._result import Status
from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.files import PathLike, file_error, written_atomically
from reasoner.adapters.scenes import Example, Scene, scene_named

if TYPE_CHECKING:
    from PIL import Image

MAX_COUNT = 10_000_000
SHEET_COLUMNS, SHEET_ROWS = 6, 6
_TILE, _MARGIN, _LINE_HEIGHT, _CAPTION_LINES, _CAPTION_WIDTH = 280, 12, 15, 5, 44


def generate(
    scene: str | Scene,
    count: int,
    folder: PathLike,
    *,
    seed: int = 0,
    incomplete: float = 0.0,
    conflict: float = 0.0,
    progress: Callable[[int, int | None], object] | None = None,
) -> Path:
    """Write `cases.jsonl`, `images/` and `contact-sheet.png` into a folder, and return the bank's path.

    `incomplete` and `conflict` are the shares of the problems that get those verdicts. The same arguments give the
    same bank.
    """
    maker, folder, chance = scene_named(scene), Path(folder), random.Random(f"bank {seed}")
    verdicts = _verdicts(count, incomplete, conflict)
    chance.shuffle(verdicts)
    for verdict in dict.fromkeys(verdicts):
        maker.generate(0, verdict)  # a verdict that the scene cannot make is refused before anything is written
    try:
        (folder / "images").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error("write", folder, error) from None
    tiles, stem = [], re.sub(r"[^\w-]", "_", f"{maker.name}-{seed}")
    with written_atomically(folder / "cases.jsonl") as scratch, open(scratch, "w", encoding="utf-8") as bank:
        for number, verdict in enumerate(verdicts, 1):
            name = f"{stem}-{number:05}"
            example = maker.generate(own_seed := chance.getrandbits(31), verdict)
            # The name holds all that decides the picture, so a run that is cut short spoils no earlier bank.
            image = example.image and f"images/{stem}-{_picture_tag(own_seed, verdict)}.png"
            if image and example.image:
                with written_atomically(folder / image) as picture:
                    example.image.save(picture, compress_level=3)
            row = {"id": name, "image": image, "question": example.question, "answer": example.answer}
            box = example.bbox and [float(edge) for edge in example.bbox]
            bank.write(json.dumps(row | {"family": example.family, "bbox": box, "seed": own_seed}) + "\n")
            if number <= SHEET_COLUMNS * SHEET_ROWS:
                tiles.append(_tile(name, example))
            if progress:
                progress(number, count)
    with written_atomically(folder / "contact-sheet.png") as scratch:
        _sheet(tiles).save(scratch)
    return folder / "cases.jsonl"


def _picture_tag(seed: int, verdict: Status) -> str:
    """Scrambled, as a file's name must not give the answer away."""
    return f"{random.Random(f'{seed} {verdict}').getrandbits(48):012x}"


def _verdicts(count: int, incomplete: float, conflict: float) -> list[Status]:
    if not (isinstance(count, int) and 0 < count <= MAX_COUNT):
        raise ReasonerError(f"the number of problems must be from 1 to {MAX_COUNT:,}, not {count}", "bad_option")
    if not (incomplete >= 0 and conflict >= 0 and round(incomplete + conflict, 9) <= 1):
        message = f"the shares must be from 0 to 1, and together at most 1, not {incomplete} and {conflict}"
        raise ReasonerError(message, "bad_option")
    faulty = [Status.INCOMPLETE] * round(count * incomplete) + [Status.CONFLICT] * round(count * conflict)
    return faulty[:count] + [Status.UNIQUE] * (count - len(faulty))


def _tile(name: str, example: Example) -> Image.Image:
    import textwrap

    from PIL import Image, ImageDraw, ImageOps

    from reasoner.adapters.overlays import font

    tile = Image.new("RGB", (_TILE + _MARGIN, _TILE + _MARGIN * 2 + _LINE_HEIGHT * _CAPTION_LINES), "white")
    pen, top = ImageDraw.Draw(tile), _TILE + _MARGIN // 2
    if example.image:
        tile.paste(ImageOps.pad(example.image.convert("RGB"), (_TILE, _TILE), color="white"))
    pen.rectangle((0, 0, _TILE, _TILE), outline="lightgrey")
    pen.text((0, top), f"{name}: {example.answer}"[:_CAPTION_WIDTH], "darkblue", font(12))
    lines = textwrap.wrap(example.question, _CAPTION_WIDTH, max_lines=_CAPTION_LINES - 1, placeholder=" ...")
    for at, line in enumerate(lines, 1):
        pen.text((0, top + at * _LINE_HEIGHT), line, "black", font(11))
    return tile


def _sheet(tiles: Sequence[Image.Image]) -> Image.Image:
    from PIL import Image

    width, height = tiles[0].size
    columns, rows = min(len(tiles), SHEET_COLUMNS), math.ceil(len(tiles) / SHEET_COLUMNS)
    sheet = Image.new("RGB", (_MARGIN + columns * width, _MARGIN + rows * height), "white")
    for at, tile in enumerate(tiles):
        sheet.paste(tile, (_MARGIN + at % columns * width, _MARGIN + at // columns * height))
    return sheet
