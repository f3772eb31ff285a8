"""Answers a few questions about the pictures in this folder, which scripts/draw_examples.py drew."""

from pathlib import Path

import reasoner

HERE = Path(__file__).parent
PROBLEMS = [
    ("What is the distance between A and B?", "grid.png"),
    ("A parabola has leading coefficient -2 and its zeros are labelled in the graph. Find p(0).", "parabola.png"),
    ("The point (k, 0) is 5 units from (0, 3). Find k.", None),
    ("Which abacus shows 19?", "abacus.png"),
]

if __name__ == "__main__":
    for question, picture in PROBLEMS:
        print(f"{question}  [{picture}]" if picture else question)
        print(reasoner.ask(question, picture and HERE / picture), end="\n\n", flush=True)
