"""All that a level is built from, as plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..geometry.surface import Paint, Surface
from ..grid.cell_shape import cell_shape
from ..grid.cell_space import CellSpace
from ..tiles.tags import Tags, read_tags
from ..tiles.tileset import TileSet


@dataclass(frozen=True, eq=False)
class PieceSet:
    raw: Mapping[str, Mapping[str, Any]]
    """For each piece that is switched on, its tags as they were typed."""
    space: CellSpace
    """Of one cell, so that a level serves grids of any size."""
    rotations: int = 4
    mirror: bool = False
    geomorph_base: int = 0
    surfaces: Mapping[str, Surface] = field(default_factory=dict)
    """Each piece about its origin. A kit of tiles alone may leave them out."""
    palette: Sequence[Paint] = ()

    @cached_property
    def tags(self) -> dict[str, Tags]:
        return {name: read_tags(name, raw, cell_shape(self.space.cell)) for name, raw in self.raw.items()}

    def of_role(self, *roles: str) -> list[str]:
        return [name for name, tags in self.tags.items() if tags.role in roles]

    def tile_set(self, tiles: Mapping[str, Mapping[str, Any]] | None = None) -> TileSet:
        """Of the pieces that are tiles, or of `tiles` that a level makes up for its plan."""
        return TileSet(
            self.raw if tiles is None else tiles, self.rotations, self.mirror, self.space.cell, self.geomorph_base
        )
