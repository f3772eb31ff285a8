"""The server, through the SDK's own client."""

import asyncio
import json
import re
import shutil
import sys
from pathlib import Path

import pytest

mcp = pytest.importorskip("mcp")

from reasoner.adapters.agents.limits import Limits  # noqa: E402
from reasoner.adapters.agents.server import make_server  # noqa: E402

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
DISTANCE = "What is the distance between A and B?"


def talk(server, conversation):
    async def run():
        async with mcp.Client(server) as client:
            return await conversation(client)

    return asyncio.run(run())


def call(tool, folders=(EXAMPLES,), seconds=10, **arguments):
    result = talk(make_server(Limits(folders, seconds)), lambda client: client.call_tool(tool, arguments))
    reply = json.loads(result.content[0].text)
    assert reply == result.structured_content
    assert result.is_error == ("code" in reply)
    return reply


def test_the_command_serves_the_manuals_example_and_outlives_an_error(tmp_path):
    example = json.loads(re.findall(r"```json(.*?)```", (ROOT / "docs/agents.md").read_text("utf-8"), re.S)[1])

    async def conversation(client):
        assert (await client.call_tool("solve", {"facts": ["x = = 1"]})).is_error
        calls = [
            ("solve", example),
            ("grade", {"key": 43, "response": r"So the most is $\boxed{43}$."}),
            ("ask", {"question": DISTANCE, "image": str(EXAMPLES / "grid.png")}),
        ]
        return [(await client.call_tool(*one)).structured_content for one in calls]

    arguments = ["-m", "reasoner", "mcp", "--images", str(tmp_path)]
    command = mcp.StdioServerParameters(command=sys.executable, args=arguments, cwd=tmp_path)
    reply, graded, refused = talk(command, conversation)
    assert (graded, refused["code"]) == ({"grade": "right", "answer": "43"}, "outside_folder")
    assert (reply["status"], reply["answer"], reply["world"]) == ("UNIQUE", "43", {"chairs": "5", "stools": "2"})


def test_every_object_that_a_description_teaches_is_taken():
    tools = talk(make_server(Limits([EXAMPLES], 10)), lambda client: client.list_tools()).tools
    assert [tool.name for tool in tools] == ["solve", "ask", "read_plot", "grade"]
    assert str(EXAMPLES.resolve()) in tools[1].description
    taught = [json.loads(found) for tool in tools for found in re.findall(r'\{"type".*\}', tool.description)]
    named = {entry["type"]: entry for entry in taught}
    pairs = [("Integer", "Greatest"), ("Chance", "Estimate"), ("OneOf", "Rewrite")]
    answers = [call("solve", facts=[named[fact]], query=named[query])["answer"] for fact, query in pairs]
    assert answers == ["36", "0.5", "(x - 1)*(x + 1)"]
    assert call("solve", facts=[named["Measured"]], query="a")["answer"] == "3"
    assert len(named) == 7


@pytest.mark.parametrize(
    ("facts", "query", "answer", "words"),
    [
        (["ann = 2*bob + 3", "ann + bob = 30"], ["ann", "bob"], "21; 9", "ann + bob = 30"),
        (["side^2 = 25"], "side", "INCOMPLETE", "-5 or 5"),
        (["age > 20", "age < 10"], None, "CONFLICT", "age < 10"),
    ],
)
def test_solve_gives_a_verdict_and_says_why(facts, query, answer, words):
    reply = call("solve", facts=facts, query=query)
    assert reply["answer"] == answer
    assert words in reply["explanation"]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"facts": ["x = 1", "y = = 2"]}, "bad_formula", "fact 2"),
        ({"facts": ["x = 1"], "query": "x +"}, "bad_formula", "query: cannot read"),
        ({"facts": ["x = 1"], "querry": "2*x"}, "bad_option", "querry"),
        ({"facts": [], "query": {"type": "Integer", "names": ["x"]}}, "bad_query", "among the facts"),
        ({"facts": [], "query": "9^9^9^9"}, "too_large", "limit"),
    ],
)
def test_errors_come_back_as_data(arguments, code, words):
    reply = call("solve", **arguments)
    assert (reply["status"], reply["code"]) == ("ERROR", code)
    assert words in reply["message"]


