"""Banks: finding altered keys, the gain from a second worker, memory against length, and the grader."""

from __future__ import annotations

import json
import random
import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import reasoner
from reasoner.adapters import banks

from .timing import QUICK

SHORT, LONG = (20, 200) if QUICK else (1_000, 10_000)
PICTURES = 8 if QUICK else 200
AUDITED, ALTERED = (20, 2) if QUICK else (2_000, 20)


class AlteredKeys:
    timeout = 1200

    def track_rows_misjudged(self) -> int:
        """Generated mazes, a few with one added to the key: rows whose finding is not the one that they should get."""
        bank = banks.generate("maze", AUDITED, "maze", seed=1, conflict=0.1)
        rows = [json.loads(line) for line in bank.read_text().splitlines()]
        for row in random.Random(1).sample([row for row in rows if row["answer"].isdigit()], ALTERED):
            row.update(answer=int(row["answer"]) + 1, expected="key_differs")
        found = banks.audit(rows, images=bank.parent)
        return sum(record["finding"] != row.get("expected", "agrees") for record, row in zip(found, rows, strict=True))

    track_rows_misjudged.unit = "rows"  # type: ignore[attr-defined]


class Workers:
    timeout = 1200

    def setup_cache(self) -> str:
        return str(banks.generate("plane", PICTURES, "plane").resolve())

    def track_two_workers_over_one(self, bank: str) -> float:
        """Over whole runs, start-up included: rows come out in bursts, so a part of a run would mislead."""
        return _seconds(bank, 1) / _seconds(bank, 2)

    track_two_workers_over_one.unit = "times"  # type: ignore[attr-defined]


def _seconds(bank: str, workers: int) -> float:
    start = time.perf_counter()
    banks.save_batch(bank, "answers.jsonl", workers=workers)
    return time.perf_counter() - start


class Memory:
    """The dice plug-in's pictures are small, so that what a run keeps for each row would show.

    The rows are answered on a thread, so that the peak is the caller's and the worker's together.
    """

    timeout = 1200

    def setup_cache(self) -> dict[int, str]:
        whole = banks.generate(_dice(), LONG, "dice").resolve()
        short = whole.with_name("short.jsonl")
        short.write_text("".join(whole.read_text().splitlines(keepends=True)[:SHORT]))
        return {SHORT: str(short), LONG: str(whole)}

    def peakmem_audit(self, bank: dict[int, str]) -> None:
        _peak_after_audit(bank[SHORT])

    def track_peak_memory_at_ten_times_the_rows(self, bank: dict[int, str]) -> float:
        short = _peak_after_audit(bank[SHORT])
        return _peak_after_audit(bank[LONG]) / short

    track_peak_memory_at_ten_times_the_rows.unit = "times"  # type: ignore[attr-defined]


def _dice() -> reasoner.adapters.Scene:
    sys.path.append(str(Path(__file__).parent.parent / "examples" / "dice"))
    from reasoner_dice import SCENE

    return SCENE


def _peak_after_audit(bank: str) -> int:
    with ThreadPoolExecutor(1) as thread:
        summary = banks.save_audit(bank, "findings.jsonl", scene=_dice(), executor=thread, workers=1)
    assert summary.counts["agrees"] == summary.rows, summary
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


class Grading:
    def setup(self) -> None:
        self.result = reasoner.solve(["x^2 = 50", "x > 0"], "x")
        self.responses = [rf"So the length is $\boxed{{\frac{{{5 * n}\sqrt{{2}}}}{{{n}}}}}$." for n in range(1, 5001)]
        self.result.check("1")

    def time_5000_responses(self) -> None:
        """More than the parser remembers, so that each is read anew."""
        assert all(map(self.result.check, self.responses))
