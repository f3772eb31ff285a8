"""Mazes with unseen cells: proven bounds, and a sampler for what lies between them.

A *filling* makes each unseen cell a wall or open. A *block* is 64 fillings side by side, one in each bit (*lane*) of
a word for each unseen cell, set for a wall. A *region* is a connected patch of cells known to be open.
"""
