"""Strokes as chains of pieces. A first linking can be led astray by a letter, so loose ends get further tries."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import attrs
import numpy as np

from reasoner.perception.arrays import Array
from reasoner.perception.strokes.linking import GENTLE_TURN, SURE, Join, link, widths_agree
from reasoner.perception.strokes.paths import densified
from reasoner.perception.strokes.pens import Layer, Page
from reasoner.perception.strokes.pieces import Piece

# In text heights: a chain needs a piece this long, outside any text, to be more than a letter.
ANCHOR = 0.9


@attrs.frozen(eq=False, slots=False)
class Chain:
    """Pieces in order, all running the same way. `joins[i]` leads on from `pieces[i]`, so a closed one has as many."""

    pieces: list[Piece]
    joins: list[Join]

    @property
    def closed(self) -> bool:
        return len(self.joins) == len(self.pieces)

    @cached_property
    def length(self) -> float:
        return sum(piece.length for piece in self.pieces)

    @cached_property
    def main(self) -> Piece:
        return max(self.pieces, key=lambda piece: piece.length / (4 if piece.is_clipped else 1))

    @cached_property
    def points(self) -> Array:
        return np.vstack([piece.points for piece in self.pieces])

    @cached_property
    def path(self) -> Array:
        """The whole course, seen or not."""
        parts = [piece.points for piece in self.pieces]
        for index, join in enumerate(self.joins):
            parts.insert(2 * index + 1, join.path)
        return np.vstack(parts)

    def reversed(self) -> Chain:
        return Chain([piece.reversed() for piece in self.pieces[::-1]], [join.reversed() for join in self.joins[::-1]])

    @cached_property
    def as_piece(self) -> Piece:
        path = densified(self.path)
        return attrs.evolve(self.main, points=path, length=float(len(path)))


def find_chains(page: Page, layer: Layer, pieces: list[Piece]) -> list[Chain]:
    is_anchor = np.array([_is_anchor(page, piece) for piece in pieces])
    if not is_anchor.any():
        return []
    widths = np.array([piece.width for piece in pieces])
    could_belong = widths_agree(widths[:, None], np.unique(widths[is_anchor].round(1))).any(axis=1)
    pieces = [piece for piece, fits in zip(pieces, could_belong, strict=True) if fits or piece.is_clipped]
    chains = _linked(page, layer, [Chain([piece], []) for piece in pieces], pieces)
    anchored = (chain for chain in chains if any(_is_anchor(page, piece) for piece in chain.pieces))
    chains = [_trimmed(page, chain, _is_askew) for chain in anchored]
    chains = _relinked(page, layer, chains, chains)
    return _relinked(page, layer, chains, [_trimmed(page, chain, lambda *_: True) for chain in chains])


def _is_anchor(page: Page, piece: Piece) -> bool:
    return piece.dashes != 2 and piece.length >= (2 * SURE if piece.is_in_text else ANCHOR) * page.unit


def _linked(page: Page, layer: Layer, chains: list[Chain], stand_ins: list[Piece]) -> list[Chain]:
    """Join chains, each of which a piece stands in for. One that is joined to nothing is returned as it is."""
    linked = []
    for entries, joins in link(page, layer, stand_ins):
        if not joins:
            linked.append(chains[entries[0] // 2])
            continue
        whole = Chain([], [])
        for index, entry in enumerate(entries):
            part = chains[entry // 2].reversed() if entry % 2 else chains[entry // 2]
            whole.pieces.extend(part.pieces)
            whole.joins.extend(part.joins + joins[index : index + 1])
        linked.append(whole)
    return linked


def _relinked(page: Page, layer: Layer, chains: list[Chain], cores: list[Chain]) -> list[Chain]:
    """Try to join the chains by their `cores`; a chain whose core is joined to nothing stays whole."""
    loose = {core: chain for chain, core in zip(chains, cores, strict=True) if not chain.closed}
    loose = {core: chain for core, chain in loose.items() if core.length >= SURE * page.unit / 2}
    if not loose or (len(loose) == 1 and not _could_close(next(iter(loose)))):
        return chains
    linked = _linked(page, layer, list(loose), [core.as_piece for core in loose])
    return [chain for chain in chains if chain not in loose.values()] + [loose.get(chain, chain) for chain in linked]


def _could_close(chain: Chain) -> bool:
    return bool(np.hypot(*(chain.pieces[0].points[0] - chain.pieces[-1].points[-1])) < chain.length / 3)


def _is_askew(piece: Piece, join: Join, main: Piece) -> bool:
    """Whether a short piece at a chain's end looks more like a barb, or a letter that the stroke touches."""
    return piece.is_in_text or join.turn > GENTLE_TURN or abs(piece.width - main.width) > 0.3 + 0.1 * main.width


def _trimmed(page: Page, chain: Chain, is_unwanted: Callable[[Piece, Join, Piece], bool]) -> Chain:
    """Cut each end back past the last unwanted piece before its first anchor."""
    if chain.closed or not chain.joins:
        return chain
    pieces, joins, anchors = chain.pieces, chain.joins, [_is_anchor(page, piece) for piece in chain.pieces]
    for _ in range(2):
        tail = range(anchors.index(True))
        cut = max((index + 1 for index in tail if is_unwanted(pieces[index], joins[index], chain.main)), default=0)
        pieces, joins, anchors = pieces[cut:][::-1], joins[cut:][::-1], anchors[cut:][::-1]
    return Chain(pieces, joins)
