"""Detect for kits of closed blocks, which need only support and a free top."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ...base.errors import InputError, listing
from ...grid.cell_shape import SQUARE
from ...levels.blocks.parts import COURSE_PATCHES
from ...tiles.piece_tags.blocks import ADD_ONS
from ...tiles.piece_tags.ground import PLAIN
from ..detection import Detection
from ..families import PLAIN_FAMILY, find_families
from ..measure.cell_plan import KitCell, tidy
from ..measure.pieces import Piece
from ..props.tagging import Props, tag_props
from ..tagging import Written
from ..words import words_of
from .closed_kit import ClosedKit
from .forms import Form
from .parts import Reading

_ROLES = {"roof": "roof", "ramp": "stairs", "ladder": "stairs", "bridge": "stairs"}
_ON_ROOFS = {"wfc_role": "prop", "wfc_on": "stone", "wfc_density": 0.3, "wfc_facing": "grid"}
_MOST_AROUND = {"building": 0.025, "prop": 0.4}
_PLANTS, _GARRISON = 0.16, 0.2
"""All are to a cell of open ground."""
_DARKER = 0.7
"""A slab with less than this of the lightest one's brightness is for the street."""


def detect_closed(kit: ClosedKit) -> Detection:
    request = kit.request
    if not kit.width or not kit.storey:
        raise InputError("No piece is a block that another could stand on. Set Level to Automatic, or tag the pieces.")
    cell = KitCell(SQUARE, (kit.width, kit.width, tidy(kit.storey * kit.width)), flat=False)
    tags = {name: _tags(part) for name, part in kit.parts.items()}
    for name, turf in _turfs(kit).items():
        tags[name] |= turf
    tags |= {name: {"wfc_role": "floor", "wfc_terrain": "road"} for name in _street_slabs(kit)}
    tags |= {piece.name: {} for piece in kit.pieces if "wfc_stack" in piece.own and piece.name not in tags}
    left = _leftovers([piece for piece in request.pieces if piece.name not in tags], kit, cell)
    counts = Counter(part.stack for part in kit.parts.values() if part.stack not in COURSE_PATCHES).most_common()
    notes = [f"By wfc_stack: {listing((f'{count} {stack}' for stack, count in counts), most=len(counts))}."]
    settings = {"level.blocks.layout": kit.layout}
    return Detection(cell, "outline", tags | left.tags, set(), left.aside, {}, notes, "BLOCKS", settings)


def _leftovers(pieces: Sequence[Piece], kit: ClosedKit, cell: KitCell) -> Props:
    """Those that are named as the parts are, as `wallStud` is, are spare parts. The others may be props."""
    firsts = Counter(words_of(name)[:1] for name in kit.parts if name in kit.blocks)
    measured = (piece.name for piece in pieces if piece.name in kit.forms and not piece.own)
    spares = {name for name in measured if firsts[words_of(name)[:1]] >= 2}
    props = tag_props([piece for piece in pieces if piece.name not in spares], cell, kit.request.palette, "BLOCKS")
    if kit.is_landscape:
        _tend_plants(props.tags, {str(turf.get("wfc_terrain", "")) for turf in _turfs(kit).values()})
    else:
        _thin_out(props.tags)
    if kit.layout == "FORTRESS":
        _garrison(props.tags)
    on_roofs = {name: dict(_ON_ROOFS) for name in spares if kit.layout == "STREETS" and _is_fitting(kit.forms[name])}
    aside = props.aside | dict.fromkeys(spares - set(on_roofs), "A part that fits no stack")
    aside |= {name: why for name, why in kit.readings.items() if isinstance(why, str) and name in aside}
    return Props(props.tags | on_roofs, aside)


def _thin_out(props: Mapping[str, Written]) -> None:
    """The structure is the subject, so what stands about it is scarce."""
    for role, most in _MOST_AROUND.items():
        alike = [tags for tags in props.values() if tags.get("wfc_role") == role and "wfc_density" in tags]
        total = sum(tags["wfc_density"] for tags in alike)
        for tags in alike if total > most else ():
            tags["wfc_density"] = float(f"{tags['wfc_density'] * most / total:.2g}")


def _tend_plants(props: Mapping[str, Written], terrains: set[str]) -> None:
    """Terraces are small, so plants are few and of full size. None grows on snow."""
    plants = [tags for tags in props.values() if tags.get("wfc_patch") == "meadows" and "wfc_density" in tags]
    soils = ", ".join(sorted(terrains - {"snow", ""}))
    for tags in plants:
        tags |= {"wfc_density": float(f"{_PLANTS / len(plants):.2g}"), "wfc_scale": "1 to 1.2"}
        if soils and "snow" in terrains:
            tags["wfc_on"] = soils


def _garrison(props: Mapping[str, Written]) -> None:
    """A fortress has no village for its props to gather in, so they stand about its yard and its walls."""
    loose = [tags for tags in props.values() if tags.get("wfc_role") == "prop" and "wfc_density" in tags]
    for tags in (tags for tags in loose if tags.get("wfc_beside") == "building"):
        del tags["wfc_beside"]
        tags["wfc_density"] = float(f"{_GARRISON / len(loose):.2g}")


def _is_fitting(form: Form) -> bool:
    """Whether it is a small, squat box, such as a vent."""
    *plan, height = np.ptp(form.surface.box, axis=0)
    return bool(height < min(plan) > 0.7 * max(plan) and max(plan) < 0.4)


def _tags(part: Reading) -> Written:
    if part.stack in COURSE_PATCHES:
        return {"wfc_role": "prop", "wfc_patch": part.stack, "wfc_density": 0, "wfc_weight": part.weight}
    tags: Written = {"wfc_stack": part.stack, "wfc_weight": part.weight}
    if part.stack == "cap" and "rim" in part.faces:
        tags["wfc_terrain"] = "stone"
    if set(part.faces) != {"any"}:
        tags["wfc_faces"] = " ".join(part.faces)
    if part.stack in ADD_ONS:
        return tags | {"wfc_role": "prop", "wfc_density": 0}
    return tags | {"wfc_role": _ROLES.get(part.stack, "tile")}


def _turfs(kit: ClosedKit) -> dict[str, Written]:
    """What covers each top and ramp of a landscape, by its name or else its material's. A hedge goes with its turf."""
    turfs = [name for name, part in kit.parts.items() if part.stack in ("top", "ramp") and kit.is_landscape]
    palette, members, found = kit.request.palette, find_families(kit.pieces), {}
    for name in turfs:
        paint = words_of(palette[kit.forms[name].top_paint].name)
        stuff = next((word for word in (*words_of(name), *paint) if word in PLAIN), "")
        family = members[name].family if name in members else stuff or PLAIN_FAMILY
        found[name] = {"wfc_family": family} | ({"wfc_terrain": stuff} if stuff else {})
    by_paint = {kit.forms[name].top_paint: found[name]["wfc_family"] for name in turfs}
    for name in (name for name, part in kit.parts.items() if part.stack == "rail" and len(by_paint) > 1):
        if len(paints := set(kit.forms[name].surface.paints.tolist())) == 1 and paints <= set(by_paint):
            found[name] = {"wfc_family": by_paint[paints.pop()]}
    return found


def _street_slabs(kit: ClosedKit) -> list[str]:
    slabs = [name for name, part in kit.parts.items() if part == Reading("cap") and kit.forms[name].covered.all()]
    light = {name: np.mean(kit.request.palette[kit.forms[name].top_paint].colour) for name in slabs}
    return [name for name in slabs if light[name] < _DARKER * max(light.values())]
