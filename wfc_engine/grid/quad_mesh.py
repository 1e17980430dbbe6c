"""How quads meet. A quad's corners run anticlockwise from its (-x, -y) one, and its sides are a cell's."""

from __future__ import annotations

from collections import deque

import numpy as np

from ..base.arrays import Floats, Ints

SIDE_STARTS = np.array([2, 1, 0, 3])
"""The corner at which each side begins, going anticlockwise. It is also the side that begins at each corner."""


def faults(points: Floats, quads: Ints) -> dict[str, Ints]:
    """For each thing that is wrong, the faces at fault."""
    starts, edges = _edges(quads)
    uses, forwards = np.bincount(edges.ravel()), np.bincount(edges.ravel(), (starts < np.roll(starts, 1, 1)).ravel())
    areas = np.linalg.norm(area_vectors(points, quads), axis=1)
    repeats = (np.diff(np.sort(quads), axis=1) == 0).any(axis=1)
    found = {
        "have no area": repeats | ~(areas > 1e-8 * np.median(areas)),
        "meet two or more others at one edge": (uses[edges] > 2).any(axis=1),
        "are flipped against a neighbour": ((uses == 2) & (forwards != 1))[edges].any(axis=1),
    }
    return {fault: np.flatnonzero(faces) for fault, faces in found.items() if faces.any()}


def area_vectors(points: Floats, quads: Ints) -> Floats:
    return np.asarray(
        np.cross(points[quads[:, 2]] - points[quads[:, 0]], points[quads[:, 3]] - points[quads[:, 1]]) / 2
    )


def links(quads: Ints) -> tuple[Ints, Ints]:
    """`[face, side]`: the face beyond, or -1; and that one's side which leads back."""
    edges = _edges(quads)[1].ravel()
    order = np.argsort(edges, kind="stable")
    twice = np.flatnonzero(edges[order[1:]] == edges[order[:-1]])
    twin = np.full(len(edges), -1)
    twin[order[twice]], twin[order[twice + 1]] = order[twice + 1], order[twice]
    beyond, back = np.divmod(twin.reshape(-1, 4), 4)
    return beyond, np.where(beyond < 0, (np.arange(4) + 2) % 4, back)


def combed(quads: Ints) -> Ints:
    """Each begun at such a corner that most neighbours agree on which way is +Y. In a regular block, all do."""
    beyond, back = (each.tolist() for each in links(quads))
    turns = [-1] * len(quads)
    """The side of each that becomes its side 0."""
    for first in range(len(quads)):
        waiting = deque([first] if turns[first] < 0 else [])
        turns[first] = max(turns[first], 0)
        while waiting:
            face = waiting.popleft()
            for side, other in enumerate(beyond[face]):
                if other >= 0 and turns[other] < 0:
                    turns[other] = (back[face][side] - side + turns[face] + 2) % 4
                    waiting.append(other)
    return np.take_along_axis(quads, (np.arange(4) - np.array(turns)[:, None]) % 4, axis=1)


def _edges(quads: Ints) -> tuple[Ints, Ints]:
    """`[face, side]`: the point at which it begins, and a number for its edge. It ends where the side before begins."""
    starts = quads[:, SIDE_STARTS].astype(np.int64)
    ends = np.roll(starts, 1, axis=1)
    keys = np.minimum(starts, ends) * (int(quads.max()) + 1) + np.maximum(starts, ends)
    return starts, np.unique(keys.ravel(), return_inverse=True)[1].reshape(-1, 4)
