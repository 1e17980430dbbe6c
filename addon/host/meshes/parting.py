"""Mends the faces that a ray tracer draws black: those that lie on one another, or are wound against their normals."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from typing import Any, NamedTuple

import bmesh
import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from wfc_engine.base.arrays import Bools, Floats, Ints
from wfc_engine.interface import first_equal_rows, steps_apart

from .arrays import MeshArrays, joined
from .tidying import tidied

_STEP = 1e-4
"""As a share of the mesh's size: far less than a pixel, and more than single precision loses 100 sizes out."""
_LEAST_LEFT = 0.1
"""Triangles that cancel all but this share of what they cover are a face and its back, and not one folded polygon."""
_MOST_IN_A_PLANE = 400
_MOST_CLASHES = 0.05
"""The share of edges whose two faces may be wound against each other. With random winding it is a half."""
_MOST_REMEMBERED = 2048


class _Faults(NamedTuple):
    miswound: bool
    moved: Ints
    """The faces that lie on others, once the winding is mended."""
    shifts: Floats
    """`[moved, 3]`"""


_remembered: dict[bytes, _Faults] = {}
"""By the mesh's contents, since every Generate reads the kit again."""


def faults_of(mesh: MeshArrays) -> _Faults:
    """Finding them is most of the work, and is done once for a mesh."""
    if (key := _digest(mesh)) not in _remembered:
        if len(_remembered) >= _MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        rewound = _rewound(mesh)
        shifts = _shifts(rewound or mesh) if len(mesh.face_sizes) else np.zeros((0, 3))
        moved = np.flatnonzero(shifts.any(axis=1))
        _remembered[key] = _Faults(rewound is not None, moved, shifts[moved])
    return _remembered[key]


def parted(mesh: MeshArrays) -> MeshArrays | None:
    """None if it is sound. A face that is changed gets points of its own, and keeps its normals."""
    faults = faults_of(mesh)
    mended = _rewound(mesh) if faults.miswound else None
    if not len(faults.moved):
        return mended
    mesh = mended or mesh
    moved = np.zeros(len(mesh.face_sizes), np.bool_)
    moved[faults.moved] = True
    corners = np.flatnonzero(np.repeat(moved, mesh.face_sizes))
    apart = _own_faces(mesh, corners, faults.moved)
    apart = replace(apart, points=apart.points + np.repeat(faults.shifts, apart.face_sizes, axis=0))
    return joined([tidied(mesh, ~moved, None), apart])


def _digest(mesh: MeshArrays) -> bytes:
    """Of all that its faults depend on."""
    shape = (mesh.points, mesh.edges, mesh.corner_points, mesh.corner_edges, mesh.face_sizes)
    arrays = (*shape, mesh.normals, mesh.material_numbers)
    digest = hashlib.sha256(repr((mesh.custom_normals, [each.shape for each in arrays])).encode())
    for each in arrays:
        digest.update(each.tobytes())
    return digest.digest()


def _rewound(mesh: MeshArrays) -> MeshArrays | None:
    imported = mesh.custom_normals and len(mesh.face_sizes) and (mesh.face_sizes == 3).all()
    return (_wound_alike(mesh) or _unfolded(mesh)) if imported else None


def _wound_alike(mesh: MeshArrays) -> MeshArrays | None:
    """An importer that drops one side of each two-sided face at random leaves normals that mean nothing. They go."""
    forwards = mesh.corner_points == mesh.edges[mesh.corner_edges, 0]
    uses, along = (np.bincount(mesh.corner_edges, each, len(mesh.edges)) for each in (None, forwards))
    if ((uses == 2) & (along != 1)).sum() <= _MOST_CLASHES * len(mesh.edges):
        return None
    corners, faces = mesh.corner_points.reshape(-1, 3), np.arange(len(mesh.face_sizes))
    faces = faces[
        (first_equal_rows(np.sort(corners, axis=1)) == faces) & (corners != np.roll(corners, 1, 1)).all(axis=1)
    ]
    scratch = bmesh.new()
    points = [scratch.verts.new(point) for point in mesh.points.tolist()]
    made = [scratch.faces.new([points[n] for n in ring]) for ring in corners[faces].tolist()]
    scratch.normal_update()
    before = np.array([face.normal for face in made])
    bmesh.ops.recalc_face_normals(scratch, faces=made)
    scratch.normal_update()
    after = np.array([face.normal for face in made], dtype=np.float32)
    scratch.free()
    order = np.where(((before * after).sum(axis=1) < 0)[:, None], [0, 2, 1], [0, 1, 2])
    flat = _own_faces(mesh, (3 * faces[:, None] + order).ravel(), faces)
    return replace(flat, smooth=np.zeros_like(flat.smooth), normals=np.repeat(after, 3, axis=0), custom_normals=False)


