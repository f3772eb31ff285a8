"""A worker process: jobs come on standard input, and a message for each case goes back on standard output."""

from __future__ import annotations

import os
import pickle
import queue
import sys
import threading
from typing import IO, Any

from reasoner._runtime.deadline import clock_watcher
from reasoner.adapters.banks.answering import answering


def _listen(requests: IO[bytes], jobs: queue.SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)  # the caller is gone, perhaps killed, and no worker may outlive it


def serve() -> None:
    # What a scene prints or reads must not get into the pipes.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115 (open for life)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def reply(message: Any) -> None:
        try:
            replies.write(pickle.dumps(message))
            replies.flush()
        except OSError:
            os._exit(0)

    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    settings = pickle.loads(jobs.get())
    reply(None)
    clock_watcher.set(reply)
    while True:
        for outcome in answering(pickle.loads(jobs.get()), settings):
            reply(outcome)


if __name__ == "__main__":
    serve()
