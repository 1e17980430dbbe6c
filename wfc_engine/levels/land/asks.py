"""What the user's anchors, borders, guides and blockout ask of each cell, so that the sketch can start from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Floats
from ...grid.grid import Grid
from ...guides.mass import Mass
from ...problem.requirements import Demand, Guide, Kept, Requirement
from .tiles import GroundTile

_KINDS = {"water": ("water", "coast"), "road": ("road", "bridge"), "river": ("river", "bridge")}
_SCULPTED = 0.4
"""Of the greatest height: that of the first terrace."""


@dataclass(frozen=True, eq=False)
class Asks:
    """Each array has a place for every cell of the bottom layer."""

    water: Bools
    road: Bools
    river: Bools
    dry: Bools
    """Cells that are to hold some other tile, such as a wood."""
    unbridged: Bools
    """Cells of road or river whose wish lets in no bridge."""
    kept: Bools
    height: Floats
    """From 0 to 1, or NaN where that is left to the level."""

    @property
    def level(self) -> Bools:
        """The cells that no shore or slope may run through."""
        level: Bools = self.road | self.river | self.dry
        return level


def read_asks(grid: Grid, given: Sequence[Requirement], mass: Mass | None, tiles: Sequence[GroundTile | None]) -> Asks:
    """`tiles` has a place for each variant."""
    count = grid.shape[0] * grid.shape[1]
    kinds = {kind: np.array([bool(t and t.terrain in terrains) for t in tiles]) for kind, terrains in _KINDS.items()}
    kinds["dry"] = ~np.any(list(kinds.values()), axis=0)
    asked = {kind: np.zeros(count, np.bool_) for kind in (*kinds, "unbridged", "kept")}
    for requirement in given:
        if isinstance(requirement, Kept):
            asked["kept"] |= requirement.cells[:, :, 0].ravel() >= 0
        for cells, variants in _wishes(requirement, grid):
            # A list of tiles or a socket may take in a few of another kind, as `river*` does a river's mouth.
            shares = {kind: flags[variants].mean() for kind, flags in kinds.items()} if variants.any() else {"dry": 0}
            if shares[kind := max(shares, key=shares.__getitem__)] > (0.99 if kind == "dry" else 0.6):
                asked[kind] |= cells
                asked["unbridged"] |= cells & (
                    kind != "water" and not (kinds["road"] & kinds["river"] & variants).any()
                )
    height = np.full(count, np.nan)
    if mass:
        known, tops = mass.known.any(axis=2).ravel(), mass.heights.ravel() / grid.shape[2]
        solid = mass.solid.any(axis=(2, 5)).mean(axis=(2, 3)).ravel() >= 0.5
        height[known] = (tops if mass.stated is None else _SCULPTED * solid)[known]
        asked["water"] |= known & ~solid
    return Asks(**asked, height=height)


def _wishes(requirement: Requirement, grid: Grid) -> Iterator[tuple[Bools, Bools]]:
    """Cells, each lot with the variants that are wanted there."""
    if isinstance(requirement, Guide):
        labels = np.broadcast_to(requirement.labels, grid.shape)[:, :, 0].ravel()
        meets = requirement.meets
        yield from ((labels == label, meets[int(label)]) for label in np.unique(labels[labels >= 0]))
    elif isinstance(requirement, Demand) and requirement.asks:
        cells = np.zeros(grid.shape, np.bool_)
        where = requirement.where
        cells[where if isinstance(where, tuple) else np.broadcast_to(where, grid.shape)] = True
        yield cells[:, :, 0].ravel(), requirement.allowed
