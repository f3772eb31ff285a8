"""Runs a small convolutional network with numpy alone, and stores it as a versioned .npz file with no pickle."""

from __future__ import annotations

import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import ReasonerError
from reasoner.perception.threads import one_thread

__all__: list[str] = []

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 200_000_000
# Batches are cut to about this many input pixels, so that the unrolled patches stay in the cache.
_PIXELS_AT_ONCE = 24_000
# How many axes the weight of each kind of layer has. "keep" and "add" bracket a residual branch.
_WEIGHT_AXES = {"conv": 4, "dense": 2, "relu": 0, "pool": 0, "flatten": 0, "keep": 0, "add": 0}
_FILE_ERRORS = (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error)

Floats = NDArray[np.float32]


def _pair(value: int | Sequence[int]) -> tuple[int, int]:
    rows, columns = (value, value) if isinstance(value, int) else value
    return int(rows), int(columns)


def _floats(value: ArrayLike) -> Floats:
    return np.asarray(value, dtype=np.float32, order="C")


@attrs.frozen(eq=False)
class _Layer:
    """A convolution's weight is (rows, columns, inputs, outputs); a dense layer's is (inputs, outputs)."""

    kind: str
    weight: Floats = attrs.field(default=0.0, converter=_floats)
    bias: Floats = attrs.field(default=0.0, converter=_floats)
    stride: tuple[int, int] = attrs.field(default=(1, 1), converter=_pair)
    padding: tuple[int, int] = attrs.field(default=(0, 0), converter=_pair)
    dilation: tuple[int, int] = attrs.field(default=(1, 1), converter=_pair)

    def __attrs_post_init__(self) -> None:
        if self.weight.ndim != _WEIGHT_AXES.get(self.kind) or self.bias.shape != self.weight.shape[-1:]:
            raise ValueError(f"a layer of kind {self.kind!r} cannot have weights of shape {self.weight.shape}")
        if min(*self.stride, *self.dilation) < 1 or min(self.padding) < 0:
            raise ValueError("a stride, dilation or padding is out of range")
        if not (np.isfinite(self.weight).all() and np.isfinite(self.bias).all()):
            raise ValueError("a weight is not a finite number")


