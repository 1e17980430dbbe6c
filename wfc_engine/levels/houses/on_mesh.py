"""A village on a mesh of quads. Its lanes follow the mesh, and each house stands within one chart of the atlas."""

from __future__ import annotations

import numpy as np

from ...grid.atlas import Atlas
from ...guides.noise import noise
from ..town.blocks import Junctions
from ..town.net import Net
from ..town.wards import lay_crooked_streets
from .house import houses_in
from .village import GRASS, ROAD, Village

_BLOCK = 10


def lay_lanes(village: Village, atlas: Atlas, seed: int) -> None:
    """Unless some are given."""
    if not (village.uses == ROAD).any():
        net = Net(atlas.mesh)
        lay_crooked_streets(net, seed, _BLOCK, 1, noise(atlas.mesh, seed, _BLOCK), Junctions(True, True, True))
        village.uses[atlas.laid_flat(net.ways[..., None] > 0, False)[..., 0] & (village.uses == GRASS)] = ROAD


def part_houses(village: Village, atlas: Atlas) -> None:
    """Of two that touch across a cut, the smaller is pulled down."""
    taken = np.zeros(len(atlas.mesh.points), np.bool_)
    for house in sorted(houses_in(village.heights * atlas.own), key=lambda house: -len(house.heights)):
        columns = tuple(np.transpose(list(house.heights)))
        corners = atlas.mesh.quads[atlas.faces[columns]]
        if taken[corners].any() and village.free[columns].all():
            village.uses[columns], village.heights[columns] = GRASS, 0
        else:
            taken[corners] = True
