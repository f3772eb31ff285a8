import json

import pytest

import reasoner
from reasoner.adapters.banks import audit, batch, save_batch
from reasoner.adapters.cli import main

ROW = {"question": "Find the crow-flight between (0, 0) and (3, 4). [2 marks]", "answer": "5"}
WORDS = {"ignore": ["[2 marks]", "shipmate"], "synonyms": {"crow-flight": "distance"}}
# As the first release wrote it, but for an answer that shows the row was not asked again.
RELEASED_JOURNAL = """\
{"format": "reasoner.journal", "version": 1, "settings": {"scene": null, "assume": true, "tolerance": null, \
"audits": false, "illustrates": false, "reasoner": "VERSION"}}
{"row": 1, "fingerprint": "bb9a17457c8ff2dee923695aa8c81227", "record": {"id": 1, "status": "UNIQUE", \
"answer": "kept", "number": null, "family": "algebra", "box": null, "confidence": 1, "error": null, \
"explanation": "UNIQUE: {2}"}, "exhibit": {}}
"""


def test_every_row_is_read_with_the_words(here):
    options = {**WORDS, "ignore": iter(WORDS["ignore"]), "executor": here["executor"]}
    assert [record["finding"] for record in audit([ROW, ROW], **options)] == ["agrees"] * 2


def test_bad_words_stop_a_run_before_its_first_row():
    with pytest.raises(reasoner.ReasonerError, match="empty"):
        batch([ROW], ignore=[""])


@pytest.mark.parametrize("command", ["batch", "audit"])
def test_the_commands_take_words_to_their_workers(command, tmp_path, jsonl):
    jsonl(bank := tmp_path / "bank.jsonl", [ROW])
    words = "--ignore", "[2 marks]", "--ignore", "shipmate", "--synonym", "crow-flight=distance"
    with pytest.raises(SystemExit) as stop:
        main([command, str(bank), "-o", str(tmp_path / "out.jsonl"), "-j", "1", *words])
    assert (stop.value.code, jsonl(tmp_path / "out.jsonl")[0]["answer"]) == (0, "5")


@pytest.mark.parametrize(
    ("words", "resumes"),
    [
        (WORDS | {"ignore": ["Shipmate", "[2  marks]"]}, True),
        (WORDS | {"ignore": ["[2 marks]"]}, False),
        (WORDS | {"synonyms": {"crow-flight": "length"}}, False),
        ({}, False),
    ],
)
def test_a_journal_resumes_only_with_the_same_words(words, resumes, here, tmp_path, jsonl):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    output, journal = tmp_path / "out.jsonl", tmp_path / "out.jsonl.partial"
    with pytest.raises(KeyboardInterrupt):
        save_batch([ROW], output, executor=here["executor"], progress=stop, **WORDS)
    header, entry = journal.read_text().splitlines()
    (entry := json.loads(entry))["record"]["answer"] = "kept"
    journal.write_text(f"{header}\n{json.dumps(entry)}\n")
    save_batch([ROW], output, executor=here["executor"], **words)
    assert (jsonl(output)[0]["answer"] == "kept") == resumes


@pytest.mark.parametrize(("words", "answer"), [({}, "kept"), ({"ignore": []}, "kept"), (WORDS, "{2}")])
def test_a_released_journal_resumes(words, answer, here, tmp_path, jsonl):
    (tmp_path / "out.jsonl.partial").write_text(RELEASED_JOURNAL.replace("VERSION", reasoner.__version__))
    save_batch([{"question": "Solve x + 1 = 3."}], tmp_path / "out.jsonl", executor=here["executor"], **words)
    assert jsonl(tmp_path / "out.jsonl")[0]["answer"] == answer
