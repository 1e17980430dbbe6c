"""The bundled example kits. They are built by script, and their models are CC0."""

from __future__ import annotations

from collections.abc import Callable

from . import castle, crypt, dungeon, harbour, hex_island, ladder, pipes, planet, voxel_town
from .kit import Example

EXAMPLES: dict[str, tuple[str, str, Callable[[], Example]]] = {
    "CASTLE": ("Castle", "A moated castle with walls, towers, a keep and a village, stacked in 3D", castle.example),
    "PIPES": ("Pipes", "Two circuits of 3D pipework with no open ends", pipes.example),
    "LADDER": ("Ladder", "A flat map from neighbor lists: deep, water, sand, grass, forest", ladder.example),
    "HEX_ISLAND": ("Hex Island", "An island on hexagons, with coasts and cliffs in six turns", hex_island.example),
    "DUNGEON": ("Dungeon", "Rooms and corridors from geomorph edge codes, with a sealed border", dungeon.example),
    "VOXEL_TOWN": ("Voxel Town", "A town that is learned from one street corner in voxels", voxel_town.example),
    "CRYPT": ("Crypt", "Furnished rooms that can be walked through, from separate floors and walls", crypt.example),
    "PLANET": ("Planet", "Seas, woods and mountains, bent round a ball of irregular quads", planet.example),
    "HARBOR": ("Harbor Town", "Crooked streets on an irregular grid. Build on with Sculpt", harbour.example),
}
"""For each key: the menu's label, its tooltip, and what makes the kit."""
