"""Constructions that are written once, each tried with the concepts of several scenes."""

import pytest

import reasoner

DECLINED = None
CASES = {
    "the same, or a greater, feature": [
        ("words", "Do y = 2x + 1 and y = 5x + 1 have the same y-intercept?", "yes"),
        ("words", "A(1, 5), B(3, 2), C(1, 9). Which point has the same x-coordinate as A?", "C"),
        ("words", "A(1, 5), B(3, 2), C(1, 9). Which other point has the same x-coordinate as A?", "C"),
        ("words", "Does y = 3x have a greater slope than y = 4x - 7?", "no"),
        ("cards", "Do A and F have the same ones digit?", "yes"),
        ("cards", "Which other card has the same ones digit as A?", "F"),
        ("cards", "Which two cards have the same tens digit?", "A and B"),
        ("cards", "Does card E have a smaller tens digit than card F?", "yes"),
    ],
    "the others": [
        (
            "words",
            "A(1, 5), B(3, 2), C(1, 9). Two of the points have the same x-coordinate. Which is the other point?",
            "B",
        ),
        ("grid", "One of the points is A. How many other points are there?", "2"),
        ("digits", "One of the digits is 7. What is the product of the other three?", "24"),
        ("digits", "If the 3 is rubbed out, what is the sum of the remaining digits?", "13"),
        ("digits", "If the last digit is erased, what do the other digits add up to?", "12"),
        ("digits", "If a 3 is erased, what is the sum of the remaining digits?", DECLINED),
        ("digits", "If the first digit is erased, what is the number?", DECLINED),
        ("digits", "Ignore the even digits. What is the sum of the other digits?", "10"),
        ("digits", "What is the sum of the other digits?", DECLINED),
    ],
    "a request that comes last, or is left short": [
        ("words", "If 2 and 7 are the zeros of a monic quadratic p, the value of p(1) is ____.", "6"),
        ("words", "The vertex of y = x^2 - 2x is ( __ , __ ).", "(1, -1)"),
        ("words", "If x^2 = 7x - 10, then x = ___ or x = ___.", "{2, 5}"),
        ("words", "The graph of y = x^2 - 8x has its lowest point at ____.", "(4, -16)"),
        ("grid", "The distance AB is\n(A) less than 4\n(B) equal to 4\n(C) greater than 4", "C"),
        ("cards", "One of the cards shows 905. Which?", "C"),
        ("cards", "Card ___ shows 278.", "E"),
        ("cards", "431 is on which card?", "B"),
        ("cards", "Forty-nine is shown on one of the cards. Give its letter.", "D"),
        ("cards", "Which is smaller, the number on A or the number on B? Give the letter.", "B"),
        ("digits", "The digits have a sum of\n(A) 14\n(B) 16\n(C) 18", "B"),
        ("cubic", "leading coefficient positive?", "yes"),
        ("cubic", "The curve has ___ turning points.", "2"),
        ("words", "When x^2 + 3 is divided by x - 1, the remainder is ____.", "4"),
        ("words", "centre and radius of x^2 + y^2 - 2x = 8", "(1, 0); 3"),
        ("words", "line parallel to y = 3x through (1, 1)", "3*x - 2"),
    ],
    "a calculation, and then its result": [
        ("digits", "What number results from multiplying the digits together?", "168"),
        ("digits", "Find the sum of the digits, then subtract 6.", "10"),
        ("digits", "Add the digits and then square the result.", "256"),
        ("digits", "Square the last digit.", "16"),
        ("digits", "What do the digits give when multiplied?", "168"),
        ("cubic", "Find p(0), then add 4.", "7"),
        ("words", "Solve x^2 + x - 12 = 0 and then square the negative root.", "16"),
        ("words", "Two numbers add up to 13 and multiply to 40. Find the larger.", "8"),
        ("words", "The product of two consecutive positive integers is 72. Find the smaller one.", "8"),
        ("words", "What is the degree of the product of x^3 + 1 and 2x^2 - x?", "5"),
    ],
    "a small word decides": [
        ("words", "Find the square of the smaller solution of x^2 + 2x - 8 = 0.", "16"),
        ("words", "Solve 2x^2 - 7x + 3 = 0 over the integers.", "{3}"),
        ("words", "What is the negative reciprocal of the slope of y = -4x?", "1/4"),
        ("words", "At which point does y = x^2 - 4x reach its minimum?", "(2, -4)"),
        ("words", "What remainder is left on dividing x^2 + 1 by x - 3?", "10"),
        ("words", "Factor x^2 - 25 over the integers.", "(x - 5)*(x + 5)"),
        ("words", "A(0, 3), B(0, 0), C(1, 1). Is A nearer to B than C?", "no"),
        ("words", "A(0, 3), B(0, 1), C(0, 0). Is A nearer to B than to C?", "yes"),
        ("words", "A(0, 3), B(0, 1), C(0, 0). Is A nearer to B than C?", "no"),
        ("words", "Do (0, 0), (1, 1) and (2, 5) form a triangle rather than lying on one line?", "yes"),
        ("words", "Are (0, 0) and (3, 4) at least 5 units apart?", "yes"),
        ("words", "Are (0, 0), (1, 1) and (2, 5) non-collinear?", "yes"),
        ("words", "Find the gradient of the curve y = x^2 + x at x = 3.", "7"),
        ("words", "A line has slope 2 and passes through (1, 5). Find y when x = 4.", "11"),
        ("words", "Without finding k, state the other root of x^2 + kx + 15 = 0 if one of them is 3.", "5"),
        ("words", "monic cubic, zeros -1 -2 -3, find p(0)", "6"),
        ("words", "Which values of t make t(t + 1) equal to 6?", "{-3, 2}"),
        ("words", "A translation maps (1, 1) onto (4, 0). Find the image of (2, 5) under it.", "(5, 4)"),
        ("cards", "Which card shows a number five less than A?", "B"),
        ("cards", "Which card has no tens?", "C"),
        ("cards", "What do A and B make together?", "867"),
        ("digits", "How many digits are neat and cheerful?", DECLINED),
        ("digits", "Each digit is the price of a book. How many books are there?", DECLINED),
        ("digits", "What is the largest odd number that uses all four digits once?", DECLINED),
        ("abacus", "How many of the beads are on the abacus?", DECLINED),
    ],
    "places in a numeral": [
        ("abacus", "What is the value of the 7 in this number?", "70"),
        ("digits", "What is the value of the 7 in this number?", "700"),
        ("digits", "What is the place value of the third digit?", "30"),
        ("abacus", "By how much is the tens digit greater than the ones digit?", "5"),
    ],
    "points, lines and graphs": [
        (
            "words",
            "A snail starts at (1, 1), crawls 4 units east and then 2 units south. Where does it stop?",
            "(5, -1)",
        ),
        ("words", "A boat sails from (1, 1) to (7, 9). How far does it travel?", "10"),
        ("words", "(1, 1) and (4, 5) are adjacent vertices of a square. Find its area.", "25"),
        ("words", "Opposite vertices of a square are (0, 0) and (4, 2). Find the area of the square.", "10"),
        ("words", "The line 3x + 4y = 24 forms a triangle with the axes. Find its area.", "24"),
        ("words", "Through which quadrant does the line y = 3x - 1 not pass?", "II"),
        ("words", "Through which quadrant does the line y = 3x not pass?", DECLINED),
        (
            "words",
            "Find the point of trisection of the segment from (0, 0) to (9, 3) that is nearer to (9, 3).",
            "(6, 2)",
        ),
        ("words", "Find the equation of the perpendicular from (0, 4) to y = x.", "-x + 4"),
        ("words", "O is the origin, A = (4, 0) and B = (1, 3). Find the area of triangle OAB.", "6"),
        ("words", "Find the positive difference between the solutions of x^2 - x - 20 = 0.", "9"),
        ("words", "A stone's height in metres after t seconds is h(t) = 40t - 5t^2. Find its greatest height.", "80"),
        ("words", "What is the number in front of x squared in 7x^2 - x?", "7"),
        ("words", "(0, 0), (4, 0) and (1, 5) are the corners of a triangle. What is its area?", "10"),
        ("words", "(2, 1) is reflected in the x-axis and the result is raised by 4 units. Find the image.", "(2, 3)"),
        ("words", "The roots of x^3 - 9x^2 + kx - 15 are in A.P. Find k.", "23"),
        ("grid", "Find $x_A + y_{B}$.", "2"),
        ("cubic", "State the values of x at which the curve crosses the x-axis.", "{-2, 1, 3}"),
        ("grid", "Find the magnitude of the vector from A to B.", "5"),
        ("cubic", "The curve is shifted 2 units up. What is its y-intercept?", "(0, 5)"),
        ("cubic", "How many local maxima are there? Ignore the endpoints.", "1"),
    ],
}


@pytest.mark.parametrize(("setting", "question", "answer"), [case for cases in CASES.values() for case in cases])
def test_the_answer_is_right_or_the_question_is_declined(in_setting, setting, question, answer):
    if answer is DECLINED:
        with pytest.raises(reasoner.QuestionError):
            in_setting(setting).ask(question)
    else:
        assert in_setting(setting).ask(question).answer == answer
