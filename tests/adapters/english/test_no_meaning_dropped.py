"""A meaning word or a further clause changes the facts, or the question is declined. Glue changes nothing."""

import random
import re

import attrs
import pytest

import reasoner
from reasoner.adapters.english.lexicon import listed_words
from reasoner.adapters.scenes import scene_named

MEANING_WORDS = """not never only integer other twice half larger smaller largest least positive negative even odd
    second last double squared except above below left vertical distinct consecutive 7 three""".split()  # noqa: SIM905
LEXICONS = [scene_named(name).lexicon() for name in ("plane", "abacus", "ledger", "maze")]
# "Handwritten" tells which scene a question is about.
GLUE = [
    word for word in sorted(listed_words("words") - {"handwritten"}) if all(one.books.is_idle(word) for one in LEXICONS)
]
GLUE_PHRASES = ["of course", "in fact"]
ASIDES = [
    "Thanks in advance!",
    "Priya is doing her homework.",
    "Look carefully at the picture.",
    "This is an exercise from my textbook.",
    "Show your working.",
]
CLAUSES = {
    "words": ["Q is at (8, 9).", "It is then moved 6 units left.", "Also, z > 11.", "The degree is 6."],
    "grid": ["A is moved 6 units left.", "AC is 11.", "B is not on the x-axis.", "Ignore point B."],
    "cubic": ["p(7) = 11.", "It has no negative roots.", "It is then moved 6 units left.", "The degree is 6."],
    "abacus": ["The tens digit is 1.", "One more bead is moved.", "Then add 11.", "The number is odd."],
    "cards": ["It is not card E.", "Its tens digit is 1.", "Then add 11.", "Card A shows 11."],
    "digits": ["The first digit is 9.", "Leave out the odd digits.", "Then add 11.", "No digit is even."],
    "maze": ["There are 9 walls.", "Diagonal moves are allowed.", "Then add 11.", "Cell (0, 1) is a wall."],
}
INSERTIONS = 12
DISPLAYED = r"\b(?:maze|abacus|digits|points|line|circle|graph|curve|cubic|function|equation|diagram|figure|picture)\b"
DISPLAYED += r"|\b(?:image|cells)\b"
# Where a meaning word says nothing: the words, what comes before, and what comes after.
IDLE = [
    # "The only root" claims no more than "the root", and "find only the roots" asks for no less than "find the roots".
    ("only", r"\b(?:the|its|their|find|solve|use)|'s?", ""),
    ("only", "^", "solve"),
    ("other", "", "the other"),
    # "The maze above", like "the above maze", says where on the page it is.
    ("above below", f"{DISPLAYED}|___", r"[.,?]|$|(?:is|are|has|have|shows|connected)\b"),
    ("above below", r"\bthe", "[a-z]"),
    ("above below", r"\b(?:shown|written|marked)", r"[.,?]|(?:in|on|has)\b"),
    # "Positive 3", "the integer 3" and "an even 2" repeat what the numeral says.
    ("positive integer", "", r"\$?[1-9]\d*\b"),
    ("integer", "", r"\$?-\d+\b"),
    ("even", "", r"\$?-?\d*[02468]\b"),
    ("odd", "", r"\$?-?\d*[13579]\b"),
    ("positive integer", r"(?<![-\d])[1-9]\d*", r"\.|units|and"),
    ("even", r"[02468]", r"\.|units"),
    ("integer", "", r"x = -?\d+\b|(?:one|two|three|four|five|six|seven|eight|nine)\b"),
    # What beads and digits show is an integer, and may be called so.
    ("integer", r"abacus\.|what is|as", r"What is it|the digits'|a single number"),
    # "Four only" is four.
    ("only", r"\b(?:two|three|four|five|six)", ""),
    # The answer is a set, which has no repeats.
    ("distinct", r"\bfind the(?: [\w-]+)?", r"(?:[\w-]+ )?(?:roots|zeroe?s|solutions|x-intercepts)\b"),
]
# Inside a formula, a numeral or a maze, a space is no gap between words.
FORMULAS = [r"\$+[^$]+\$+", r"\\\(.*?\\\)", r"\w?\([^()]*\)", r"\S+(?: [-+=:] \S+)+", r"\w+ hundred and \S+"]
FORMULAS += [r"[ST.#?]{2,}(?:\n[ST.#?]{2,})+"]
# These say how to answer, and are no part of the problem.
INSTRUCTION = re.compile(
    r"Hint:.*|Question:|Choices:[\s\S]*|In Exercises \S+|(?:Answers? with|Think step|Give your answer).*"
    r"|Solve the following problem\.\s*\d\)|\nA:"
)


