"""The outcomes so far, on disk beside the output, so that a run that was stopped can go on."""

from __future__ import annotations

import json
import os
import sys
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.banks.answering import Outcome
from reasoner.adapters.banks.cases import Case
from reasoner.adapters.files import file_error

FORMAT, VERSION = "reasoner.journal", 1
_MARK = json.dumps({"format": FORMAT}).removesuffix("}").encode()
# A larger row number can only come from damage.
_MAX_ROWS = 10**8
# These may have come from whatever stopped the run, so their rows are tried again.
_PASSING_TROUBLES = ("gave_up", "timeout", "worker_died")


class Journal:
    """A header line, then a line an outcome in any order. Only each row's offset is kept in memory."""

    def __init__(self, file: IO[bytes], path: Path, settings: dict[str, Any]) -> None:
        self._file, self._path = file, path
        self._offsets = array("q")
        header = json.dumps({"format": FORMAT, "version": VERSION, "settings": settings}).encode() + b"\n"
        file.seek(0)
        found = file.readline(len(header))
        if not _MARK.startswith(found[: len(_MARK)]):
            raise ReasonerError(f"{path} is in the way: move it, or choose another output", "file")
        file.truncate(self._index() if found == header else 0)
        if found != header:
            self._append(header)

    def _index(self) -> int:
        """Note where each whole line is, and return where the last one ends: a kill may have torn the next."""
        end = self._file.tell()
        for line in self._file:
            try:
                number = json.loads(line)["row"]
            except (ValueError, KeyError, TypeError):
                break
            if not (line.endswith(b"\n") and isinstance(number, int) and 0 < number < _MAX_ROWS):
                break
            self._note(number, end)
            end += len(line)
        return end

    def _note(self, number: int, offset: int) -> None:
        self._offsets.extend([0] * (number - len(self._offsets)))
        self._offsets[number - 1] = offset

    def _append(self, line: bytes) -> int:
        try:
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(line)
            self._file.flush()
        except OSError as error:
            raise file_error("write", self._path, error) from None
        return offset

    def _entry(self, number: int) -> Any:
        self._file.seek(self._offsets[number - 1])
        return json.loads(self._file.readline())

    def holds(self, case: Case) -> bool:
        """Whether this row was answered, and has not changed since."""
        if case.number > len(self._offsets) or not self._offsets[case.number - 1]:
            return False
        entry = self._entry(case.number)
        return entry["fingerprint"] == case.fingerprint() and entry["record"]["error"] not in _PASSING_TROUBLES

    def add(self, case: Case, outcome: Outcome) -> None:
        entry = {"row": case.number, "fingerprint": case.fingerprint(), **outcome._asdict()}
        self._note(case.number, self._append(json.dumps(entry).encode() + b"\n"))

    def outcome(self, number: int) -> Outcome:
        entry = self._entry(number)
        return Outcome(entry["record"], entry["exhibit"])

    def is_empty(self) -> bool:
        return not self._offsets


def journal_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.partial")


@contextmanager
def journal_for(output: Path, settings: dict[str, Any]) -> Iterator[Journal]:
    """It is removed when the block ends well. One that was kept under other settings is started afresh."""
    path = journal_path(output)
    try:
        file = open(path, "a+b")  # noqa: SIM115 (closed below)
    except OSError as error:
        raise file_error("write", output, error) from None
    is_spent = False
    try:
        _lock(file, output)
        journal = Journal(file, path, settings)
        try:
            yield journal
            is_spent = True
        finally:
            is_spent |= journal.is_empty()
    finally:
        try:
            file.close()
        except OSError:  # a full disk, which has been reported
            is_spent = False
        if is_spent:
            path.unlink(missing_ok=True)


def _lock(file: IO[bytes], output: Path) -> None:
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise ReasonerError(f"another run is writing {output}", "file") from None
    except OSError:  # some network file systems have no locks
        return
