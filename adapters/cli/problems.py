"""Commands for one problem at a time."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

import reasoner
from reasoner._runtime.errors import Box, ReasonerError, quoted
from reasoner.adapters.files import load_facts, save_facts

_COLOURS = {"UNIQUE": "green", "ESTIMATE": "cyan", "INCOMPLETE": "yellow", "CONFLICT": "red", "UNKNOWN": "magenta"}

AsJson = Annotated[bool, typer.Option("--json", help="Print the result and its evidence as JSON.")]
Timeout = Annotated[float, typer.Option(help="Seconds before the verdict is UNKNOWN.")]
Assume = Annotated[bool, typer.Option(help="Take a measurement for the simple value that stands out in it.")]
Seed = Annotated[int, typer.Option(help="Seed for any sampling.")]
Image = Annotated[Path | None, typer.Option(help="The picture that the problem is about.")]
Show = Annotated[Path | None, typer.Option(help="Write an overlay of what was read to this image file.")]


def ask(
    question: Annotated[str, typer.Argument(help="The question, in English.")],
    image: Image = None,
    as_json: AsJson = False,
    show: Show = None,
    facts: Annotated[Path | None, typer.Option(help="Save the facts as JSON, to correct and give to solve.")] = None,
    region: Annotated[str | None, typer.Option(metavar="X0,Y0,X1,Y1", help="Read only this box of the image.")] = None,
    scene: Annotated[str | None, typer.Option(help="The kind of problem, if it should not be recognised.")] = None,
    timeout: Timeout = 10.0,
    assume: Assume = True,
    seed: Seed = 0,
) -> None:
    """Answer a question, about a picture or on its own."""
    _keep_inputs([image], [show, facts])
    result = reasoner.ask(question, image, scene=scene, region=_box(region), timeout=timeout, assume=assume, seed=seed)
    _report(result, as_json, image, show)
    if facts:
        save_facts(result.facts, facts)


def solve(
    file: Annotated[Path, typer.Argument(help="JSON facts, or text with one relation on each line.")],
    query: Annotated[str | None, typer.Option(help="What to find, in place of the file's own query.")] = None,
    as_json: AsJson = False,
    smtlib: Annotated[bool, typer.Option("--smtlib", help="Print the problem as SMT-LIB and do not solve it.")] = False,
    image: Image = None,
    show: Show = None,
    timeout: Timeout = 10.0,
    assume: Assume = True,
    seed: Seed = 0,
) -> None:
    """Solve a file of facts."""
    _keep_inputs([file, image], [show])
    facts = load_facts(file)
    try:
        if smtlib:
            print(reasoner.to_smtlib(facts, query))
            return
        result = reasoner.solve(facts, query, timeout=timeout, assume=assume, seed=seed)
    except reasoner.FactError as error:
        raise reasoner.FactError(f"{file}: {error}", error.code) from None
    _report(result, as_json, image, show)


def schema() -> None:
    """Print the JSON Schema of a facts file."""
    print(json.dumps(reasoner.facts.schema(), indent=2))


def _keep_inputs(inputs: list[Path | None], outputs: list[Path | None]) -> None:
    for output in filter(None, outputs):
        if output.resolve() in [path.resolve() for path in inputs if path]:
            raise ReasonerError(f"will not write over the input {output}", "file")


def _box(text: str | None) -> Box | None:
    if text is None:
        return None
    try:
        x0, y0, x1, y1 = map(float, text.strip("()[] ").replace(",", " ").split())
    except ValueError:
        raise ReasonerError(f"--region needs four numbers, X0,Y0,X1,Y1, not {quoted(text)}", "bad_region") from None
    return x0, y0, x1, y1


def _report(result: reasoner.Result, as_json: bool, image: Path | None, show: Path | None) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
    else:
        headline, _, rest = result.explain().partition("\n")
        typer.secho(headline, fg=_COLOURS[result.status.name], bold=True)
        if rest:
            typer.echo(rest)
    if show:
        from reasoner.adapters.overlays import save_overlay

        save_overlay(result, image, show)
