"""The outer faces of seated pieces, each with its profile."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Cell, Floats
from ...geometry.surface import Surface
from ...rotation.group import Rotation, allowed_group
from ...tiles.spans import ONE_CELL, Span, outer_faces
from ..measure.cell_plan import FLUSH, NOISE, KitCell
from ..measure.pieces import Piece, Seat
from ..measure.winding import facing_out
from .buried import lies_in_solid, united
from .matching import Catalogue, Match
from .profile import UNPAINTED, Profile, cut, face_axes, polygon

Catalogues = dict[bool, Catalogue]
"""For sides, and for tops and bottoms. A whole kit shares them, so no two profiles are compared twice."""
Kind = tuple[bool, int]
"""Whether it is of sides, and its number in that catalogue."""
_NARROW = 0.015
"""Of a cell's width: the widest gap beside a tile that is taken for sloppiness."""
_LOWEST_WALL = 0.2
"""Of a cell's width. In a kit that stacks, anything lower may be eaves that stop short on purpose."""


@dataclass(eq=False)
class Face:
    piece: Piece
    surface: Surface
    """About the middle of the first cell's floor, in cell widths."""
    cell: KitCell
    span: Span
    at: Cell
    direction: int
    catalogues: Catalogues

    def __post_init__(self) -> None:
        self.outline = self.section(0)
        self.profile = self.outline
        """What is compared. It starts as the outline, and is made plainer step by step."""

    @property
    def is_side(self) -> bool:
        return self.direction < self.cell.shape.sides

    def section(self, depth: float, overhang: bool = True) -> Profile:
        """The cut at some depth behind the face. `overhang` is whatever goes on through it."""
        section = cut(self.surface, self._axes, self._centre - depth * self._axes[:, 2])
        section = united(section if overhang else section.only(~section.through))
        for outwards, limit in self.borders():
            beside = np.rint(self._axes[:, :2] @ (outwards.real, outwards.imag)) + self.at
            if (beside >= 0).all() and (beside < self.span).all() and self.span != ONE_CELL:
                section = section.before(outwards, limit)  # the rest belongs to the big tile's next cell
            # Along the border lie the tile's other faces, whose paint is hidden unless they look up.
            hidden = section.along(outwards, limit) & (np.diff(section.lines.real)[:, 0] > -FLUSH)
            if self.is_side and hidden.any():
                section = replace(section, paints=np.where(hidden, UNPAINTED, section.paints))
        return section

    def solid_outline(self) -> Profile | None:
        """The whole face, if it lies behind a surface that has no back."""
        if self.cell.flat or not lies_in_solid(self.surface, self._axes, self._centre):
            return None
        if self.is_side:
            return polygon(
                self.cell.half_side * np.array([1, 1, -1, -1]) + 0.5j * self.cell.height * np.array([-1, 1, 1, -1])
            )
        sides = self.cell.shape.sides
        middles = np.array([outwards for outwards, _ in self.borders()[::-1]])
        return polygon(middles * np.exp(1j * np.pi / sides) / (2 * np.cos(np.pi / sides)))

    def borders(self) -> list[tuple[complex, float]]:
        """The face's edges: the way out through each, and how far it is."""
        shape, half_side, half_height = self.cell.shape, self.cell.half_side, self.cell.height / 2
        if not self.is_side:
            return [(complex(*shape.normal(side)[:2]), 0.5) for side in range(shape.sides)]
        return [(1, half_side), (-1, half_side), *([] if self.cell.flat else [(1j, half_height), (-1j, half_height)])]

    @property
    def _centre(self) -> Floats:
        height = 0 if self.cell.flat else self.cell.height
        middle = (np.array(self.at) + np.array([0, 0, 0.5])) * (1, 1, height)
        centre: Floats = middle + (0.5 if self.is_side else height / 2) * self._axes[:, 2]
        return centre

    @cached_property
    def _axes(self) -> Floats:
        return face_axes(self.cell.shape, self.direction)


