"""Reads one tile's raw tags into plain data. Nothing here knows of other tiles."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from ..base.errors import InputError, closest, did_you_mean, listing, tag_error
from ..base.text import folded, visible
from ..grid.cell_shape import CellShape
from ..problem.sockets import Socket
from ..rotation.group import Rotation, require_fit
from ..rotation.letters import LETTERS, hexagon_letter_error, read_letter
from ..rotation.tile_rotation import read_treatment
from .geomorph_codes import TypedCode, read_code
from .names import Mention, read_mention, split_outside_quotes
from .piece_tags import blocks, dressing, ground, roles, roofs, streets, walls
from .piece_tags.values import FLAGS, flag, number
from .socket_tags import read_end, read_sides
from .spans import ONE_CELL, Span, read_span

FaceLists = dict[int, list[Mention]]

_ALIASES = {"wfc_neighbours": "wfc_neighbors"}
_FACE_ALIASES = {"top": "+z", "bottom": "-z", "x": "+x", "y": "+y", "z": "+z"}


@dataclass(frozen=True)
class Tags:
    """None stands for a tag that is not set."""

    tile: bool = True
    weight: float | None = None
    sides: tuple[Socket, ...] | None = None
    top: tuple[Socket, ...] | None = None
    bottom: tuple[Socket, ...] | None = None
    neighbors: FaceLists | None = None
    never: FaceLists | None = None
    symmetry: str = "F"
    becomes: tuple[tuple[Rotation, str], ...] = ()
    treatment: str | None = None
    invisible: bool | None = None
    geomorph: TypedCode | None = None
    span: Span | None = None
    piece: Mapping[str, Any] = field(default_factory=dict)
    """The tags of `piece_tags` that are set, without their `wfc_`."""

    @property
    def role(self) -> str:
        return str(self.piece.get("role", "tile"))


def tag_name(key: object) -> str | None:
    """The proper spelling of a key that is, or tries to be, a tag. None for other properties."""
    return _tag_name(str(key))


@lru_cache(maxsize=1024)
def _tag_name(key: str) -> str | None:
    name = re.sub(r"[\s_.-]+", "_", visible(key).strip().lower())
    if f"wfc_{name.removeprefix('wfc')}" in (*TAG_NAMES, *_ALIASES) and name.startswith("wfc"):
        name = f"wfc_{name[3:]}"
    prefix, _, rest = name.partition("_")
    jumbled = sorted(prefix) == sorted("wfc") and f"wfc_{rest}" in TAG_NAMES
    if rest and (prefix == "wfc" or jumbled or closest(name, TAG_NAMES, cutoff=0.88)):
        return _ALIASES.get(name, name)
    return None


def is_switched_off(raw: Mapping[str, Any]) -> bool:
    """Whether `wfc_tile` says that this is no tile."""
    return any(tag_name(key) == "wfc_tile" and FLAGS.get(_plain(value)) is False for key, value in raw.items())


def is_tile(raw: Mapping[str, Any]) -> bool:
    """Whether the solver places it, rather than a level or dressing. A role that cannot be read is refused later."""
    stated = (_plain(value) for key, value in raw.items() if tag_name(key) == "wfc_role")
    return not is_switched_off(raw) and not any(role in roles.ROLES[1:] for role in stated)


def read_tags(tile: str, raw: Mapping[str, Any], shape: CellShape) -> Tags:
    if not isinstance(raw, Mapping):
        raise tag_error(tile, "its tags", f"they must map names to values, as in {{'wfc_sides': 'road'}}: {raw!r}")
    values: dict[str, Any] = {}
    # The span says how many sockets the other tags hold.
    for key, value in sorted(raw.items(), key=lambda item: tag_name(item[0]) != "wfc_span"):
        name = tag_name(key)
        if name is None:
            if (meant := tag_name(f"wfc_{folded(str(key))}")) in TAG_NAMES:
                raise tag_error(tile, key, f"there is no such tag. Did you mean '{meant}'?")
            continue
        if name not in TAG_NAMES:
            hint = did_you_mean(name, TAG_NAMES) or f" The tags are {listing(TAG_NAMES, most=20)}."
            raise tag_error(tile, key, f"there is no such tag.{hint}")
        if value is None or (isinstance(value, str) and not visible(value).strip()):
            continue
        try:
            if name in _SOCKET_READERS:
                read = _SOCKET_READERS[name](_text(value), shape, values.get("span", ONE_CELL))
            elif name in PIECE_READERS:
                read = PIECE_READERS[name](_text(value))
            else:
                read = _READERS[name](_text(value), shape)
            if name == "wfc_symmetry" and shape.sides != 4 and LETTERS[read]:
                raise hexagon_letter_error(tile)
        except InputError as error:
            raise tag_error(tile, key, error) from None
        if values.setdefault(name.removeprefix("wfc_"), read) != read:
            raise tag_error(tile, key, f"it is a second spelling of {name}, with another value. Delete one.")
    if "geomorph" in values and "sides" in values:
        raise tag_error(tile, "wfc_geomorph", "a code stands in place of wfc_sides. Delete one of the two.")
    if "geomorph" in values and values.get("span", ONE_CELL) != ONE_CELL:
        raise tag_error(tile, "wfc_geomorph", "a code is for a tile of one cell. Give a big tile wfc_sides instead.")
    piece = {name: values.pop(name) for name in list(values) if f"wfc_{name}" in PIECE_READERS}
    return Tags(**values, piece=piece)


def _plain(value: object) -> str:
    return re.sub(r"[.,]0+$", "", folded(str(value)))


def _text(value: object) -> str:
    if isinstance(value, str):
        return visible(value).strip()
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, Real):
        return str(value).removesuffix(".0")
    raise InputError(f"a tag holds text or one number, not {type(value).__name__}. Type it as one line of text.")


def read_face_lists(text: str, shape: CellShape) -> FaceLists:
    lists: FaceLists = {}
    # A line that ends in a comma or a colon goes on, or the names after it would land on every side.
    for clause in filter(None, split_outside_quotes(re.sub(r"([,:])\s*[\n\r]+(?!.*:)", r"\1 ", text), ";\n\r")):
        *heads, body = split_outside_quotes(clause, ":")
        if len(heads) > 1:
            raise InputError(f"'{clause}' has two colons. Put ; between the lists, as in '+x: Door; -z: Roof'.")
        mentions = [read_mention(name) for name in split_outside_quotes(body, ",") if name]
        for face in read_faces(heads[0] if heads else "sides", shape):
            lists.setdefault(face, []).extend(mentions)
    return lists


def read_faces(text: str, shape: CellShape) -> list[int]:
    groups = {name: [face] for face, name in enumerate(shape.face_names)}
    groups |= {"sides": list(range(shape.sides)), "all": list(shape.faces)}
    signs_attached = re.sub(r"([-+])\s+", r"\1", text.lower().replace("\u2212", "-").replace("\u2013", "-"))
    words = [_FACE_ALIASES.get(word, word) for word in signs_attached.replace(",", " ").split()]
    if not words or any(word not in groups for word in words):
        raise InputError(
            f"'{text}' is not a face. Use {listing(groups, most=12, last='or')}. "
            "A name that holds a colon goes in double quotes."
        )
    return [face for word in words for face in groups[word]]


def read_becomes(text: str, shape: CellShape) -> tuple[tuple[Rotation, str], ...]:
    found = []
    for clause in filter(None, split_outside_quotes(text, ";,\n\r")):
        parts = split_outside_quotes(clause, ":")
        if len(parts) != 2 or not parts[1]:
            raise InputError(f"'{clause}' must be a turn, a colon and a tile, as in '!90: Corner SE'.")
        rotation, target = require_fit(Rotation.parse(parts[0]), shape), read_mention(parts[1])
        if not target.tile:
            raise InputError(f"'{clause}' names no tile. Write it as in '!90: Corner SE'.")
        # "Turned by g, this is B!h" says that B is this one turned by g and then back by h.
        back = require_fit(target.rotation or Rotation(), shape).inverse()
        found.append((rotation.then(back), target.tile))
    return tuple(found)


def _geomorph(text: str, shape: CellShape) -> TypedCode:
    if shape.sides != 4:
        raise InputError("geomorph codes are for squares. On hexagons, give six sockets in wfc_sides.")
    return read_code(text)


_READERS: dict[str, Callable[[str, CellShape], Any]] = {
    "wfc_tile": lambda text, _: flag(text),
    "wfc_weight": lambda text, _: number(0, what="weight")(text),
    "wfc_neighbors": read_face_lists,
    "wfc_never": read_face_lists,
    "wfc_symmetry": lambda text, _: read_letter(text),
    "wfc_becomes": read_becomes,
    "wfc_treatment": lambda text, _: read_treatment(text),
    "wfc_geomorph": _geomorph,
    "wfc_span": read_span,
    "wfc_invisible": lambda text, _: flag(text),
}
_SOCKET_READERS: dict[str, Callable[[str, CellShape, Span], Any]] = {
    "wfc_sides": read_sides,
    "wfc_top": read_end,
    "wfc_bottom": read_end,
}
PIECE_READERS = {
    tag: read for each in (roles, dressing, ground, streets, walls, roofs, blocks) for tag, read in each.READERS.items()
}
TAG_NAMES = (*_READERS, *_SOCKET_READERS, *PIECE_READERS)
