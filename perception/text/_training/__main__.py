"""Trains the reader on the installed fonts, and reports how it reads font families that it never saw."""

from __future__ import annotations

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn

from reasoner.perception.network import Network
from reasoner.perception.text._crops import strip_of
from reasoner.perception.text._reader import WEIGHTS, read_strips
from reasoner.perception.text._reading import CLASSES, encoded
from reasoner.perception.text._training.fonts import COMMON, HELD_OUT, OPTIONAL, Face, installed_families
from reasoner.perception.text._training.samples import crops

_BATCH_COLUMNS = 2048
_CROPS_A_SHUFFLE = 20_000
_USES_A_CROP = 2  # drawing a crop costs about as much as learning from it
_FRAMES_A_STEP = 2  # a stacked fraction needs more frames than its width gives
_STEPS_A_SAVE = 2000
_SURE = 0.99

Batch = tuple[torch.Tensor, list[str]]


class _Residual(nn.Module):
    def __init__(self, residual: nn.Module) -> None:
        super().__init__()
        self.residual = residual

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return torch.add(values, self.residual(values))


def _block(convolution: nn.Conv2d) -> nn.Sequential:
    return nn.Sequential(convolution, nn.BatchNorm2d(convolution.out_channels), nn.ReLU(inplace=True))


def _model() -> nn.Sequential:
    return nn.Sequential(
        _block(nn.Conv2d(1, 24, 5, 2, 2, bias=False)),
        _block(nn.Conv2d(24, 48, 3, (2, 1), 1, bias=False)),
        _block(nn.Conv2d(48, 64, 3, (1, 2), 1, bias=False)),
        _block(nn.Conv2d(64, 64, 3, (2, 1), 1, bias=False)),
        _block(nn.Conv2d(64, 160, 3, 1, (0, 1), bias=False)),
        _Residual(_block(nn.Conv2d(160, 160, (1, 3), 1, (0, 1), bias=False))),
        _Residual(_block(nn.Conv2d(160, 160, (1, 3), 1, (0, 2), (1, 2), bias=False))),
        nn.Conv2d(160, _FRAMES_A_STEP * CLASSES, 1),
    )


def _batches(samples: Iterator[tuple[np.ndarray, str]], random: Random) -> Iterator[Batch]:
    """Strips of one width go together, as they do when reading."""
    waiting = defaultdict(list)
    while True:
        for crop, text in islice(samples, _CROPS_A_SHUFFLE):
            strip = strip_of(crop)
            waiting[strip.shape[1]].append((strip, text))
        ready = []
        for width, queue in waiting.items():
            random.shuffle(queue)
            count = max(_BATCH_COLUMNS // width, 16)
            while len(queue) >= count:
                strips, texts = zip(*(queue.pop() for _ in range(count)), strict=True)
                ready.append((torch.from_numpy(np.array(strips))[:, None], list(texts)))
        for _ in range(_USES_A_CROP):
            yield from random.sample(ready, len(ready))


def _loss(model: nn.Module, strips: torch.Tensor, texts: list[str]) -> torch.Tensor:
    with torch.autocast("cpu", enabled=torch.cpu.get_capabilities().get("avx512_bf16", False)):
        logits = model(strips.contiguous(memory_format=torch.channels_last)).permute(0, 2, 3, 1)
    frames = logits.float().reshape(len(texts), -1, CLASSES).log_softmax(2).transpose(0, 1)
    targets = torch.tensor([code for text in texts for code in encoded(text)], dtype=torch.long)
    lengths = torch.full((len(texts),), len(frames)), torch.tensor([len(encoded(text)) for text in texts])
    return nn.functional.ctc_loss(frames, targets, *lengths, reduction="sum", zero_infinity=True) / len(texts)


def _train(model: nn.Module, batches: Iterator[Batch], minutes: float, rate: float, output: Path) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.05, fused=True)
    start, seen, losses = time.monotonic(), 0, []
    for step, (strips, texts) in enumerate(batches, 1):
        progress = (time.monotonic() - start) / (60 * minutes)
        if progress >= 1:
            return
        optimiser.param_groups[0]["lr"] = rate * min(step / 100, 1, 1.5 * (1 - progress))
        optimiser.zero_grad()
        loss = _loss(model, strips, texts)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step()
        seen += len(texts)
        losses.append(loss.item())
        if step % _STEPS_A_SAVE == 0:
            Network.from_torch(model).save(output)
            print(f"{progress:4.0%}  {seen:9,} crops  loss {np.mean(losses[-_STEPS_A_SAVE:]):.3f}", flush=True)


