import csv
import html
import re
import shutil
import subprocess

import pytest
from PIL import Image

from reasoner import ReasonerError
from reasoner.adapters.banks import Summary, generate, save_audit, save_batch

MARKUP = '</pre><script>document.title = "run"</script><img src=x onerror="document.title = 1">'


@pytest.fixture
def faulty(dice, tmp_path, jsonl):
    """Ten rows: five that agree, then two wrong keys, two faulty problems that have keys, and one not read."""
    bank = generate(dice, 9, tmp_path, seed=3, incomplete=0.2, conflict=0.2)
    rows = sorted(jsonl(bank), key=lambda row: row["answer"])
    for at in (0, 1, 5, 7):
        rows[at]["answer"] = "9"
    jsonl(bank, [*rows, {"id": f"={MARKUP}", "question": MARKUP, "answer": MARKUP, "image": rows[0]["image"]}])
    return bank


def test_an_audit_finds_exactly_the_altered_keys(faulty, here, tmp_path, jsonl):
    summary = save_audit(faulty, tmp_path / "found.jsonl", **here)
    assert [row["finding"] for row in jsonl(tmp_path / "found.jsonl")] == [
        *["key_differs"] * 2, *["agrees"] * 3, "conflict", "agrees", "incomplete", "agrees", "not_read",
    ]  # fmt: skip
    assert summary.families["dice"] == {"agrees": 5, "key_differs": 2, "conflict": 1, "incomplete": 1}
    assert sum(summary.errors.values()) == 1
    assert summary.failures(min_read=0.9) == []
    assert summary.failures(["key_differs"], 0.95) == [
        "key_differs in 2 of 10 rows", "90.00% of the rows were read, and 95.00% must be",
    ]  # fmt: skip


def test_a_bank_that_was_not_read_never_passes():
    assert Summary({"(none)": {"not_read": 3}}).failures() == ["none of the 3 rows was read"]
    assert Summary({}).failures() == ["the bank has no rows"]


def test_the_command_line_gates_a_bank(faulty, start, tmp_path):
    process = start("audit", faulty, "-o", tmp_path / "found.csv", "--fail-on", "conflict,key_differs", "-j", 1)
    table, complaint = process.communicate()
    assert process.returncode == 1
    assert re.search(r"dice +9 +2 +1 +1 +0 +5", table)
    assert "conflict in 1 of 10 rows; key_differs in 2" in complaint
    with open(tmp_path / "found.csv", newline="", encoding="utf-8") as file:
        assert list(csv.DictReader(file))[-1]["id"] == f"'={MARKUP}"


def test_curve_quest_s_file_has_decimals_and_verdicts(here, tmp_path):
    class Stated(type(here["scene"])):
        def read(self, question, picture):
            return question.text.split(";")

    questions = ["2x = -3", "x = 10^-7", "x^2 = 2; x > 0", "x = 4", "x > 1", "x > 1; x < 0", "x = ="]
    rows = [{"id": f"p{at}", "question": question} for at, question in enumerate(questions)]
    save_batch(rows, tmp_path / "out.csv", format="curve-quest", scene=Stated())
    assert (tmp_path / "out.csv").read_text().split() == [
        "problem_id,predicted_answer", "p0,-1.5", "p1,0.0000001", "p2,1.4142135623730951", "p3,4", "p4,INCOMPLETE",
        "p5,CONFLICT", "p6,",
    ]  # fmt: skip


def test_no_output_takes_the_place_of_another_file(faulty, here, tmp_path):
    before, stranger = faulty.read_text(), tmp_path / "taken.jsonl.partial"
    stranger.write_text("notes")
    for output, report in ((faulty, None), ("a", faulty), ("a", "a"), ("no/a", None), ("taken.jsonl", None)):
        with pytest.raises(ReasonerError, match=r"cannot write|in the way"):
            save_audit(faulty, tmp_path / output, report=report and tmp_path / report, **here)
    assert (faulty.read_text(), stranger.read_text()) == (before, "notes")


def test_generation_is_seeded_and_keeps_its_shares(dice, tmp_path, jsonl):
    first, again, other = (
        jsonl(generate(dice, 20, tmp_path / name, seed=seed, incomplete=0.25, conflict=0.1))
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    )
    assert first == again
    assert not {row["seed"] for row in first} & {row["seed"] for row in other}
    assert [sum(row["answer"] == verdict for row in first) for verdict in ("INCOMPLETE", "CONFLICT")] == [5, 2]
    with Image.open(tmp_path / "a" / "contact-sheet.png") as sheet:
        assert sheet.width > sheet.height > 1000
    with pytest.raises(ReasonerError, match="shares"):
        generate(dice, 5, tmp_path / "d", incomplete=0.7, conflict=0.7)


DRIVER = """<iframe src="report.html" onload="drive(contentDocument)"></iframe><pre id="seen"></pre><script>
async function drive(page) {
  const articles = [...page.querySelectorAll("article")];
  const shown = () => articles.filter((one) => one.offsetHeight).map((one) => one.className);
  const set = (id, value) => {
    page.getElementById(id).value = value;
    page.getElementById(id).dispatchEvent(new Event("input", {bubbles: true}));
  };
  const seen = [shown().join(" "), page.title, page.images.length];
  page.querySelector("input[value=agrees]").click();
  seen.push(shown().length);
  set("family", "dice");
  seen.push(shown().length);
  set("search", "CANNOT ALL HOLD");
  seen.push(shown().join(" "));
  page.querySelector("#causes button").click();
  seen.push(shown().join(" "));
  document.getElementById("seen").textContent = seen.join("|");
}</script>"""


def test_the_report_in_a_browser(faulty, here, tmp_path):
    save_audit(faulty, tmp_path / "found.jsonl", report=tmp_path / "report.html", **here)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert MARKUP not in page
    assert html.escape(MARKUP) in page
    assert not re.search(r"""(src|href)=["'](?!data:)""", page)
    if not (browser := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    (driver := tmp_path / "driver.html").write_text(DRIVER)
    flags = "--headless --no-sandbox --disable-gpu --allow-file-access-from-files --disable-background-networking"
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    command = [
        browser,
        *flags.split(),
        offline,
        f"--user-data-dir={tmp_path / 'profile'}",
        "--dump-dom",
        driver.as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    order = "key_differs key_differs conflict incomplete not_read" + " agrees" * 5
    assert f">{order}|Audit of cases.jsonl|10|5|4|conflict|not_read<" in dom
