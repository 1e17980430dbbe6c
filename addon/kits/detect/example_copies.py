"""Finds which piece of the kit each object of an example is, though the two may have come from different files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from typing import Any

import numpy as np
from bpy.types import Collection, Object

from wfc_engine.base.arrays import Floats
from wfc_engine.base.text import folded
from wfc_engine.interface import MIRROR_X, Copy, transformed

from ...placing.stamps import BAKED_FROM, BAKED_MIRRORED
from ...reading.copies import children_by_parent, likenesses, stem, turn_in, undo_stance
from ...reading.evaluation import triangles_of
from ...reading.geomorphs import TILE_TYPES

_ALIKE = 2e-4
"""Of a mesh's size: more than a file's rounding, and less than a door handle."""


def read_copies(example: Collection, pieces: list[Object], sides: int) -> list[Copy]:
    """Empties that only hold others are looked into, and lamps and cameras are left out."""
    objects = sorted(set(example.all_objects), key=lambda obj: obj.name)
    kit, inside = _Kit(pieces, objects), set(objects)

    def walk(obj: Object) -> Iterator[Copy]:
        piece = kit.piece_like(obj)
        if piece:
            poses = kit.poses(obj, piece)
            pose = next((each for each in poses if turn_in(each, sides)), poses[0])
            yield Copy(obj.name, piece.name, pose, turn_in(pose, sides))
        elif _has_shape(obj):
            yield Copy(obj.name, "", np.array(obj.matrix_world, dtype=np.float64), None)
        for child in () if piece and kit.children.get(piece) else kit.children.get(obj, ()):
            yield from walk(child) if child in inside else ()

    roots = (obj for obj in objects if obj.parent not in inside or obj not in kit.children.get(obj.parent, ()))
    return [copy for obj in roots for copy in walk(obj) if np.isfinite(copy.matrix).all()]


class _Kit:
    def __init__(self, pieces: list[Object], objects: list[Object]) -> None:
        self.children = children_by_parent()
        shaped = [piece for piece in pieces if any(map(_has_shape, self._family(piece)))]
        self._by_name = {piece.name: piece for piece in shaped}
        self._likeness, self._measures = likenesses([*shaped, *objects]), cache(_measures)
        self._meshes = [piece for piece in shaped if piece.type == "MESH"]
        self._by: dict[Hashable, list[Object]] = defaultdict(list)
        for piece in shaped:
            for key in (self._likeness[piece], folded(stem(piece))):
                self._by[key].append(piece)
        self._shaped_like = cache(self._find_shaped_like)

    def piece_like(self, obj: Any) -> Object | None:
        """An exact copy comes first, then a mesh of the same shape, then the name alone."""
        if baked := self._baked_from(obj):
            return baked
        names = [str(obj.get("wfc_piece", "")), stem(obj), stem(obj.data or obj)]
        named = [piece for name in names for piece in self._by[folded(name)]]
        same = self._by[self._likeness[obj]] or (self._shaped_like(obj.data) if obj.type == "MESH" else [])
        ranked = sorted(same, key=lambda piece: (piece not in named, _paints(piece) != _paints(obj)))
        return next(iter(ranked or (named if any(map(_has_shape, self._family(obj))) else ())), None)

    def _find_shaped_like(self, mesh: Any) -> list[Object]:
        """The most alike first. Those that share a texture may differ only in where they lie on it."""
        shape, uv = self._measures(mesh)
        others = {piece: self._measures(piece.data) for piece in self._meshes}
        same = (piece for piece, other in others.items() if np.abs(other[0] - shape).max() <= _ALIKE * shape.max())
        return sorted(same, key=lambda piece: float(np.abs(others[piece][1] - uv).max()))

    def poses(self, obj: Any, piece: Object) -> list[Floats]:
        """From the piece to the object, the likelier first: an exporter may have applied the piece's own turn.

        The shapes are brought together, and not the origins, since Detect may have moved the piece's.
        """
        world, baked = np.array(obj.matrix_world, dtype=np.float64), self._baked_from(obj)
        poses = [world @ undo_stance(piece), world.copy()]
        if baked:
            poses = [world @ MIRROR_X if obj.data.get(BAKED_MIRRORED) else world]
        whole = bool(baked) or not (_has_shape(obj) and _has_shape(piece))
        theirs = self._middle(piece, whole) - np.array(piece.matrix_world.translation)
        for pose in poses:
            pose[:3, 3] = self._middle(obj, whole) - pose[:3, :3] @ theirs
        return poses

    def _baked_from(self, obj: Any) -> Object | None:
        return self._by_name.get(obj.data.get(BAKED_FROM, "")) if obj.data else None

    def _family(self, obj: Object) -> Iterator[Object]:
        yield obj
        for child in self.children.get(obj, ()):
            yield from self._family(child)

    def _middle(self, obj: Object, with_children: bool) -> Floats:
        parts = filter(_has_shape, self._family(obj)) if with_children else [obj]
        corners = np.concatenate([transformed(part.matrix_world, np.array(part.bound_box)) for part in parts])
        middle: Floats = (corners.min(axis=0) + corners.max(axis=0)) / 2
        return middle


def _has_shape(obj: Object) -> bool:
    return bool(obj.instance_collection) if obj.type == "EMPTY" else obj.type in TILE_TYPES


def _measures(mesh: Any) -> tuple[Floats, Floats]:
    """Lengths that neither the origin nor the way that faces are split can change; and the middle of its UVs."""
    triangles = triangles_of(mesh)[0]
    areas = np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).transpose(1, 0, 2)), axis=1)
    if not areas.sum() > 0:
        return np.full(7, np.nan), np.zeros(2)
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    centre = areas @ triangles.mean(axis=1) / areas.sum()
    uvs = np.zeros((len(mesh.loops), 2), np.float32)
    for layer in mesh.uv_layers[:1]:
        layer.data.foreach_get("uv", uvs.ravel())
    return np.array([*(high - low), *(centre - low), np.sqrt(areas.sum())]), (uvs.min(axis=0) + uvs.max(axis=0)) / 2


def _paints(obj: Object) -> list[str]:
    return [stem(slot.material) for slot in obj.material_slots if slot.material]
