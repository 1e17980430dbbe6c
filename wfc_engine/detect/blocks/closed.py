"""Detect for kits of closed blocks, which need only support and a free top."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.errors import InputError
from ...grid.cell_shape import SQUARE
from ...levels.blocks.parts import seat_of
from ...tiles.piece_tags.ground import PLAIN
from ..detection import Detection, Request
from ..measure.cell_plan import KitCell, tidy
from ..measure.pieces import Piece
from ..props.tagging import tag_props
from ..tagging import Written
from ..words import words_of
from .add_ons import add_on_of, add_on_weight
from .forms import Form, common_height, common_width, fills_cell
from .parts import Reading, sort_parts

_ROLES = {"roof": "roof", "ramp": "stairs", "ladder": "stairs", "bridge": "stairs"}
_DARKER = 0.7
"""A slab with less than this of the lightest one's brightness is for the street."""


@dataclass(frozen=True, eq=False)
class ClosedKit:
    """Each measure is taken when it is first asked for, so that other kinds of kit are ruled out cheaply."""

    request: Request

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for piece in self.request.pieces if len(piece.surface)]

    @cached_property
    def width(self) -> float:
        kept = self.request.cell
        return kept.size[0] if kept else common_width([piece.surface for piece in self.pieces])

    @cached_property
    def forms(self) -> dict[str, Form]:
        width = self.width
        return {p.name: Form(p.surface.about(seat_of(p.surface, width), width)) for p in self.pieces if width}

    @cached_property
    def blocks(self) -> dict[str, Form]:
        return {name: form for name, form in self.forms.items() if fills_cell(form)}

    @cached_property
    def storey(self) -> float:
        """In cell widths, or 0."""
        return self.request.cell.height if self.request.cell else common_height(list(self.blocks.values()))

    @cached_property
    def readings(self) -> dict[str, Reading | str]:
        """For the pieces that have to do with stacking: what each is, or why it cannot be used."""
        add_ons: dict[str, Reading | str] = {}
        for piece in self.pieces:
            drawn = Form(piece.surface.about(0, self.width))
            if stack := add_on_of(piece.name, self.forms[piece.name], drawn, self.storey):
                add_ons[piece.name] = Reading(stack, weight=add_on_weight(piece.name))
        found = sort_parts({name: form for name, form in self.blocks.items() if name not in add_ons}, self.storey)
        spires = any(each[:2] == ("roof", ("eave",) * 4) for each in found.values())
        return found | {name: each for name, each in add_ons.items() if spires or each[0] != "finial"}

    @cached_property
    def parts(self) -> dict[str, Reading]:
        return {name: each for name, each in self.readings.items() if isinstance(each, Reading)}

    @cached_property
    def layout(self) -> str:
        if any(
            part.stack == "top" and part.faces[:2] * 2 == part.faces != ("any",) * 4 for part in self.parts.values()
        ):
            return "FORTRESS"
        return "STREETS" if any(part.stack in ("cap", "roof") for part in self.parts.values()) else "TERRACES"


def detect_closed(kit: ClosedKit) -> Detection:
    request = kit.request
    if not kit.width or not kit.storey:
        raise InputError("No piece is a block that another could stand on. Set Level to Automatic, or tag the pieces.")
    cell = KitCell(SQUARE, (kit.width, kit.width, tidy(kit.storey * kit.width)), flat=False)
    tags = {name: _tags(part) for name, part in kit.parts.items()}
    for name, stuff in _turfs(kit).items():
        tags[name] |= {"wfc_family": stuff} | ({"wfc_terrain": stuff} if stuff in PLAIN else {})
    tags |= {name: {"wfc_role": "floor", "wfc_terrain": "road"} for name in _street_slabs(kit)}
    claimed = {piece.name for piece in kit.pieces if "wfc_stack" in piece.own}
    tags |= {name: {} for name in claimed - set(tags)}
    aside = {name: why for name, why in kit.readings.items() if isinstance(why, str) and name not in tags}
    props = tag_props([p for p in request.pieces if p.name not in {*tags, *aside}], cell, request.palette, "BLOCKS")
    counts = Counter(part.stack for part in kit.parts.values())
    notes = [f"Parts: {', '.join(f'{count} {stack}' for stack, count in counts.most_common())}."]
    settings = {"level.blocks.layout": kit.layout}
    return Detection(cell, "outline", tags | props.tags, set(), aside | props.aside, {}, notes, "BLOCKS", settings)


def _tags(part: Reading) -> Written:
    tags: Written = {"wfc_stack": part.stack, "wfc_weight": part.weight}
    if set(part.faces) != {"any"}:
        tags["wfc_faces"] = " ".join(part.faces)
    if part.stack in ("rail", "hanging", "finial", "inset"):
        return tags | {"wfc_role": "prop", "wfc_density": 0}
    return tags | {"wfc_role": _ROLES.get(part.stack, "tile")}


def _turfs(kit: ClosedKit) -> dict[str, str]:
    """What covers each top and ramp of a landscape, by its name or else by its material's."""
    if kit.layout != "TERRACES":
        return {}
    palette, found = kit.request.palette, {}
    for name in (name for name, part in kit.parts.items() if part.stack in ("top", "ramp")):
        paint = words_of(palette[kit.forms[name].top_paint].name) if palette else ()
        found[name] = next((word for word in (*words_of(name), *paint) if word in PLAIN), "_".join(paint) or "plain")
    return found


def _street_slabs(kit: ClosedKit) -> list[str]:
    slabs = [name for name, part in kit.parts.items() if part == Reading("cap") and kit.forms[name].covered.all()]
    light = _brightness(slabs, kit.forms, kit.request)
    return [name for name in slabs if light[name] < _DARKER * max(light.values())]


def _brightness(names: Sequence[str], forms: Mapping[str, Form], request: Request) -> dict[str, float]:
    return {name: float(np.mean(request.palette[forms[name].top_paint].colour)) for name in names}
