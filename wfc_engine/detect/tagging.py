"""From labelled faces and mesh symmetry to tags that agree with one another, and with the user's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..geometry.surface import Surface
from ..grid.cell_shape import SQUARE, CellShape
from ..problem.sockets import AIR, Socket, turned
from ..rotation.group import Rotation, generated_by
from ..rotation.letters import LETTERS
from ..tiles.names import quoted
from ..tiles.socket_tags import SOCKET_TAGS, sockets_text
from ..tiles.spans import ONE_CELL, Span, face_sources, outer_faces
from ..tiles.tileset import TileSet
from .measure.cell_plan import KitCell
from .measure.pieces import Piece
from .mesh_symmetry import Shape

Written = dict[str, Any]

_LETTER_OF = {generated_by(rotations): letter for letter, rotations in LETTERS.items()}
_SPREAD_BY_SYMMETRY = {"wfc_symmetry", "wfc_becomes", "wfc_geomorph"}


@dataclass(eq=False)
class Tile:
    piece: Piece
    surface: Surface
    """About the middle of the first cell's floor, in cell widths."""
    cell: KitCell
    span: Span
    sockets: tuple[Socket, ...]
    """One for each outer face."""

    @cached_property
    def shape(self) -> Shape:
        middle = ((self.span.x - 1) / 2, (self.span.y - 1) / 2, 0)
        return Shape(self.surface.about(middle), self.cell.shape.sides)

    def turned(self, rotation: Rotation) -> tuple[Span, tuple[Socket, ...]]:
        sources = face_sources(self.span, self.cell.shape, rotation)
        return self.span.turned(rotation), tuple(turned(self.sockets[source], rotation) for source in sources)

    @cached_property
    def symmetry(self) -> frozenset[Rotation]:
        """What leaves both the mesh and the sockets unchanged."""
        oblong = self.cell.unit[0] != self.cell.unit[1]
        same = (g for g in self.shape.symmetry if not (oblong and g.degrees % 180))
        return frozenset(g for g in same if self.turned(g) == (self.span, self.sockets))


def tag_tiles(tiles: Sequence[Tile], users: TileSet, weights: Mapping[Piece, float]) -> dict[str, Written]:
    """`users` is compiled from the user's tags alone. None of those is among the tags returned."""
    written = {tile: _tags(tile, users, weights[tile.piece]) for tile in tiles}
    # A family shares its sockets, weight and lists, so a piece that the user has tagged or named stays out of any.
    named = named_by(users)
    free = [t for t in tiles if len(t.surface) and set(t.piece.own) <= {"wfc_tile"} and t.piece.name not in named]
    for head, copies in _families(free).items():
        clauses = [f"{move}: {quoted(copy.piece.name)}" for move, copy in copies.items()]
        written[head]["wfc_becomes"] = "; ".join(filter(None, [written[head].get("wfc_becomes"), *clauses]))
        # The family has one weight, and should be as common as its pieces would be apart.
        written[head]["wfc_weight"] = round(weights[head.piece] * (1 + len(copies)), 4)
        for copy in copies.values():
            del written[copy]["wfc_weight"]
    return {t.piece.name: {k: v for k, v in tags.items() if k not in t.piece.own} for t, tags in written.items()}


def _tags(tile: Tile, users: TileSet, weight: float) -> Written:
    name, shape, own = tile.piece.name, tile.cell.shape, tile.piece.own
    tags: Written = {"wfc_tile": 1, "wfc_weight": weight}
    if tile.span != ONE_CELL:
        tags["wfc_span"] = " ".join(map(str, tile.span))
    family = users.rotation.family(name)
    if len(family.poses) > 1 or len(family.symmetry) > 1:
        # The user's word on symmetry stands: one tile speaks for the family, and its sockets are made to agree.
        stated = {tag for kin in family.poses for tag in _stated(users, kin)}
        if name != next(iter(family.poses)):
            return {"wfc_tile": 1}
        views = [sockets for span, sockets in map(tile.turned, family.symmetry) if span == tile.span]
        tags |= _socket_tags([frozenset().union(*alike) for alike in zip(*views, strict=True)], tile)
        return {tag: value for tag, value in tags.items() if tag not in stated}
    tags |= _socket_tags(tile.sockets, tile)
    if "wfc_geomorph" in own:
        del tags["wfc_sides"]
    if _SPREAD_BY_SYMMETRY.isdisjoint(own) and not _lists_tell_poses_apart(users, name):
        tags |= _symmetry_tags(name, tile.symmetry, shape)
    return tags


def _stated(users: TileSet, tile: str) -> set[str]:
    tags = users.tags[tile]
    return {f"wfc_{tag}" for tag in ("sides", "top", "bottom", "weight", "span") if getattr(tags, tag) is not None}


def _socket_tags(sockets: Sequence[Socket], tile: Tile) -> Written:
    ring, area = tile.span.ring(tile.cell.shape), tile.span.x * tile.span.y
    count = len(outer_faces(tile.span, tile.cell.shape)) - 2 * area
    parts = [(sockets[:count], ring), (sockets[count:-area], area), (sockets[-area:], area)]
    tags = {tag: sockets_text(*part) for tag, part in zip(SOCKET_TAGS, parts, strict=True)}
    return {"wfc_sides": tags["wfc_sides"]} if tile.cell.flat and set(sockets[count:]) == {AIR} else tags


def _symmetry_tags(name: str, symmetry: frozenset[Rotation], shape: CellShape) -> Written:
    if shape is SQUARE:
        return {"wfc_symmetry": _LETTER_OF[symmetry]}
    needed: list[Rotation] = []
    for rotation in sorted(symmetry):
        if rotation not in generated_by(needed):
            needed.append(rotation)
    return {"wfc_becomes": "; ".join(f"{rotation}: {quoted(name)}" for rotation in needed)} if needed else {}


def _lists_tell_poses_apart(users: TileSet, name: str) -> bool:
    """A symmetry would carry the tile's lists to other faces, and widen those that name one pose of it."""
    for tile, tags in users.tags.items():
        for lists in filter(None, (tags.neighbors, tags.never)):
            sides = {tuple(lists.get(side, [None])) for side in range(users.cell_shape.sides)}
            posed = {mention.tile.lower() for mentions in lists.values() for mention in mentions if mention.rotation}
            if name.lower() in posed or (tile == name and (posed or len(sides) > 1)):
                return True
    return False


def named_by(users: TileSet) -> set[str]:
    """The tiles that the user's lists and wfc_becomes speak of."""
    lists = [each for tags in users.tags.values() for each in (tags.neighbors, tags.never) if each]
    listed = {users.names.resolve(mention).tile for each in lists for names in each.values() for mention in names}
    return listed | {tile for tile in users.tags if len(users.rotation.family(tile).poses) > 1}


def _families(tiles: Sequence[Tile]) -> dict[Tile, dict[Rotation, Tile]]:
    """For each tile that has turned or mirrored copies, one copy for each other pose. Plain duplicates are none."""
    families: dict[Tile, dict[Rotation, Tile]] = {}
    for tile in tiles:
        for head, copies in families.items():
            move = head.shape.move_to(tile.shape)
            if move and head.turned(move) == (tile.span, tile.sockets) and head.symmetry == head.shape.symmetry:
                if tile.symmetry != {move.inverse().then(same).then(move) for same in head.symmetry}:
                    continue  # they are alike only just within the tolerance
                if move not in head.symmetry and all(
                    move.then(other.inverse()) not in head.symmetry for other in copies
                ):
                    copies[move] = tile
                break
        else:
            families[tile] = {}
    return {head: copies for head, copies in families.items() if copies}
