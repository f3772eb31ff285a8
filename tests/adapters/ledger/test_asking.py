import io
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import reasoner
from reasoner import ImageError, QuestionError, ReasonerError, Status
from reasoner.adapters.ledger.scene import SCENE
from reasoner.perception.digits.centring import framed
from reasoner.perception.digits.handwriting import inked
from reasoner.perception.digits.reader import read_digits
from reasoner.perception.images import load_image

SUM = "What is the sum of the digits?"


@pytest.fixture(scope="module")
def picture(strip):
    return load_image(strip([2, 7, 3, 2]))


def printed(text, size=40):
    page = Image.new("L", (size * (len(text) + 1), 4 * size), 255)
    ImageDraw.Draw(page).text((size / 2, size / 2), text, 0, ImageFont.load_default(size))
    return page


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the product of the digits?", "84"),
        ("The image shows four handwritten digits. What are their sum and product?", "14; 84"),
        ("The sum is 14. What is the product?", "84"),
        ("Given that the product is eighty-four, find the total.", "14"),
        ("What do the digits add up to?", "14"),
        ("Multiply the digits.", "84"),
        ("What is the sum of the even digits?", "4"),
        ("What is the sum of the squares of the digits?", "66"),
        ("What is the sum of the first two digits?", "9"),
        ("The sum is 14.5. What is the product of the digits?", "CONFLICT"),
        ("What are the digits?", "(2, 7, 3, 2)"),
        ("What number is written?", "2732"),
        ("What is the 2nd digit from the right?", "3"),
        ("What is the largest digit, and how many of the digits are odd?", "7; 2"),
        ("How many 2s are there in the row, and how many digits?", "2; 4"),
        ("Is the sum of the digits odd?", "no"),
        ("Is the product greater than 80?", "yes"),
        ("Is the sum 30?", "no"),
        ("The sum is 30. What is the product?", "CONFLICT"),
    ],
)
def test_questions(picture, question, answer):
    assert reasoner.ask(question, picture).answer == answer


@pytest.mark.parametrize(
    "question",
    [
        "What is the first digit of the sum?",
        "What is the geometric mean of the digits?",
        "What is the ninth digit?",
        "Which digit is this?",
        "The sum of the digits is 14.",
    ],
)
def test_another_question_is_never_answered_instead(picture, question):
    with pytest.raises(QuestionError):
        reasoner.ask(question, picture)


def test_word_salad_gets_a_verdict_or_our_error(picture):
    words = "the sum product is of digits first last digit 14 0 not and ? . , what even divisible by number = how many"
    rng, verdicts = random.Random(0), 0
    for _ in range(200):
        try:
            result = reasoner.ask(" ".join(rng.choices(words.split(), k=rng.randint(1, 7))), picture, scene="ledger")
        except ReasonerError:
            continue
        verdicts += result.status is not Status.UNKNOWN
    assert verdicts > 5


def test_a_stated_total_corrects_a_doubtful_digit(strip):
    def closing_its_top(reach):
        loop = np.array([(1 + reach, 0), (0.5 + reach / 5, 1), (0, 3.5), (2, 4.6), (5, 4)])
        last = framed(inked([loop, np.array([(5, 0), (4.8, 9)])], 20, 0.11))
        return load_image(np.hstack([strip([2, 3, 5]), (255 * last).astype(np.uint8)]))

    nines_to_fours = map(closing_its_top, np.linspace(4, 0, 60))
    doubtful = next(one for one in nines_to_fours if 0.02 < reasoner.ask(SUM, one).distribution.get(14, 0) < 0.45)
    assert reasoner.ask("What is the product of the digits?", doubtful).status is Status.ESTIMATE
    result = reasoner.ask("The sum is 14. What is the product?", doubtful)
    assert result.value == 120
    assert "corrects d4 from 9" in result.explain()


@pytest.mark.parametrize("verdict", [Status.UNIQUE, Status.CONFLICT])
def test_generated_rows(verdict):
    examples = [SCENE.generate(seed, verdict) for seed in range(12)]
    assert [reasoner.ask(one.question, one.image).answer for one in examples] == [one.answer for one in examples]


