"""What geomorphs add to the reading of a scene."""

from __future__ import annotations

from typing import Any

from bpy.types import Collection, Object

from wfc_engine import Demand, Grid, TileSet


def add_codes(tags: dict[Object, dict[str, Any]], root: Collection) -> None:
    """Gives `wfc_geomorph` to the objects in collections that are named by a code. It must not fail."""


def keywords(base: int) -> dict[str, Any]:
    return {}


def sealed_border(generator: Object, kit: TileSet, grid: Grid) -> list[Demand]:
    return []
