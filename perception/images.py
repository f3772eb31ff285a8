"""Any image that a user may give, as upright 8-bit RGB pixels."""

from __future__ import annotations

import copy
import io
import math
import numbers
import os
import warnings
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import IO, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from reasoner._runtime.errors import Box, ImageError, ReasonerError
from reasoner.perception.threads import one_thread

MAX_PIXELS = 64_000_000
MAX_FILE_BYTES = 200_000_000
# Formats that Pillow decodes itself; some others would start an outside program.
FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF", "PPM")
_SIGNATURES = {
    b"ftypheic": "HEIC", b"ftypheix": "HEIC", b"ftypmif1": "HEIC", b"ftypavif": "AVIF", b"%PDF": "PDF",
    b"<svg": "SVG", b"%!PS": "PostScript", b"8BPS": "Photoshop", b"JXL ": "JPEG XL", b"jP  ": "JPEG 2000",
}  # fmt: skip
_DECODING_ERRORS = (OSError, SyntaxError, ValueError, EOFError)

_T = TypeVar("_T")
Range = tuple[float, float]
Ranges = tuple[Range | None, Range | None]


class Picture:
    """Decoded pixels, with what has been read from them so far. Give one to `ask` to read it only once.

    `origin` is where a region's top left corner lies in the whole image. `ranges` are the values at the ends of a
    plot's two axes, where the user gives them. `transparent` marks the pixels that were not opaque, if any.
    """

    def __init__(self, rgb: NDArray[np.uint8], name: str = "the image", origin: tuple[int, int] = (0, 0)) -> None:
        self.rgb, self.name, self.origin = rgb, name, origin
        self.ranges: Ranges = None, None
        self.transparent: NDArray[np.bool_] | None = None
        self._readings: dict[Hashable, Any] = {}

    @property
    def box(self) -> Box:
        return 0, 0, self.rgb.shape[1], self.rgb.shape[0]

    @cached_property
    def grey(self) -> NDArray[np.uint8]:
        return np.asarray(Image.fromarray(self.rgb).convert("L"))

    def remembered(self, reader: Callable[[Picture], _T]) -> _T:
        """What `reader` finds in this picture, or its refusal, worked out once."""
        if reader not in self._readings:
            try:
                with one_thread():
                    self._readings[reader] = reader(self)
            except ReasonerError as error:
                self._readings[reader] = copy.copy(error)
                raise
        if isinstance(self._readings[reader], ReasonerError):
            raise copy.copy(self._readings[reader])
        reading: _T = self._readings[reader]
        return reading


ImageLike = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any] | Picture


def load_image(image: ImageLike, region: Box | None = None) -> Picture:
    """Decode a path, bytes, an open file, a Pillow image or an array, and cut `region` out of it.

    >>> load_image("examples/cubic.png", region=(10, 20, 110, 70)).rgb.shape
    (50, 100, 3)
    """
    picture = image if isinstance(image, Picture) else _decoded(image)
    if region is None:
        return picture
    _, _, width, height = picture.box
    edges = list(region) if isinstance(region, tuple | list | np.ndarray) else []
    if len(edges) != 4 or not all(isinstance(edge, numbers.Real) and np.isfinite(edge) for edge in edges):
        raise ImageError(f"region must be four numbers (x0, y0, x1, y1), not {region!r}", "bad_region")
    x0, y0, x1, y1 = (int(np.clip(round(edge), 0, end)) for edge, end in zip(edges, (width, height) * 2, strict=True))
    if x0 >= x1 or y0 >= y1:
        raise ImageError(f"the region {region} holds nothing of {picture.name} ({width}x{height})", "bad_region")
    origin = picture.origin[0] + x0, picture.origin[1] + y0
    part = Picture(np.ascontiguousarray(picture.rgb[y0:y1, x0:x1]), picture.name, origin)
    part.transparent = None if picture.transparent is None else picture.transparent[y0:y1, x0:x1]
    return part


def with_ranges(picture: Picture, x_range: Range | None, y_range: Range | None) -> Picture:
    """Return the picture with the ranges that the user gives for its axes, if any."""
    if x_range is None and y_range is None:
        return picture
    ranged = Picture(picture.rgb, picture.name, picture.origin)
    ranged.ranges = _checked(x_range, "x_range"), _checked(y_range, "y_range")
    return ranged


def _checked(given: Any, name: str) -> Range | None:
    if given is None:
        return None
    ends = list(given) if isinstance(given, tuple | list | np.ndarray) else []
    if (
        len(ends) != 2
        or not all(isinstance(end, numbers.Real) and math.isfinite(end) for end in ends)
        or ends[0] >= ends[1]
    ):
        raise ReasonerError(f"{name} must be two numbers, the lower first, not {given!r}", "bad_option")
    return float(ends[0]), float(ends[1])


