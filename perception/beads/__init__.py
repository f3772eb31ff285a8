"""Abacuses in a picture: cards, frames, rods and beads, with their labels and any printed options."""

__all__: list[str] = []
