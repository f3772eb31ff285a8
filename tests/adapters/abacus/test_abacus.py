import io
from fractions import Fraction
from random import Random

import attrs
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import reasoner
from reasoner import ReasonerError, Status
from reasoner.adapters import overlay
from reasoner.adapters.abacus.drawing import Design, cards_picture, read_out_picture
from reasoner.adapters.abacus.scene import SCENE
from reasoner.facts import Abacus, Beads, dumps, loads
from reasoner.perception.images import load_image

WHAT = "What number does the abacus show?"
CARDS = [(4, 3, 6), (4, 3, 1), (9, 0, 5), (0, 4, 9), (2, 7, 8), (4, 8, 6)]
CRAMPED = Design(travel=3, shadow=(215, 218, 224))
DARK = Design(
    page=(6, 14, 26),
    paper=(10, 26, 46),
    ink=(60, 70, 85),
    frame=(90, 175, 235),
    bead=(22, 56, 94),
    shadow=(205, 210, 218),
    travel=3,
    has_labels=False,
)


def board(design=CRAMPED, cards=CARDS, **options):
    return cards_picture(design, cards, 3, 30, **options)


def single(digits, options=(), **changes):
    design = Design(pitch=32, travel=36, spacing=90, **changes)
    return read_out_picture(design, digits, list(options), 30)[0]


def refusal(question, image, **options):
    with pytest.raises(ReasonerError) as caught:
        reasoner.ask(question, image, **options)
    return caught.value


def as_jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()


@pytest.fixture(scope="module")
def six_cards():
    return load_image(board()[0])


@pytest.fixture(scope="module")
def shows_372():
    return load_image(single((3, 7, 2), ["7", "372", "3", "327"]))


@pytest.mark.parametrize("seed", range(18))
def test_generated_problems_round_trip(seed):
    example = SCENE.generate(seed, [Status.UNIQUE, Status.INCOMPLETE, Status.UNIQUE, Status.CONFLICT][seed % 4])
    result = reasoner.ask(example.question, example.image)
    assert (result.answer, result.family) == (example.answer, example.family)
    assert result.bbox == (example.bbox and pytest.approx(example.bbox, abs=4))


@pytest.mark.parametrize("design", [CRAMPED, DARK, attrs.evolve(CRAMPED, shape="diamond", has_cards=False)])
def test_three_pixels_of_travel_tell_every_card(design):
    image, boxes = board(design)
    picture = load_image(image)
    for letter, digits, box in zip("ABCDEF", CARDS, boxes, strict=True):
        result = reasoner.ask(f"Which abacus shows {int(''.join(map(str, digits)))}?", picture)
        assert (result.status, result.answer) == (Status.UNIQUE, letter)
        assert result.bbox == pytest.approx(box, abs=4)


def test_no_match_is_a_conflict_and_two_are_both_named(six_cards):
    assert reasoner.ask("Which option shows 111?", six_cards).status is Status.CONFLICT
    twins = reasoner.ask("Which option shows 436?", board(cards=[*CARDS[:4], CARDS[0]])[0])
    assert (twins.status, sorted(twins.candidates)) == (Status.INCOMPLETE, ["A", "E"])


def test_letters_are_read_rather_than_assumed():
    assert reasoner.ask("Which option shows 431?", board(letters="ACEBDF")[0]).answer == "C"


def test_a_bead_halfway_is_weighed_against_the_options():
    result = reasoner.ask(f"{WHAT} Choose the option.", single((3, 1.5, 2), ["312", "342", "612", "317"]))
    assert result.answer == "A"
    assert result.posteriors["abacus_10_lower"][1] == pytest.approx(1)


def test_a_bead_a_little_out_of_place_gives_an_estimate():
    results = []
    for stray in (0.3, 0.36, 0.39):
        try:
            results.append(reasoner.ask(WHAT, single((3, 1 + stray, 2))))
        except ReasonerError as error:
            assert error.code == "doubtful"
    assert {result.answer for result in results} == {"312"}
    assert Status.ESTIMATE in {result.status for result in results}


@pytest.mark.parametrize("options", [(), ["312", "322", "612"]])
def test_too_much_doubt_is_declined(options):
    error = refusal(WHAT + " Choose the option." * bool(options), single((3, 1.5, 2), options))
    assert error.code == "doubtful" and error.box


def test_missing_options_are_neither_ignored_nor_a_conflict():
    assert refusal("Which option matches the abacus?", single((3, 7, 2))).code == "no_options"
    image, boxes = read_out_picture(Design(pitch=32, spacing=90), (3, 7, 2), ["1", "2", "3", "372"], 30)
    x0, y0, x1, _ = (round(edge) for edge in boxes[-1])
    image.paste(Design().page, (x0 + 20, y0 - 2, x1 - 20, y0 + 3))
    assert "last option" in str(refusal("Which option matches the abacus?", image))


def test_cramped_stacks_with_nothing_to_compare_are_declined():
    assert refusal(WHAT, read_out_picture(CRAMPED, (4, 9, 4), [], 30)[0]).code == "doubtful"