def gaps(question):
    """Return the places before each word and after the last, formulas and instructions aside."""
    closed = [match.span() for formula in FORMULAS for match in re.finditer(formula, question)]
    closed += [(match.start() - 1, match.end() + 1) for match in INSTRUCTION.finditer(question)]
    places = [match.start() for match in re.finditer(r"(?<!\S)(?=\S)|(?<=\S)(?=[.?](?:\s|$))|(?<=\w)$", question)]
    return [at for at in places if not any(start < at < end for start, end in closed)]


def inserted(question, at, words):
    before, after = question[:at].rstrip(" "), question[at:].lstrip(" ")
    if re.match("A [a-z]+ ", after) and not after.startswith(("A is ", "A and ", "A to ")):
        after = f"a{after[1:]}"  # inside a sentence, a capital A is a name
    return f"{before} {words} {after}".strip()


def facts_of(wording, question):
    """Return the facts without their sources, or None for a refusal."""
    try:
        return {attrs.evolve(fact, source="") for fact in wording.read(question)}
    except reasoner.ReasonerError:
        return None


def is_idle(word, before, after):
    """Return whether English itself gives a meaning word nothing to do between these words."""
    return any(
        word in words.split() and re.search(f"(?i)(?:{left}) ?$", before) and re.match(f"(?i) ?(?:{right})", after)
        for words, left, right in IDLE
    )


@pytest.fixture
def facts(wording):
    return {attrs.evolve(fact, source="") for fact in wording.read(wording.question)}


def test_a_meaning_word_is_never_passed_over(wording, facts):
    question, chance = wording.question, random.Random(wording.question)
    trials = [(chance.choice(gaps(question)), word) for word in chance.sample(MEANING_WORDS, INSERTIONS)]
    changed = [inserted(question, at, word) for at, word in trials if not is_idle(word, question[:at], question[at:])]
    dropped = [one for one in changed if facts_of(wording, one) == facts]
    assert not dropped, " | ".join(dropped)


def with_sentence(question, sentence):
    """Yield the question with a sentence before it, between its own, and after it."""
    for at in gaps(question):
        if at == 0 or (question[:at].endswith((". ", "? ")) and question[at].isupper()):
            yield f"{question[:at]}{sentence} {question[at:]}"
    if question.endswith((".", "?")):
        yield f"{question} {sentence}"


def test_a_further_clause_is_never_passed_over(wording, facts):
    changed = [one for clause in CLAUSES[wording.setting] for one in with_sentence(wording.question, clause)]
    dropped = [one for one in changed if facts_of(wording, one) == facts]
    assert not dropped, " | ".join(dropped)


def test_glue_changes_nothing(wording, facts):
    question, chance = wording.question, random.Random(wording.question)
    glue = [*chance.sample(GLUE, 5), chance.choice(GLUE_PHRASES)]
    changed = [inserted(question, chance.choice(gaps(question)), word) for word in glue]
    changed += with_sentence(question, chance.choice(ASIDES))
    altered = [one for one in changed if facts_of(wording, one) != facts]
    assert not altered, " | ".join(altered)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Expand uh $(2x - 3)^2$.", "4*x**2 - 12*x + 9"),
        ("ok find the sum of 5 and thx $-2$", "3"),
        ("If m = 2 and r = 5, find mr.", "10"),
    ],
)
def test_a_short_word_is_a_product_only_of_the_questions_own_letters(question, answer):
    assert reasoner.ask(question).answer == answer
