"""Detects a kit for landscapes: ground tiles with roads, rivers, coasts and slopes, and what stands on them."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Any

from ...base.errors import InputError, listing
from ...tiles.piece_tags.ground import split_label
from ...tiles.tags import read_tags
from ..detection import Detection, Request
from ..families import PLAIN_FAMILY, WINTRY, is_lack
from ..props.tagging import tag_props
from ..tagging import Written
from ..words import words_of
from .covers import WATER
from .diagonals import tag_diagonals
from .measure import SOILS, Ground, measure_ground
from .sections import RARE, users_of
from .tagging import tag_ground
from .terrains import is_marked

_BARE_HILLS = 0.6
"""Where there are no buildings to make room for, the shape of the land is what there is to see."""
_COURSE = {"level.land.one_route": True, "level.land.hills": 0.35, "level.land.scenery": 0.35}
"""A kit that marks where its road starts and ends is about that one route, which must be easy to follow."""
_FEWEST_TILES = 12
"""With plain ground at a side. A handful makes no landscape, and does better by its sockets alone."""


def evidence(request: Request) -> float:
    """Open country with water is a strong sign, and with roads alone a weak one."""
    if 2 * sum("wfc_sides" in piece.own for piece in request.pieces) > len(request.pieces):
        return 0.0  # the user has made the rules
    if len(request.pieces) < _FEWEST_TILES or request.method == "outline":
        return 0.0
    if any(words_of(piece.name) == ("air",) for piece in request.pieces):
        return 0.0  # its pieces are meant to stack
    ground = measure_ground(request)
    if not ground.plain or ground.soil.middle not in SOILS or users_of(ground.sides)[ground.soil] < _FEWEST_TILES:
        return 0.0
    common = [section for section, users in users_of(ground.sides).items() if users > RARE]
    if any(WATER in section.covers for section in common):
        return 0.85
    return 0.6 * any(section.is_way and len(set(section.covers.tolist())) > 1 for section in common)


def detect(request: Request) -> Detection:
    ground = measure_ground(request)
    if ground.plain is None:
        raise InputError(
            "A landscape needs a tile of plain ground that fills its cell, and this kit has none. "
            "Add one, or set Detect's Level to Auto."
        )
    tags = tag_ground(ground)
    tags |= tag_diagonals(ground, [piece for piece in request.pieces if piece.name not in tags], tags)
    tags |= _lacking_twins(ground, tags)
    tags |= {p.name: {"wfc_role": "tile"} for p in request.pieces if "wfc_sides" in p.own and p.name not in tags}
    aside = dict.fromkeys(ground.scraps - set(tags), "Part of the ground, but it makes no whole tile")
    left = [piece for piece in request.pieces if piece.name not in tags and piece.name not in aside]
    terrains = {each["wfc_terrain"] for each in tags.values() if "wfc_terrain" in each}
    props = tag_props(left, ground.cell, request.palette, "LAND", terrains)
    labels = {split_label(word.rstrip("<>"))[0] for each in tags.values() for word in each.get("wfc_sides", "").split()}
    families = Counter(t["wfc_family"] for t in tags.values() if "wfc_family" in t and t.get("wfc_terrain") != "bridge")
    used = [family for family, _ in families.most_common() if not is_lack(family)]
    used.sort(key=lambda family: family != PLAIN_FAMILY)
    for piece in request.pieces:
        if piece.name in tags:
            # A fault in the user's own tags is reported before anything is written.
            read_tags(piece.name, tags[piece.name] | dict(piece.own), ground.cell.shape)
            tags[piece.name] = {tag: value for tag, value in tags[piece.name].items() if tag not in piece.own}
    notes = []
    if len(families) > 1:
        notes.append(f"The ground comes in the families {listing(families)}. List those that you want under Families.")
    settings: dict[str, Any] = {
        "level.land.families": ", ".join(used[:1] + [each for each in used[1:] if each in WINTRY][:1]),
        "size[2]": 1,
    }
    if not any(each.get("wfc_role") == "building" for each in props.tags.values()) and "village" not in terrains:
        settings["level.land.hills"] = _BARE_HILLS
    if any(is_marked(survey, ground) for survey in ground.sides):
        settings |= _COURSE
    cell = replace(ground.cell, flat=True)
    return Detection(cell, "height", props.tags | tags, labels, props.aside | aside, {}, notes, "LAND", settings)


def _lacking_twins(ground: Ground, tags: dict[str, Written]) -> dict[str, Written]:
    """A coast without its water goes wherever its whole twin does, should the user ask for that family."""
    whole = {member.stem: tags[name] for name, member in ground.families.items() if name in tags}
    return {
        name: whole[member.stem] | {"wfc_family": member.family}
        for name, member in ground.families.items()
        if is_lack(member.family) and member.stem in whole
    }