@attrs.frozen(eq=False)
class Network:
    """Call it on a batch of images, (count, height, width) or with channels last."""

    _layers: tuple[_Layer, ...] = attrs.field(repr=False)
    notes: Mapping[str, Any]

    @one_thread()
    def __call__(self, images: ArrayLike) -> Floats:
        batch = _floats(images)
        if batch.ndim == 3:
            batch = batch[..., None]
        step = max(1, _PIXELS_AT_ONCE * len(batch) // max(batch.size, 1))
        return np.concatenate([self._forward(batch[start : start + step]) for start in range(0, len(batch) or 1, step)])

    def _forward(self, values: Floats) -> Floats:
        check_time()
        kept = []
        for layer in self._layers:
            match layer.kind:
                case "conv":
                    values = _convolved(values, layer)
                case "dense":
                    values = values @ layer.weight + layer.bias
                case "relu":
                    values = np.maximum(values, np.zeros(values.shape[1:], np.float32))  # faster than a scalar zero
                case "pool":
                    values = _pooled(values, *layer.stride)
                case "flatten" if values.ndim == 4:  # in torch's order: channels first
                    values = values.transpose(0, 3, 1, 2).reshape(len(values), np.prod(values.shape[1:]))
                case "keep":
                    kept.append(values)
                case "add":
                    values = values + kept.pop()
        return values

    @classmethod
    def from_torch(cls, model: Any, notes: Mapping[str, Any] | None = None) -> Network:
        """Convert a `torch.nn.Sequential`. A module with a `residual` attribute stands for `x + residual(x)`."""
        layers: list[_Layer] = []
        for module in _leaves(model):
            if type(module).__name__.startswith("BatchNorm"):
                layers[-1] = _with_norm_folded(layers[-1], module)
            else:
                layers.append(module if isinstance(module, _Layer) else _converted(module))
        return cls(tuple(layers), dict(notes or {}))

    def save(self, path: str | os.PathLike[str]) -> None:
        plan = [[layer.kind, layer.stride, layer.padding, layer.dilation] for layer in self._layers]
        header = json.dumps({"version": FORMAT_VERSION, "layers": plan, "notes": dict(self.notes)})
        arrays: dict[str, Any] = {"header": np.frombuffer(header.encode(), np.uint8)}
        for index, layer in enumerate(self._layers):
            if layer.weight.ndim:
                arrays |= {f"weight{index}": layer.weight.astype(np.float16), f"bias{index}": layer.bias}
        with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
            np.savez_compressed(Path(folder, "network.npz"), **arrays)
            os.replace(Path(folder, "network.npz"), path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Network:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                    raise ValueError(f"it unpacks to more than {MAX_MODEL_BYTES:,} bytes")
            with np.load(path, allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].tobytes())
                if header["version"] != FORMAT_VERSION:
                    raise ValueError(
                        f"its format version is {header['version']!r}; this release reads {FORMAT_VERSION}"
                    )
                layers = tuple(
                    _Layer(kind, arrays.get(f"weight{index}", 0.0), arrays.get(f"bias{index}", 0.0), *shape)
                    for index, (kind, *shape) in enumerate(header["layers"])
                )
                return cls(layers, dict(header["notes"]))
        except _FILE_ERRORS as error:
            raise ReasonerError(f"cannot load the model {os.fsdecode(path)}: {error}", "bad_model") from None


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return _floats(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def _convolved(values: Floats, layer: _Layer) -> Floats:
    count, height, width, channels = values.shape
    rows, columns, _, outputs = layer.weight.shape
    (top, left), (down, across), (skip_down, skip_across) = layer.padding, layer.stride, layer.dilation
    padded = np.zeros((count, height + 2 * top, width + 2 * left, channels), np.float32)
    padded[:, top : top + height, left : left + width] = values
    height = (padded.shape[1] - skip_down * (rows - 1) - 1) // down + 1
    width = (padded.shape[2] - skip_across * (columns - 1) - 1) // across + 1
    image, row, column, channel = padded.strides
    strides = image, row * down, column * across, row * skip_down, column * skip_across, channel
    patches: Floats = np.ndarray((count, height, width, rows, columns, channels), np.float32, padded.data, 0, strides)
    size = rows * columns * channels
    if channels == 1:  # copying along the image's rows is far quicker than a few numbers at a time
        unrolled = patches.transpose(3, 4, 5, 0, 1, 2).reshape(size, count * height * width).T
    else:
        unrolled = patches.reshape(count * height * width, size)
    result: Floats = unrolled @ layer.weight.reshape(-1, outputs)
    result += layer.bias
    return result.reshape(count, height, width, outputs)


def _pooled(values: Floats, rows: int, columns: int) -> Floats:
    whole = values[:, : values.shape[1] // rows * rows, : values.shape[2] // columns * columns]
    return reduce(np.maximum, (whole[:, row::rows, column::columns] for row, column in np.ndindex(rows, columns)))


def _leaves(module: Any) -> Iterator[Any]:
    name = type(module).__name__
    if hasattr(module, "residual"):
        yield from (_Layer("keep"), *_leaves(module.residual), _Layer("add"))
    elif name == "Sequential":
        for child in module:
            yield from _leaves(child)
    elif not name.startswith(("Dropout", "Identity")):
        yield module


def _converted(module: Any) -> _Layer:
    name = type(module).__name__
    if name in ("ReLU", "Flatten"):
        return _Layer(name.lower())
    if name == "MaxPool2d" and _pair(module.kernel_size) == _pair(module.stride) and not any(_pair(module.padding)):
        return _Layer("pool", stride=module.stride)
    if name == "Linear" or (name == "Conv2d" and module.groups == 1):
        weight = module.weight.detach().numpy()
        bias = np.zeros(len(weight)) if module.bias is None else module.bias.detach().numpy().copy()
        if name == "Linear":
            return _Layer("dense", weight.T.copy(), bias)
        return _Layer("conv", weight.transpose(2, 3, 1, 0).copy(), bias, module.stride, module.padding, module.dilation)
    raise ReasonerError(f"the layer {module} cannot be run with numpy", "bad_model")


def _with_norm_folded(layer: _Layer, norm: Any) -> _Layer:
    if not layer.weight.ndim:
        raise ReasonerError("a batch norm must directly follow a convolution or a dense layer", "bad_model")
    scale = norm.weight.detach().numpy() / np.sqrt(norm.running_var.numpy() + norm.eps)
    bias = (layer.bias - norm.running_mean.numpy()) * scale + norm.bias.detach().numpy()
    return attrs.evolve(layer, weight=layer.weight * scale, bias=bias)
