"""Running a job on each of many mazes, on threads, with a progress bar."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

from reasoner._runtime.deadline import GaveUp
from reasoner._runtime.errors import ReasonerError
from reasoner._runtime.jit import cores, on_threads
from reasoner.adapters.maze.files import Named

_MAZES_A_TASK = 16

_T = TypeVar("_T")


def whole(name: str, value: object, least: int, most: float = float("inf")) -> int:
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        span = f"{least} or more" if most == float("inf") else f"from {least} to {most:,}"
        raise ReasonerError(f"{name} must be a whole number, {span}, not {value!r}", "bad_option")
    return int(value)


class Runner:
    def __init__(self, threads: int | None, progress: bool) -> None:
        self._threads = cores() if threads is None else whole("threads", threads, 1)
        self._progress = progress

    @contextmanager
    def stage(self, title: str) -> Iterator[Callable[[int, int], None]]:
        """Gives a function to call with how much is done, and out of how much."""
        if not self._progress:
            yield lambda done, total: None
            return
        with Progress(console=Console(stderr=True), redirect_stdout=False) as bars:
            bar = bars.add_task(title, total=None)
            yield lambda done, total: bars.update(bar, completed=done, total=total)

    def each(self, title: str, mazes: Sequence[Named], job: Callable[[int], _T]) -> list[_T]:
        """`job` for each maze's number, in order."""

        def one(at: int) -> _T:
            try:
                return job(at)
            except GaveUp as stop:
                raise ReasonerError(f"{mazes[at].name}: {stop}", "bad_maze") from None

        tasks = [range(len(mazes))[at : at + _MAZES_A_TASK] for at in range(0, len(mazes), _MAZES_A_TASK)]
        results: list[_T] = []
        with self.stage(title) as report:
            for part in on_threads(lambda task: list(map(one, task)), tasks, self._threads):
                results += part
                report(len(results), len(mazes))
        return results
