"""MNIST's files (LeCun, Cortes and Burges), from a folder that the user has filled."""

from __future__ import annotations

import gzip
import os
import zlib
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.errors import ReasonerError

_SIDE = 28


def load_mnist(
    folder: str | os.PathLike[str], half: Literal["train", "t10k"]
) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """Images and labels, from files named like `train-images-idx3-ubyte`, gzipped or not."""

    def content(name: str, header: int, *shape: int) -> NDArray[np.uint8]:
        plain = Path(folder, f"{half}-{name}-ubyte")
        path = plain if plain.exists() else plain.with_suffix(".gz")
        try:
            data = path.read_bytes()
            return np.frombuffer(data if path == plain else gzip.decompress(data), np.uint8, offset=header).reshape(
                shape
            )
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise ReasonerError(f"cannot read MNIST's file {path}: {error}", "file") from None

    images = content("images-idx3", 16, -1, _SIDE, _SIDE)
    return images, content("labels-idx1", 8, len(images)).astype(np.intp)
