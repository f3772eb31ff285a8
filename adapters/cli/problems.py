"""Commands for one problem at a time."""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import reasoner
from reasoner._runtime.errors import Box, ImageError, QuestionError, ReasonerError, quoted
from reasoner.adapters.english.own_words import OwnWords, checked_words
from reasoner.adapters.files import MAX_TEXT_BYTES, load_facts, save_facts
from reasoner.adapters.refusals import error_document

_STANDARD_INPUT = "standard input"
_COLOURS = {"UNIQUE": "green", "ESTIMATE": "cyan", "INCOMPLETE": "yellow", "CONFLICT": "red", "UNKNOWN": "magenta"}

AsJson = Annotated[bool, typer.Option("--json", help="Print the result and its evidence as JSON.")]
Timeout = Annotated[float, typer.Option(help="Seconds before the verdict is UNKNOWN.")]
Assume = Annotated[bool, typer.Option(help="Take a measurement for the simple value that stands out in it.")]
Seed = Annotated[int, typer.Option(help="Seed for any sampling.")]
Image = Annotated[Path | None, typer.Option(help="The picture that the problem is about.")]
Show = Annotated[Path | None, typer.Option(help="Write an overlay of what was read to this image file.")]
Ignore = Annotated[list[str] | None, typer.Option(metavar="WORD", help="A word or phrase to pass over; repeatable.")]
Synonym = Annotated[
    list[str] | None, typer.Option(metavar="WORD=MEANING", help="Read a word or phrase as another; repeatable.")
]


def ask(
    question: Annotated[str, typer.Argument(help="The question, in English.")],
    image: Image = None,
    as_json: AsJson = False,
    show: Show = None,
    facts: Annotated[Path | None, typer.Option(help="Save the facts as JSON, to correct and give to solve.")] = None,
    region: Annotated[str | None, typer.Option(metavar="X0,Y0,X1,Y1", help="Read only this box of the image.")] = None,
    scene: Annotated[str | None, typer.Option(help="The kind of problem, if it should not be recognised.")] = None,
    ignore: Ignore = None,
    synonym: Synonym = None,
    timeout: Timeout = 10.0,
    assume: Assume = True,
    seed: Seed = 0,
) -> None:
    """Answer a question, about a picture or on its own."""
    try:
        _keep_inputs([image], [show, facts])
        words = given_words(ignore, synonym)
        result = reasoner.ask(
            question,
            image,
            scene=scene,
            region=_box(region),
            ignore=words.ignore,
            synonyms=dict(words.synonyms),
            timeout=timeout,
            assume=assume,
            seed=seed,
        )
    except ReasonerError as error:
        if troubles := _report_refusal(error, as_json, image, show, facts):
            raise ReasonerError("; also, ".join([str(error), *troubles]), error.code) from None
        raise
    _report(result, as_json, image, show)
    if facts:
        save_facts(result.facts, facts)


def solve(
    file: Annotated[
        Path, typer.Argument(help="JSON facts, or text with a relation on each line; - for standard input.")
    ],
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
    name, facts = (_STANDARD_INPUT, _piped_facts()) if file == Path("-") else (file, load_facts(file))
    try:
        if smtlib:
            print(reasoner.to_smtlib(facts, query))
            return
        result = reasoner.solve(facts, query, timeout=timeout, assume=assume, seed=seed)
    except reasoner.FactError as error:
        raise reasoner.FactError(f"{name}: {error}", error.code) from None
    _report(result, as_json, image, show)


def mcp(
    images: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="A folder whose pictures may be read; repeatable.")
    ] = None,
    timeout: Timeout = 10.0,
) -> None:
    """Serve reasoner's tools to an agent, by the Model Context Protocol on standard input and output."""
    from reasoner.adapters.agents.limits import Limits

    limits = Limits(images or (), timeout)
    try:
        from reasoner.adapters.agents.server import serve
    except ImportError as error:
        message = f"the server needs an extra: pip install 'reasoner[mcp]' ({error})"
        raise ReasonerError(message, "missing_extra") from None
    serve(limits)


def schema() -> None:
    """Print the JSON Schema of a facts file."""
    print(json.dumps(reasoner.facts.schema(), indent=2))


def given_words(ignore: list[str] | None, synonyms: list[str] | None) -> OwnWords:
    """Return the words of `--ignore` and `--synonym`, checked."""
    pairs = []
    for entry in synonyms or ():
        word, equals, meaning = entry.partition("=")
        if not equals:
            raise ReasonerError(f"--synonym needs WORD=MEANING, not {quoted(entry)}", "bad_option")
        pairs.append((word, meaning))
    return checked_words(ignore or (), pairs)


def _piped_facts() -> list[reasoner.Fact]:
    """Return the facts on standard input, read exactly as a file of the same bytes would be."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "facts")
        copy.write_bytes(sys.stdin.buffer.read(MAX_TEXT_BYTES + 1))
        try:
            return load_facts(copy)
        except ReasonerError as error:
            raise ReasonerError(str(error).replace(str(copy), _STANDARD_INPUT), error.code) from None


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
        _save_overlay(result, image, show)


def _report_refusal(
    error: ReasonerError, as_json: bool, image: Path | None, show: Path | None, facts: Path | None
) -> list[str]:
    """Give each output that was asked for, and return why any failed: that must not hide the refusal itself."""
    outputs: list[Callable[[], None]] = [lambda: print(json.dumps(error_document(error), indent=2))] if as_json else []
    # A bad option stops the command before anything is read, and must leave earlier files alone.
    if error.facts or isinstance(error, QuestionError | ImageError):
        outputs += [lambda: save_facts(error.facts, facts)] if facts else []
        outputs += [lambda: _save_overlay(error, image, show)] if show else []
    troubles = []
    for output in outputs:
        try:
            output()
        except ReasonerError as trouble:
            troubles.append(str(trouble))
    return [trouble for trouble in dict.fromkeys(troubles) if trouble != str(error)]


def _save_overlay(outcome: reasoner.Result | ReasonerError, image: Path | None, path: Path) -> None:
    from reasoner.adapters.overlays import save_overlay

    save_overlay(outcome, image, path)
