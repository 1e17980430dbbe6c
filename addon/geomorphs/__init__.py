"""Geomorph libraries in Blender."""

from typing import Any

CLASSES: tuple[Any, ...] = ()
