"""The guides' operators, panel and overlay, and the Sculpt brush."""

from . import operators, sculpt
from .overlay import hooks

__all__ = ["CLASSES", "hooks"]

CLASSES = (*operators.CLASSES, *sculpt.CLASSES)
