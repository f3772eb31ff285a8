"""Makes the bundled marker network from scenes that it draws in the installed fonts: python scripts/train_markers.py"""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from marker_scenes import SIDE, draw
from torch import nn

from reasoner import ImageError
from reasoner.perception import load_image
from reasoner.perception.network import Network
from reasoner.perception.plot.marker_candidates import candidates
from reasoner.perception.plot.marker_network import SHAPES, WEIGHTS, patches, snapped
from reasoner.perception.plot.preparing import prepare
from reasoner.perception.text._training.fonts import COMMON, installed_families

BATCH, LEVELS = 256, 63
OTHERS_A_SCENE = 220
# In a marker's radii: a candidate this near is that marker, and one a little farther off is not learnt from.
ON_MARKER, BY_MARKER = 0.8, 1.15


def examples(seeds: range) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each scene's patches, as bytes, and rows of their class, shift right, shift down and growth."""
    fonts = [
        [face.path for face in faces]
        for name, faces in installed_families().items()
        for _ in range(12 if name in COMMON else 1)
    ]
    for seed in seeds:
        image, markers, text_height = draw(seed, fonts)
        try:
            sheet, _ = prepare(load_image(image))
        except ImageError:
            continue
        if sheet.mask.shape != (SIDE, SIDE) or sheet.view.distortion:
            continue
        random = np.random.default_rng(seed)
        true_centres, true_radii, shapes = map(np.array, zip(*markers, strict=True))
        centres, radii = candidates(sheet, sheet.mask, text_height)
        # A second look starts from where the first one ended, so places near these and near the truth are shown too.
        is_seen = (abs(centres[:, None] - true_centres) < ON_MARKER * true_radii).any(axis=0)
        near, sizes = np.concatenate([centres, true_centres[is_seen]]), np.concatenate([radii, true_radii[is_seen]])
        blur = np.repeat([0.22, 0.06], [len(radii), is_seen.sum()])
        near += blur * sizes * (random.normal(size=(len(sizes), 2)) @ (1, 1j))
        sizes *= np.exp(blur * random.normal(size=len(sizes)))
        centres, radii = snapped(np.concatenate([centres, near]), np.concatenate([radii, sizes]))
        nearest = (abs(centres[:, None] - true_centres) / true_radii).argmin(axis=1)
        is_marker = abs(centres - true_centres[nearest]) < ON_MARKER * true_radii[nearest]
        (others,) = ((abs(centres[:, None] - true_centres) / true_radii).min(axis=1) > BY_MARKER).nonzero()
        kept = np.concatenate([is_marker.nonzero()[0], random.permutation(others)[:OTHERS_A_SCENE]])
        classes = np.where(is_marker, np.array([SHAPES.index(shape) for shape in shapes])[nearest], len(SHAPES))
        shifts = (true_centres[nearest] - centres) / radii
        truths = np.column_stack([classes, shifts.real, shifts.imag, np.log(true_radii[nearest] / radii)])
        yield np.rint(LEVELS * patches(sheet, centres[kept], radii[kept])).astype(np.int8), truths[kept]


def model() -> nn.Sequential:
    def block(layer: nn.Conv2d) -> nn.Sequential:
        return nn.Sequential(layer, nn.BatchNorm2d(layer.out_channels), nn.ReLU(inplace=True))

    return nn.Sequential(
        block(nn.Conv2d(4, 24, 4, 2, 1, bias=False)),
        block(nn.Conv2d(24, 40, 3, 2, 1, bias=False)),
        block(nn.Conv2d(40, 48, 3, bias=False)),
        nn.Flatten(),
        nn.Linear(48 * 4 * 4, 128, bias=False),
        nn.BatchNorm1d(128),
        nn.ReLU(inplace=True),
        nn.Linear(128, 96),
        nn.ReLU(inplace=True),
        nn.Linear(96, len(SHAPES) + 5),
    )


def loss(outputs: torch.Tensor, truths: torch.Tensor) -> torch.Tensor:
    """The class's cross-entropy and, for markers, the log-likelihood of the centre under the stated error."""
    classes = truths[:, 0].long()
    misses, errors = (outputs[:, -4:-1] - truths[:, 1:]).abs(), outputs[:, -1].clamp(-4, 1)
    placing = 0.05 * (misses[:, :2].mean(dim=1) / errors.exp() + errors + 3) + 0.5 * misses.sum(dim=1)
    return nn.functional.cross_entropy(outputs[:, :-4], classes) + (placing * (classes < len(SHAPES))).mean()


def train(network: nn.Module, inputs: np.ndarray, truths: np.ndarray, steps: int, rate: float = 4e-3) -> None:
    random, losses = np.random.default_rng(0), []
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05)
    for step in range(1, steps + 1):
        rows, (right, down) = random.integers(len(inputs), size=BATCH), random.choice((1, 1, -1), 2)
        batch = torch.from_numpy(inputs[rows])
        batch = batch.flip([axis for axis, way in ((1, down), (2, right)) if way < 0]).float().div_(LEVELS)
        optimiser.param_groups[0]["lr"] = rate * min(step / 100, 1, 1.4 * (1 - step / steps))
        optimiser.zero_grad()
        wanted = torch.from_numpy(truths[rows] * (1, right, down, 1)).float()
        total = loss(network(batch.permute(0, 3, 1, 2)), wanted)
        total.backward()
        optimiser.step()
        losses.append(total.item())
        if step % 500 == 0:
            print(f"step {step}: loss {np.mean(losses[-500:]):.3f}, {time.process_time():.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=6500)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    inputs, truths = map(np.concatenate, zip(*examples(range(options.scenes)), strict=True))
    train(network := model(), inputs, truths, options.steps)
    Network.from_torch(network.eval()).save(options.output)


if __name__ == "__main__":
    main()
