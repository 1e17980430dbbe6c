"""Fields that read and write the active piece's tags: its role, and what that role needs."""

from contextlib import suppress
from typing import Any

from bpy.props import EnumProperty, FloatProperty, StringProperty
from bpy.types import Object, PropertyGroup, UILayout

from wfc_engine import InputError
from wfc_engine.interface import (
    DRESSED_ROLES,
    PIECE_READERS,
    ROLES,
    SQUARE,
    TERRAINS,
    dressing,
    dressing_tags,
    read_tags,
)

from ..host.types import the_context
from ..tags.properties import get_tag, raw_tags, set_tag
from .lists import list_field

_ROLE_HINTS = {
    "tile": "It fills a cell, and joins its neighbours by its sockets",
    "doorway": "A wall with an opening",
    "door": "The leaf that hangs in a doorway",
    "overlay": "It lies on another piece, as a path does",
    "building": "It stands on the ground, and is placed before the props",
    "prop": "It stands on the ground, wherever there is room",
    "collider": "The shape that a game uses for another piece",
    "lod": "A plainer stand-in for another piece",
    "marker": "A point on another piece",
}
ROLE_TEXTS = {
    role: ("LOD" if role == "lod" else role.title(), _ROLE_HINTS.get(role, f"A level uses it as its {role}"))
    for role in ROLES
}
_TERRAINS = {"": ("None", "Open ground")} | {word: (word.title(), f"wfc_terrain: {word}") for word in TERRAINS}
_SPOTS = {
    "anywhere": ("Anywhere", "Wherever it fits in a cell"),
    "middle": ("Middle", "In the middle of a cell"),
    "side": ("Side", "Right up to what it stands beside, as a lamp is to a road"),
    "run": ("Run", "End to end along the sides of cells, as a fence is"),
    "lane": ("Lane", "Along a road, on the right"),
}
_FACINGS = {
    "any": ("Any Way", "At any angle"),
    "grid": ("With the Grid", "In any turn that a tile may have"),
    "toward": ("Toward", "Its front looks at what it stands beside"),
    "away": ("Away", "Its back is to what it stands beside"),
    "along": ("Along", "Its side is to what it stands beside"),
}


def active_piece() -> Any:
    return the_context().view_layer.objects.active


def read_tag(tag: str, default: Any) -> Any:
    """A tag that is wrong gives the default too. The panel says so elsewhere."""
    with suppress(InputError):
        tags, name = read_tags("", {tag: get_tag(active_piece(), tag)}, SQUARE), tag.removeprefix("wfc_")
        value = tags.piece.get(name) if tag in PIECE_READERS else getattr(tags, name)
        return default if value is None else value
    return default


def text_tag(tag: str, name: str, description: str, default: str = "") -> Any:
    return StringProperty(
        name=name,
        description=f"{description} ({tag})",
        get=lambda _: str(get_tag(active_piece(), tag, default)),
        set=lambda _, text: set_tag(active_piece(), tag, text.strip()),
    )


def menu_tag(tag: str, name: str, description: str, items: dict[str, tuple[str, str]], always: bool = False) -> Any:
    """The first item is what no tag means, and so deletes it, unless the choice is `always` written."""

    def get(_: PropertyGroup) -> int:
        word = read_tag(tag, _usual(tag) if tag in dressing.READERS else None)
        return list(items).index(word) if word in items else 0

    def put(_: PropertyGroup, number: int) -> None:
        set_tag(active_piece(), tag, list(items)[number] if number or always else None)

    menu = [(str(number), *texts) for number, texts in enumerate(items.values())]
    return EnumProperty(name=name, description=f"{description} ({tag})", items=menu, get=get, set=put)


def _number_tag(tag: str, name: str, description: str, **limits: Any) -> Any:
    return FloatProperty(
        name=name,
        description=f"{description} ({tag})",
        get=lambda _: read_tag(tag, _usual(tag)),
        set=lambda _, value: set_tag(active_piece(), tag, float(f"{value:.6g}")),
        **limits,
    )


def _usual(tag: str) -> Any:
    """What dressing takes it to be, given the piece's other tags."""
    stated = {name: value for name in ("role", "spot", "beside") if (value := read_tag(f"wfc_{name}", None))}
    return dressing_tags(stated)[tag.removeprefix("wfc_")]


_SHARE: dict[str, Any] = {"min": 0, "max": 1, "subtype": "FACTOR"}
_DRESSING = {
    "density": _number_tag("wfc_density", "Density", "How many to a cell that suits it", min=0, max=16, precision=3),
    "clump": _number_tag("wfc_clump", "Clump", "How tightly they gather in patches", **_SHARE),
    "patch": text_tag("wfc_patch", "Patch", "Pieces with the same word gather in the same patches: 'woods'"),
    "on": text_tag("wfc_on", "On", "The terrains, tiles or props that it stands on. Empty: any open ground"),
    "beside": text_tag("wfc_beside", "Beside", "It stands only next to these: 'road, building, edge'"),
    "spot": menu_tag("wfc_spot", "Spot", "Where in a cell it stands", _SPOTS, always=True),
    "facing": menu_tag("wfc_facing", "Facing", "Which way it looks", _FACINGS, always=True),
    "front": text_tag("wfc_front", "Front", "The side that is its front: +x, -x, +y or -y"),
    "count": text_tag("wfc_count", "Count", "The least and the most in a level: '1 to 3'"),
    "turn": _number_tag("wfc_turn", "Turn", "A random turn of up to so many degrees either way", min=0, max=180),
    "scale": text_tag("wfc_scale", "Scale", "A random size: '0.8 to 1.2'"),
    "offset": _number_tag("wfc_offset", "Offset", "How far it strays from its spot: 1 is all over its cell", **_SHARE),
    "lift": _number_tag("wfc_lift", "Lift", "How far above the ground it is"),
}
_FIRST = {
    "role": menu_tag("wfc_role", "Role", "What the piece is for", ROLE_TEXTS, always=True),
    "family": text_tag("wfc_family", "Family", "Twins in other families are never mixed with it: 'snow', 'red'"),
    "terrain": menu_tag("wfc_terrain", "Terrain", "What the ground is, for levels and props", _TERRAINS),
}
_OTHERS = {
    name: text_tag(tag, name.replace("_", " ").title(), "What a level reads of this piece")
    for tag in PIECE_READERS
    if (name := tag.removeprefix("wfc_")) not in _FIRST | _DRESSING
}
PIECE_FIELDS = _FIRST | _DRESSING | _OTHERS


def draw_piece_tags(layout: UILayout, editor: PropertyGroup, piece: Object, generator: Object | None) -> None:
    """Those that its role needs, and any other that it has."""
    role, has = read_tag("wfc_role", "tile"), {key.removeprefix("wfc_") for key in raw_tags(piece)}
    needed = {"role", "family", *(_DRESSING if role in DRESSED_ROLES else ["terrain"] * (role == "tile"))}
    for name in (name for name in PIECE_FIELDS if name in needed | has):
        if name in ("on", "beside"):
            list_field(layout, editor, name, f"wfc_{name}", generator)
        else:
            layout.prop(editor, name)
    if role != "tile":
        layout.prop(editor, "weight")
