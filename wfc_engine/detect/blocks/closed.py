"""Detect for kits of closed blocks, which need only support and a free top."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.errors import InputError, listing
from ...grid.cell_shape import SQUARE
from ...levels.blocks.insets import fits, openings_of
from ...levels.blocks.parts import seat_of
from ...tiles.piece_tags.ground import PLAIN
from ..detection import Detection, Request
from ..families import PLAIN_FAMILY, find_families
from ..measure.cell_plan import KitCell, tidy
from ..measure.pieces import Piece
from ..props.tagging import tag_props
from ..tagging import Written
from ..words import words_of
from .add_ons import add_on_of, add_on_weight
from .forms import Form, common_height, common_width, fills_cell
from .parts import Reading, sort_parts

_ROLES = {"roof": "roof", "ramp": "stairs", "ladder": "stairs", "bridge": "stairs"}
_ON_ROOFS = {"wfc_role": "prop", "wfc_on": "stone", "wfc_density": 0.3, "wfc_facing": "grid"}
_MOST_AROUND = {"building": 0.025, "prop": 0.4}
"""To a cell of open ground."""
_BLEMISHED, _SPOILT = 0.025, 0.15
"""Shares of a piece's faces. Flipped or doubled ones render black, or vanish in a game."""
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
        if not any(isinstance(each, Reading) and _is_architecture(each) for each in found.values()):
            slabs = (name for name, each in found.items() if each[0] in ("cap", "band"))
            found |= dict.fromkeys(slabs, "A slab, in a kit of plain blocks")
        found |= dict.fromkeys(self._insets(found), Reading("inset"))
        spires = any(each[:2] == ("roof", ("eave",) * 4) for each in found.values())
        return found | {name: each for name, each in add_ons.items() if spires or each[0] != "finial"}

    def _insets(self, found: Mapping[str, Reading | str]) -> list[str]:
        """The thin pieces that are just the size of some opening."""
        thin = {
            name: form.surface for name, form in self.forms.items() if np.ptp(form.surface.box, axis=0)[:2].min() < 0.12
        }
        fronts = [(name, each.faces) for name, each in found.items() if isinstance(each, Reading) and thin]
        sides = ((name, side) for name, faces in fronts for side in range(4) if faces[side] in ("front", "door"))
        openings = [opening for name, side in sides for opening in openings_of(self.forms[name].surface, side)]
        return [name for name, surface in thin.items() if any(fits(surface, opening) for opening in openings)]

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


def _is_architecture(part: Reading) -> bool:
    return not {"front", "door", "rim"}.isdisjoint(part.faces) or part.stack == "roof"


def detect_closed(kit: ClosedKit) -> Detection:
    request = kit.request
    if not kit.width or not kit.storey:
        raise InputError("No piece is a block that another could stand on. Set Level to Automatic, or tag the pieces.")
    cell = KitCell(SQUARE, (kit.width, kit.width, tidy(kit.storey * kit.width)), flat=False)
    flawed = {name: kit.forms[name].flaws for name in kit.parts if name in kit.blocks and kit.layout != "TERRACES"}
    tags = {name: _tags(part, flawed.get(name, 0)) for name, part in kit.parts.items()}
    for name, turf in _turfs(kit).items():
        tags[name] |= turf
    tags |= {name: {"wfc_role": "floor", "wfc_terrain": "road"} for name in _street_slabs(kit)}
    tags |= {piece.name: {} for piece in kit.pieces if "wfc_stack" in piece.own and piece.name not in tags}
    left = [piece for piece in request.pieces if piece.name not in tags]
    spares = _spares(left, kit)
    props = tag_props([piece for piece in left if piece.name not in spares], cell, request.palette, "BLOCKS")
    if kit.layout != "TERRACES":
        _thin_out(props.tags)
    on_roofs = {name: dict(_ON_ROOFS) for name in spares if _is_fitting(kit.forms[name])}
    aside = props.aside | dict.fromkeys(spares - set(on_roofs), "A part that fits no stack")
    aside |= {name: why for name, why in kit.readings.items() if isinstance(why, str) and name in aside}
    settings = {"level.blocks.layout": kit.layout}
    return Detection(
        cell, "outline", tags | props.tags | on_roofs, set(), aside, {}, _notes(kit, flawed), "BLOCKS", settings
    )


def _thin_out(props: Mapping[str, Written]) -> None:
    """The structure is the subject, so what stands about it is scarce."""
    for role, most in _MOST_AROUND.items():
        alike = [tags for tags in props.values() if tags.get("wfc_role") == role and "wfc_density" in tags]
        total = sum(tags["wfc_density"] for tags in alike)
        for tags in alike if total > most else ():
            tags["wfc_density"] = float(f"{tags['wfc_density'] * most / total:.2g}")


def _notes(kit: ClosedKit, flawed: Mapping[str, float]) -> list[str]:
    counts = Counter(part.stack for part in kit.parts.values())
    notes = [f"By wfc_stack: {listing((f'{count} {stack}' for stack, count in counts.most_common()), most=20)}."]
    if spoilt := [repr(name) for name, share in flawed.items() if share > _SPOILT]:
        notes.append(f"Faces are flipped or doubled in {listing(spoilt, most=3)}. Each got a tiny weight.")
    return notes


def _spares(left: Sequence[Piece], kit: ClosedKit) -> set[str]:
    """Those that are named as the parts are, as `wallStud` is, and so are no props."""
    firsts = Counter(words_of(name)[:1] for name in kit.parts if name in kit.blocks)
    return {
        piece.name for piece in left if firsts[words_of(piece.name)[:1]] >= 2 and len(piece.surface) and not piece.own
    }


def _is_fitting(form: Form) -> bool:
    """Whether it is a small, squat box, such as a vent."""
    *plan, height = np.ptp(form.surface.box, axis=0)
    return bool(height < min(plan) > 0.7 * max(plan) and max(plan) < 0.4)


def _tags(part: Reading, flaws: float) -> Written:
    weight = 0.01 if flaws > _SPOILT else min(part.weight, 0.05) if flaws > _BLEMISHED else part.weight
    tags: Written = {"wfc_stack": part.stack, "wfc_weight": weight}
    if part.stack == "cap" and "rim" in part.faces:
        tags["wfc_terrain"] = "stone"
    if set(part.faces) != {"any"}:
        tags["wfc_faces"] = " ".join(part.faces)
    if part.stack in ("rail", "hanging", "finial", "inset"):
        return tags | {"wfc_role": "prop", "wfc_density": 0}
    return tags | {"wfc_role": _ROLES.get(part.stack, "tile")}


def _turfs(kit: ClosedKit) -> dict[str, Written]:
    """What covers each top and ramp of a landscape, by its name or else its material's. A hedge goes with its turf."""
    turfs = [name for name, part in kit.parts.items() if part.stack in ("top", "ramp") and kit.layout == "TERRACES"]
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
    light = _brightness(slabs, kit.forms, kit.request)
    return [name for name in slabs if light[name] < _DARKER * max(light.values())]


def _brightness(names: Sequence[str], forms: Mapping[str, Form], request: Request) -> dict[str, float]:
    return {name: float(np.mean(request.palette[forms[name].top_paint].colour)) for name in names}
