"""Handwritten digits: cutting a row into frames, reading them, and training the reader."""

__all__: list[str] = []
