"""The dressing tags with which props stand about as they do in an example."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from ...dressing.footprint import footprint_of
from ...geometry.rays import seen_from_above
from ...geometry.surface import Surface
from ...grid.cell_space import transformed
from ...tiles.names import quoted
from ..tagging import Written
from ..words import words_of
from .arrangement import Arrangement, Resting

_CENTRED = 0.1
"""In cell widths: a prop that never stands further out belongs in the middle of its cell."""
_AROUND = list(product((-1, 0, 1), repeat=2))
_FEWEST_IN_CLUMPS, _CLUMPED = 6, 1.5
"""A sort of prop is clumped if there are so many, with so many times the neighbours that chance would give."""
_MOST_MEASURED = 20
_DENSEST = 16
"""The most that `wfc_density` takes."""


def prop_tags(arrangements: Sequence[Arrangement], surfaces: Mapping[str, Surface]) -> dict[str, Written]:
    """`surfaces` are needed of the props, and of the tiles under them."""
    ground, rests = Counter[str](), dict[str, list[Resting]]()
    for each in arrangements:
        ground.update(
            tile.piece for tile in each.tiles for _ in range(each.spans[tile.piece].x * each.spans[tile.piece].y)
        )
        for piece, stood in each.props.items():
            rests.setdefault(piece, []).extend(stood)
    rests = {piece: stood for piece, stood in rests.items() if piece not in ground}
    clumps = _clumps(rests, ground)
    return {name: _tags(stood, ground) | _lift(stood, surfaces) | clumps.get(name, {}) for name, stood in rests.items()}


def _tags(rests: Sequence[Resting], ground: Counter[str]) -> Written:
    on = sorted({each.ground.piece for each in rests})
    scales = [float(np.linalg.norm(each.copy.matrix[:3, 2])) for each in rests]
    least, most = (f"{min(max(scale, 0.01), 100):.2g}" for scale in (min(scales), max(scales)))
    tags: Written = {
        "wfc_role": "prop",
        "wfc_on": ", ".join(map(quoted, on)),
        "wfc_density": float(f"{min(len(rests) / sum(map(ground.__getitem__, on)), _DENSEST):.2g}"),
        "wfc_spot": "middle" if max(each.offset for each in rests) < _CENTRED else "anywhere",
        "wfc_facing": "grid" if all(each.copy.turn for each in rests) else "any",
    }
    return tags if least == most == "1" else tags | {"wfc_scale": least if least == most else f"{least} to {most}"}


def _clumps(rests: Mapping[str, Sequence[Resting]], ground: Counter[str]) -> dict[str, Written]:
    """Props whose names begin alike, such as a kit's trees, share their patches if they mostly stand in groups."""
    sorts, found = defaultdict(list), dict[str, Written]()
    for piece in rests:
        sorts[next(iter(words_of(piece)), "")].append(piece)
    for word, pieces in sorts.items():
        stood = [each for piece in pieces for each in rests[piece]]
        columns = Counter(each.column for each in stood)
        near = np.mean([sum(columns[x + dx, y + dy] for dx, dy in _AROUND) - 1 for x, y in columns.elements()])
        by_chance = len(_AROUND) * (len(stood) - 1) / sum(ground[piece] for piece in {e.ground.piece for e in stood})
        if len(stood) >= _FEWEST_IN_CLUMPS and near > _CLUMPED * by_chance:
            tags = {"wfc_clump": round(float(1 - by_chance / near / 2), 1)} | ({"wfc_patch": word} if word else {})
            found |= dict.fromkeys(pieces, tags)
    return found


def _lift(rests: Sequence[Resting], surfaces: Mapping[str, Surface]) -> Written:
    """Dressing stands a prop on the ground's surface, and the example may have it sunk or raised."""
    if not surfaces.get(rests[0].copy.piece):
        return {}
    footprint, lifts = footprint_of(surfaces[rests[0].copy.piece]), []
    for each in rests[:: 1 + len(rests) // _MOST_MEASURED]:
        if ground := surfaces.get(each.ground.piece):
            foot = transformed(np.linalg.inv(each.ground.matrix) @ each.copy.matrix, footprint.pivot)
            lifts.append(foot[2] - seen_from_above(ground, foot[None, :2])[0][0])
    lift = float(np.median([each for each in lifts if np.isfinite(each)] or [0]))
    return {"wfc_lift": float(f"{lift:.3g}")} if abs(lift) > 0.01 * footprint.height else {}
