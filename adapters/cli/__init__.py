"""The `reasoner` command."""

from __future__ import annotations

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import reasoner
from reasoner.adapters.cli import banks, digits, maze, problems

FAILURE = 1
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(problems.ask)
app.command()(problems.solve)
app.command()(problems.schema)
app.command()(problems.mcp)
app.command()(banks.batch)
app.command()(banks.audit)
app.command()(banks.grade)
app.command()(banks.generate)
app.command()(banks.scenes)
app.add_typer(digits.app, name="digits")
app.add_typer(maze.app, name="maze")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"reasoner {reasoner.__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turn a picture, a grid or a sentence into facts, and the facts into a verdict with evidence."""


def _collect_rarely() -> None:
    """Nearly all that a command for one problem allocates lives until it exits, so it has little garbage to find."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a narrow console must not lose the answer
    if arguments is None and sys.argv[1:2] in (["ask"], ["solve"]):
        _collect_rarely()
    try:
        match sys.argv[1:] if arguments is None else arguments:
            case ["ask", question] if not question.startswith("-"):
                # With no option to parse, typer is not set up: that takes longer than most answers.
                problems.ask(question)
                sys.exit(0)
        app(args=arguments, prog_name="reasoner")
    except reasoner.ReasonerError as error:
        print(f"error: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(FAILURE)
