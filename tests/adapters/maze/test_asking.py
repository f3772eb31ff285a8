import io
import random
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import reasoner
from reasoner import Status, ask, solve
from reasoner.adapters import Question, check_scene, maze, overlay
from reasoner.adapters.maze.scene import SCENE
from reasoner.facts import Cell, Maze

SMALL = "S?.#\n.#?T\n...."
HALF = "Each ? is a wall with probability 1/2."


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (f"{HALF} How long is the shortest path from S to T?", "6"),
        ("What is the fewest number of steps needed to get from (2, 0) to the bottom-right corner?", "3"),
        ("How many steps does it take to get from (2, 0) to the bottom-right corner?", "3"),
        ("There is no path. How many walls are there?", "CONFLICT"),
        ("Find the shortest distance between T and row 2, column 0.", "4"),
        (f"{HALF} What is the expected number of walls?", "3"),
        (f"{HALF} What is the expected length of the shortest path? Round to 2 decimal places.", "5.50"),
        (f"{HALF} What is the probability that the shortest path is at most 4 steps?", "0.25"),
        (f"{HALF} How likely is it that there are more than two obstacles?", "0.75"),
        ("There are exactly 2 walls. How many open cells are reachable from S?", "10"),
        ("The cell (0, 1) is a wall and (1, 2) is a wall. How many separate regions are there?", "2"),
        ("Given that the shortest path is shorter than 5 steps, count the obstacles.", "2"),
        ("The maze has 4 obstacles. Count the components and the number of reachable cells.", "2; 7"),
        ("'#' is a wall, '.' is open and '?' is unknown. Are S and T connected?", "yes"),
        ("Can the goal be reached from the start?", "yes"),
        ("(2, 1) is blocked. Each ? has a 20% chance of being a wall. Find the chance that a path exists.", "0.64"),
        ("The shortest path is 3 steps. How many walls are there?", "CONFLICT"),
    ],
)  # fmt: skip
def test_questions_about_a_maze_in_the_text(question, answer):
    assert ask(f"Here is a maze:\n{SMALL}\n{question}").answer == answer


@pytest.mark.parametrize(
    "written", ["S.#/..#/#.T", "S.#..##.T", "\nS . #\n. . #\n# . T\n", "\r\nS.#\r\n..#\r\n#.T\r\n"]
)
def test_ways_to_write_the_maze(written):
    assert ask(f"How long is the shortest path? {written}").answer == "4"


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Find the longest path.", "longest"),
        ("How long is the shortest path with diagonal moves?", "diagonal"),
        ("How many cells are not reachable?", "not"),
        ("# is open. How many walls are there?", "open"),
        ("How many obstacles are there in row 2?", '2"'),
        ("How long is the shortest path from S to (9, 9)?", r"no cell .\(9, 9\)"),
        ("How long is the shortest path from (2, 2) to T, and how many cells are reachable from S?", "one start"),
        ("How long is the shortest path to the blue cell?", "blue"),
        ("S and T are connected.", "nothing is asked"),
    ],
)
def test_what_is_not_understood_is_declined(question, words):
    with pytest.raises(reasoner.QuestionError, match=words):
        ask(f"{SMALL}\n{question}")


@pytest.mark.parametrize("verdict", [Status.UNIQUE, Status.ESTIMATE, Status.CONFLICT])
def test_generated_problems(verdict):
    for seed in range(8):
        example = SCENE.generate(seed, verdict)
        result = ask(example.question, example.image)
        assert (result.status, result.answer) == (verdict, example.answer)


def shuffled(rng, text):
    words = text.split(" ")
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words))
        words[at : at + rng.randint(0, 2)] = rng.choices(
            [*words, "0", "(0,", "99999999", "%", "1/0", "S", "\n", "#"], k=1
        )
    return " ".join(words)


def test_garbled_questions_never_crash():
    rng = random.Random(0)
    question = f"In this 3 by 4 maze {SMALL} the start is at (0, 0). {HALF} There are at most 3 walls. Is there a path"
    for _ in range(200):
        with suppress(reasoner.ReasonerError):
            assert ask(shuffled(rng, question + " from S to (2, 3) ?"), scene="maze").status in Status


TEXT = maze.generate(1, family="caves", hiding="blocks", shape=(17, 24))[0][0]
MARKS = np.array([list(row) for row in TEXT.split()])
ENDS = {name: tuple(np.argwhere(mark == MARKS)[0].tolist()) for name, mark in (("start", "S"), ("goal", "T"))}


def drawn(pitch, lines=None, margin=0, page=255, grey=205):
    shades = np.select([MARKS == "#", MARKS == "?"], [0, grey], 254).astype(np.uint8)
    image = Image.fromarray(shades).resize((round(24 * pitch), round(17 * pitch)), Image.Resampling.NEAREST)
    pixels = np.array(image)
    if lines is not None:
        pixels = np.pad(pixels, (0, 1))
        pixels[::pitch] = pixels[:, ::pitch] = lines
    return Image.fromarray(np.pad(pixels, margin, constant_values=page))


def as_jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def cells_of(facts):
    grid = next(fact for fact in facts if isinstance(fact, Maze))
    return grid.height, grid.width, {(cell.row, cell.column): cell.state for cell in facts if isinstance(cell, Cell)}


