"""The kit browser: every piece with its picture, to be picked and changed many at a time."""

from . import operators, picker
from .state import BrowserState
from .thumbnails import forget as forget_thumbnails

CLASSES = (BrowserState, *operators.CLASSES, *picker.CLASSES)

__all__ = ["CLASSES", "BrowserState", "forget_thumbnails"]
