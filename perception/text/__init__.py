"""Short printed text (ticks, labels, options) with probabilities, and sentences through Tesseract."""

from reasoner.perception.text._crops import crop_around
from reasoner.perception.text._reader import read_text
from reasoner.perception.text._reading import Reading, log_probabilities
from reasoner.perception.text._tesseract import read_caption

__all__ = ["Reading", "crop_around", "log_probabilities", "read_caption", "read_text"]
