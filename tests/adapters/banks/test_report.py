import base64
import io
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from reasoner.adapters.banks import save_audit

GRID = Path(__file__).parents[3] / "examples" / "grid.png"


@pytest.fixture
def report(here, tmp_path):
    def page(*rows):
        rows = [dict(zip(("question", "answer", "image"), row, strict=False)) for row in rows]
        save_audit(rows, tmp_path / "found.jsonl", report=tmp_path / "report.html", executor=here["executor"])
        return (tmp_path / "report.html").read_text("utf-8")

    return page


def outline(markup):
    """The structure of formulas: fractions, powers and roots by name, and all else as text."""
    named = re.sub(r"</m(?:frac|sup|sqrt)>", "]", re.sub(r"<m(frac|sup|sqrt)>", r"\1[", markup))
    return re.sub(r"<[^>]*>", "", re.sub("<small>.*", "", named))


def test_refusals_are_grouped_by_what_blocked_them_the_commonest_first(report):
    page = report(
        ("Find the wobble of (0, 0) and (3, 4).", "5"),
        ("Find the wibble of (0, 0) and (3, 4).", "5"),
        ("Find the distance between A and B.", "5", "one.png"),
        ("What is the Wibble of (1, 2) and (5, 6)?", "5"),
        ("Find the distance between A and B.", "5", "two.png"),
        ("Given $x^2 = 4$, find the wibble of x.", "5"),
    )
    assert re.findall(r"<button[^>]*>(.*?)</button></td><td>(\d+)", page) == [
        ("cannot understand &quot;wibble&quot;", "3"),
        ("the picture is missing", "2"),
        ("cannot understand &quot;wobble&quot;", "1"),
    ]
    assert re.findall(r"</b> <span>(\d)", page) == list("246351")
    assert re.findall("<mark>(.*?)</mark>", page) == ["wibble", "Wibble", "wibble", "wobble"]


def test_a_row_that_agrees_does_not_stand_under_a_refusals_heading(report):
    page = report(("Find the wibble of (0, 0).", "5"), ("Solve $2x = -6 - x$.", "-2"))
    assert re.findall("<h2>(.*?) <small>", page) == ["Not read: cannot understand &quot;wibble&quot;", "Agrees"]
    assert re.findall("<mo([^>]*)>−", page) == [' form="prefix"', ""]


def test_formulas_are_typeset_only_where_that_keeps_their_meaning(report):
    shown = {
        r"$\frac{x}{2}$ or \(y^2\)": "frac[x2] or sup[y2]",
        "Pens cost $7. What is $x^2$?": "Pens cost $7. What is sup[x2]?",
        "$50% + x$": "50%+x",
        **{text: text for text in ("$5 and $6", "7$ or 8$")},
        r"$\frac{1}{$ $\unheardof x$": r"$\frac{1}{$ $\unheardof x$",
    }
    keys = {
        "(x + 1)/(2*sqrt(y))": "frac[x+12sqrt[y]]",
        "2*3**(x - 1)": "2·sup[3x−1]",
        "(-oo, 1/2]": "(−∞,frac[12]]",
        r"\frac{1}{3}": "frac[13]",
        **{text: text for text in ("1/2x", "2 1/2", "1,200/7", "either/or")},
    }
    questions = re.findall("<blockquote>(.*?)</blockquote>", report(*((f"Wibble {text}", "1") for text in shown)))
    assert sorted(map(outline, questions)) == sorted(f"Wibble {text}" for text in shown.values())
    page = report(*(("Wibble?", key) for key in keys))
    assert list(map(outline, re.findall("Key</dt><dd>(.*?)</dd>", page))) == list(keys.values())


def test_markup_inside_a_formula_stays_text(report):
    text = r"$\text{<u>a</u> &#x3C;u&#x3E;} <u>$ $\href{page.html}{x}$ $\style{display:none}{y}$ $\phantom{z}$"
    page, parser, seen = report((text, text)), HTMLParser(), set()
    parser.handle_starttag = lambda tag, attributes: seen.update([tag, *dict(attributes)])
    parser.feed(page[page.index("<main>") :])
    assert "mtext" in seen
    assert seen.isdisjoint({"u", "href", "style", "mphantom"})


def test_a_card_whose_key_differs_has_nothing_green(report):
    page = report(("What is the distance between A and B?", "6", str(GRID)))
    assert '<article class="key_differs"' in page
    with Image.open(io.BytesIO(base64.b64decode(re.search('base64,(.*?)"', page)[1]))) as drawn:
        red, green, blue = np.asarray(drawn, int).transpose(2, 0, 1)
    assert (blue - red > 100).any()
    assert not (green - np.maximum(red, blue) > 50).any()