def _report(network: Network, families: dict[str, list[Face]], spares: list[Face]) -> None:
    samples = list(islice(crops(families, spares, seed=2**31), 3000))
    readings = read_strips([strip_of(crop) for crop, _ in samples], network)
    right = np.array([reading.text == text for reading, (_, text) in zip(readings, samples, strict=True)])
    sure = np.array([reading.confidence >= _SURE for reading in readings])
    print(f"unseen families ({', '.join(families)}): {right.mean():.1%} of {len(right)} cluttered crops exactly right")
    print(f"{sure.sum()} were read with a confidence of {_SURE} or more, {(sure & ~right).sum()} of them wrongly")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="0 only measures the weights in --output")
    parser.add_argument("--rate", type=float, default=3e-3, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--start", type=Path, help="weights to go on from, such as the bundled ones")
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    families = installed_families()
    unseen = {name: families.pop(name) for name in HELD_OUT if name in families}
    spares = [face for name in COMMON for face in families.get(name, ()) if face.symbols.issuperset(OPTIONAL)]
    print(f"{len(families)} families, {sum(map(len, families.values()))} faces", flush=True)

    if options.minutes > 0:
        _fitted(_batches(crops(families, spares, options.seed), Random(options.seed)), options).save(options.output)
    if unseen:
        _report(Network.load(options.output), unseen, spares)


def _fitted(batches: Iterator[Batch], options: argparse.Namespace) -> Network:
    model = _model()
    if options.start:
        _restore(model, options.start, next(batches)[0])
    for weight in model.parameters():
        weight.data = weight.data.contiguous(memory_format=torch.channels_last) if weight.ndim == 4 else weight.data
    _train(model, batches, options.minutes, options.rate, options.output)
    return Network.from_torch(model.eval())


@torch.no_grad()
def _restore(model: nn.Module, path: Path, strips: torch.Tensor) -> None:
    """Load saved weights, whose batch norms were folded away. Symbols added to the alphabet since start unlikely."""
    with np.load(path) as arrays:
        indices = sorted(int(name.removeprefix("bias")) for name in arrays if name.startswith("bias"))
        weights = [torch.from_numpy(arrays[f"weight{i}"]).float().permute(3, 2, 0, 1) for i in indices]
        biases = [torch.from_numpy(arrays[f"bias{i}"]) for i in indices]
    *hidden, last = (module for module in model.modules() if isinstance(module, nn.Conv2d))
    norms = [module for module in model.modules() if isinstance(module, nn.BatchNorm2d)]
    for convolution, norm, weight, bias in zip(hidden, norms, weights, biases, strict=False):
        convolution.weight.copy_(weight)
        norm.momentum, usual = 1.0, norm.momentum
        model(strips)  # measures what this norm takes out, so that it can put it back
        assert norm.running_mean is not None and norm.running_var is not None
        norm.weight.copy_((norm.running_var + norm.eps).sqrt())
        norm.bias.copy_(norm.running_mean + bias)
        norm.momentum = usual
    assert last.bias is not None
    known = len(biases[-1]) // _FRAMES_A_STEP
    last.weight.view(_FRAMES_A_STEP, CLASSES, -1)[:, :known] = weights[-1].reshape(_FRAMES_A_STEP, known, -1)
    last.bias.fill_(float(biases[-1].min())).view(_FRAMES_A_STEP, CLASSES)[:, :known] = biases[-1].view(-1, known)


if __name__ == "__main__":
    main()
