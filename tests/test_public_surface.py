"""What is public stays: public_surface.txt only ever gains lines. `python -P` on this file prints the lines."""

import importlib
import inspect
from pathlib import Path

import attrs
import pytest
import typer

import reasoner
from reasoner._terms.functions import FUNCTIONS, PRIMITIVES
from reasoner.adapters.cli import app

RECORDED = Path(__file__).with_name("public_surface.txt").read_text("utf-8").splitlines()
MODULES = [
    "reasoner",
    "reasoner.facts",
    "reasoner.chances",
    "reasoner.learning",
    "reasoner.perception",
    "reasoner.perception.plot",
    "reasoner.perception.strokes",
    "reasoner.perception.text",
    "reasoner.adapters",
    "reasoner.adapters.banks",
    "reasoner.adapters.ledger",
    "reasoner.adapters.maze",
]


def parameters(name, function):
    for at, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self":
            place = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{at}: "
            yield f"{name}({place}{parameter.name}{'' if parameter.default is parameter.empty else '='})"


def of_class(name, kind):
    if issubclass(kind, reasoner.Fact | reasoner.Source):
        yield from parameters(name, kind)
    members = {member for owner in kind.__mro__ if owner.__module__.startswith("reasoner") for member in vars(owner)}
    members |= attrs.fields_dict(kind).keys() if attrs.has(kind) else set()
    for member in sorted(member for member in members if not member.startswith("_")):
        yield f"{name}.{member}"
        if inspect.isfunction(method := getattr(kind, member, None)):
            yield from parameters(f"{name}.{member}", method)


def of_module(module):
    for name in module.__all__:
        thing, full = getattr(module, name), f"{module.__name__}.{name}"
        yield full
        if inspect.isclass(thing):
            yield from of_class(full, thing)
        elif callable(thing):
            yield from parameters(full, thing)


def of_command(name, command):
    yield from (f"$ {name} {option}" for parameter in command.params for option in parameter.opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from of_command(f"{name} {word}", inner)


def surface():
    lines = [line for module in MODULES for line in of_module(importlib.import_module(module))]
    lines += of_command("reasoner", typer.main.get_command(app))
    return lines + [f"formula {name}" for name in sorted({*PRIMITIVES, *FUNCTIONS})]


def test_nothing_public_is_lost_and_nothing_is_added_unnoticed():
    pytest.importorskip("torch")
    assert sorted(surface()) == sorted(RECORDED)


if __name__ == "__main__":
    print("\n".join(surface()))
