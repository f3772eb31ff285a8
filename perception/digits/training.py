"""Trains the digit network under any loss. This module needs torch; reading does not."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from reasoner.perception.digits.centring import FRAME, Ink
from reasoner.perception.network import Network

# Given logits (rows, digits, classes) and the numbers of those rows: minus their mean log-probability.
Loss = Callable[[Tensor, NDArray[np.intp]], Tensor]

DIGITS_PER_STEP = 128
HELD_OUT_SHARE = 0.03
_MATRIX_RATE, _OTHER_RATE, _MOMENTUM, _DECAY = 0.02, 0.01, 0.9, 0.03
_WARM_UP_SHARE = 0.05
# Spreads of the random distortions, in shares of half a frame; the bend is given on a coarse grid.
_STRETCH, _SHEAR, _TURN, _SHIFT, _BEND, _BEND_GRID = 0.08, 0.08, 0.1, 0.06, 0.05, 4
_STROKE_WEIGHT = 0.4
# A few held-out rows must not move the temperature far: this is the spread of its logarithm beforehand.
_TEMPERATURE_SPREAD = 0.25


def _block(inputs: int, outputs: int, size: int = 3, stride: int = 1, padding: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _layers(classes: int) -> nn.Sequential:
    return nn.Sequential(
        _block(1, 24, 5, stride=2, padding=2),
        _block(24, 48, 4, stride=2),
        _block(48, 64),
        _block(64, 96, stride=2, padding=0),
        nn.Flatten(),
        nn.Linear(96 * 3 * 3, 128, bias=False),
        nn.BatchNorm1d(128),
        nn.ReLU(inplace=True),
        nn.Linear(128, classes),
    )


def _distorted(frames: Tensor, strength: float) -> Tensor:
    """Each frame stretched, turned, bent and inked a little differently."""

    def noise(*shape: int) -> Tensor:
        return strength * torch.randn(len(frames), *shape, device=frames.device)

    spreads = frames.new_tensor([[_STRETCH, _SHEAR, _SHIFT], [_SHEAR / 2, _STRETCH, _SHIFT]])
    turn = frames.new_tensor([[0, _TURN, 0], [-_TURN, 0, 0]])
    affine = torch.eye(2, 3, device=frames.device) + noise(2, 3) * spreads + noise(1, 1) * turn
    coarse = functional.affine_grid(affine, [len(frames), 1, _BEND_GRID, _BEND_GRID], align_corners=True)
    bent = (coarse + _BEND * noise(_BEND_GRID, _BEND_GRID, 2)).permute(0, 3, 1, 2).contiguous()
    grid = functional.interpolate(bent, FRAME, mode="bilinear", align_corners=True).permute(0, 2, 3, 1)
    moved = functional.grid_sample(frames, grid, align_corners=True)
    weight = torch.exp(_STROKE_WEIGHT * noise(1, 1, 1))
    return moved * weight / (1 + moved * (weight - 1))


def _orthogonalised(update: Tensor) -> Tensor:
    """The update with its singular values brought near 1 (Muon, by Keller Jordan and others): fewer steps suffice."""
    matrix = update.flatten(1)
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix.view(update.shape)


class _Optimiser:
    """Orthogonalised momentum for the hidden layers' matrices, and Adam for the rest."""

    def __init__(self, model: nn.Module) -> None:
        hidden = [weight for weight in model.parameters() if weight.ndim > 1][:-1]
        self._momenta = {weight: torch.zeros_like(weight) for weight in hidden}
        self._adam = torch.optim.Adam([one for one in model.parameters() if one not in self._momenta], fused=True)

    def step(self, pace: float) -> None:
        self._adam.param_groups[0]["lr"] = pace * _OTHER_RATE
        self._adam.step()
        with torch.no_grad():
            for weight, momentum in self._momenta.items():
                assert weight.grad is not None
                momentum.mul_(_MOMENTUM).add_(weight.grad)
                update = _orthogonalised(weight.grad.add(momentum, alpha=_MOMENTUM))
                weight.mul_(1 - pace * _MATRIX_RATE * _DECAY).sub_(update, alpha=pace * _MATRIX_RATE)


def _batches(rows: NDArray[np.intp], size: int, random: np.random.Generator) -> Iterator[NDArray[np.intp]]:
    while True:
        yield from np.array_split(random.permutation(rows), max(len(rows) // size, 1))


def train(
    frames: Ink,
    loss: Loss,
    *,
    steps: int,
    seed: int = 0,
    classes: int = 10,
    on_step: Callable[[float], None] = lambda loss: None,
) -> Network:
    """A calibrated network from `frames` (rows, digits, height, width), on a GPU if there is one.

    A few rows are held out to set the temperature; their loss is in the network's notes.
    """
    random = np.random.default_rng(seed)
    held_out, rows = np.split(random.permutation(len(frames)), [int(HELD_OUT_SHARE * len(frames))])
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    batches = _batches(rows, math.ceil(DIGITS_PER_STEP / frames.shape[1]), random)
    with torch.random.fork_rng(), torch.backends.cudnn.flags(enabled=True, deterministic=True):
        torch.manual_seed(seed)
        model = _layers(classes).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        optimiser = _Optimiser(model)
        for step, batch in zip(range(steps), batches, strict=False):
            done = step / steps
            images = torch.from_numpy(frames[batch]).to(device).view(-1, 1, FRAME, FRAME)
            # The distortions ease off, so that the network ends on digits like those that it will read.
            logits = model(_distorted(images, min(1.0, 0.4 + 2 * (1 - done))))
            value = loss(logits.view(len(batch), -1, classes), batch)
            model.zero_grad()
            value.backward()
            optimiser.step(min((step + 1) / (_WARM_UP_SHARE * steps), 1 - done))
            on_step(value.item())
    return _calibrated(model.cpu().eval(), frames, held_out, loss)


def _calibrated(model: nn.Sequential, frames: Ink, held_out: NDArray[np.intp], loss: Loss) -> Network:
    if not len(held_out):
        return Network.from_torch(model)
    with torch.no_grad():
        images = torch.from_numpy(frames[held_out]).view(-1, 1, FRAME, FRAME)
        logits = torch.cat([model(some) for some in images.split(DIGITS_PER_STEP)])
        logits = logits.view(len(held_out), frames.shape[1], -1)
        losses = {float(cold): loss(logits * math.exp(cold), held_out).item() for cold in np.linspace(-1, 1, 41)}
        best = min(losses, key=lambda cold: len(held_out) * losses[cold] + (cold / _TEMPERATURE_SPREAD) ** 2 / 2)
        for parameter in model[-1].parameters():
            parameter.mul_(math.exp(best))
    return Network.from_torch(model, {"held_out_loss": losses[best], "temperature": math.exp(-best)})
