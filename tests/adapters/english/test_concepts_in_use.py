"""A question for each concept or construction that the bank in wordings.txt does not reach."""

import pytest

import reasoner

DECLINED = None
CASES = {
    "words": [
        ("(x + 1)(x - 6) = 0. What could x be?", "{-1, 6}"),
        ("A point is 3 units above the origin. Its coordinates are ___", "(0, 3)"),
        ("Twice a number is 6 more than the number. Find it.", DECLINED),
        ("How many terms does the polynomial x^2 + 1 have?", "2"),
        ("Does x^2 + x + 1 = 0 have any real solutions?", "no"),
        ("The curve y = x^2 - 6x + 5 meets the x-axis at P and Q. Find PQ.", "4"),
        ("After being moved 3 units up, a point lands on (4, 4). Where did it start?", "(4, 1)"),
        ("A(1, 2), B(4, 6). Each unit is 1 km. How many kilometres apart are A and B?", "5"),
        ("A(1, 2), B(4, 6). Each unit is 1 km. How many metres apart are A and B?", DECLINED),
        ("The graph of y = x^2 + 1 is shifted 3 units right. Where is its vertex?", "(3, 1)"),
        ("The x-coordinate of a point is twice its y-coordinate, and it lies on x + y = 9. Find the point.", "(6, 3)"),
        ("State the degree: 2x - x^5", "5"),
        ("How many terms are in x^3 - 2x + 7?", "3"),
        ("How many terms are in x + 2x + 7?", DECLINED),
        ("Has x^2 + 4x + 3 = 0 any negative roots?", "yes"),
        ("Find the product of the digits of 4172.", "56"),
        ("Which is the largest of the digits 3, 0, 8 and 5?", "8"),
        ("The sum of two numbers is 30 and their difference is 4. Find their product.", "221"),
        ("Three times a number, less 4, is 17. Find the number.", "7"),
        ("When 2 is subtracted from four times a number, the result is 18. What is the number?", "5"),
        ("If α and β are the zeroes of x² − 7x + 10, find αβ.", "10"),
        ("How many distinct roots does (x - 2)^2 (x + 1) = 0 have?", "2"),
        ("Which of these is not a root of x^2 - 3x? (A) 0 (B) 3 (C) -3", "C"),
        ("Which is closer to the origin, P(1, 5) or Q(3, 3)?", "Q"),
        ("Solve x^2 - x - 20 = 0 and give only the smaller root.", "-4"),
        ("Factor to find the zeros of f(x) = x^2 - 9.", "{-3, 3}"),
        ("For which x is 3x + 1 > 10?", "(3, oo)"),
        ("Does the graph of y = x^2 + x + 3 cross the x-axis?", "no"),
        (
            "A parabola cuts the x-axis at (1, 0) and (2, 0) and the y-axis at (0, 6). Find its leading coefficient.",
            "3",
        ),
        ("A quadratic has zeros 1 and 5, and takes the value 10 at x = 0. What is its value at x = 2?", "-6"),
        (
            "Two vertices of a triangle are (0, 0) and (4, 1), and its centroid is (2, 2). Find the third vertex.",
            "(2, 5)",
        ),
        ("Reflect (2, 5) over the x-axis and then over the y-axis. Find the image.", "(-2, -5)"),
        ("A(0, 0), B(3, 4). Find (i) the length of AB, (ii) the midpoint of AB.", "5; (3/2, 2)"),
        ("The expressions 3k + 1 and k + 9 are equal. Work out k.", "4"),
        ("A shift maps (0, 0) to (1, 2). Which point does it map to (5, 5)?", DECLINED),
        ("After being moved 2 units up, a point is at (1, 1). Where was it before?", DECLINED),
    ],
    "grid": [
        ("C is in the ___ quadrant.", "IV"),
        ("Which quadrant contains none of the points?", "III"),
        ("How far below the x-axis is C?", "3"),
        ("Multiply the two coordinates of C.", "-12"),
        ("Add the x-coordinates of all the points.", "4"),
        ("By how much does the x-coordinate of C exceed that of A?", "6"),
        ("How many units higher is B than A?", "3"),
        ("Which is nearer to B, point A or point C?", "A"),
        ("Name the point located at (4, -3).", "C"),
        ("Which point has a positive x-coordinate and a negative y-coordinate?", "C"),
        ("For how many of the points is x less than y?", "2"),
        ("Which point is the greatest distance from A?", "C"),
        ("How many units down do you go to get from B to C?", "7"),
        ("Give the coordinates of the point with the largest y-coordinate.", "(2, 4)"),
        ("Taking AB as the base, what is the height of triangle ABC?", DECLINED),
    ],
    "abacus": [
        ("Write the number that comes just before the one shown.", "371"),
        ("Which number is 20 more than the number shown?", "392"),
        ("What is the place value of the tens digit on the abacus?", "70"),
        ("If 8 is added to the number on the abacus, what will the new number be?", "380"),
        ("What is the value of the beads on the leftmost rod of the abacus?", DECLINED),
    ],
    "cards": [
        ("Which one shows twice 139?", "E"),
        ("Find the card whose number is five less than A's.", "B"),
        ("Which abacus (A–F) shows 49?", "D"),
        ("Mo adds a number to the number on card A. What is his total?", DECLINED),
        ("Circle the abacus that shows 4 tens and 9 ones.", "D"),
        ("905 is shown on which abacus?", "C"),
        ("Which card has the smallest number on it?", "D"),
        ("Find the abacus that displays 905.", "C"),
        ("Pick the abacus with the smallest number. Give its letter.", "D"),
        ("Asha adds 5 to the number on card B. Which card shows her answer?", "A"),
        ("What number comes just before the one on card E?", "277"),
        ("How many rods does each abacus have?", "3"),
        ("Which abacus shows 4 tens and 9 ones?", "D"),
        ("Put the numbers in ascending order. Which number is second?", "278"),
        ("Which card shows the largest even number?", "F"),
        ("Which card's number lies between 200 and 300?", "E"),
        ("Which card has the second largest number?", "F"),
        ("What is the smallest number shown on any of the cards?", "49"),
        ("What is the total of the first and fourth abacus?", "485"),
    ],
    "digits": [
        ("Leave out the first digit. What is the product of the rest?", "84"),
        ("What is the sum of the rest?", DECLINED),
        ("Add 4 to the sum of the digits, and then divide by 5.", "4"),
        ("Are the digits all different?", "yes"),
        ("How many digits does this number have?", "4"),
        ("How many digits come before the 3?", "2"),
        ("Find the sum of the two largest digits.", "11"),
        ("Counting from the right, what is the third digit?", "7"),
        ("Using each digit once, form the smallest number you can.", "2347"),
        ("Find the median of the digits.", "7/2"),
        ("What is the geometric mean of the digits?", DECLINED),
    ],
    "cubic": [
        ("How far apart are the rightmost and leftmost zeros?", "5"),
    ],
    "maze": [
        ("The maze has ___ walls.", "6"),
        ("How many squares are there, walls and all?", "20"),
        ("A rat runs from S to T and back. How many steps does it take?", "12"),
        ("How many steps does it take to go from S to T and back again?", "12"),
        ("How many other cells can be reached from S?", "13"),
        ("How many walls are in the bottom row?", "2"),
        ("Is it possible to walk from the start to the goal?", "yes"),
        ("State the number of walls, followed by the number of rows.", "6; 4"),
        ("What is the total number of cells, walls included?", "20"),
        ("How many cells are reachable from the start, not counting the start itself?", "13"),
        ("How many walls are there in the third row?", "1"),
        ("How many walls are there in row 2?", DECLINED),
        ("How many cells are on the shortest path?", DECLINED),
        ("How many cells get decorated?", DECLINED),
    ],
}


@pytest.mark.parametrize(("setting", "question", "answer"), [(name, *case) for name in CASES for case in CASES[name]])
def test_the_answer_is_right_or_the_question_is_declined(in_setting, setting, question, answer):
    if answer is DECLINED:
        with pytest.raises(reasoner.QuestionError):
            in_setting(setting).ask(question)
    else:
        assert in_setting(setting).ask(question).answer == answer
