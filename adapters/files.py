"""Reading users' text files, and writing outputs so that a failure never leaves half a file."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reasoner._runtime.errors import FactError, ReasonerError
from reasoner.facts import Fact, Value, dumps, loads
from reasoner.facts.given import as_facts

MAX_TEXT_BYTES = 100_000_000

# Many texts are valid in more than one of these, and the earliest is then the likeliest.
ENCODINGS = ["utf_16", "utf_8", "cp1252", "utf_16_le"]

PathLike = str | os.PathLike[str]


def file_error(action: str, path: PathLike, error: OSError) -> ReasonerError:
    return ReasonerError(f"cannot {action} {path}: {error.strerror or error}", "file")


@contextmanager
def written_atomically(path: PathLike) -> Iterator[Path]:
    """A scratch path with the same suffix, which takes `path`'s place if the block ends well."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise ReasonerError(f"cannot write {path}: it is not a regular file", "file")
    scratch = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
    try:
        yield scratch
        os.replace(scratch, target)
    except OSError as error:
        raise file_error("write", path, error) from None
    finally:
        if os.path.lexists(scratch):
            scratch.unlink()


def encoding_of(data: bytes, path: PathLike) -> str:
    """Return the encoding of a text file's bytes."""
    from charset_normalizer import from_bytes

    # The library's own ranking takes mathematical signs for mojibake, so it is only asked which encodings fit.
    fitting = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not (found := [one.encoding for one in fitting if "\0" not in str(one)[:2]]):
        raise ReasonerError(f"{path} is not a text file in UTF-8, UTF-16 or Windows-1252", "file")
    return min(found, key=ENCODINGS.index)


def read_text(path: PathLike) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise ReasonerError(f"{path} is too large: the limit is {MAX_TEXT_BYTES:,} bytes", "too_large")
    except OSError as error:
        raise file_error("read", path, error) from None
    return data.decode(encoding_of(data, path)).removeprefix("\ufeff")


def save_facts(facts: Iterable[Any], path: PathLike) -> None:
    """Write facts as versioned JSON."""
    text = dumps(facts)
    with written_atomically(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def load_facts(path: PathLike) -> list[Fact]:
    """Read a JSON facts file, or plain text with a relation on each line, `# comments` and `? queries`."""
    text = read_text(path)
    try:
        is_json = Path(path).suffix.lower() == ".json" or text.lstrip().startswith("{")
        facts = loads(text) if is_json else _from_lines(text)
    except FactError as error:
        raise FactError(f"{path}: {error}", error.code) from None
    if not facts and not is_json:
        raise FactError(f"{path} holds no facts", "bad_facts_file")
    return facts


def _from_lines(text: str) -> list[Fact]:
    facts: list[Fact] = []
    for number, line in enumerate(text.splitlines(), 1):
        if formula := line.partition("#")[0].strip():
            try:
                facts += [Value(formula[1:])] if formula.startswith("?") else as_facts(formula)
            except FactError as error:
                raise FactError(f"line {number}: {error}", error.code) from None
    return facts
