"""Draws the mazes of generated problems."""

import numpy as np
from PIL import Image

from reasoner.facts.grid import Grid


def picture_of(grid: Grid, random: np.random.Generator, marked: bool) -> Image.Image:
    """In a seeded style. If `marked`, the start is green and the goal red."""
    shades = random.integers((238, 0, 110), (256, 50, 206))
    colours = shades[grid.cells][..., None].repeat(3, axis=2).astype(np.uint8)
    if marked:
        colours[grid.start] = random.integers((0, 150, 0), (60, 220, 80))
        colours[grid.goal] = random.integers((190, 0, 0), (256, 60, 60))
    pitch = int(random.integers(10, 25))
    pixels = colours.repeat(pitch, axis=0).repeat(pitch, axis=1)
    if random.random() < 0.5:
        line, margin = random.integers(60, 200), int(random.integers(0, 30))
        pixels = np.pad(pixels, ((0, 1), (0, 1), (0, 0)))
        pixels[::pitch] = pixels[:, ::pitch] = line
        pixels = np.pad(pixels, ((margin, margin), (margin, margin), (0, 0)), constant_values=255)
    return Image.fromarray(pixels)
