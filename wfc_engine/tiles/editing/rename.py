"""Changes the names in a list of tiles, and leaves all else as it was typed."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...base.errors import InputError
from ..names import quoted, read_mention
from ..piece_tags.ground import TERRAINS
from ..piece_tags.roles import ROLES

NewName = Callable[[str], str | None]
"""Gives None for a name that stays."""

TAGS_THAT_NAME_TILES = ("wfc_neighbors", "wfc_never", "wfc_becomes", "wfc_on", "wfc_beside", "wfc_part_of")

_PIECE = re.compile(r'((?:"[^"]*"|[\u201c\u201e][^\u201c\u201d"]*[\u201c\u201d"]|[^,;:\n\r])*)([,;:\n\r]?)')


def renamed_in_tag(tag: str, text: str, new_name: NewName) -> str:
    """What stands before a colon is a face or a turn. In `x, y: Door`, so is the `x`."""
    if tag in ("wfc_on", "wfc_beside"):  # a terrain is meant, though a tile may have had its name
        return renamed_in_tag("", text, lambda name: None if name in (*TERRAINS, *ROLES) else new_name(name))
    pieces, changed, is_heading = _PIECE.findall(text), [], False
    for piece, separator in reversed(pieces):
        is_heading = separator == ":" or (is_heading and separator == "," and tag != "wfc_becomes")
        changed.append((piece if is_heading else _renamed(piece, new_name)) + separator)
    return "".join(reversed(changed))


def renamed_in_list(text: str, new_name: NewName) -> str:
    """For a border or a zone, where one name may stand without the quotes that a list would need."""
    whole = new_name(text)
    return renamed_in_tag("", text, new_name) if whole is None else quoted(whole)


def _renamed(piece: str, new_name: NewName) -> str:
    try:
        mention = read_mention(piece)
    except InputError:
        return piece
    name = new_name(mention.tile) if mention.tile else None
    return piece if name is None else piece.replace(piece.strip(), f"{quoted(name)}{mention.rotation or ''}")
