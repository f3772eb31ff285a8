"""Write the concept table in docs/english.md from the lexicons of the built-in scenes."""

import re
from pathlib import Path

from reasoner.adapters.english.lexicon import Concept
from reasoner.adapters.scenes import LexicalScene, all_scenes

PAGE = Path(__file__).resolve().parent.parent / "docs" / "english.md"
START, END = "<!-- scripts/concept_table.py writes this table -->\n", "<!-- end of the table -->\n"
# The sorts that a reader meets, the most telling first. The others only steer the parser.
SORTS = "card cell number digit rod point line segment polygon circle ellipse function word truth".split()  # noqa: SIM905
SHAPES = {"line", "polygon", "circle"}
GIVES = {"predicate": "truth", "selector": "a pick"}
# Left out: the later members of a series, a list of choices ("even or odd"), and signs.
LATER = r"(?:four|fif|six|seven|eigh|nin|\bten)th|thousand|million|\b[2-9]s|a to [e-z]"
UNLISTED = re.compile(rf"{LATER}|\b(\w+) \1\b|[^\w ]")


def first_spelling(pattern: str) -> str:
    """Return the first choice at each place in a pattern, without its optional words."""
    text = re.sub(r"(?<!\w)'[^\w' ]'", "", pattern)
    while inner := re.search(r"\[[^\[\]()]*\]|\(([^\[\]()]*)\)\+?", text):
        text = text.replace(inner[0], (inner[1] or "").split("|")[0])
    return " ".join(re.sub("[~']", "", text.split("|")[0]).split()).removeprefix("an ")


def sort_name(sorts: frozenset[str]) -> str:
    if sorts >= SHAPES:
        return "shape"
    known = [sort for sort in SORTS if sort in sorts] or ["number"] * ("whole" in sorts)
    return "anything" if "*" in sorts else ", ".join(known)


def columns(concept: Concept) -> tuple[str, str]:
    """Return what a concept is of, and what it gives."""
    if concept.role in GIVES:
        return sort_name(concept.sorts), GIVES[concept.role]
    owner, gives = concept.slots.get("it"), sort_name(concept.sorts)
    return sort_name(owner.sorts) if owner else "", gives.split(",")[0] or "a detail"


def table() -> str:
    """Return a row for each scene, owner and result, with the first spelling of each of its concepts."""
    scenes = {name: scene.lexicon().concepts for name, scene in all_scenes().items() if isinstance(scene, LexicalScene)}
    rows: dict[tuple[str, str, str], dict[str, None]] = {}
    for concept in dict.fromkeys(concept for concepts in scenes.values() for concept in concepts):
        spelling = first_spelling(concept.words)
        if spelling and concept.role not in ("request", "literal") and not UNLISTED.search(spelling):
            homes = [name for name, concepts in scenes.items() if concept in concepts]
            home = "all" if len(homes) == len(scenes) else ", ".join(homes)
            rows.setdefault((home, *columns(concept)), {})[spelling] = None
    homes = list(dict.fromkeys(home for home, _, _ in rows))
    ordered = sorted(rows, key=lambda row: (homes.index(row[0]), row[1:]))
    lines = [f"| {home} | {of} | {gives} | {', '.join(rows[home, of, gives])} |\n" for home, of, gives in ordered]
    return "| Scene | Of | Gives | Concepts |\n|---|---|---|---|\n" + "".join(lines)


def with_table(page: str) -> str:
    return page[: page.index(START)] + START + "\n" + table() + "\n" + page[page.index(END) :]


if __name__ == "__main__":
    PAGE.write_text(with_table(PAGE.read_text("utf-8")), "utf-8")