def faces_of(seats: Mapping[Piece, Seat], cell: KitCell) -> list[Face]:
    """Each piece's in the order of its tags. In a flat kit only the sides count."""
    shape, faces = cell.shape, []
    catalogues = {True: Catalogue(allowed_group(1, True)), False: Catalogue(allowed_group(shape.sides, True))}
    for piece, seat in seats.items():
        surface = facing_out(piece.surface).about(seat.middle, cell.unit)
        surface = _without_gaps(surface, cell) if seat.span[:2] == (1, 1) and len(surface) else surface
        outer = [(at, face) for at, face in outer_faces(seat.span, shape) if face < shape.sides or not cell.flat]
        faces += [Face(piece, surface, cell, seat.span, at, face, catalogues) for at, face in outer]
    return faces


def _without_gaps(surface: Surface, cell: KitCell) -> Surface:
    """A tile that is a little narrow, or ragged, on every side is drawn out to its cell."""
    normals = np.array([cell.shape.normal(side) for side in range(cell.shape.sides)])
    shortfalls = np.array([0.5 - surface.along(normal).T for normal in normals])
    gaps = shortfalls.min(axis=(1, 2))
    # On a tile that is exactly flush, what lies just short of a side is a bevel.
    if gaps.max() > _NARROW or gaps.min() < -NOISE or np.abs(gaps).max() < FLUSH / 100:
        return surface
    at_side = shortfalls <= gaps[:, None, None] + NOISE
    if not cell.flat and np.ptp(surface.triangles[at_side.any(axis=0), 2]) < _LOWEST_WALL:
        return surface
    moves = shortfalls * at_side
    sloppy = (np.abs(moves) > FLUSH / 4).sum() > at_side.sum() / 3
    return replace(surface, triangles=surface.triangles + np.moveaxis(moves, 0, 2) @ normals) if sloppy else surface


class Kinds:
    """Faces sorted by their profiles as they are now: sides among sides, and tops with bottoms."""

    def __init__(self, faces: Sequence[Face], painted: bool = True) -> None:
        self._catalogues = faces[0].catalogues if faces else {}
        self.matches = {face: match_of(face, face.profile if painted else face.profile.unpainted) for face in faces}
        self.members: dict[Kind, list[Face]] = {}
        for face in faces:
            self.members.setdefault(self.of(face), []).append(face)

    def of(self, face: Face) -> Kind:
        return face.is_side, self.matches[face].kind

    def profile(self, kind: Kind) -> Profile:
        """In the pose that counts as unturned."""
        return self._catalogues[kind[0]].firsts[kind[1]]

    def group(self, kind: Kind) -> Sequence[Rotation]:
        return self._catalogues[kind[0]].group

    def symmetry(self, kind: Kind) -> frozenset[Rotation]:
        return self._catalogues[kind[0]].symmetries[kind[1]]

    def can_meet(self, kind: Kind) -> bool:
        """Whether any face of the kind has a counterpart, without mirroring."""
        faces = self.members[kind]
        if kind[0]:
            return len(self.symmetry(kind)) > 1 or len({self.matches[f].pose for f in faces}) > 1
        return len({face.direction for face in faces}) > 1

    def islands(self, through_air: bool) -> list[set[Piece]]:
        """The groups of pieces that can be joined to one another, the largest first."""
        groups: dict[Piece, set[Piece]] = {face.piece: {face.piece} for face in self.matches}
        for kind, faces in self.members.items():
            if (through_air or len(faces[0].profile)) and (kind[0] or self.can_meet(kind)):
                joined = set().union(*(groups[piece] for piece in pieces_of(faces)))
                groups.update(dict.fromkeys(joined, joined))
        return sorted({id(group): group for group in groups.values()}.values(), key=len, reverse=True)


def match_of(face: Face, profile: Profile) -> Match:
    return face.catalogues[face.is_side].add(profile)


def pieces_of(faces: Iterable[Face]) -> set[Piece]:
    return {face.piece for face in faces}
