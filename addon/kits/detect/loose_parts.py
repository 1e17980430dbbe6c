"""Finds tiles that are a collection each, with their parts side by side in it and no parent."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations

import numpy as np
from bpy.types import Collection, Object

from wfc_engine.base.arrays import Floats

from ...tags.detect_record import own_tags

_FEWEST = 4
"""Collections of one footprint. Fewer are more likely to be folders, such as Roads and Props."""
_ALIKE = 0.03
"""Of a tile's width."""


def find_loose_parts(boxes: Mapping[Object, Floats]) -> dict[Object, Object]:
    """For each part, the object that stands for its tile. `boxes` are those of the pieces, in the world."""
    members: dict[Collection, list[Object]] = defaultdict(list)
    for obj in boxes:
        if not obj.parent and len(obj.users_collection) == 1 and not obj.users_collection[0].children:
            members[obj.users_collection[0]].append(obj)
    footprints = {
        home: np.ptp(np.concatenate([boxes[obj] for obj in objects]), axis=0)[:2] for home, objects in members.items()
    }
    if len(footprints) < _FEWEST:
        return {}
    usual = np.median(list(footprints.values()), axis=0)
    slack = _ALIKE * usual.max()

    def is_one_tile(home: Collection) -> bool:
        """In a folder of tiles that are piled up, some have the very same box."""
        twins = any(np.abs(boxes[a] - boxes[b]).max() <= slack / 10 for a, b in combinations(members[home], 2))
        tagged = sum(bool(own_tags(obj)) for obj in members[home])
        return bool(np.abs(footprints[home] - usual).max() <= slack) and not twins and tagged <= 1

    tiles = list(filter(is_one_tile, members))
    if len(tiles) < max(_FEWEST, 0.7 * len(members)):
        return {}
    heads = {
        home: max(
            members[home], key=lambda o: (bool(own_tags(o)), o.name == home.name, np.ptp(boxes[o], axis=0).prod())
        )
        for home in tiles
    }
    return {obj: head for home, head in heads.items() for obj in members[home] if obj != head}