@pytest.mark.parametrize(
    "image",
    [
        lambda: drawn(1),
        lambda: drawn(2),
        lambda: drawn(7.3, grey=128),
        lambda: drawn(16, lines=150),
        lambda: drawn(16, lines=0, margin=16),
        lambda: drawn(20, margin=10),
        lambda: drawn(12, margin=7, page=30),
        lambda: as_jpeg(drawn(13, lines=100, margin=9), 60),
        lambda: drawn(20, lines=120).resize((300, 213), Image.Resampling.LANCZOS),
        lambda: drawn(18).filter(ImageFilter.GaussianBlur(1.5)),
    ],
)
def test_styles_of_picture(image):
    assert cells_of(maze.facts(image(), **ENDS)) == cells_of(maze.facts(TEXT))


def test_a_spoiled_picture_is_read_rightly_or_declined():
    rng, clean, outcomes = np.random.default_rng(0), drawn(14, lines=120, margin=10), set()
    for step in range(1, 7):
        noisy = (np.asarray(clean) + rng.normal(0, 8 * step, clean.size[::-1])).clip(0, 255).astype(np.uint8)
        for image in (
            Image.fromarray(noisy),
            clean.filter(ImageFilter.GaussianBlur(step)),
            clean.resize((clean.width // (step + 1), clean.height // (step + 1)), Image.Resampling.BILINEAR),
            as_jpeg(clean, 60 // step**2 + 1),
            clean.rotate(step / 2, Image.Resampling.BILINEAR, fillcolor=255),
        ):
            try:
                outcomes.add("right" if cells_of(maze.facts(image, **ENDS)) == cells_of(maze.facts(TEXT)) else "wrong")
            except reasoner.ImageError:
                outcomes.add("declined")
    assert outcomes == {"right", "declined"}


def test_walls_drawn_as_lines_are_declined():
    image = drawn(20)
    pen = ImageDraw.Draw(image)
    for column in range(2, 24, 3):
        pen.line((20 * column, 0, 20 * column, 200), 0, 2)
    with pytest.raises(reasoner.ImageError, match="walls must be whole cells"):
        maze.facts(image, **ENDS)


def test_a_map_of_a_room_needs_its_size():
    room = np.full((40, 60), 205, np.uint8)
    room[5:36, 10:51], room[6:35, 11:50], room[5:30, 30] = 0, 254, 0
    question = (
        "How many steps from (6, 11) to (6, 49) in this {}occupancy map? Each grey cell is a wall with chance 0.5"
    )
    with pytest.raises(reasoner.ImageError):
        ask(question.format(""), room)
    assert ask(question.format("40 by 60 "), room).answer == "86"


def test_a_coloured_cell_must_have_a_part_to_play():
    image = drawn(10).convert("RGB")
    ImageDraw.Draw(image).rectangle((30, 20, 39, 29), "blue")
    with pytest.raises(reasoner.ImageError, match=r"\(2, 3\) is blue") as caught:
        maze.facts(image, **ENDS)
    assert caught.value.box == (30, 20, 40, 30)
    assert reasoner.read("How many cells are reachable from the blue cell?", image)[0].start == (2, 3)


def test_overlays_show_chances_and_separating_walls():
    def colours(result):
        return {colour for _, colour in overlay(result).crop((30, 60, 430, 170)).getcolors(10**6)}

    likely, unlikely = (colours(solve(maze.facts(["S?T", "..."], chance=chance))) for chance in (0.999, 0.001))
    assert any(red > 200 and blue < 20 for red, _, blue in likely - unlikely)
    assert (213, 0, 0) in colours(solve(maze.facts(["S#T"]))) - likely


@pytest.mark.parametrize("question", ["### Problem\nSolve x + 1 = 2 ...", "Find x S.T. 2x = 4", "Is S left of T?"])
def test_other_questions_are_not_claimed(question):
    assert SCENE.claim(Question(question, question), None) == 0


def test_the_scene_conforms():
    assert check_scene(SCENE, examples=2) is None


@pytest.mark.parametrize("degrees", [-4, 2])
def test_a_maze_that_is_askew(degrees):
    image = drawn(20, lines=0, margin=50).rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)
    facts = maze.facts(image, **ENDS)
    assert cells_of(facts) == cells_of(maze.facts(TEXT))
    for cell in (fact for fact in facts if isinstance(fact, Cell) and fact.state == "wall"):
        x0, y0, x1, y1 = cell.source.box
        assert image.getpixel((round((x0 + x1) / 2), round((y0 + y1) / 2))) < 30


def test_transparent_cells_are_unseen():
    image = drawn(1, grey=254).convert("RGBA")
    image.putalpha(Image.fromarray(np.where(MARKS == "?", 0, 255).astype(np.uint8)))
    assert cells_of(maze.facts(image, shape=MARKS.shape, **ENDS)) == cells_of(maze.facts(TEXT))


def test_an_occupancy_array_runs_from_0_to_100():
    facts = maze.facts(np.array([[0, 25, 0], [-1, 100, 0]], np.int8), start=(0, 0), goal=(0, 2), connected=False)
    assert reasoner.solve(facts, reasoner.facts.Estimate("connected")).value == pytest.approx(0.75)
    with pytest.raises(reasoner.FactError, match=r"\(0, 1\) is 101"):
        maze.facts(np.array([[0, 101, 50]]), start=(0, 0), goal=(0, 2))
