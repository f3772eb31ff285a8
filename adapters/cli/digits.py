"""`reasoner digits`: the Product-Sum task."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from reasoner.adapters import ledger

app = typer.Typer(no_args_is_help=True, help="Learn to read rows of digits from their sums and products.")

Images = Annotated[Path, typer.Argument(help="A folder of images, each named by its id.")]
Labels = Annotated[Path, typer.Argument(help="A CSV file with id, and sum, product or both.")]


def _say(report: ledger.Report, done: str) -> None:
    for problem in report.problems:
        print(f"skipped: {' '.join(problem.split())}", file=sys.stderr)
    print(done + (f"; {len(report.problems):,} skipped" if report.problems else ""))


@app.command()
def fit(
    images: Images,
    labels: Labels,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write the model (.npz).")],
    digits: Annotated[int, typer.Option(help="How many digits each image shows.")] = 4,
    steps: Annotated[int, typer.Option(help="Training steps, of about 128 digits each.")] = 6000,
    seed: int = 0,
) -> None:
    """Train a digit model from totals alone, on a GPU if there is one."""
    report = ledger.fit(images, labels, output, digits=digits, steps=steps, seed=seed, progress=True)
    _say(report, f"wrote {output}, fitted on {report.rows:,} rows")


@app.command()
def predict(
    images: Images,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write id,sum,product.")],
    model: Annotated[Path | None, typer.Option(help="A model from fit. By default, the bundled one.")] = None,
    digits: Annotated[int | None, typer.Option(help="How many digits each image shows, if known.")] = None,
) -> None:
    """Write the most probable sum and product of each image. Exits with 1 if some image could not be read."""
    report = ledger.predict(images, output, model=model, digits=digits, progress=sys.stderr.isatty())
    _say(report, f"wrote {output}, with {report.rows:,} rows read")
    if report.problems:
        raise typer.Exit(1)


@app.command()
def score(predictions: Annotated[Path, typer.Argument(help="A CSV file from predict.")], labels: Labels) -> None:
    """Print the shares of right sums and products, and their mean."""
    for name, share in ledger.score(predictions, labels).items():
        print(f"{name}: {share:.4f}")
