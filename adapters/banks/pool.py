"""Worker processes of our own. A stock pool cannot say which row killed a worker, nor stop one that hangs."""

from __future__ import annotations

import contextlib
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.banks.answering import Outcome, Settings, failed
from reasoner.adapters.banks.cases import Case

# A row has its time limit once to be solved, once to be explained, and once to be drawn; then its worker is killed.
TIME_LIMITS_A_ROW = 3
GRACE_SECONDS = 3.0
# For an import or a compilation, which the time limit does not count.
START_UP_SECONDS = 600.0
# A worker may be killed from outside through no fault of its row.
ATTEMPTS = 2
_WATCH_SECONDS = 0.2
# Each worker has one core.
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS", "OMP_THREAD_LIMIT")


def worker_died(how: str) -> ReasonerError:
    return ReasonerError(f"the worker died on this row ({how})", "worker_died")


class _Worker:
    def __init__(self) -> None:
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**dict.fromkeys(_THREAD_COUNTS, "1"), **os.environ, "PYTHONPATH": path},
            start_new_session=True,  # Ctrl-C is for the caller alone
        )
        self.deadline = math.inf
        self.overran = False

    def send(self, message: Any) -> None:
        assert self.process.stdin
        # Pickled twice, so that the worker's listening thread imports nothing.
        pickle.dump(pickle.dumps(message), self.process.stdin)
        self.process.stdin.flush()

    def receive(self, seconds: float) -> Any:
        """The next reply. Before it, True and False say that the worker's clock has stopped and runs again."""
        assert self.process.stdout
        self.deadline = time.monotonic() + seconds
        stops = []
        while isinstance(reply := pickle.load(self.process.stdout), bool):
            if reply:
                stops.append(time.monotonic())
            self.deadline += START_UP_SECONDS if reply else time.monotonic() - stops.pop() - START_UP_SECONDS
        self.deadline = math.inf
        return reply

    def end(self) -> str:
        """Kill it if it lives, and say how it ended."""
        self.process.kill()
        for pipe in filter(None, (self.process.stdin, self.process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()
        code = self.process.wait()
        return f"exit code {code}" if code >= 0 else f"signal {-code}, {signal.strsignal(-code)}"


class Pool:
    """A thread for each worker, which starts it on first use and replaces it when it is lost."""

    def __init__(self, size: int, settings: Settings) -> None:
        self._settings = settings
        self._seconds = math.inf if settings.timeout is None else TIME_LIMITS_A_ROW * settings.timeout + GRACE_SECONDS
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, _Worker] = {}
        self._closed, self._starting = threading.Event(), threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, cases: Sequence[Case]) -> Future[list[Outcome]]:
        return self._threads.submit(self._answered, cases)

    def close(self) -> None:
        with self._starting:
            self._closed.set()
        for worker in list(self._workers.values()):
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.end()

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            for worker in list(self._workers.values()):
                if time.monotonic() > worker.deadline:
                    worker.overran = True
                    worker.process.kill()

    def _worker(self) -> _Worker:
        thread, how = threading.get_ident(), "the run was stopped"
        if thread in self._workers:
            return self._workers[thread]
        for _ in range(ATTEMPTS):
            with self._starting:
                if self._closed.is_set():
                    break
                worker = self._workers[thread] = _Worker()
            try:
                worker.send(self._settings)
                worker.receive(START_UP_SECONDS)
                return worker
            except (EOFError, OSError, pickle.UnpicklingError):
                how = self._workers.pop(thread).end()
        raise ReasonerError(f"cannot start a worker process ({how})", "no_workers")

    def _answered(self, cases: Sequence[Case]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        deaths = [0] * len(cases)
        while len(outcomes) < len(cases):
            worker = self._worker()
            try:
                worker.send(cases[len(outcomes) :])
                while len(outcomes) < len(cases):
                    outcomes.append(worker.receive(self._seconds))
            except (EOFError, OSError, pickle.UnpicklingError):
                error = worker_died(self._workers.pop(threading.get_ident()).end())
                if worker.overran:
                    error = ReasonerError(f"the time limit ran out: stopped after {self._seconds:g} s", "timeout")
                deaths[len(outcomes)] += 1
                if worker.overran or deaths[len(outcomes)] == ATTEMPTS:
                    outcomes.append(failed(cases[len(outcomes)], error, self._settings))
        return outcomes
