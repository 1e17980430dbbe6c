"""Tells what sort of thing a piece is: from the words of its name, and from its shape where they say nothing."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...dressing.footprint import footprint_of
from ...geometry.surface import Paint, Surface
from ..measure.pieces import Piece
from ..words import words_of

_NOUNS = {
    "tree": "tree oak birch willow maple",
    "conifer": "pine fir spruce conifer",
    "palm": "palm",
    "cactus": "cactus",
    "grove": "trees pines forest woods",
    "stump": "stump trunk log logs",
    "plant": "bush shrub plant flower flowers mushroom mushrooms fern weed weeds tuft foliage",
    "rock": "rock rocks boulder boulders stones pebble pebbles crystal crystals ore",
    "hill": "hill hills mound dune",
    "mountain": "mountain mountains volcano peak",
    "field": "field grain wheat crop crops corn farmland",
    "lily": "lily lilypad waterlily waterplant reed reeds cattail seaweed",
    "boat": "boat ship canoe raft rowboat sailboat buoy",
    "car": "car truck van taxi bus sedan suv hatchback ambulance tractor vehicle wagon stationwagon firetruck",
    "lamp": "lamp lamppost lantern light streetlight lightpost torch",
    "furniture": "bench hydrant firehydrant mailbox bin trash trashcan dumpster billboard cone pylon umbrella parasol",
    "signal": "trafficlight stoplight signal",
    "sign": "sign signpost arrow arrows",
    "fence": "fence hedge barrier rail railing palisade",
    "goods": "barrel barrels crate crates box sack bucket pallet lumber resource cart wheelbarrow hay chest pot "
    "target weaponrack tent campfire flag banner statue anvil",
    "pickup": "coin gem jewel heart key",
    "trap": "spike spikes trap button lever spring",
    "weapon": "weapon cannon ballista catapult turret",
    "house": "house home hut cottage cabin",
    "shop": "tavern inn market shop store blacksmith smithy church chapel temple well school townhall",
    "watermill": "watermill dock docks pier harbour harbor port shipyard",
    "outpost": "windmill mill lumbermill sawmill mine quarry farm barn stable stables silo archeryrange barracks",
    "castle": "castle palace keep fort fortress citadel",
    "tower": "tower watchtower lighthouse",
    "ruin": "ruin ruins destroyed scaffolding scaffold stage",
    "sky": "cloud clouds sun moon sky skybox balloon bird",
    "shot": "projectile bullet ammo ammunition missile cannonball",
    "foe": "enemy ufo monster",
    "actor": "character player npc soldier spawn selection cursor",
    "indoors": "bed sofa couch desk shelf bookcase cabinet rug",
}
_VAGUE_NOUNS = {"plant": "grass", "rock": "stone dirt", "building": "building", "actor": "unit"}
_VAGUE_NOUNS["ruin"] = "construction structure"
"""They count only if the name has no other noun: `fence_stone` is a fence."""
_PARTS = (
    "wall walls roof door doorway window gate stairs steps ladder bridge ramp platform corner curved wheel blade "
    "blades lid floor road path river cliff tile block slope ceiling pillar column saw part bend diagonal "
    "hanging paddle awning overhang canopy body underside chassis"
)
_SORT_OF, _VAGUE_SORT_OF = (
    {noun: sort for sort, nouns in each.items() for noun in nouns.split()} for each in (_NOUNS, _VAGUE_NOUNS)
)
REASONS = {
    "empty": "A helper: it has no faces",
    "sky": "It belongs in the sky",
    "shot": "Ammunition, for the game to place",
    "actor": "A character or a marker, for the game to place",
    "indoors": "It belongs indoors",
    "part": "A part of something larger",
    "scrap": "A scrap of ground that fits no tile",
    "huge": "Too large for a prop",
}
"""The sorts that are set aside."""
TREES = ("tree", "conifer", "palm", "cactus")
"""Each makes woods of its own."""
_LARGEST = 3.2
"""In cells across."""
_CELL_FILLING = 0.6
"""In cells across: anything wider is a grove or a field, and not of one tree."""


def sort_of(piece: Piece, unit: float, palette: Sequence[Paint]) -> str:
    if not len(piece.surface):
        return "empty"
    words, footprint = words_of(piece.name), footprint_of(piece.surface)
    *plan, height = np.ptp(piece.surface.box, axis=0) / unit
    width, foot = max(plan), 2 * footprint.foot.max() / unit
    sort = _named(words) or _shaped(piece.surface, unit, palette)
    if sort not in REASONS and width > _LARGEST:
        return "huge"
    if sort in (*TREES, "grove") and {"cut", "stump", "log", "trunk"} & set(words):
        return "clearing" if sort == "grove" and foot > _CELL_FILLING else "stump"
    if sort in ("grove", "field") and min(plan) < _CELL_FILLING:
        return "tree" if sort == "grove" else "crop"
    if sort in ("rock", "building", "plant") and min(plan) > 0.8 and height < 0.1:
        return "field" if "building" in words and "dirt" not in words else "scrap"
    if sort == "rock" and width > 0.8:
        return "hill"
    if sort == "fence" and min(plan) > 0.55 * width:
        return "part"
    if sort == "goods" and min(plan) > _CELL_FILLING and height > 0.4:
        return "outpost"
    return sort


def _named(words: Sequence[str]) -> str:
    """The first noun is the thing, and later ones describe it: `mountain_trees`, `bucket_arrows`."""
    nouns = ("".join(words[at : at + length]) for at in range(len(words)) for length in (2, 1))
    sorts = [_SORT_OF[noun] for noun in nouns if noun in _SORT_OF]
    sort = sorts[0] if sorts else ""
    if "shot" in sorts or sort == "tree":
        sort = next((each for each in sorts if each in ("shot", *TREES[1:])), sort)
    if sort not in REASONS and set(words) & set(_PARTS.split()) and sort not in ("lamp", "sign", "car", "goods"):
        return "part"
    if sort == "plant" and "water" in words:
        return "lily"
    return sort or next((_VAGUE_SORT_OF[word] for word in reversed(words) if word in _VAGUE_SORT_OF), "")


def _shaped(surface: Surface, unit: float, palette: Sequence[Paint]) -> str:
    footprint, (*plan, height) = footprint_of(surface), np.ptp(surface.box, axis=0) / unit
    green = _green_share(surface, palette) > 0.4
    on_a_stem = footprint.foot.max() < 0.55 * footprint.radius and height > 0.8 * max(plan)
    if green and on_a_stem:
        return "tree"
    # What has a level top or is low and wide was cut from the ground. So was what lies in a corner of its cell.
    up = surface.normals[:, 2].clip(0)
    lid = up[surface.triangles[:, :, 2].min(axis=1) > surface.box[1, 2] - 0.1 * height * unit].sum()
    off_centre = np.abs(surface.box[:, :2]).min(axis=0).max() > 0.5 * unit and max(plan) < 0.45
    if (max(plan) > 0.45 and height < 0.6 * max(plan)) or (lid > 0.9 * up.sum() and len(surface) < 40) or off_centre:
        return "scrap"
    if min(plan) > 0.45:
        paints = [palette[number] for number in np.unique(surface.paints) if palette]
        painted = len(paints) > 2 or any(paint.texture is not None for paint in paints)
        return "building" if painted and len(surface) > 150 else "scrap"
    return "plant" if green else "goods"


def _green_share(surface: Surface, palette: Sequence[Paint]) -> float:
    areas, green = np.linalg.norm(surface.normals, axis=1), 0.0
    for number in np.unique(surface.paints) if palette else ():
        own = surface.paints == number
        colours = palette[number].colours_at(None if surface.uvs is None else surface.uvs[own].mean(axis=1))
        red, leaf, blue = np.broadcast_to(colours, (own.sum(), 3)).T
        green += areas[own][(leaf > 1.05 * red) & (leaf > 1.05 * blue)].sum()
    return green / max(float(areas.sum()), 1e-12)
