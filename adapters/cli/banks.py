"""Commands for whole banks, and for the scenes that read and generate them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reasoner.adapters.cli.problems import Assume, Ignore, Synonym, Timeout, given_words

if TYPE_CHECKING:
    from reasoner.adapters.banks.batches import Options

DOES_NOT_PASS, INTERRUPTED = 1, 130
# Where progress goes to a log and not to a terminal.
_SECONDS_BETWEEN_LINES = 5

Cases = Annotated[Path, typer.Argument(help="The bank: Parquet or a folder of it, CSV, TSV, JSON or JSON Lines.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="A file whose name ends in .jsonl, .csv or .tsv.")]
Format = Annotated[str | None, typer.Option(help="jsonl, csv or tsv, whatever the output's name.")]
Answers = Annotated[Path | None, typer.Option(metavar="FILE", help="A second file with the keys, joined by id.")]
KeysAre = Annotated[
    str | None,
    typer.Option(metavar="text|from-0|from-1", help="What a whole-number key is: a choice's text, or its position."),
]
Tolerance = Annotated[float | None, typer.Option(help="How far a key may be from the answer.")]
Outside = Annotated[bool, typer.Option(help="Whether pictures may lie outside the bank's folder and --images.")]
Images = Annotated[Path | None, typer.Option(help="The folder of the pictures, if they are not beside the bank.")]
Column = Annotated[str | None, typer.Option(metavar="HEADER", help="The column's header, if it is not a usual one.")]
SceneName = Annotated[str | None, typer.Option(help="The kind of problem, if it should not be recognised.")]
Workers = Annotated[int | None, typer.Option("--workers", "-j", help="Worker processes; by default, one a core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]


def batch(
    cases: Cases,
    output: Output,
    format: Annotated[str | None, typer.Option(help="jsonl, csv, tsv, or curve-quest for that contest's file.")] = None,
    images: Images = None,
    outside_images: Outside = True,
    id_column: Column = None,
    image_column: Column = None,
    question_column: Column = None,
    choices_column: Column = None,
    scene: SceneName = None,
    ignore: Ignore = None,
    synonym: Synonym = None,
    timeout: Timeout = 10.0,
    assume: Assume = True,
    workers: Workers = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Answer every row of a bank. If it is stopped, the same command resumes it."""
    from reasoner.adapters.banks import save_batch

    columns = _named(id=id_column, image=image_column, question=question_column, choices=choices_column)
    words = given_words(ignore, synonym)
    with _running(workers, scheduler, quiet) as options:
        options |= {"images": images, "columns": columns, "scene": scene, "timeout": timeout, "assume": assume}
        options |= {"ignore": words.ignore, "synonyms": dict(words.synonyms)}
        options["outside_images"] = outside_images
        summary = save_batch(cases, output, format=format, **options)
    typer.echo(summary)


def audit(
    cases: Cases,
    output: Output,
    report: Annotated[Path | None, typer.Option(help="Also write one HTML page, with the problems first.")] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="FINDINGS", help="Exit 1 on any of these: key_differs,conflict,incomplete,not_read."),
    ] = None,
    min_read: Annotated[float, typer.Option(help="Exit 1 if less than this share, from 0 to 1, was read.")] = 0.0,
    format: Format = None,
    answers: Answers = None,
    keys: KeysAre = None,
    tolerance: Tolerance = None,
    images: Images = None,
    outside_images: Outside = True,
    id_column: Column = None,
    image_column: Column = None,
    question_column: Column = None,
    answer_column: Column = None,
    choices_column: Column = None,
    scene: SceneName = None,
    ignore: Ignore = None,
    synonym: Synonym = None,
    timeout: Timeout = 10.0,
    assume: Assume = True,
    workers: Workers = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Compare a bank's keys with its own problems. If it is stopped, the same command resumes it."""
    from reasoner.adapters.banks import save_audit
    from reasoner.adapters.banks.summary import check_gate

    failing = ",".join(fail_on or ()).replace(",", " ").replace("-", "_").lower().split()
    check_gate(failing, min_read)
    columns = _named(
        id=id_column, image=image_column, question=question_column, answer=answer_column, choices=choices_column
    )
    words = given_words(ignore, synonym)
    with _running(workers, scheduler, quiet) as options:
        options |= {"images": images, "columns": columns, "scene": scene, "timeout": timeout, "assume": assume}
        options |= {"ignore": words.ignore, "synonyms": dict(words.synonyms)}
        options["outside_images"] = outside_images
        keyed: dict[str, Any] = {"answers": answers, "keys": keys, "tolerance": tolerance}
        summary = save_audit(cases, output, report=report, format=format, **keyed, **options)
    typer.echo(summary)
    if failures := summary.failures(failing, min_read):
        typer.echo(f"the bank does not pass: {'; '.join(failures)}", err=True)
        raise typer.Exit(DOES_NOT_PASS)


