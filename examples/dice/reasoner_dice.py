"""Two dice, of which the picture shows one."""

import random

from PIL import Image, ImageDraw
from skimage import measure

from reasoner import ImageError, Source, Status
from reasoner.adapters import Example, Phrases, Scene
from reasoner.facts import Integer, Relation, Value

PIPS = {1: [4], 2: [0, 8], 3: [0, 4, 8], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8]}


def shown_die(picture):
    pips = measure.regionprops(measure.label(picture.grey < 128))
    if len(pips) not in PIPS or any(pip.eccentricity > 0.5 or pip.solidity < 0.9 for pip in pips):
        raise ImageError(f"{picture.name} does not show the face of a die", "no_die", box=picture.box)
    top, left, bottom, right = zip(*(pip.bbox for pip in pips), strict=True)
    box = min(left), min(top), max(right), max(bottom)
    return Relation(f"shown = {len(pips)}", source=Source(box=box, kind="measured"))


class Dice(Scene):
    name = "dice"

    def claim(self, question, picture):
        return 0.9 if "dice" in question.text.lower() else 0.0

    def read(self, question, picture):
        words = Phrases(question)
        totals = words.take(r"(?:the|their) total is ([0-9]+)")
        if not (words.take("one of two dice") and words.take("what does the other show")):
            raise question.error("cannot understand", (0, len(question.text)))
        words.finish()  # any other word that matters is an error
        if picture is None:
            raise ImageError("the question needs a picture of a die", "missing_image")
        sums = [Relation(f"shown + other = {total[1]}", source=question.source(total.span())) for total in totals]
        return [Integer("shown other", 1, 6), picture.remembered(shown_die), *sums, Value("other", family="dice")]

    def generate(self, seed, verdict=Status.UNIQUE):
        chance = random.Random(seed)
        shown, other = chance.randint(1, 6), chance.randint(1, 6)
        image = Image.new("RGB", (160, 160), "white")
        for pip in PIPS[shown]:
            ImageDraw.Draw(image).circle((40 + pip % 3 * 40, 40 + pip // 3 * 40), 12, fill="black")
        total = shown + other + (6 if verdict == Status.CONFLICT else 0)
        given = "" if verdict == Status.INCOMPLETE else f" Their total is {total}."
        question = f"This is one of two dice.{given} What does the other show?"
        answer = other if verdict == Status.UNIQUE else verdict
        return Example(question=question, image=image, answer=str(answer), family="dice")


SCENE = Dice()
