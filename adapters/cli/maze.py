"""Commands for mazes with unseen cells."""

from __future__ import annotations

import enum
import re
from pathlib import Path
from typing import Annotated

import attrs
import typer

import reasoner
from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters import maze
from reasoner.adapters.cli.banks import Quiet
from reasoner.adapters.cli.problems import AsJson, Seed, Timeout, _keep_inputs, _report
from reasoner.facts import Estimate, Value
from reasoner.facts.cells import QUANTITIES

app = typer.Typer(no_args_is_help=True, help="Mazes with unseen cells: solve one, or predict many.")


class _Loss(enum.StrEnum):
    percentage = "percentage"
    absolute = "absolute"
    squared = "squared"


Data = Annotated[Path, typer.Argument(help="A CSV file, which may be gzipped, with one maze of S T . # ? to a row.")]
Answers = Annotated[Path, typer.Argument(help="A CSV file of each maze's obstacles, reach, components and path.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Model = Annotated[Path | None, typer.Option(help="A prior from fit; without one, a maze's own known cells give it.")]
Width = Annotated[int | None, typer.Option(help="The number of columns, if the mazes are not square.")]
Threads = Annotated[int | None, typer.Option("--threads", "-j", help="By default, one a core.")]


def _check_output(output: Path, *inputs: Path | None) -> None:
    _keep_inputs(list(inputs), [output])
    if not output.resolve().parent.is_dir():
        raise ReasonerError(f"cannot write {output}: there is no such folder", "file")


@app.command()
def fit(
    data: Data,
    answers: Answers,
    output: Output,
    width: Width = None,
    seed: Seed = 0,
    threads: Threads = None,
    quiet: Quiet = False,
) -> None:
    """Learn a prior from mazes and their true numbers, and save it as .npz."""
    _check_output(output, data, answers)
    maze.fit(data, answers, width=width, seed=seed, threads=threads, progress=not quiet).save(output)


@app.command()
def predict(
    data: Data,
    output: Output,
    model: Model = None,
    loss: Annotated[_Loss, typer.Option(help="The error to make least.")] = _Loss.percentage,
    samples: Annotated[int | None, typer.Option(help="Fillings to draw for each maze.")] = None,
    width: Width = None,
    seed: Seed = 0,
    threads: Threads = None,
    quiet: Quiet = False,
) -> None:
    """Write each maze's obstacles, reachable cells, components and path length."""
    _check_output(output, data, model)
    predictions = maze.predict(
        data, model, loss=loss.value, samples=samples, width=width, seed=seed, threads=threads, progress=not quiet
    )
    maze.save_predictions(predictions, output)


@app.command()
def score(predictions: Annotated[Path, typer.Argument(help="A CSV file from predict.")], answers: Answers) -> None:
    """Score predictions by their mean and their worst percentage errors; 1 is perfect."""
    found = maze.score(predictions, answers)
    for name, value in {**attrs.asdict(found), "total": found.total}.items():
        print(f"{name:<11}{value:.4f}")


def _pair(option: str, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"[\s(\[]*(\d{1,9})\s*[,x ]\s*(\d{1,9})[\s)\]]*", text)):
        raise ReasonerError(f"{option} needs two whole numbers, such as 3,12, not {quoted(text)}", "bad_option")
    return int(match[1]), int(match[2])


@app.command()
def solve(
    file: Annotated[Path, typer.Argument(help="One maze: a text file, or a picture of white, black and grey cells.")],
    query: Annotated[list[str] | None, typer.Option(help="What to find; by default, all four numbers.")] = None,
    given: Annotated[list[str] | None, typer.Option(help='A further fact, such as "path <= 40".')] = None,
    start: Annotated[str | None, typer.Option(metavar="ROW,COLUMN", help="Counted from 0 at the top left.")] = None,
    goal: Annotated[str | None, typer.Option(metavar="ROW,COLUMN")] = None,
    shape: Annotated[str | None, typer.Option(metavar="ROWS,COLUMNS", help="If it cannot be told.")] = None,
    connected: Annotated[bool, typer.Option(help="Whether start and goal are known to be connected.")] = True,
    chance: Annotated[float | None, typer.Option(help="Each unseen cell's chance of being a wall.")] = None,
    model: Model = None,
    loss: Annotated[_Loss | None, typer.Option(help="The error to make least; by default, absolute.")] = None,
    as_json: AsJson = False,
    show: Annotated[Path | None, typer.Option(help="Write a heat map to this image file.")] = None,
    timeout: Timeout = 10.0,
    seed: Seed = 0,
) -> None:
    """Give the verdict on one maze, with its evidence."""
    _keep_inputs([file, model], [show])
    facts = maze.facts(
        file,
        start=_pair("--start", start),
        goal=_pair("--goal", goal),
        shape=_pair("--shape", shape),
        chance=chance,
        prior=model,
        connected=connected,
    )
    labels = {asked: asked if len(query or QUANTITIES) > 1 else None for asked in query or QUANTITIES}
    queries = [
        Value(asked, label=label) if loss is None else Estimate(asked, loss.value, label=label)
        for asked, label in labels.items()
    ]
    _report(reasoner.solve([*facts, *(given or ())], queries, timeout=timeout, seed=seed), as_json, None, show)
