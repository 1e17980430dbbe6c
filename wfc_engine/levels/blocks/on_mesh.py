"""A structure on a mesh of quads. Its layout is drawn flat and draped over the mesh, whose points are the corners."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.work import finish
from ...constraints.paths.components import flood
from ...grid.quad_grid import QuadGrid
from ...grid.quad_mesh import SIDE_STARTS
from .layouts import Fits, Layout


def draped(mesh: QuadGrid, layout: Layout, top: int, fits: Fits, margin: int = 0) -> Ints:
    """`[face]`: heights, as `Layout.heights`."""
    at = _from_above(mesh)
    # A square's corners would hang over a round mesh, so it is drawn in until it has the mesh's area.
    extent = np.ptp(at, axis=0) + 1
    size = np.maximum(np.rint(extent * min(1, (0.8 * len(at) / extent.prod()) ** 0.5)).astype(np.intp) - 2 * margin, 1)
    heights = np.pad(layout.heights(int(size[0]), int(size[1]), top, fits), 1)
    spots = np.rint(at - (at.min(axis=0) + at.max(axis=0)) / 2 + (size + 1) / 2).astype(np.intp).clip(0, size + 1)
    return _without_gaps(mesh, heights[tuple(spots.T)]) if layout.kind == "FORTRESS" else heights[tuple(spots.T)]


def _without_gaps(mesh: QuadGrid, heights: Ints) -> Ints:
    """Where two parts of a wall touch only at a corner, a face between them is built up too."""
    built, count = heights > 0, len(mesh.points)
    joined = built[:, None] & np.append(built, False)[mesh.beyond]
    faces, joins = (
        np.bincount(at, minlength=count) for at in (mesh.quads[built].ravel(), mesh.quads[:, SIDE_STARTS][joined])
    )
    for point in np.flatnonzero(faces - joins > 1).tolist():
        around = np.flatnonzero((mesh.quads == point).any(axis=1))
        gaps = [
            face for face in around if not built[face] and built[np.intersect1d(mesh.beyond[face], around)].sum() == 2
        ]
        heights[gaps[:1]] = heights[around[built[around]]].min()
    return np.asarray(heights)


def corner_numbers(mesh: QuadGrid) -> Ints:
    """`[face, 0, layer, corner]`: places in the flattened flags `[point, layer]`, in the order of `wfc_corners`."""
    layers = mesh.shape[2]
    lower = mesh.quads[:, None, None, ::-1] * (layers + 1) + np.arange(layers)[:, None]
    return np.concatenate([lower, lower + 1], axis=3)


def at_points(mesh: QuadGrid, cells: Bools) -> Bools:
    """`[point, layer]`: the corners that those cells touch."""
    flags = np.zeros((len(mesh.points), mesh.shape[2] + 1), np.bool_)
    flags.flat[corner_numbers(mesh)[cells]] = True
    return flags


def open_points(mesh: QuadGrid) -> Bools:
    """`[point]`: those on the mesh's edge."""
    flags = np.zeros(len(mesh.points), np.bool_)
    flags[mesh.quads[:, SIDE_STARTS][mesh.beyond < 0]] = True
    return flags


def peaks(mesh: QuadGrid, heights: Ints) -> Bools:
    """`[point]`: the terraces of `heights[point]` that nothing higher adjoins."""
    edges = np.stack([mesh.quads, np.roll(mesh.quads, 1, axis=1)]).reshape(2, -1)
    first, second = heights[edges]
    terraces = finish(flood(len(heights), edges[:, first == second]))
    return ~np.isin(terraces, terraces[edges[0, first < second]])


def _from_above(mesh: QuadGrid) -> Floats:
    """`[face, 2]`, in cell widths. A closed mesh is opened at its underside, by Lambert's equal-area projection."""
    at = mesh.columns_in_space()
    if (mesh.beyond < 0).any():
        return at[:, :2]
    radii = np.linalg.norm(at, axis=1, keepdims=True)
    return np.asarray(at[:, :2] * np.sqrt(2 * radii / np.maximum(radii + at[:, 2:], 1e-9)))
