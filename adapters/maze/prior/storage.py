"""A learnt prior, and its file."""

from __future__ import annotations

import math
import zipfile
import zlib
from collections.abc import Mapping
from tokenize import TokenError
from typing import Any

import numpy as np

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.files import PathLike, file_error, written_atomically
from reasoner.adapters.maze.prior.contexts import SUMMARY
from reasoner.adapters.maze.prior.networks import Layers, Regression, layer_shapes
from reasoner.adapters.maze.prior.structure import SIZES
from reasoner.facts.cells import QUANTITIES
from reasoner.facts.grid import Array

FORMAT = "reasoner.maze-prior"
VERSION = 1

HIDING_FEATURES = SUMMARY + 2
CORRECTION_FEATURES = SUMMARY + 3 * len(QUANTITIES) + 2
_SHAPES: dict[str, list[tuple[int, ...]]] = {
    "structure": layer_shapes(SIZES),
    "hiding": Regression.shapes(HIDING_FEATURES),
    "tail": [(2, len(QUANTITIES))],
    **{name: Regression.shapes(CORRECTION_FEATURES) for name in QUANTITIES},
}
_LARGEST_WEIGHT = 1e4
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError, SyntaxError, TokenError)


class Prior:
    """What `fit` learnt about a source of mazes."""

    def __init__(self, _parts: Mapping[str, Layers]) -> None:
        self._parts = {name: [np.asarray(array, np.float32) for array in arrays] for name, arrays in _parts.items()}

    def save(self, path: PathLike) -> None:
        """Write a versioned .npz of plain arrays."""
        arrays: dict[str, Any] = {
            f"{name}_{at}": array for name, part in self._parts.items() for at, array in enumerate(part)
        }
        with written_atomically(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, format=FORMAT, version=VERSION, **arrays)

    @classmethod
    def load(cls, path: PathLike) -> Prior:
        try:
            with open(path, "rb") as file:
                return cls(_read_parts(file, path))
        except OSError as error:
            raise file_error("read", path, error) from None


def _read_parts(file: Any, path: PathLike) -> dict[str, Layers]:
    try:
        with zipfile.ZipFile(file) as archive:
            if _array(archive, "format", (), "U") != FORMAT:
                raise ValueError("it is of another format")
            if (version := _array(archive, "version", (), "i")) != VERSION:
                message = f"{path} is a maze prior of version {version}: this release reads up to version {VERSION}"
                raise ReasonerError(message, "bad_model")
            parts = {
                name: [_array(archive, f"{name}_{at}", shape, "f") for at, shape in enumerate(shapes)]
                for name, shapes in _SHAPES.items()
            }
        in_range = all((abs(array) < _LARGEST_WEIGHT).all() for part in parts.values() for array in part)
        scales = [parts[name][1] for name in ("hiding", *QUANTITIES)]
        if not in_range or np.concatenate(scales).min() <= 0 or parts["tail"][0].min() < 0:
            raise ValueError("its numbers are out of range")
    except _DAMAGE as error:
        raise ReasonerError(f"{path} is not a maze prior, or is damaged: {error}", "bad_model") from None
    return parts


def _array(archive: zipfile.ZipFile, name: str, shape: tuple[int, ...], kind: str) -> Array:
    """The header is checked first, so that a file cannot ask for any amount of memory."""
    with archive.open(f"{name}.npy") as member:
        np.lib.format.read_magic(member)
        found, by_columns, dtype = np.lib.format.read_array_header_1_0(member)
        if found != shape or dtype.kind != kind or dtype.itemsize > 4 * len(FORMAT):
            raise ValueError(f"{name} has the wrong shape or type")
        data = member.read(math.prod(shape) * dtype.itemsize + 1)
    return np.frombuffer(data, dtype).reshape(shape, order="F" if by_columns else "C")


def as_prior(prior: Prior | PathLike | None) -> Prior | None:
    if prior is None or isinstance(prior, Prior):
        return prior
    if not isinstance(prior, str) and not hasattr(prior, "__fspath__"):
        raise ReasonerError(f"a prior must be a Prior or the path of one, not {type(prior).__name__}", "bad_option")
    return Prior.load(prior)
