"""Every piece of a generator's kit, in use or not, and the changes that are made to many at once."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.base.errors import did_you_mean
from wfc_engine.base.text import folded
from wfc_engine.interface import ROLES, SQUARE, Names, is_switched_off, tag_name

from ..generator.objects import is_generator, was_made
from ..generator.settings import settings_of
from ..host.libraries import require_local
from ..reading.tiles import tagged_objects
from ..tags.detect_record import claim_as_tile, own_tags, recorded_tags
from ..tags.properties import RawTags, raw_tags, set_tag
from .detect.run import Found, detect

OFF, ASIDE = "switched off", "set aside"
GROUPS = (*ROLES, OFF, ASIDE)


class Entry(NamedTuple):
    obj: Object
    group: str
    """Its role, or why it has none."""
    family: str = ""
    reason: str = ""

    def matches(self, search: str) -> bool:
        """Whether every word of `search` is in its name, its group, its family or its reason."""
        text = folded(" ".join([self.obj.name, *self[1:]]))
        return all(word in text for word in folded(search).replace("*", " ").split())


def catalogue(scene: Scene, generator: Object) -> list[Entry]:
    """By group, family and name. Nothing here can fail, so a panel may call it."""
    in_use, aside, tiles = tagged_objects(scene, generator), Found.of(generator).aside, settings_of(generator).tiles
    entries = [Entry(obj, _role(tags), _stated(tags, "wfc_family")) for obj, tags in in_use.items()]
    for obj in tiles.all_objects if tiles else scene.objects:
        if obj not in in_use and not was_made(obj) and not is_generator(obj):
            if is_switched_off(tags := raw_tags(obj)):
                entries.append(Entry(obj, OFF, _stated(tags, "wfc_family")))
            elif obj.name in aside:
                entries.append(Entry(obj, ASIDE, reason=aside[obj.name]))
    return sorted(entries, key=lambda each: (GROUPS.index(each.group), each.reason, each.family, each.obj.name))


def chosen(entries: Sequence[Entry], names: str, family: str = "") -> list[Entry]:
    """Those in a list of names, and those of a family."""
    by_name, families = {each.obj.name: each for each in entries}, {each.family for each in entries} - {""}
    if family.strip() and folded(family) not in families:
        raise InputError(f"There is no family '{family}'.{did_you_mean(family, families)}")
    named = [by_name[mention.tile] for mention in Names(by_name, SQUARE).read(names)]
    if not (found := named + [each for each in entries if each.family and each.family == folded(family)]):
        raise InputError("Pick some pieces in the Kit panel first.")
    require_local(*(each.obj for each in found))
    return found


def switch(scene: Scene, generator: Object, entries: Sequence[Entry], on: bool) -> None:
    """A piece that was set aside is taken in."""
    for entry in entries:
        if not on:
            set_tag(entry.obj, "wfc_tile", 0)
        elif entry.group == ASIDE:
            claim_as_tile(entry.obj)
        elif entry.group == OFF:
            set_tag(entry.obj, "wfc_tile", recorded_tags(entry.obj).get("wfc_tile"))
    if on:
        _measure_again(scene, generator)


def set_role(scene: Scene, generator: Object, entries: Sequence[Entry], role: str) -> None:
    for entry in entries:
        if is_switched_off(own_tags(entry.obj)):
            set_tag(entry.obj, "wfc_tile", None)
        set_tag(entry.obj, "wfc_role", role)
    _measure_again(scene, generator)


def set_weight(entries: Sequence[Entry], weight: float) -> None:
    if not math.isfinite(weight):
        raise InputError("A weight is a number of 0 or more, such as 0.5.")
    for entry in entries:
        if entry.group != ASIDE:  # any tag would take it in
            set_tag(entry.obj, "wfc_weight", float(f"{weight:.6g}"))


def _measure_again(scene: Scene, generator: Object) -> None:
    """A piece needs other tags in another role. A kit that was tagged by hand is left to its author."""
    if Found.of(generator).summary:
        detect(scene, generator)


def _role(tags: RawTags) -> str:
    return role if (role := _stated(tags, "wfc_role")) in ROLES else "tile"


def _stated(tags: RawTags, tag: str) -> str:
    return next((folded(str(value)) for key, value in tags.items() if tag_name(key) == tag), "")
