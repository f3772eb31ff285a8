"""How the package's modules are loaded: quickly, on first use, and in a checkout."""

import gc
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any


@contextmanager
def collector_paused() -> Iterator[None]:
    """Collect no garbage in the block. Importing sympy makes little, and would have it looked for many times."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This files all that was made as old, without a pass over it. What the program itself froze must stay frozen.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A package's `__getattr__`. `homes` gives, for each name, its module within the package."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{homes[name]}"), name)

    return find


def find_beside(package: str, file: str, folders: Sequence[str]) -> None:
    """In a checkout, import these folders, and no others, from beside the package. Once installed they are in it."""
    root, names = Path(file).parent.parent, {f"{package}.{folder}" for folder in folders}

    class Beside:
        @staticmethod
        def find_spec(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
            return PathFinder.find_spec(name, [*path, str(root)]) if name in names else None

    sys.meta_path.insert(0, Beside)
