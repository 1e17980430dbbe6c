"""Works out the tags that give a face another socket, or a socket another name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ...base.errors import InputError, did_you_mean, listing, tag_error
from ...grid.cell_shape import CellShape
from ...problem import sockets
from ...problem.sockets import AIR, Label, Socket, read_one_socket
from ...rotation.families import symmetries_of
from ...rotation.group import IDENTITY, turned_faces
from ..names import Mention
from ..socket_tags import SOCKET_TAGS, sockets_text
from ..spans import CellFace, outer_faces
from ..tileset import TileSet
from .pairs import move_to

Edits = dict[str, dict[str, str]]
"""For each tile, the new text of some tags. No text deletes a tag."""


def drawn_sockets(kit: TileSet, tile: str) -> dict[CellFace, Socket]:
    """On each outer face of a tile as it stands, inherited or its own."""
    parts = {kit.drawn_cells[number]: kit.faces[number] for number in kit.numbers(Mention(tile, IDENTITY))}
    return {(cell, face): parts[cell].sockets[face] for cell, face in outer_faces(kit.spans[tile], kit.cell_shape)}


def label_names(kit: TileSet) -> list[str]:
    return sorted({label.name for faces in set(kit.rules.sockets or ()) for socket in faces for label in socket})


def painted(kit: TileSet, variant: int, face: int, text: str) -> Edits:
    """Faces that the tile's symmetry makes alike are painted together."""
    shape, tile = kit.cell_shape, kit.poses[variant].tile
    span, family, back = kit.spans[tile], kit.rotation.family(tile), move_to(kit, tile, variant).inverse()
    socket = sockets.turned(read_one_socket(text, shape, vertical=face >= shape.sides), back)
    cell, face = kit.drawn_cells[variant], turned_faces(back, shape)[face]
    tag, drawn = _tag_of(face, shape), drawn_sockets(kit, tile)
    if tag == "wfc_sides" and any(kin in kit.geomorphs for kin in family.poses):
        raise tag_error(tile, "wfc_geomorph", "its sides come from its code. Change the code instead.")
    for same in (*symmetries_of(family, tile), IDENTITY):
        drawn[span.moved(cell, same), turned_faces(same, shape)[face]] = sockets.turned(socket, same)
    offered = [each for (_, on), each in drawn.items() if _tag_of(on, shape) == tag]
    return {kin: {tag: _text(kit, tile, tag, offered) if kin == tile else ""} for kin in family.poses}


def renamed(kit: TileSet, old: str, new: str, tiles: Iterable[str]) -> Edits:
    """On those tiles and their turned copies. A name that is in use already merges the two sockets."""
    rename, edits = renamer(old, new, kit.cell_shape), Edits()
    for family in dict.fromkeys(map(kit.rotation.family, tiles)):
        coded = any(tile in kit.geomorphs for tile in family.poses)
        for tag in SOCKET_TAGS[coded:]:
            stated: Mapping[str, tuple[Socket, ...] | None]
            stated = {tile: getattr(kit.tags[tile], tag.removeprefix("wfc_")) for tile in family.poses}
            if not any(stated.values()):
                stated = {next(iter(family.poses)): (AIR,)}
            for tile, before in stated.items():
                if before and (after := tuple(map(rename, before))) != before:
                    edits.setdefault(tile, {})[tag] = _text(kit, tile, tag, list(after))
    if not edits:
        name, known = _read_label(old, kit.cell_shape).name, label_names(kit)
        if name in known:
            raise InputError(f"Renaming '{old}' to '{new}' would change no tag of these tiles.")
        hint = did_you_mean(name, known) or f" The sockets are {listing(known)}."
        raise InputError(f"No tile has the socket '{old}'.{hint}")
    return edits


def renamer(old: str, new: str, shape: CellShape) -> Callable[[Socket], Socket]:
    """`wall` to `cliff` keeps each label's hand or turn. `wall>` to `cliff<` swaps it, and to `cliff` drops it."""
    source, target = _read_label(old, shape), _read_label(new, shape)
    if (target.hand and not source.hand) or (target.orientation and not source.orientation):
        raise InputError(f"'{old}' does not say which way each face would point as '{new}'. Use '{target.name}'.")

    def rename(label: Label) -> Label:
        if label.name != source.name:
            return label
        if source.hand:
            return {source: target, source.partner(): target.partner()}.get(label, label)
        if source.orientation:
            return target.turned(source.orientation.inverse().then(label.orientation)) if label.orientation else label
        return replace(label, name=target.name)

    return lambda socket: frozenset(map(rename, socket))


def _read_label(text: str, shape: CellShape) -> Label:
    label, *more = read_one_socket(text, shape, vertical="!" in text)
    if more:
        raise InputError(f"'{text}' is several labels. Rename one at a time.")
    return label


def _tag_of(face: int, shape: CellShape) -> str:
    return SOCKET_TAGS[max(0, face - shape.sides + 1)]


def _text(kit: TileSet, tile: str, tag: str, offered: list[Socket]) -> str:
    in_a_layer = kit.spans[tile].ring(kit.cell_shape) if tag == "wfc_sides" else len(offered)
    return sockets_text(offered[:1] if len(set(offered)) == 1 else offered, in_a_layer)
