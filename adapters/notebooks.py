"""The overlay that a result of `ask` shows in a notebook."""

from __future__ import annotations

import io
import threading
import weakref
from typing import TYPE_CHECKING, Any

from reasoner._runtime.deadline import GaveUp
from reasoner._runtime.errors import ReasonerError

if TYPE_CHECKING:
    from reasoner._result import Result
    from reasoner.perception.images import Picture

# A program may keep any number of results, so only the latest keep their pictures.
MAX_KEPT_PICTURES, MAX_KEPT_BYTES = 100, 200_000_000
_LONGEST_SIDE = 900

_kept: list[weakref.ref[Illustrator]] = []
_keeping = threading.Lock()


class Illustrator:
    """Called with a result, it returns the overlay as a PNG file's bytes, or None if there is none."""

    def __init__(self, picture: Picture | None = None) -> None:
        self._pixels = None if picture is None else picture.rgb
        self._origin = (0, 0) if picture is None else picture.origin
        if picture is not None:
            _keep(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Illustrator, ()  # a result that goes to another process leaves its picture behind

    def __call__(self, result: Result) -> bytes | None:
        import numpy as np

        from reasoner.adapters.overlays import annotated
        from reasoner.perception.images import Picture

        # Boxes count from the whole image's corner, even if only a region of it was given.
        (left, top), pixels = self._origin, self._pixels
        picture = None if pixels is None else Picture(np.pad(pixels, ((top, 0), (left, 0), (0, 0)), "edge"))
        try:
            image = annotated(result, picture).convert("RGB")
        except (GaveUp, ReasonerError):  # a problem in words alone has no overlay
            return None
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        image.save(file := io.BytesIO(), "PNG")
        return file.getvalue()


def _keep(latest: Illustrator) -> None:
    with _keeping:
        room, holders = MAX_KEPT_BYTES, [latest, *filter(None, (reference() for reference in _kept))]
        _kept.clear()
        for holder in holders:
            room -= 0 if holder._pixels is None else holder._pixels.nbytes
            if room < 0 or len(_kept) == MAX_KEPT_PICTURES:
                holder._pixels = None
            else:
                _kept.append(weakref.ref(holder))
