"""Answering and auditing a whole bank, to an iterator or to files."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import attrs

import reasoner
from reasoner._grading.choices import Keys, check_keys
from reasoner._runtime.deadline import time_limit
from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.banks.answering import Outcome, Record, Settings, check_tolerance
from reasoner.adapters.banks.cases import Bank, Case
from reasoner.adapters.banks.cluster import as_executor
from reasoner.adapters.banks.journal import journal_for, journal_path
from reasoner.adapters.banks.outputs import check_targets, format_for, write_records
from reasoner.adapters.banks.report import write_report
from reasoner.adapters.banks.rows import Cases
from reasoner.adapters.banks.scheduler import Survey, outcomes, surveyed
from reasoner.adapters.banks.summary import Summary, summarised
from reasoner.adapters.english.own_words import OwnWords, own_words
from reasoner.adapters.files import PathLike
from reasoner.adapters.scenes import Scene, scene_named

if TYPE_CHECKING:
    from distributed import Client


class Options(TypedDict, total=False):
    images: PathLike | None
    outside_images: bool
    columns: Mapping[str, str] | None
    scene: str | Scene | None
    ignore: Iterable[str] | None
    synonyms: Mapping[str, str] | None
    timeout: float | None
    assume: bool
    workers: int | None
    executor: Executor | Client | None
    progress: Callable[[int, int | None], object] | None


class AuditOptions(Options, total=False):
    answers: Cases | None
    keys: Keys | None


def batch(cases: Cases, **options: Unpack[Options]) -> Iterator[Record]:
    """A record for each row of a bank, in order, as the answers come. `cases` is a file or an iterable of mappings.

    `images` is the folder of the pictures; with `outside_images=False`, only its files and the bank's are read.
    `columns` maps id, image, question, answer, choices or tolerance to the bank's own header. `scene`, `ignore`,
    `synonyms`, `timeout` (for each row) and `assume` are as for `ask`. `workers` is the number of processes, by default
    one a core; with an `executor`, which may be a Dask client, it is how many workers that has.
    `progress` is called with the rows done and the total, if known.
    """
    return _Run(cases, options).in_order()


def audit(cases: Cases, *, tolerance: float | None = None, **options: Unpack[AuditOptions]) -> Iterator[Record]:
    """As `batch`, with each row's `key` and `finding`. `tolerance` is for rows that have none of their own.

    `answers` is a second file with the keys, joined by id. `keys` is as for `reasoner.grade`.
    """
    return _Run(cases, options, audits=True, tolerance=tolerance).in_order()


def save_batch(cases: Cases, output: PathLike, *, format: str | None = None, **options: Unpack[Options]) -> Summary:
    """`batch` into a file, resuming a run that was stopped. `format` is jsonl, csv, tsv or curve-quest."""
    return _Run(cases, options).saved(Path(output), format, None)


def save_audit(
    cases: Cases,
    output: PathLike,
    *,
    report: PathLike | None = None,
    format: str | None = None,
    tolerance: float | None = None,
    **options: Unpack[AuditOptions],
) -> Summary:
    """`audit` into a file, and into one self-contained page if `report` is given, resuming a run that was stopped."""
    if format == "curve-quest":
        raise ReasonerError("the curve-quest format has no place for findings: use it with batch", "bad_option")
    run = _Run(cases, options, audits=True, tolerance=tolerance, illustrates=report is not None)
    return run.saved(Path(output), format, None if report is None else Path(report))


class _Run:
    def __init__(self, cases: Cases, options: Mapping[str, Any], **auditing: Any) -> None:
        if unknown := options.keys() - (AuditOptions if auditing else Options).__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self._options, self._answers = options, options.get("answers")
        self._settings = Settings(
            scene=options.get("scene"),
            words=own_words(options.get("ignore"), options.get("synonyms")),
            timeout=options.get("timeout", 10.0),
            assume=options.get("assume", True),
            keys=options.get("keys"),
            **auditing,
        )
        self._check_options()
        self._bank = Bank(
            cases,
            "audit" if self._settings.audits else "batch",
            columns=options.get("columns"),
            answers=self._answers,
            images=options.get("images"),
            outside_images=options.get("outside_images", True),
        )
        # A file is read through first, so that what is wrong with it is said before any work is done.
        self._survey = (
            surveyed(self._bank) if self._bank.path else Survey(len(cases) if isinstance(cases, Sized) else None)
        )
        self._done = 0

    def _check_options(self) -> None:
        settings, workers = self._settings, self._options.get("workers")
        if workers is not None and not (isinstance(workers, int) and workers > 0):
            raise ReasonerError(f"workers must be a whole number, one or more, not {workers!r}", "bad_option")
        check_tolerance(settings.tolerance)
        check_keys(settings.keys)
        with time_limit(settings.timeout):
            if settings.scene is not None:
                scene_named(settings.scene)

    def _advance(self, rows: int) -> None:
        self._done += rows
        if progress := self._options.get("progress"):
            progress(self._done, self._survey.rows)

    def _outcomes(self, cases: Iterator[Case]) -> Iterator[tuple[Case, Outcome]]:
        executor, size = as_executor(self._options.get("executor"))
        workers = self._options.get("workers") or size
        with ExitStack() as stack:
            if executor is None and not _can_travel(self._settings.scene):
                workers, executor = 1, stack.enter_context(ThreadPoolExecutor(1))
            look_ahead = self._survey.look_ahead
            finished = outcomes(cases, self._settings, workers=workers, executor=executor, look_ahead=look_ahead)
            self._advance(0)
            for one in stack.enter_context(closing(finished)):
                yield one
                self._advance(1)

    def in_order(self) -> Iterator[Record]:
        early: dict[int, Record] = {}
        following = 1
        for case, outcome in self._outcomes(iter(self._bank)):
            early[case.number] = outcome.record
            while following in early:
                yield early.pop(following)
                following += 1

    def saved(self, output: Path, named_format: str | None, report: Path | None) -> Summary:
        form = format_for(output, named_format)
        check_targets([output, report] if report else [output], [self._bank.path, self._answers, journal_path(output)])
        settings = attrs.asdict(self._settings, recurse=False) | {"reasoner": reasoner.__version__}
        del settings["timeout"], settings["words"]
        # Left out when there are none, so that journals from releases without them still match.
        if self._settings.keys is None:
            del settings["keys"]
        if self._settings.words != OwnWords():
            settings["words"] = attrs.asdict(self._settings.words)
        settings["scene"] = getattr(self._settings.scene, "name", self._settings.scene)
        with journal_for(output, settings) as journal:

            def unanswered() -> Iterator[Case]:
                for case in self._bank:
                    if journal.holds(case):
                        self._advance(1)
                    else:
                        yield case

            for case, outcome in self._outcomes(unanswered()):
                journal.add(case, outcome)
            rows = range(1, self._done + 1)
            write_records((journal.outcome(row).record for row in rows), output, form, self._settings.fields)
            summary = summarised(journal.outcome(row).record for row in rows)
            summary = attrs.evolve(summary, outside_images=len(self._bank.finder.outside))
            if report:
                write_report(report, self._bank.path.name if self._bank.path else "a bank", summary, journal.outcome)
        return summary


def _can_travel(scene: str | Scene | None) -> bool:
    """A scene that a script or a notebook defines cannot be imported by another process."""
    if not isinstance(scene, Scene):
        return True
    try:
        pickle.dumps(scene)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return type(scene).__module__ != "__main__"
