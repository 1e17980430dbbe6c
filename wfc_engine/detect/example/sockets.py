"""The sockets that follow from an example. Two faces that it joins are one socket, and nothing else makes them so."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...problem.sockets import Label, socket_text
from ...tiles.borders import SIDES, Border
from ...tiles.names import quoted
from ...tiles.tileset import TileSet
from ..tagging import Written
from .borders import Outside, close_borders
from .faces import Faces, is_end
from .gaps import Gap, Gaps
from .layout import Layout
from .merging import Naming


class Taught(NamedTuple):
    tags: dict[str, Written]
    """The sockets of each tile, and all the tags of the invisible ones."""
    gaps: dict[str, int]
    """The invisible tiles, and how many cells of the example each stands for."""
    borders: dict[str, Border]


def teach_sockets(
    layout: Layout,
    kit: TileSet,
    own: Mapping[str, Mapping[str, Any]],
    keep: tuple[bool, bool],
    gap_names: Iterator[str],
) -> Taught:
    faces = Faces(kit, own, {tile.piece for tile, _ in layout.parts.values()}, keep)
    for cell, side, other in layout.joins():
        near, ours = faces.shown(layout.faces[cell, side])
        far, theirs = faces.shown(layout.faces[other, kit.cell_shape.opposite(side)])
        faces.merges[is_end(near)].join(ours, theirs)
        near.times += 1
        far.times += 1
    gaps = Gaps(layout, faces)
    faces.guess_the_unseen()
    outside, stacks = close_borders(layout, faces, gaps), layout.grid.shape[2] > 1

    first = [[(gap.own[end], "inside" if n else "air") for n, gap in enumerate(gaps.kinds)] for end in (0, 1)]
    namings = faces.namings({False: first[0], True: [*first[1], (outside.ground, "ground")]})
    tags = {tile: faces.tags(tile, namings, stacks) for tile in kit.tags}
    has_sky = stacks and faces.merges[True].find(gaps.kinds[0].own[True]) in map(faces.merges[True].find, outside.top)
    named = {name: gap for gap, name in zip(gaps.kinds, gap_names, strict=False) if gap.regions or has_sky}
    tags |= {name: _gap_tags(gap, namings) for name, gap in named.items()}
    counts = {name: max(int(gaps.cells(gap).sum()), 1) for name, gap in named.items()}
    borders = _borders(outside, namings, stacks)
    if stacks and not all(keep):
        # By its socket a roof could lie on the ground too, where it has no wall to end on and so covers the whole map.
        lowest = {tile.piece for (_, _, z), (tile, _) in layout.parts.items() if z == 0}
        lowest |= {name for name, gap in named.items() if gaps.cells(gap)[..., 0].any()}
        borders["-z"] = Border(tiles=", ".join(map(quoted, sorted(lowest))))
    return Taught(tags, counts, borders)


def _gap_tags(gap: Gap, namings: tuple[Naming, Naming]) -> Written:
    sides, ends = (socket_text(namings[end](gap.labels(end))) for end in (False, True))
    return {"wfc_sides": sides, "wfc_top": ends, "wfc_bottom": ends, "wfc_invisible": 1, "wfc_treatment": "unchanged"}


def _borders(outside: Outside, namings: tuple[Naming, Naming], stacks: bool) -> dict[str, Border]:
    presented: dict[str, set[Label] | None] = dict.fromkeys(SIDES[2:], outside.sides)
    presented |= {"-z": outside.bottom, "+z": outside.top} if stacks else {}
    return {side: Border(socket_text(namings["z" in side](labels))) for side, labels in presented.items() if labels}
