"""An abacus that has no picture."""

import pytest

import reasoner


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("An abacus has 2 beads on the hundreds spike, none on the tens and 8 on the ones. What does it show?", "208"),
        (
            "The tens rod of a soroban has the upper bead at the beam, and its ones rod has three lower beads at the "
            "beam. What is the number?",
            "53",
        ),
        ("On one rod of a soroban, the heaven bead and one earth bead touch the bar. Which digit is it?", "6"),
        ("How many upper beads must be moved to the beam to show 5,170 on a soroban?", "2"),
        ("What is the largest number that a soroban with two rods can show?", "99"),
    ],
)
def test_a_description(question, answer):
    assert reasoner.ask(question).answer == answer


@pytest.mark.parametrize("number", [0, 4, 5, 19, 608, 9999])
def test_the_beads_that_a_number_needs(number):
    beads = sum(sum(divmod(int(digit), 5)) for digit in str(number))
    assert reasoner.ask(f"How many beads must touch the bar to show {number} on a soroban?").value == beads


@pytest.mark.parametrize(
    "question",
    [
        "What number does the abacus show?",
        "A soroban has 3 beads on the ones rod. What does it show?",
        "An abacus has 2 beads on the hundreds spike and 8 on the ones. What does it show?",
        "The ones rod of a soroban has five lower beads at the beam. What is the number?",
        "A soroban shows 36. How many beads must be moved to the beam to show 47?",
        "Set 346 on a soroban, then add 278. Which digit is on the tens rod?",
        "How many beads must touch the bar to show 7 on a suanpan?",
        "What is the largest number that a soroban can show?",
        "A soroban shows 768. What is the largest number it can show?",
    ],
)
def test_a_description_that_leaves_doubt(question):
    with pytest.raises(reasoner.ReasonerError):
        reasoner.ask(question)