@pytest.mark.parametrize(
    ("digits", "changes", "answer"),
    [
        ((0, 0, 0), {}, "0"),
        ((9, 9, 9), {"shape": "round"}, "999"),
        ((1, 12, 7), {"upper": 2, "lower": 5}, "227"),
        ((3, 7, 5), {"places": ("1", "0.1", "0.01")}, "15/4"),
        ((3, 7, 5), {"places": ("1", "10", "100")}, "573"),
        ((3, 7), {"places": ("1,000", "100")}, "3700"),
        ((3, 7, 5), {"places": ("H", "T", "U")}, "375"),
        ((8,), {"places": ("1",)}, "8"),
        ((1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3), {"places": ("",) * 13, "has_labels": False}, "1234567890123"),
    ],
)
def test_kinds_of_abacus_and_place_values(digits, changes, answer):
    assert reasoner.ask(WHAT, single(digits, **changes)).answer == answer


def test_labels_that_are_not_powers_of_ten_are_declined():
    assert refusal(WHAT, single((1, 2, 3), places=("3600", "60", "1"))).code == "unreadable_text"


def test_options_on_the_bare_page():
    image = single((3, 7, 2), ["327", "872", "372", "27"], has_cards=False)
    assert reasoner.ask("Which option gives the number on the abacus?", image).answer == "C"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (WHAT, "372"),
        ("Read the soroban.", "372"),
        ("What number is shown?", "372"),
        ("Which number is represented by the beads?", "372"),
        ("What is the tens digit on the abacus?", "7"),
        ("What digit is on the leftmost rod of the abacus?", "3"),
        ("What digit does the abacus show in the second column from the right?", "7"),
        ("Does the abacus show three hundred and seventy-two?", "yes"),
        ("Does the abacus show 373?", "no"),
        ("What is the middle digit of the abacus?", "7"),
        ("Which option (A, B, C or D) gives the abacus's digit in the tens place?", "A"),
        ("Which of the four options matches the abacus?", "B"),
        ("Which option does not match the abacus?", "INCOMPLETE"),
        ("The abacus has columns labeled 100, 10, and 1. Which option is the digit in the column labeled 100?", "C"),
        ("On this abacus an upper bead is worth 4 and each lower bead is worth 1. What is its value?", "362"),
    ],
)
def test_wordings(shows_372, question, answer):
    assert reasoner.ask(question, shows_372).answer == answer


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("What does the abacus show after adding 5?", "adding"),
        ("What is the number of beads on the abacus?", "beads"),
        ("What is the value of the upper beads of the abacus?", "upper"),
        ("What is the value of the tens column of the abacus?", "value of the tens column"),
        ("What is the place value of the left rod of the abacus?", "place value"),
        ("Beads away from the beam count. What number does the abacus show?", "beam"),
        ("What is the thousands digit on the abacus?", "thousands digit"),
        ("Which of the six options matches the abacus?", "six options"),
        ("What number does the five-column abacus show?", "five-column"),
    ],
)
def test_other_questions_are_refused_with_their_words(shows_372, question, quoted):
    assert quoted in str(refusal(question, shows_372))


def test_shuffled_words_never_crash(shows_372):
    words = (
        "which option abacus shows 372 0.1 1,0 1.1.1 tens digit column labeled , and . ? upper bead worth 0 card A six"
    )
    random, outcomes = Random(0), set()
    for _ in range(400):
        question = " ".join(random.choices(words.split(), k=random.randint(1, 8)))
        try:
            outcomes.add(type(reasoner.read(question, shows_372, scene="abacus")))
        except ReasonerError:
            outcomes.add(ReasonerError)
    assert outcomes == {list, ReasonerError}


def test_one_card_among_several(six_cards):
    assert refusal(WHAT, six_cards).code == "several_abacuses"
    assert reasoner.ask("What number does card E show?", six_cards).answer == "278"
    box = board()[1][4]
    facts = reasoner.read(WHAT, six_cards, region=box)
    assert reasoner.solve(facts).answer == "278"
    middles = [middle for fact in facts for middle in fact.source.path]
    assert len(middles) == 2 + 3 + 4 and all(box[0] < x < box[2] and box[1] < y < box[3] for x, y in middles)


def test_a_card_that_cannot_be_read_is_not_a_conflict():
    image, boxes = board()
    x0, y0, x1, y1 = (round(edge) for edge in boxes[5])
    image.paste((128, 128, 128), (x0 + 70, y0 + 120, x1 - 60, y1 - 60))
    error = refusal("Which abacus shows 486?", image)
    assert error.code == "unreadable_beads" and x0 - 4 <= error.box[0] < error.box[2] <= x1 + 4


