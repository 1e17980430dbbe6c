"""What the words in a piece's name say of its place in a building."""

from __future__ import annotations

from collections.abc import Iterable

from ..words import words_of


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


WALL = _set("wall walls partition")
FLOOR = _set("floor floors flooring ground")
CEILING = _set("ceiling ceilings roof")
STAIRS = _set("stair stairs staircase stairway steps ramp")
PILLAR = _set("pillar pillars column columns post")
DOOR = _set("door doors gate portcullis leaf")
DOORWAY = _set("doorway archway arch")
WINDOW = _set("window windows archedwindow glass")
FILLER = _set("dirt earth rock block fill filler solid")
"""A block of one of these, beside walls that are blocks, is the bare mass behind them."""
ODD_WALL = _set("diagonal curved rounded round slope sloped ramp")
ACCENT = _set("broken cracked damaged weeds rocky decorated detail details moss mossy grate drain blood pillar arched")
MATERIALS = _set(
    "wood wooden timber scaffold stone brick metal steel concrete plaster marble dirt sand ice carpet tile"
)
PREFIXES = _set("sm sk prop props piece object mesh model root node")
"""They say nothing of what a thing is."""
FRIENDS = _set("character player npc hero human")
FOES = _set("enemy orc skeleton zombie monster")
OUTDOORS = _set("road grass tree river water hill")

HUNG = _set("banner flag tapestry painting picture poster mounted sconce hanging mirror clock sign curtain upper hood")
LIGHT = _set("torch sconce lamp lantern light")
SEAT = _set("chair stool seat")
MIDDLE = _set("table altar fountain well statue pod laser base teleporter anvil cauldron structure pedestal rug")
SMALL = _set("bottle candle plate cup mug bowl book books jar vase vessel potion food coin coins key keyring gem skull")
LOOSE = _set("rubble stones rocks debris bones trap spikes")
USES = {
    "dining": _set("table chair stool bench keg plate food bottle cup mug bowl candle shelf shelves vessel kitchen"),
    "store": _set("barrel box crate crates keg container sack shelf shelves bottle vessel structure"),
    "quarters": _set("bed bunk trunk wardrobe dresser sofa locker candle book books capsule pod shelf"),
    "workshop": _set("desk computer console laser teleporter anvil bookcase shelf bottle vessel box table stool crate"),
    "shrine": _set("altar statue pedestal fountain candle coffin tomb throne base sword shield tablecloth"),
    "ruin": _set("broken rubble stones rocks debris bones skull trap spikes cobweb melted"),
    "vault": _set("chest coin coins gold treasure gem key keyring sword shield"),
    "corridor": _set("barrel crate"),
}
"""The kinds of room that a thing is found in."""
FLOOR_USES = {
    "dirt": "store, ruin",
    "sand": "store, ruin",
    "wood": "dining, quarters, store, workshop",
    "carpet": "quarters, shrine",
}


def says(name: str, words: Iterable[str]) -> bool:
    return not set(words).isdisjoint(words_of(name))


def material_of(name: str) -> str:
    return next((word for word in words_of(name) if word in MATERIALS - {"tile"}), "")