@pytest.mark.parametrize(
    ("arguments", "grade", "error"),
    [
        ({"key": "x^2 - 1", "response": "The answer is (x + 1)(x - 1)."}, "right", None),
        ({"key": 0, "response": 0}, "right", None),
        ({"key": 7, "response": 7.2}, "wrong", None),
        ({"key": 7, "response": 7.2, "tolerance": 0.25}, "right", None),
        ({"key": 7, "response": "Let me think about it"}, "not_judged", "unclear_response"),
        ({"key": "", "response": "7"}, "not_judged", "no_key"),
        ({"key": 1, "response": "B", "choices": ["odd", "even"]}, "not_judged", "unclear_key"),
        ({"key": 1, "response": "B", "choices": ["odd", "even"], "keys": "from-0"}, "right", None),
        ({"key": 1, "response": "B", "choices": ["odd", "even"], "keys": "from-1"}, "wrong", None),
    ],
)
def test_grade_judges_or_says_why_not(arguments, grade, error):
    reply = call("grade", **arguments)
    assert (reply["grade"], reply.get("error"), "explanation" in reply) == (grade, error, bool(error))


def test_grade_refuses_a_bad_option():
    for option in ({"tolerance": -1}, {"keys": "positions"}):
        reply = call("grade", key=1, response=1, **option)
        assert reply["code"] == "bad_option" and reply["message"].startswith(*option)


def test_the_facts_of_a_refusal_can_be_solved():
    question = "A is (0, 0) and B is (3, 4). Find the wibble between A and B."
    refusal = call("ask", question=question)
    assert question[slice(*refusal["span"])] == "wibble"
    assert call("solve", facts=refusal["facts"], query="distance(A, B)")["answer"] == "5"


def test_the_time_limit_holds():
    cubes = [{"type": "Integer", "names": ["x", "y", "z"]}, "x^3 + y^3 + z^3 = 33"]
    assert call("solve", seconds=0.1, facts=cubes)["explanation"] == "UNKNOWN: the time limit ran out."
    assert call("read_plot", seconds=1e-4, image="cubic.png")["code"] == "gave_up"
    assert call("grade", seconds=1e-6, key="(y + 1)^3", response="y^3 + 3y^2 + 3y + 1")["grade"] == "not_judged"


def test_a_long_reply_loses_its_extras_but_never_part_of_its_answer():
    names = [f"{'n' * 999}{at}" for at in range(70)]
    facts = [f"{name} = 1" for name in names]
    reply = call("solve", facts=facts, query=names[0])
    assert (reply["answer"], reply["left_out"]) == ("1", ["world"])
    assert call("solve", facts=facts)["code"] == "too_large"


def test_pictures_are_asked_about_and_measured():
    assert call("ask", question=DISTANCE, image="grid.png")["answer"] == "5"
    plot = call("read_plot", image=str(EXAMPLES / "cubic.png"))
    assert [marker["x"] for marker in plot["markers"]] == pytest.approx([-2, 1, 3], abs=0.03)
    x, y = zip(*plot["strokes"][0]["points"], strict=True)
    assert y == pytest.approx([(x + 2) * (x - 1) * (x - 3) / 2 for x in x], abs=0.15)


def test_pictures_are_read_only_under_the_named_folders(tmp_path):
    allowed, other = tmp_path / "plots", tmp_path / "plots-private"
    for folder in (allowed, other):
        folder.mkdir()
    outside = shutil.copy(EXAMPLES / "grid.png", other)
    (allowed / "link.png").symlink_to(outside)
    for name in (outside, "../plots-private/grid.png", "../plots-private/none.png", "link.png"):
        assert call("read_plot", [allowed], image=name)["code"] == "outside_folder"
    assert call("read_plot", [allowed], image="none.png")["code"] == "missing_image"
    assert "--images" in call("ask", [], question=DISTANCE, image=outside)["message"]
    assert len(call("read_plot", [allowed, other], image="grid.png")["markers"]) == 3
