"""The list of constraints, and the regions and routes of a result."""

from . import entries, regions
from .overlay import hooks

__all__ = ["CLASSES", "hooks"]

CLASSES = (*entries.CLASSES, *regions.CLASSES)