def test_a_scan_with_shading_noise_and_a_ruled_line(strip):
    ink = np.asarray(Image.fromarray(strip([9, 0, 4, 1, 6, 8, 5])).resize((784, 112), Image.Resampling.BICUBIC)) / 255
    page = np.linspace(160, 250, 784) * (1 - 0.7 * np.pad(ink, ((40, 60), (0, 0))))
    page[132:134] *= 0.7
    page += np.random.default_rng(0).normal(0, 4, page.shape)
    file = io.BytesIO()
    Image.fromarray(page.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=60)
    facts = reasoner.read("What number is written?", file.getvalue())
    assert reasoner.solve(facts).value == 9041685
    assert [int(fact.source.box[0] // 112) for fact in facts[:7]] == list(range(7))


@pytest.mark.parametrize("text", ["7", "1", "2024", "31415926535"])
def test_print_cropped_close(text):
    page = printed(text)
    assert (
        reasoner.ask("What number is written?", page.crop(Image.eval(page, lambda v: 255 - v).getbbox())).answer == text
    )


def test_digits_that_touch(strip):
    left, right = (ink[:, ink.max(axis=0) > 127] for ink in (strip([3]), strip([0])))
    assert reasoner.ask("What number is written?", np.pad(np.hstack([left, right]), 6)).value == 30


@pytest.mark.parametrize("text", ["", "1 2 K 4", "12 + 3", "12\n34", "4 - 2"])
def test_what_is_not_a_row_of_digits_is_declined(text):
    with pytest.raises(ImageError):
        reasoner.ask(SUM, printed(text))


def test_a_decimal_point_a_faint_digit_and_a_wrong_count_are_declined(strip):
    faint = (strip([2, 7, 3, 2]) * np.repeat([1, 1, 0.15, 1], 28)).astype(np.uint8)
    for question, image, words in [
        ("What number is written?", printed("3.25"), "decimal point"),
        (SUM, faint, "too faint"),
        ("What is the sum of the five digits?", strip([2, 7, 3, 2]), "4 were found"),
    ]:
        with pytest.raises(ImageError, match=words) as caught:
            reasoner.ask(question, image)
        assert caught.value.box


def test_worse_pictures_give_refusals_not_confident_errors():
    refusals = 0
    for seed in range(6):
        example = SCENE.generate(seed)
        for blur in (0.01, 0.04, 0.08, 0.2):
            try:
                result = reasoner.ask(
                    example.question, example.image.filter(ImageFilter.GaussianBlur(blur * example.image.height))
                )
            except ImageError:
                refusals += 1
            else:
                assert result.answer == example.answer or result.confidence < 0.9, (seed, blur)
    assert 0 < refusals < 20


def test_odd_pictures_get_a_verdict_or_our_error():
    rng = np.random.default_rng(0)
    for _ in range(60):
        pixels = rng.random(rng.choice([1, 2, 5, 28, 90], 2)) < rng.choice([0.01, 0.3, 0.9])
        try:
            assert reasoner.ask(SUM, pixels).status in (Status.UNIQUE, Status.ESTIMATE)
        except ImageError as error:
            assert "the image" in str(error)


@pytest.mark.parametrize("text", ["-73", "80%", "$16", "7%", "+9", "3/8", "(27)", "6-2", "1203/58741"])
def test_a_sign_is_not_passed_over(text):
    with pytest.raises(ImageError):
        reasoner.ask("What number is written?", printed(text))


def test_a_total_does_not_overturn_a_clear_digit():
    rows = (load_image(printed(text, size)) for text in ("4 1", "4 7", "4 9") for size in range(12, 24))
    readings = ((image, read_digits(image).digits[1].chances) for image in rows)
    image, chances = next(one for one in readings if np.sort(one[1])[-2] > 0.002 and one[1].max() > 0.98)
    with pytest.raises(ImageError, match="cannot be ruled out"):
        reasoner.ask(f"The sum is {4 + np.argsort(chances)[-2]}. What is the product?", image)
