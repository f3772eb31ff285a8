"""Numerics for drawn curves: a robust fit, its degree, and the simplest exact polynomial that it allows."""
