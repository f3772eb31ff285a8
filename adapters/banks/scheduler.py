"""Cases to outcomes: grouped by picture, handed to workers a few at a time, and passed on as they finish."""

from __future__ import annotations

import os
import warnings
from collections import OrderedDict, deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from typing import NamedTuple

import attrs

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.banks.answering import Outcome, Settings, answered, failed
from reasoner.adapters.banks.cases import Case
from reasoner.adapters.banks.pool import Pool, worker_died
from reasoner.adapters.scenes import failure_text

# How far ahead to look for more questions on a picture: in rows, and in bytes of embedded pictures.
MIN_LOOK_AHEAD, MAX_LOOK_AHEAD = 64, 50_000
MAX_HELD_BYTES = 256_000_000
MAX_QUESTIONS_A_JOB = 256
JOBS_A_WORKER = 2
# An executor does not say how many workers it has.
ASSUMED_EXECUTOR_WORKERS = 16


class Survey(NamedTuple):
    rows: int | None = None
    look_ahead: int = MIN_LOOK_AHEAD


def surveyed(cases: Iterable[Case]) -> Survey:
    """How many rows there are, and how far apart the questions on one picture stand."""
    first_rows: OrderedDict[int, int] = OrderedDict()
    rows, reach = 0, MIN_LOOK_AHEAD
    for rows, case in enumerate(cases, 1):
        if case.image:
            reach = max(reach, rows - first_rows.setdefault(hash(case.image.identity), rows))
        if len(first_rows) > MAX_LOOK_AHEAD:
            first_rows.popitem(last=False)
    return Survey(rows, min(reach, MAX_LOOK_AHEAD))


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _jobs(cases: Iterable[Case], look_ahead: int) -> Iterator[list[Case]]:
    waiting: OrderedDict[str | int, list[Case]] = OrderedDict()
    held = 0
    for case in cases:
        identity = case.image.identity if case.image else case.number
        if group := waiting.setdefault(identity, []):
            case = attrs.evolve(case, image=group[0].image)
        elif case.image:
            held += case.image.size
        group.append(case)
        if len(group) == MAX_QUESTIONS_A_JOB:
            held -= case.image.size if case.image else 0
            yield waiting.pop(identity)
        while waiting and (held > MAX_HELD_BYTES or case.number - next(iter(waiting.values()))[0].number >= look_ahead):
            oldest = waiting.popitem(last=False)[1]
            held -= oldest[0].image.size if oldest[0].image else 0
            yield oldest
    while waiting:
        yield waiting.popitem(last=False)[1]


class _Crew:
    """The caller's executor for as long as it works; else workers of our own."""

    def __init__(self, settings: Settings, workers: int | None, executor: Executor | None) -> None:
        self._settings, self._executor = settings, executor
        self._pool_size = workers if workers and not executor else core_count()
        self._pool: Pool | None = None
        self.capacity = JOBS_A_WORKER * (workers or (ASSUMED_EXECUTOR_WORKERS if executor else core_count()))

    def submit(self, job: list[Case]) -> Future[list[Outcome]]:
        if job[0].fault:
            return self._refused(job, job[0].fault)
        if self._executor:
            try:
                image = job[0].image and job[0].image.carried()
                return self._executor.submit(answered, [attrs.evolve(one, image=image) for one in job], self._settings)
            except ReasonerError as error:
                return self._refused(job, error)
            except BrokenExecutor as error:
                self.abandon_executor(error)
        self._pool = self._pool or Pool(self._pool_size, self._settings)
        return self._pool.submit(job)

    def _refused(self, job: list[Case], error: ReasonerError) -> Future[list[Outcome]]:
        done: Future[list[Outcome]] = Future()
        done.set_result([failed(case, error, self._settings) for case in job])
        return done

    def abandon_executor(self, error: BaseException) -> None:
        if self._executor:
            message = f"the executor broke ({failure_text(error)}); the rest is answered on this machine"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        self._executor = None

    def close(self) -> None:
        if self._pool:
            self._pool.close()


def outcomes(
    cases: Iterable[Case], settings: Settings, *, workers: int | None, executor: Executor | None, look_ahead: int
) -> Generator[tuple[Case, Outcome], None, None]:
    """Each case with its outcome, in the order in which they finish."""
    jobs, crew = _jobs(cases, look_ahead), _Crew(settings, workers, executor)
    running: dict[Future[list[Outcome]], list[Case]] = {}
    # The rows of a job that an executor lost. Each is tried with nothing beside it, so that only a guilty one fails.
    suspects: deque[Case] = deque()
    on_trial: Future[list[Outcome]] | None = None
    try:
        while True:
            if suspects and not running:
                on_trial = crew.submit(alone := [suspects.popleft()])
                running[on_trial] = alone
            while not suspects and on_trial not in running and len(running) < crew.capacity:
                if not (job := next(jobs, None)):
                    break
                running[crew.submit(job)] = job
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, error = running.pop(future), _failure(future)
                if error is None:
                    yield from zip(job, future.result(), strict=True)
                elif isinstance(error, BrokenExecutor):
                    crew.abandon_executor(error)
                    running[crew.submit(job)] = job
                elif isinstance(error, ReasonerError) or not executor:
                    raise error
                elif future is on_trial:
                    yield job[0], failed(job[0], worker_died(failure_text(error)), settings)
                else:
                    suspects += job
    finally:
        for future in running:
            future.cancel()
        crew.close()


def _failure(future: Future[list[Outcome]]) -> BaseException | None:
    try:
        return future.exception()
    except CancelledError:
        return ReasonerError("the executor cancelled its work", "no_workers")
