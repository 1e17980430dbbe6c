"""Geomorph libraries in Blender."""

from typing import Any

from . import operators, panel, sealing

CLASSES: tuple[Any, ...] = (*sealing.CLASSES, *operators.CLASSES, *panel.CLASSES)
