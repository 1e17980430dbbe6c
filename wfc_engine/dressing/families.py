"""Keeps twins apart: snow props stand on snow, and a team's colour holds the whole map or a district of it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.chance import chance
from ..pieces.piece_set import PieceSet
from .height_map import HeightMap
from .props import DRESSED_ROLES, Prop


def ground_families(pieces: PieceSet) -> set[str]:
    """The words by which a prop's family may name some ground. Snow is one even where none lies."""
    tiles = (tags.piece for tags in pieces.tags.values() if tags.role not in DRESSED_ROLES)
    return {"snow", *(tags.get(tag, "") for tags in tiles for tag in ("family", "terrain"))} - {"plain", ""}


class Families:
    """Those of one batch. A family has the ground that shares its name, and the teams contend for the rest."""

    def __init__(self, batch: Sequence[Prop], of_ground: set[str], ground: HeightMap) -> None:
        self._own = np.array([prop.family for prop in batch])
        families = set(self._own.tolist()) - {""}
        self._teams = sorted(families - of_ground or (families - {"snow"} if len(families) > 1 else ()))
        pairs = zip(ground.words, ground.families, strict=True)
        named = [of_ground & {family, *words} for words, family in pairs]
        self._at_home = np.array([[prop.family in words for prop in batch] for words in named])
        self._free = ~self._at_home.any(axis=1, keepdims=True)
        self.grounds: Bools = (self._own == "") | self._at_home | (self._free & np.isin(self._own, self._teams))
        """`[label, prop]`: whether the prop's family may stand on that label of the height map."""

    def holders(self, labels: Ints, districts: Ints, seed: int) -> Bools:
        """`[place, prop]`: whether its family holds the place. All batches rank the teams alike."""
        if not self._teams:
            return np.asarray(self.grounds[labels])
        first = np.argmax([chance(seed, f"family {team}", districts) for team in self._teams], axis=0)
        leads = self._own == np.array(self._teams)[first, None]
        return np.asarray((self._own == "") | self._at_home[labels] | (self._free[labels] & leads))
