"""Dressing, from start to finish."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from ..grid.grid import Grid
from ..pieces.options import option
from ..pieces.piece_set import PieceSet
from ..pieces.placements import Placements
from ..tiles.piece_tags.roles import ROLES
from ..tiles.tileset import TileSet
from .families import Families, ground_families
from .height_map import HeightMap
from .props import in_batches, read_props
from .scatter import Scatter, chunk_seed
from .site import Site, Standing
from .stacks import stack, with_room_for_stacks

_TEAMS = {"ONE": "One colour holds the whole map", "REGIONS": "Each village has a colour of its own"}


@dataclass(frozen=True)
class DressingOptions:
    props: float = option(1.0, "Props", "How many props there are: 1 is as their tags say", 0, 4)
    buildings: float = option(1.0, "Buildings", "How many buildings stand about: 1 is as their tags say", 0, 4)
    teams: str = option("ONE", "Teams", "How props that come in several colours are used", choices=_TEAMS)


def dress(
    pieces: PieceSet,
    tiles: TileSet,
    grid: Grid,
    cells: Ints,
    built: Placements,
    seed: int,
    options: DressingOptions,
    corner: tuple[int, int] = (0, 0),
) -> Placements:
    """The props and buildings that stand on what is `built`, and clear of what it has put there."""
    amounts = {"prop": options.props, "building": options.buildings}
    props = with_room_for_stacks(read_props(pieces)) if any(amounts.values()) else []
    if not props or not len(built):
        return Placements.joined([])
    ground = HeightMap(pieces, grid, built)
    site, of_ground = Site(ground, props), ground_families(pieces)
    for batch in in_batches(props):
        scatter = Scatter(site, Families(batch, of_ground, ground), batch, seed, corner)
        scatter.place(grid, amounts[batch[0].rule.role], options.teams == "REGIONS")
    return _placements([*site.standing, *stack(props, site.standing, chunk_seed(seed, corner))])


def _placements(standing: Sequence[Standing]) -> Placements:
    if not standing:
        return Placements.joined([])
    used = list(dict.fromkeys(each.prop for each in standing))
    piece = np.array([used.index(each.prop) for each in standing], np.int32)
    _, cells, _, at, yaw, scale = map(np.array, zip(*standing, strict=True))
    matrices = np.zeros((len(standing), 4, 4))
    matrices[:, 0, 0] = matrices[:, 1, 1] = scale * np.cos(yaw)
    matrices[:, 1, 0], matrices[:, 0, 1] = scale * np.sin(yaw), -scale * np.sin(yaw)
    matrices[:, 2, 2], matrices[:, 3, 3] = scale, 1
    pivots, lifts = np.array([prop.footprint.pivot for prop in used]), np.array([(0, 0, prop.lift) for prop in used])
    matrices[:, :3, 3] = at + lifts[piece] - np.einsum("nij,nj->ni", matrices[:, :3, :3], pivots[piece])
    roles = np.array([ROLES.index(prop.rule.role) for prop in used], np.int8)
    names = tuple(prop.name for prop in used)
    return Placements(names, piece, matrices.astype(np.float32), roles[piece], cells.astype(np.int32))