def _decoded(image: ImageLike) -> Picture:
    if isinstance(image, np.ndarray):
        return _from_array(image)
    if isinstance(image, Image.Image):
        return _from_pillow(image, "the image")
    name, data = file_content(image)
    if not data:
        raise ImageError(f"{name} is empty", "empty_image")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            opened = Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError:
        raise ImageError(f"{name} is too large: the limit is {MAX_PIXELS:,} pixels", "too_large") from None
    except UnidentifiedImageError:
        kind = next((kind for mark, kind in _SIGNATURES.items() if mark in data[:512]), None)
        what = f"is a {kind} file, which cannot be opened" if kind else "is not an image that can be opened"
        raise ImageError(f"{name} {what}: save it as PNG, JPEG, WebP or TIFF", "unsupported_image") from None
    except _DECODING_ERRORS as error:
        raise _damaged(name, error) from None
    return _from_pillow(opened, name)


def _damaged(name: str, error: Exception) -> ImageError:
    return ImageError(f"{name} is truncated or damaged: {error}", "damaged_image")


def file_content(image: Any) -> tuple[str, bytes]:
    name = "the image"
    try:
        if isinstance(image, bytes | bytearray | memoryview):
            data = bytes(image)
        elif isinstance(image, str | os.PathLike):
            name = os.fsdecode(image)
            with open(image, "rb") as file:
                data = file.read(min(os.fstat(file.fileno()).st_size or MAX_FILE_BYTES, MAX_FILE_BYTES) + 1)
        elif hasattr(image, "read") and not isinstance(image, io.TextIOBase):
            data = image.read(MAX_FILE_BYTES + 1)
        else:
            kinds = "a path, bytes, a file open in binary mode, a Pillow image or an array"
            raise ImageError(f"an image must be {kinds}, not {type(image).__name__}", "unsupported_image")
    except (OSError, ValueError) as error:
        raise ImageError(f"cannot open {name}: {getattr(error, 'strerror', None) or error}", "missing_image") from None
    if len(data) > MAX_FILE_BYTES:
        raise ImageError(f"{name} is too large: the limit is {MAX_FILE_BYTES:,} bytes", "too_large")
    return name, data


def _check_size(width: int, height: int, name: str) -> None:
    if not width * height:
        raise ImageError(f"{name} is empty", "empty_image")
    if width * height > MAX_PIXELS:
        raise ImageError(f"{name} is too large ({width}x{height}): the limit is {MAX_PIXELS:,} pixels", "too_large")


def _from_pillow(image: Image.Image, name: str) -> Picture:
    _check_size(*image.size, name)
    try:
        image.load()
        if image.getexif().get(0x0112, 1) != 1:  # the orientation tag
            image = ImageOps.exif_transpose(image)
        if image.mode.startswith(("I", "F")):
            return Picture(_from_array(np.asarray(image)).rgb, name)
        if image.has_transparency_data:
            picture = Picture(_on_paper(rgba := image.convert("RGBA")), name)
            if rgba.getchannel("A").getextrema() != (255, 255):
                picture.transparent = np.asarray(rgba.getchannel("A")) < 255
            return picture
        return Picture(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), name)
    except _DECODING_ERRORS as error:
        raise _damaged(name, error) from None


def _on_paper(image: Image.Image) -> NDArray[np.uint8]:
    """Over white, unless the ink is so light that it was meant for a dark page."""
    alpha = image.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return np.asarray(image.convert("RGB"))
    weights = np.asarray(alpha) > 127
    is_sparse_ink = 0 < weights.mean() < 0.5
    is_light = is_sparse_ink and np.quantile(np.asarray(image.convert("L"))[weights], 0.75) > 230
    page = Image.new("RGBA", image.size, "black" if is_light and _has_no_dark_ink(image, weights) else "white")
    return np.asarray(Image.alpha_composite(page, image).convert("RGB"))


def _has_no_dark_ink(image: Image.Image, opaque: NDArray[np.bool_]) -> bool:
    return bool((np.asarray(image.convert("RGB")).max(axis=2)[opaque] < 64).mean() < 0.01)


def _from_array(array: NDArray[Any]) -> Picture:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.dtype.kind not in "buif" or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)):
        message = (
            f"an image array must be height x width (x 1 to 4 channels) of numbers, not {array.shape} {array.dtype}"
        )
        raise ImageError(message, "unsupported_image")
    _check_size(array.shape[1], array.shape[0] if array.size else 0, "the image")
    if array.dtype != np.uint8:
        levels = array.astype(np.float32)
        if not np.isfinite(levels).all():
            raise ImageError("the image holds NaN or infinite values", "damaged_image")
        low, top = min(float(levels.min()), 0), float(levels.max())
        white = 1 if top <= 1 else 255 if top <= 255 else top
        array = np.rint((levels - low) * (255 / (white - low))).astype(np.uint8)
    if array.ndim == 3 and array.shape[2] == 3:
        return Picture(np.ascontiguousarray(array))
    return _from_pillow(Image.fromarray(array), "the image")
