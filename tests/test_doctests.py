"""The examples in docstrings (under the modules' installed names) and in the manual."""

import doctest
import importlib
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = {"reasoner": "reasoner", "perception": "reasoner.perception", "adapters": "reasoner.adapters"}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def with_examples(paths):
    return sorted(path for path in paths if ">>>" in path.read_text("utf-8"))


MODULES = [
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(".__init__")
    for folder, package in PACKAGES.items()
    for path in with_examples((ROOT / folder).rglob("*.py"))
]
PAGES = with_examples([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    if name == "reasoner.learning":
        pytest.importorskip("torch")
    if name.endswith("_tesseract") and not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
    assert doctest.testmod(importlib.import_module(name), optionflags=FLAGS).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_manual(page, tmp_path, monkeypatch):
    for folder in ("docs", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8").replace("```", "")
    test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, page.name, str(page), 0)
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert outcome.attempted and not outcome.failed
