"""Geomorph libraries in Blender."""

from typing import Any

from . import operators, panel

CLASSES: tuple[Any, ...] = (*operators.CLASSES, *panel.CLASSES)
