"""What the user who starts the server allows: how long a call may take, and where pictures may be read."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import attrs

from reasoner._runtime.errors import ImageError, ReasonerError, quoted


def _real_folders(folders: Iterable[Path]) -> tuple[Path, ...]:
    # An agent's settings file goes through no shell, so nothing else expands "~".
    real = tuple(Path(os.path.realpath(os.path.expanduser(folder))) for folder in folders)
    if missing := [folder for folder in real if not folder.is_dir()]:
        raise ReasonerError(f"--images needs a folder, and {missing[0]} is none", "bad_option")
    return real


@attrs.frozen
class Limits:
    folders: tuple[Path, ...] = attrs.field(converter=_real_folders)
    seconds: float

    def __attrs_post_init__(self) -> None:
        if not self.seconds > 0:
            raise ReasonerError(f"--timeout needs a positive number of seconds, not {self.seconds:g}", "bad_option")

    def describe(self) -> str:
        if not self.folders:
            return "No picture can be read until the user starts the server with --images FOLDER."
        return f"Pictures are read only under {', '.join(map(str, self.folders))}."

    def picture(self, name: str) -> Path:
        """Return the file that a path names, if it lies under one of the folders once links are followed."""
        places = [] if "\0" in name else [Path(os.path.realpath(folder / name)) for folder in self.folders]
        allowed = [place for place in places if any(map(place.is_relative_to, self.folders))]
        # Said before looking, so that the reply does not tell whether a file elsewhere exists.
        if not allowed:
            raise ImageError(f"{quoted(name)} is out of reach. {self.describe()}", "outside_folder")
        if found := next(filter(os.path.isfile, allowed), None):
            return found
        raise ImageError(f"there is no file {quoted(name)}. {self.describe()}", "missing_image")
