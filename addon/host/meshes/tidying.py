"""Drops faces from a mesh and welds its points, and leaves it valid."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wfc_engine.base.arrays import Bools, Ints
from wfc_engine.interface import first_equal_rows

from .arrays import MeshArrays


def tidied(mesh: MeshArrays, faces: Bools, welds: Ints | None) -> MeshArrays:
    """Only those faces are kept. `welds` gives, for each point, the one that takes its place."""
    face_of = np.repeat(np.arange(len(faces)), mesh.face_sizes)
    point_for, edge_for = np.arange(len(mesh.points)), np.arange(len(mesh.edges))
    if welds is not None:
        point_for = _without_collapses(mesh, welds, face_of)
        edge_for = first_equal_rows(np.sort(point_for[mesh.edges], axis=1))
        faces = _without_doubles(faces, point_for[mesh.corner_points], mesh.face_sizes)
    corners, ends = faces[face_of], point_for[mesh.edges]
    loose = ~_marked(mesh.corner_edges, len(ends)) & (ends[:, 0] != ends[:, 1])
    edges = _marked(edge_for[np.concatenate([mesh.corner_edges[corners], np.flatnonzero(loose)])], len(ends))
    points = _marked(ends[edges], len(point_for))
    kept = {"POINT": points, "EDGE": edges, "FACE": faces, "CORNER": corners}
    point_number, edge_number = (np.cumsum(flags, dtype=np.int32) - 1 for flags in (points, edges))
    return replace(
        mesh,
        points=mesh.points[points],
        edges=point_number[ends[edges]],
        corner_points=point_number[point_for[mesh.corner_points[corners]]],
        corner_edges=edge_number[edge_for[mesh.corner_edges[corners]]],
        face_sizes=mesh.face_sizes[faces],
        smooth=mesh.smooth[faces],
        sharp=_marked(edge_for[mesh.sharp], len(edges))[edges],
        seams=_marked(edge_for[mesh.seams], len(edges))[edges],
        material_numbers=mesh.material_numbers[faces],
        normals=mesh.normals[corners],
        layers={layer: values[kept[layer.domain]] for layer, values in mesh.layers.items()},
    )


def _marked(numbers: Ints, count: int) -> Bools:
    flags = np.zeros(count, dtype=np.bool_)
    flags[numbers] = True
    return flags


def _without_collapses(mesh: MeshArrays, welds: Ints, face_of: Ints) -> Ints:
    """A face may not have one point twice, so two of its own that would be welded stay as they are."""
    firsts = first_equal_rows(np.column_stack([face_of, welds[mesh.corner_points]]))
    doubled = mesh.corner_points[np.bincount(firsts, minlength=len(firsts))[firsts] > 1]
    welds = welds.copy()
    welds[doubled] = doubled
    return welds


def _without_doubles(faces: Bools, corner_points: Ints, sizes: Ints) -> Bools:
    """Two faces may not have the same points."""
    faces, starts = faces.copy(), np.cumsum(sizes) - sizes
    for size in np.unique(sizes).tolist():
        alike = np.flatnonzero(faces & (sizes == size))
        firsts = first_equal_rows(np.sort(corner_points[starts[alike, None] + np.arange(size)], axis=1))
        faces[alike] = firsts == np.arange(len(alike))
    return faces
