import random

import pytest

import reasoner
from reasoner import solve
from reasoner.facts import Relation

PIECES = [
    *"x y 1 2 0 0.5 + - * / ^ ( ) ( ) = < >= != , | % { } and or not -> iff in pi true".split(),  # noqa: SIM905
    *'sqrt( abs( min( count( if( distinct( floor( mod( root( compare( x( "w" \\frac \\sqrt ² $ é'.split(),  # noqa: SIM905
]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2(x - 1)^2", "8"),
        ("x(x - 1)^2", "12"),
        ("(x(x - 1))^2", "36"),
        ("-x^2", "-9"),
        ("2^-1", "1/2"),
        ("2^3^2", "512"),
        ("12/x/2", "2"),
        ("2x**2 - -1", "19"),
        ("8^(2/3) + cbrt(-8)", "2"),
        ("||x - 5| - 4| + 2|x|", "8"),
        ("1 < x <= 3", "yes"),
        ("x² − 2·x", "3"),
        ("√12 × √x", "6"),
        (r"$\frac{x + 1}{\sqrt{4}} \cdot \left(x^{2}\right)$", "18"),
        (r"2\frac{1}{2} + \sqrt[3]{27}", "11/2"),
        ("if(x > 2, floor(7/2), ceil(7/2)) + 7 % x", "4"),
        ("1.5e2", "150"),
        (r"3\;\tfrac{1}{4} + 1~\frac12 + 2½", "29/4"),
        ("50% + x", "7/2"),
        (r"x*10\% - 1", "-7/10"),
        ("7 % 4", "3"),
    ],
)
def test_notation(text, value):
    assert solve(["x = 3"], text).answer == value


@pytest.mark.parametrize(
    "text", ["", "x +", "2 3", "the cat sat", r"\sin(x)", "x = (1", "sqrt(1, 2)", "x and", "x[i]", "5%-2"]
)
def test_an_unreadable_formula_is_quoted(text):
    with pytest.raises(reasoner.FactError, match="cannot read the formula") as caught:
        Relation(text)
    assert text in str(caught.value)


def random_formula(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(["x", "y", "2", "0", "(-3)", "0.5", "(1, x)", '"w"', "p", "pi"][: rng.choice([6, 6, 10])])
    forms = [
        "{} + {}",
        "{} - {}",
        "-{}*{}",
        "{}/{}",
        "({})({})",
        "({})^2/{}",
        "sqrt({})*{}",
        "max({}, {})",
        "|{}| % {}",
    ]
    forms += ["({} < {})", "({} = {})", "({} or {})", "if(x > 0, {}, {})", "distinct({}, {})"] * (rng.random() < 0.2)
    return rng.choice(forms).format(*(f"({random_formula(rng, depth - 1)})" for _ in range(2)))


def test_any_text_gives_a_verdict_or_an_error_of_ours_and_prints_as_it_reads():
    rng, solved = random.Random(0), 0
    texts = [" ".join(rng.choices(PIECES, k=rng.randint(1, 9))) for _ in range(1500)]
    for text in texts + [f"z = {random_formula(rng, 3)}" for _ in range(300)]:
        try:
            fact = Relation(text)
            result = solve([fact, "x = 3", "y = -2"], timeout=1)
        except reasoner.ReasonerError:
            continue
        solved += 1
        assert result.explain()
        again = solve([str(fact.formula), "x = 3", "y = -2"], timeout=1)
        assert again.answer == result.answer or "UNKNOWN" in (again.answer, result.answer), text
    assert solved > 150