def _unfolded(mesh: MeshArrays) -> MeshArrays | None:
    """Some exporters cut a concave polygon as if it were convex, so that its triangles fold over and spill out."""
    triangles = mesh.points[mesh.corner_points].reshape(-1, 3, 3).astype(np.float64)
    spans = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals, size = mesh.normals.reshape(-1, 3, 3).mean(axis=1), float(np.ptp(mesh.points, axis=0).max())
    against = (spans * normals).sum(axis=1) < -0.5 * np.linalg.norm(spans, axis=1) - (_STEP * size) ** 2
    if not against.any():
        return None
    planes = np.column_stack([normals, (normals * triangles[:, 0]).sum(axis=1) / size])
    plane = first_equal_rows(np.column_stack([np.floor(planes * 499 + 0.37).astype(np.intp), mesh.material_numbers]))
    gone, corners = against.copy(), []
    for number in np.unique(plane[against]).tolist():
        faces = np.flatnonzero(plane == number)
        folded = not against[faces].all() and len(faces) <= _MOST_IN_A_PLANE
        if folded and (cut := _cut_again(triangles[faces], normals[number], _STEP * size)) is not None:
            gone[faces] = True
            corners.append(3 * faces[cut // 3] + cut % 3)
        else:
            corners.append(3 * faces[against[faces], None] + np.array([0, 2, 1]))
    every = np.concatenate(corners)
    return joined([tidied(mesh, ~gone, None), _own_faces(mesh, every.ravel(), every[:, 0] // 3)])


def _cut_again(triangles: Floats, normal: Floats, tolerance: float) -> Ints | None:
    """`[n, 3]` places among their corners: what an odd number of them cover. None if that is no plausible polygon."""
    across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    flat = triangles @ np.column_stack([across, np.cross(normal, across)]) / np.linalg.norm(across)
    same = first_equal_rows(np.rint(flat.reshape(-1, 2) / tolerance).astype(np.int64)).reshape(-1, 3)
    once = first_equal_rows(np.sort(same, axis=1)) == np.arange(len(same))
    edges = np.sort(np.stack([same[once], np.roll(same[once], -1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    used, outline = np.unique(edges[uses % 2 == 1], return_inverse=True)
    points = flat.reshape(-1, 2)[used].tolist()
    found: Any = delaunay_2d_cdt(points, outline.reshape(-1, 2).tolist(), [], 0, tolerance / 10)
    if not (found[2] and all(found[3])):
        return None
    cut = used[[sources[0] for sources in found[3]]][np.array(found[2])]
    pieces = flat.reshape(-1, 2)[cut]
    covers = _holds(flat[once], np.array([0.34, 0.35, 0.31]) @ pieces).sum(axis=0)
    areas = _turning(pieces[:, 1] - pieces[:, 0], pieces[:, 2] - pieces[:, 0])
    return cut[covers % 2 == 1] if areas[covers % 2 == 1].sum() > _LEAST_LEFT * areas[covers > 0].sum() else None


def _holds(triangles: Floats, points: Floats) -> Bools:
    """`[triangle, point]`, whichever way they are wound."""
    sides = _turning((np.roll(triangles, -1, axis=1) - triangles)[:, None], points[None, :, None] - triangles[:, None])
    holds: Bools = (sides > 0).all(axis=2) | (sides < 0).all(axis=2)
    return holds


def _turning(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _own_faces(mesh: MeshArrays, corners: Ints, faces: Ints) -> MeshArrays:
    """Faces like `faces`, of those corners, that share no points."""
    sizes, numbers = mesh.face_sizes[faces], np.arange(len(corners), dtype=np.int32)
    following = numbers + 1
    following[np.cumsum(sizes) - 1] -= sizes
    sources = {"POINT": mesh.corner_points[corners], "EDGE": mesh.corner_edges[corners], "FACE": faces}
    return MeshArrays(
        points=mesh.points[sources["POINT"]],
        edges=np.column_stack([numbers, following]),
        corner_points=numbers,
        corner_edges=numbers,
        face_sizes=sizes,
        smooth=mesh.smooth[faces],
        sharp=mesh.sharp[sources["EDGE"]],
        seams=mesh.seams[sources["EDGE"]],
        material_numbers=mesh.material_numbers[faces],
        materials=mesh.materials,
        normals=mesh.normals[corners],
        custom_normals=mesh.custom_normals or bool(mesh.smooth[faces].any()),
        layers={layer: values[sources.get(layer.domain, corners)] for layer, values in mesh.layers.items()},
    )


def _shifts(mesh: MeshArrays) -> Floats:
    """`[face, 3]`"""
    points, corners, sizes = mesh.points.astype(np.float32).astype(np.float64), mesh.corner_points, mesh.face_sizes
    faces = np.repeat(np.arange(len(sizes)), sizes - 2)
    first = (np.cumsum(sizes) - sizes)[faces]
    second = np.arange(len(faces)) + 2 * faces + 1
    fans = points[corners[np.column_stack([first, second, second + 1])]]
    steps, normals = np.zeros(len(sizes), dtype=np.intp), np.zeros((len(sizes), 3))
    np.add.at(normals, faces, spans := np.cross(fans[:, 1] - fans[:, 0], fans[:, 2] - fans[:, 0]))
    # The fan of a concave face reaches outside it.
    convex = ~np.isin(faces, faces[(spans * normals[faces]).sum(axis=1) < 0])
    np.maximum.at(steps, faces[convex], steps_apart(fans[convex], faces[convex]))
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    shifts: Floats = (normals * steps[:, None] * _STEP * np.ptp(points, axis=0).max()).astype(np.float32)
    return shifts
