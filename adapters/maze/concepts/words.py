"""Patterns and slots that a maze's concepts share."""

from __future__ import annotations

from reasoner.adapters.english.concepts.shared import BESIDES
from reasoner.adapters.english.lexicon import Slot

CELL = "(cell|square|tile|pixel|space|position|spot|box|location)"
START = f"[green] (start|starting|entrance|entry|source|beginning) [point|{CELL}]"
GOAL = (
    f"[red] (goal|target|exit|end|finish|finishing|ending|destination|cheese|food|treasure|home|carrot) [point|{CELL}]"
)
OPEN = (
    "(open [floor]|floor|free|empty|passable|walkable|clear|unblocked|white|traversable"
    "|(walked|stepped|stood) on|non (wall|black)|free (of"
    "|from) (wall|obstacle)|'<.>')"
)
WALL = "(wall|obstacle|shaded [black]|blacked out|blocked|occupied|black|barrier|filled|impassable|block|'<#>')"
FROM = Slot("cell", "from", whole=True)
REMOVE = "(remove~|demolish~|cleared|(knock~|tear~|torn|take~|taken) (down|out|away)|(break~|broken) [down|through])"
SOME_WALLS = f"({WALL})+ [{CELL}]"
LIMIT = Slot("bound", "_ in with")
REACH = "(reach~|get~ to|got to|arrive~ at|visit~|access~|(travel~|walk~|go|'move'|make it) to)"
BUT_THE_ENDS = (
    f"({BESIDES}|not) (({START}|s|green [{CELL}|one]) (and|or) ({GOAL}|t|red) [{CELL}|one]"
    "|those two|two ends|endpoints|colored (cells|squares|ones))"
)
