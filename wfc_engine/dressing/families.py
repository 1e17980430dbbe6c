"""Keeps twins apart: snow props stand on snow, and a team's colour holds the whole map or a district of it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.chance import chance
from ..pieces.piece_set import PieceSet
from .height_map import HeightMap
from .props import DRESSED_ROLES, Prop


class Families:
    def __init__(self, pieces: PieceSet, ground: HeightMap, seed: int) -> None:
        self._ground, self._seed = ground, seed
        tiles = (tags.piece for tags in pieces.tags.values() if tags.role not in DRESSED_ROLES)
        self._of_ground = {"snow", *(tags.get(tag) for tags in tiles for tag in ("family", "terrain"))} - {"plain"}

    def grounds(self, prop: Prop, batch: Sequence[Prop]) -> Bools:
        """For each label of the height map, whether the prop's family may stand there."""
        if prop.family in self._of_ground:
            return self._labels_of({prop.family})
        return ~self._labels_of({other.family for other in batch} & self._of_ground if prop.family else set())

    def holders(self, batch: Sequence[Prop], districts: Ints) -> Bools:
        """`[district, prop]`: whether its family holds the district. All batches rank the families alike."""
        teams = sorted({prop.family for prop in batch if prop.family} - self._of_ground)
        if not teams:
            return np.ones((len(districts), len(batch)), np.bool_)
        first = np.argmax([chance(self._seed, f"family {team}", districts) for team in teams], axis=0)
        own = np.array([teams.index(prop.family) if prop.family in teams else -1 for prop in batch])
        return np.asarray((own < 0) | (own == first[:, None]))

    def _labels_of(self, families: set[str]) -> Bools:
        pairs = zip(self._ground.words, self._ground.families, strict=True)
        return np.array([family in families or not families.isdisjoint(words) for words, family in pairs])