@pytest.mark.parametrize("shape", [(1, 1), (40, 900), (300, 300)])
def test_other_pictures_hold_no_abacus(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)
    assert {refusal(WHAT, pixels).code for pixels in (noise, noise * 0)} == {"no_abacus"}


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image.resize((image.width * 2, image.height * 2), Image.Resampling.LANCZOS),
        lambda image: ImageOps.expand(image, 200, "black"),
        lambda image: image.convert("L"),
        lambda image: as_jpeg(image, 40),
        lambda image: image.rotate(2, Image.Resampling.BICUBIC, expand=True, fillcolor="white"),
    ],
)
def test_ordinary_handling_keeps_the_answer(change):
    assert reasoner.ask("Which abacus shows 49?", change(board()[0])).answer == "D"


def test_damage_turns_into_refusals():
    image, outcomes = board()[0], set()
    blurred = [image.filter(ImageFilter.GaussianBlur(radius)) for radius in (1, 3, 5, 9)]
    for damaged in (*blurred, image.reduce(3), image.reduce(6), as_jpeg(image, 3)):
        try:
            outcomes.add(reasoner.ask("Which option shows 49?", damaged).answer)
        except ReasonerError:
            outcomes.add("declined")
    assert outcomes == {"D", "declined"}


@pytest.mark.parametrize("seed", range(3))
def test_cards_lost_in_noise_are_not_a_conflict(seed):
    pixels = np.asarray(board(attrs.evolve(DARK, shadow=None, travel=20, frame=(170, 90, 160)))[0])
    noisy = np.clip(pixels + np.random.default_rng(seed).normal(0, 50, (*pixels.shape[:2], 1)), 0, 255)
    try:
        assert reasoner.ask("Which abacus shows 486?", noisy).answer == "F"
    except ReasonerError as error:
        assert error.box


def test_facts_can_be_saved_corrected_and_solved_again(shows_372):
    facts = loads(dumps(reasoner.read(WHAT, shows_372)))
    [ones] = [fact for fact in facts if isinstance(fact, Beads) and (fact.place, fact.deck) == (1, "lower")]
    others = [fact for fact in facts if fact is not ones]
    assert reasoner.solve([*others, attrs.evolve(ones, counted=4)]).answer == "374"
    assert reasoner.solve(others).status is Status.INCOMPLETE
    assert reasoner.solve([*others, attrs.evolve(ones, counted=5)]).status is Status.CONFLICT


def test_beads_need_their_rod():
    with pytest.raises(ReasonerError, match=r"0\.1 rod"):
        reasoner.solve([Abacus("a", [10, 1]), Beads("a", Fraction(1, 10), "lower", 1)], "a")


def test_the_overlay_marks_each_counted_bead(shows_372):
    result = reasoner.ask(WHAT, shows_372)
    drawn = overlay(result, shows_372)
    middles = [middle for fact in result.facts for middle in fact.source.path]
    assert len(middles) == 3 + 3 + 2
    assert all(drawn.getpixel((round(x), round(y))) != tuple(shows_372.rgb[round(y), round(x)]) for x, y in middles)


def test_beads_of_many_colours_and_a_pale_beam():
    image = Image.new("RGB", (420, 440), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((20, 20, 400, 420), (248, 245, 236), (40, 30, 20), 18)
    pen.rectangle((38, 146, 382, 155), (236, 233, 224))
    for x, digit in zip(range(82, 380, 86), (2, 9, 0, 6), strict=False):
        pen.rectangle((x - 2, 38, x + 2, 402), (232, 230, 222))
        tops = [101 if digit >= 5 else 39] + [156 + 44 * at + 70 * (at >= digit % 5) for at in range(4)]
        for top, colour in zip(tops, ("navy", "gold", "crimson", "lightgreen", "purple"), strict=True):
            pen.ellipse((x - 36, top, x + 36, top + 44), colour)
    assert reasoner.ask("What number does the abacus show?", image).answer == "2906"


def test_pale_rods_on_both_sides_of_a_dark_one_are_not_left_out():
    image = Image.new("RGB", (320, 330), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((20, 20, 300, 310), (240, 240, 250), (70, 40, 30), 14)
    pen.rectangle((34, 110, 286, 119), (215, 215, 215))
    for x, digit, colour in zip((80, 160, 240), (3, 8, 1), ("pink", (20, 20, 20), "gold"), strict=True):
        pen.rectangle((x - 2, 34, x + 1, 296), (150, 150, 150))
        for top in [76 if digit >= 5 else 34] + [120 + 34 * at + 40 * (at >= digit % 5) for at in range(4)]:
            pen.ellipse((x - 32, top, x + 32, top + 33), colour)
    assert reasoner.ask("What number does the abacus show?", image).answer == "381"


def test_a_digit_that_no_option_gives_is_a_conflict():
    examples = (SCENE.generate(seed, Status.CONFLICT) for seed in range(40))
    example = next(one for one in examples if "column" in one.question)
    assert reasoner.ask(example.question, example.image).status is Status.CONFLICT


def test_a_long_description_of_the_picture_is_read_whole():
    example = next(one for one in map(SCENE.generate, range(40)) if "column" in one.question)
    opening = (
        "The picture shows a soroban-style abacus with place-value labels 100, 10, and 1 and some options below it."
    )
    assert reasoner.ask(f"{opening} {example.question}", example.image).answer == example.answer
