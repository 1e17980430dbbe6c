"""The pairs that were learned from samples, for the user to look through and strike out."""

from __future__ import annotations

from typing import NamedTuple

from bpy.types import Object, Scene

from wfc_engine import AdjacentModel, InputError
from wfc_engine.interface import CellShape, Mention, read_face_lists

from ..reading.source import read_source
from ..tags.properties import get_tag, set_tag


class Pair(NamedTuple):
    tile: str
    face: int
    other: str
    """As a list names it."""
    times: int


def learned_pairs(scene: Scene, generator: Object) -> list[Pair]:
    """Each seen from a tile as it is drawn. The turned copies of a pair follow from it."""
    source = read_source(scene, generator, model="ADJACENT")
    if not isinstance(source.model, AdjacentModel):
        raise InputError("Pairs are learned from samples. Choose another Source first.")
    poses, shape, pairs = source.kit.poses, source.kit.cell_shape, []
    for (axis, a, b), count in source.model.pairs.items():
        ahead = shape.axis_faces[axis]
        for near, face, far in ((a, ahead, b), (b, shape.opposite(ahead), a)):
            if poses[near].name == poses[near].tile:
                turned = len(source.kit.rotation.variants(poses[far].tile)) > 1
                other = Mention(poses[far].tile, poses[far].rotation if turned else None)
                pairs.append(Pair(poses[near].tile, face, str(other), count))
    return sorted(pairs)


def is_forbidden(tile: Object, face: int, other: str, shape: CellShape) -> bool:
    return other in _never(str(get_tag(tile, "wfc_never")), shape).get(face, [])


def set_forbidden(tile: Object, face: int, other: str, shape: CellShape, forbidden: bool) -> None:
    """It is kept in the tile's `wfc_never`, where it can be read and edited like any other."""
    set_tag(tile, "wfc_never", never_with(str(get_tag(tile, "wfc_never")), face, other, shape, forbidden))


def never_with(text: str, face: int, other: str, shape: CellShape, forbidden: bool = True) -> str:
    """A `wfc_never`, with one name added or taken out."""
    lists = _never(text, shape)
    lists[face] = [name for name in lists.get(face, []) if name != other] + [other] * forbidden
    faces_of: dict[str, list[str]] = {}
    for each, names in sorted(lists.items()):
        faces_of.setdefault(", ".join(names), []).append(shape.face_names[each])
    clauses = (f"{' '.join(faces)}: {names}" for names, faces in faces_of.items() if names)
    return "; ".join(clauses)


def _never(text: str, shape: CellShape) -> dict[int, list[str]]:
    lists = read_face_lists(text, shape)
    return {face: list(map(str, mentions)) for face, mentions in lists.items()}
