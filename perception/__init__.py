"""Pixels in, measurements out."""
