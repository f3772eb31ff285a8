"""What a bank's image cell holds: a file to be found, or the picture itself."""

from __future__ import annotations

import base64
import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from reasoner._runtime.errors import ImageError, ReasonerError, quoted
from reasoner.adapters.files import PathLike

if TYPE_CHECKING:
    from numpy.typing import NDArray

# How exports spell an empty cell.
NOTHING = ("", "null", "none", "nan", "na", "n/a")
# A data URI, or how PNG, JPEG and WebP files start in base64.
_BASE64 = re.compile(r"data:[^,]{0,100};base64,|(?=iVBORw0KGgo|/9j/[\w+/]{60}|UklGR[\w+/]{60})")


@attrs.frozen(eq=False)
class ImageCell:
    """Rows with the same `identity` show the same picture."""

    identity: str
    name: str
    content: Path | bytes | NDArray[Any]

    @property
    def size(self) -> int:
        """The bytes that it holds in memory."""
        return 0 if isinstance(self.content, Path) else memoryview(self.content).nbytes  # type: ignore[arg-type]

    def stamp(self) -> tuple[Any, ...]:
        if not (isinstance(self.content, Path) and os.path.isfile(self.content)):
            return (self.identity,)
        status = self.content.stat()
        return self.identity, status.st_size, status.st_mtime_ns

    def carried(self) -> ImageCell:
        """With the file's bytes, for a worker that does not share this disk."""
        from reasoner.perception.images import file_content

        return attrs.evolve(self, content=file_content(self.content)[1]) if isinstance(self.content, Path) else self


def _embedded(content: bytes | NDArray[Any], name: str = "the image") -> ImageCell:
    shape, data = ((), content) if isinstance(content, bytes) else (content.shape, content.tobytes())
    return ImageCell(f"{hashlib.sha256(data).hexdigest()}{shape}", name, content)


class PictureFinder:
    """Looks for files in the `images` folder if there is one, and beside the bank.

    `outside` gathers the files that lie under neither, once links are followed.
    """

    def __init__(self, beside: Path, images: PathLike | None, *, allows_outside: bool = True) -> None:
        if images is not None and not os.path.isdir(images):
            raise ReasonerError(f"the images folder {images} does not exist", "file")
        self._beside = os.path.abspath(beside)
        self._images = None if images is None else os.path.abspath(images)
        self._folders = [os.path.realpath(folder) for folder in (beside, images) if folder is not None]
        self._allows_outside = allows_outside
        self.outside: set[str] = set()

    def image_in(self, cell: Any) -> ImageCell | None:
        if isinstance(cell, list | tuple):
            if len(cell) > 1:
                raise ImageError(f"the row has {len(cell)} images, and a question can have one", "unsupported_image")
            return self.image_in(cell[0]) if cell else None
        if isinstance(cell, Mapping) and cell.keys() & {"bytes", "path"}:  # Hugging Face's form
            if isinstance(cell.get("bytes"), bytes):
                return _embedded(cell["bytes"], str(cell.get("path") or "the image"))
            return self.image_in(cell.get("bytes") or cell.get("path"))
        if isinstance(cell, bytes | bytearray | memoryview):
            return _embedded(bytes(cell))
        if isinstance(cell, str | os.PathLike):
            return self._from_text(os.fsdecode(cell).strip())
        from reasoner.perception.images import load_image

        return None if cell is None else _embedded(load_image(cell).rgb)

    def _from_text(self, text: str) -> ImageCell | None:
        if start := _BASE64.match(text):
            try:
                return _embedded(base64.b64decode(text[start.end() :]))
            except ValueError:
                raise ImageError("the image's base64 text is damaged", "damaged_image") from None
        if re.match(r"[A-Za-z][A-Za-z0-9+]+://", text):
            raise ImageError(f"the image {quoted(text)} is an address: download it first", "missing_image")
        if text.lower() in NOTHING:
            return None
        path = self._found(text)
        if not self._is_inside(path):
            if not self._allows_outside:
                raise ImageError(f"the image {quoted(text)} is outside the bank's folder", "outside_image")
            self.outside.update(filter(os.path.isfile, [path]))
        if os.path.exists(path) and not os.path.isfile(path):
            raise ImageError(f"cannot open {path}: it is not a regular file", "missing_image")
        return ImageCell(path, path, Path(path))

    def _is_inside(self, path: str) -> bool:
        return "\0" in path or any(map(Path(os.path.realpath(path)).is_relative_to, self._folders))

    def _found(self, written: str) -> str:
        """Under `images`, leading folders may be left off: they are those of the machine that wrote the bank."""
        plain = written.replace("\\", "/")
        places = [os.path.join(self._beside, plain), os.path.join(self._beside, written)]
        if self._images:
            steps = plain.split("/")
            tails = [os.path.join(self._images, *steps[skipped:]) for skipped in range(1, min(len(steps), 50))]
            places = [os.path.join(self._images, plain), *places, *tails]
        allowed = places if self._allows_outside else filter(self._is_inside, places)
        return os.path.normpath(next(filter(os.path.isfile, allowed), places[0]))
