"""Finds the faces that lie on the wall of a cell, look outwards, and are covered by the tile behind that wall."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from mathutils.geometry import tessellate_polygon

from wfc_engine import Grid, Rules
from wfc_engine.base.arrays import Bools, Floats, Ints
from wfc_engine.interface import CellSpace, covered

from ..host.meshes.arrays import MeshArrays


class _Skin(NamedTuple):
    """What a tile has on one wall of one of its cells."""

    triangles: Floats
    """`[n, 3, 2]`, about the wall's centre, on the same axes from both of its sides."""
    faces: Ints
    materials: list[Any]


class HiddenFaces:
    def __init__(
        self, shapes: Mapping[int, MeshArrays], rules: Rules, space: CellSpace, cells: Ints, tolerance: float
    ) -> None:
        """`shapes` holds the mesh of each variant that places one, about its cell's pivot."""
        self._shapes, self._space, self._tolerance = shapes, space, tolerance
        self._grid = grid = Grid(space.shape, cell=space.cell)
        self._across = [grid.across(cells, face, -1) for face in grid.cell_shape.faces]
        self._parts: dict[int, dict[int, Ints]] = {
            variant: dict(zip(*rules.parts.siblings(variant), strict=True))
            if rules.parts
            else {variant: np.zeros(3, np.intp)}
            for variant in shapes
        }
        self._placed_by = {part: variant for variant, parts in self._parts.items() for part in parts}
        self._skin, self._behind = cache(self._skin_of), cache(self._faces_behind)

    def of(self, variant: int, cells: Ints) -> Bools:
        """`[copy, face]`, for the variant's copies in `cells[n, 3]`."""
        hidden = np.zeros((len(cells), self._shapes[variant].count("FACE")), dtype=np.bool_)
        for part, step in self._parts[variant].items():
            # A big tile that wraps round the grid is shown sticking out of it.
            inside = np.flatnonzero(((cells + step >= 0) & (cells + step < self._space.shape)).all(axis=1))
            for wall, across in enumerate(self._across):
                neighbours = across[tuple((cells[inside] + step).T)]
                for neighbour in self._placed_by.keys() & set(neighbours.tolist()):
                    hidden[np.ix_(inside[neighbours == neighbour], self._behind(part, wall, neighbour))] = True
        return hidden

    def _faces_behind(self, part: int, wall: int, neighbour: int) -> Ints:
        own, other = self._skin(part, wall), self._skin(neighbour, self._grid.cell_shape.opposite(wall))
        hidden = np.zeros(len(own.faces), dtype=np.bool_)
        for material in dict.fromkeys(own.materials):
            # Glass hides only more of the same glass.
            covers = np.array([each == material or _is_opaque(each) for each in other.materials], dtype=np.bool_)
            mine = np.array([each == material for each in own.materials])
            hidden[mine] = covered(own.triangles[mine], other.triangles[covers], self._tolerance)
        return np.setdiff1d(own.faces, own.faces[~hidden])

    def _skin_of(self, part: int, wall: int) -> _Skin:
        variant, shape = self._placed_by[part], self._grid.cell_shape
        mesh, step, normal = self._shapes[variant], self._parts[variant][part], np.array(shape.normal(wall))
        centre = self._space.centres(np.array([step, step + shape.step(wall)])).mean(axis=0)
        forward = normal if shape.axis_of(wall)[1] else -normal
        first = np.array([1.0, 0, 0]) if forward[2] else np.array([0, 0, 1.0])
        points = (mesh.points[mesh.corner_points] - centre) @ np.column_stack(
            [first, np.cross(forward, first), forward]
        )
        starts = np.cumsum(mesh.face_sizes) - mesh.face_sizes
        on_wall = np.maximum.reduceat(np.abs(points[:, 2]), starts) <= self._tolerance if len(starts) else starts
        triangles, faces = [], []
        for face in np.flatnonzero(on_wall).tolist():
            ring = points[starts[face] : starts[face] + mesh.face_sizes[face]]
            if np.cross(ring, np.roll(ring, -1, axis=0))[:, 2].sum() * (forward @ normal) > 0:
                cut = tessellate_polygon([ring.tolist()])
                triangles += [ring[list(corners), :2] for corners in cut]
                faces += [face] * len(cut)
        materials = [mesh.materials[mesh.material_numbers[face]] for face in faces]
        return _Skin(np.reshape(triangles, (-1, 3, 2)), np.array(faces, dtype=np.intp), materials)


def _is_opaque(material: Any) -> bool:
    if material is None:
        return True
    nodes = material.node_tree.nodes if material.node_tree else ()
    usual = {"Alpha": 1, "Transmission": 0, "Transmission Weight": 0}
    sockets = [
        socket for node in nodes if node.type == "BSDF_PRINCIPLED" for socket in node.inputs if socket.name in usual
    ]
    return not (
        material.diffuse_color[3] < 1
        or any(node.type in {"BSDF_GLASS", "BSDF_TRANSPARENT", "BSDF_REFRACTION"} for node in nodes)
        or any(socket.is_linked or socket.default_value != usual[socket.name] for socket in sockets)
    )