def grade(
    cases: Cases,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write each row's grade.")] = None,
    format: Format = None,
    answers: Answers = None,
    keys: KeysAre = None,
    tolerance: Tolerance = None,
    id_column: Column = None,
    response_column: Column = None,
    answer_column: Column = None,
    choices_column: Column = None,
) -> None:
    """Score a column of responses against a bank's keys. No problem is solved."""
    from reasoner.adapters.banks import grading, outputs

    columns = _named(id=id_column, response=response_column, answer=answer_column, choices=choices_column)
    if output:
        form = outputs.format_for(output, format, outputs.TABLES)
        outputs.check_targets([output], [cases, answers])
    keyed: dict[str, Any] = {"answers": answers, "keys": keys, "tolerance": tolerance}
    records = list(grading.grade(cases, columns=columns, **keyed))
    if output:
        outputs.write_records(records, output, form, grading.GRADE_FIELDS)
    counts = Counter(record["grade"] for record in records)
    for name in grading.GRADES.values():
        typer.echo(f"{name}: {counts[name]} of {len(records)} ({counts[name] / max(len(records), 1):.1%})")
    for code, count in Counter(filter(None, (record["error"] for record in records))).most_common():
        example = next(record for record in records if record["error"] == code)
        typer.echo(f"  {count} {code}, such as {example['id']}: {example['explanation']}")


def generate(
    scene: Annotated[str, typer.Argument(help="The scene whose generator to use; `reasoner scenes` lists them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    count: Annotated[int, typer.Option("--count", "-n", help="How many problems.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed gives the same bank.")] = 0,
    incomplete: Annotated[float, typer.Option(help="The share, from 0 to 1, that cannot be answered.")] = 0.0,
    conflict: Annotated[float, typer.Option(help="The share, from 0 to 1, that contradict themselves.")] = 0.0,
    quiet: Quiet = False,
) -> None:
    """Write a bank with keys, its pictures and a contact sheet."""
    from reasoner.adapters import banks

    with _progress(quiet) as progress:
        bank = banks.generate(
            scene, count, output, seed=seed, incomplete=incomplete, conflict=conflict, progress=progress
        )
    typer.echo(bank)


def scenes(
    check: Annotated[str | None, typer.Option(metavar="SCENE", help="Run the conformance test on this scene.")] = None,
) -> None:
    """List the scenes, built in and plugged in."""
    from reasoner.adapters.conformance import check_scene
    from reasoner.adapters.scenes import all_scenes

    if check is None:
        typer.echo("\n".join(all_scenes()))
    else:
        check_scene(check)
        typer.echo(f"the scene {check} conforms")


def _named(**headers: str | None) -> dict[str, str]:
    return {purpose: header for purpose, header in headers.items() if header is not None}


@contextmanager
def _running(workers: int | None, scheduler: str | None, quiet: bool) -> Iterator[Options]:
    from reasoner.adapters.banks.cluster import dask_client

    try:
        with ExitStack() as stack:
            executor = stack.enter_context(dask_client(scheduler)) if scheduler else None
            progress = stack.enter_context(_progress(quiet))
            yield {"workers": workers, "executor": executor, "progress": progress}
    except KeyboardInterrupt:
        typer.echo("stopped: the same command resumes it", err=True)
        raise typer.Exit(INTERRUPTED) from None


@contextmanager
def _progress(quiet: bool) -> Iterator[Callable[[int, int | None], None] | None]:
    import time

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console, last_line = Console(stderr=True), time.monotonic()

    def log(done: int, total: int | None) -> None:
        nonlocal last_line
        if done == total or time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            typer.echo(f"{done}/{total} rows", err=True)

    if quiet or not console.is_terminal:
        yield None if quiet else log
        return
    with Progress(BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), console=console, transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
