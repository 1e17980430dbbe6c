"""A town's shape on a mesh of quads. A street goes straight across each face, and so bends as the rows do."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance
from ...base.work import finish
from ...constraints.paths.components import flood
from ...grid.quad_grid import QuadGrid
from .blocks import Junctions, most_cells
from .net import Net

_TRIES = 40
_SMALLEST = 4
"""Faces between streets."""

Street = list[tuple[int, int]]
"""Faces, each with a side by which the street leaves it."""


class Ward(NamedTuple):
    """A block of any shape."""

    faces: Ints

    @property
    def within(self) -> tuple[Ints, int]:
        return self.faces[:, None], 0

    @property
    def area(self) -> int:
        return len(self.faces)

    @property
    def key(self) -> tuple[int, ...]:
        return int(self.faces.min()), self.area


def lay_crooked_streets(net: Net, seed: int, size: int, spread: float, central: Floats, has: Junctions) -> list[Ward]:
    """As `lay_streets`. Each new street cuts a ward as evenly as it can."""
    mesh = cast(QuadGrid, net.grid)
    left, wards = deque(_parts(mesh, np.flatnonzero(mesh.inside[:, 0, 0]))), []
    while left:
        faces = left.popleft()
        most = most_cells(size, float(chance(seed, "block", Ward(faces).key)), central[faces].mean())
        cut = len(faces) > most and (has.forks or not net.ways.any()) and _best_cut(net, mesh, faces, seed, has)
        if not cut:
            wards.append(Ward(faces))
            continue
        for face, side in cut[0]:
            net.link((face, 0), side)
        left += cut[1]
    wards.sort(key=lambda ward: -central[ward.within].mean())
    before = np.cumsum([0, *(ward.area for ward in wards)])
    wards = wards[: max(1, int((before[:-1] < spread * before[-1]).sum()))]
    _keep_round(net, mesh, wards)
    return [_from_outside_in(mesh, ward.faces) for ward in wards]


def _best_cut(net: Net, mesh: QuadGrid, faces: Ints, seed: int, has: Junctions) -> tuple[Street, list[Ints]] | None:
    ways, best, found = net.ways[:, 0], 0.0, None
    forks = np.append(sum(ways >> side & 1 for side in net.sides) > 2, False)
    # Junctions side by side would be a slab of tarmac.
    barred = ~forks[:-1] & forks[mesh.beyond].any(axis=1)
    draws = chance(seed, "street", [(face, axis, len(faces)) for face in faces.tolist() for axis in (0, 1)])
    for tried, number in enumerate(np.argsort(draws)[: 10 * _TRIES].tolist()):
        if found and tried >= _TRIES:
            break
        street = list(_straight_on(mesh, ways, int(faces[number // 2]), number % 2))
        along, sides = np.array(street).T
        ahead = mesh.beyond[along, sides]
        ends = [end for end in ahead.tolist() if end >= 0 and ways[end]]
        paved = np.append(ways > 0, False)
        paved[along] = True
        flanks = mesh.beyond[along[:, None], (sides[:, None] + (1, 3)) % 4]
        joins = set(zip(along.tolist(), ahead.tolist(), strict=True))
        crowded = any((flanks[row, n], along[row]) not in joins for row, n in np.argwhere(paved[flanks]))
        crosses = [end for end in ends if forks[end]]
        if crowded or barred[ends].any() or (crosses and not has.crossroads) or ways.any() > bool(ends):
            continue
        parts = _parts(mesh, faces[~paved[faces]])
        least = min(map(len, parts), default=0) if len(parts) > 1 else _SMALLEST
        worth = least / len(street) ** 0.5 * (1 + len(crosses)) * (1 + (flanks >= 0).mean()) ** 4
        if least >= _SMALLEST and worth > best:
            best, found = worth, (street, parts)
    return found


def _straight_on(mesh: QuadGrid, ways: Ints, start: int, axis: int) -> Iterator[tuple[int, int]]:
    """Both ways, as far as a road, the edge, or itself."""
    seen = set[int]()
    for face, side in ((start, axis), (start, axis + 2)):
        seen.discard(start)
        while face >= 0 and not ways[face] and face not in seen:
            yield face, side
            seen.add(face)
            face, side = int(mesh.beyond[face, side]), (int(mesh.backs[face, side]) + 2) % 4


def _parts(mesh: QuadGrid, faces: Ints) -> list[Ints]:
    """Those of the rising `faces` that hang together."""
    own, side = np.nonzero(np.isin(mesh.beyond[faces], faces))
    part = finish(flood(len(faces), np.stack([own, faces.searchsorted(mesh.beyond[faces[own], side])])))
    return [faces[part == number] for number in np.unique(part)]


def _keep_round(net: Net, mesh: QuadGrid, wards: list[Ward]) -> None:
    """Takes up the streets of the open country, but for those that lead out of the town."""
    corners: Bools = np.zeros(len(mesh.points), np.bool_)
    corners[mesh.quads[np.concatenate([ward.faces for ward in wards])]] = True
    net.ways[~corners[mesh.quads].any(axis=1)] = 0
    net.ways &= net.answered(net.ways, outside=1)


def _from_outside_in(mesh: QuadGrid, faces: Ints) -> Ward:
    """In such an order that the middle one is the deepest, since a square has its monument there."""
    at = mesh.centres[faces]
    outwards = faces[np.argsort(np.linalg.norm(at - at.mean(axis=0), axis=1), kind="stable")]
    return Ward(np.concatenate([outwards[1::2][::-1], outwards[::2]]))
