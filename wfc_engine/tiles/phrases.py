"""Phrases that the explanations share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from ..base.errors import listing
from ..grid.cell_shape import CellShape
from ..problem.rules import Rules
from ..problem.sockets import Socket, partner, socket_text


def face_word(shape: CellShape, face: int) -> str:
    if face >= shape.sides:
        return "top" if face == shape.top else "bottom"
    return f"{shape.side_names[face].upper()} side" if shape.sides == 4 else f"side {shape.side_names[face]}"


def variant_words(rules: Rules, variants: Iterable[int], most: int = 4) -> str:
    """'Door or Wall!90'. A tile whose variants are all there is named once."""
    variants = list(variants)
    present = Counter(map(rules.tile, variants))
    whole = present if rules.labels is None else Counter(rules.labels.tiles)

    def word(variant: int) -> str:
        tile, name = rules.tile(variant), rules.name(variant)
        return tile if present[tile] == whole[tile] else f"{name}!0" if name == tile else name

    return listing(dict.fromkeys(map(word, variants)), most, last="or") or "nothing"


def has_sockets(rules: Rules) -> bool:
    """False for bare tables, and for kits in which every socket is the same and lists do all the work."""
    faces = set(rules.sockets or ())
    sides, ends = ({socket for each in faces for socket in each[part]} for part in (slice(-2), slice(-2, None)))
    return len(sides) > 1 or len(ends) > 1


def wanted_socket(rules: Rules, shape: CellShape, face: int, neighbours: Iterable[int]) -> Socket:
    """What a face must offer to join any one of the variants across it."""
    sockets = rules.sockets or ()
    return frozenset().union(*{partner(sockets[variant][shape.opposite(face)]) for variant in neighbours})


def tag_words(shape: CellShape, sockets: dict[int, Socket]) -> str:
    """Tags for a tile with those sockets. A face that may be anything shows as `any`."""
    words = [socket_text(sockets[face]) if sockets.get(face) else "any" for face in shape.faces]
    tags = [f"wfc_sides '{' '.join(words[: shape.sides])}'"]
    tags += [f"wfc_{face_word(shape, face)} '{words[face]}'" for face in (shape.top, shape.bottom) if sockets.get(face)]
    return ", ".join(tags)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
