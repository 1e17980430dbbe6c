"""A kit of closed blocks, measured: its cell, and what each of its pieces is to a stack."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.text import folded
from ...levels.blocks.insets import fits, openings_of
from ...levels.blocks.parts import seat_of
from ...tiles.piece_tags.blocks import COVERS
from ..detection import Request
from ..measure.pieces import Piece
from .add_ons import add_on_of, add_on_weight
from .forms import Form, common_height, common_width, fills_cell
from .parts import Reading, sort_parts

_THIN = 0.12
"""Of a cell's width: a frame or a door is no thicker."""
_CURTAINS = (("rim", "any") * 2, ("any", "rim") * 2)


@dataclass(frozen=True, eq=False)
class ClosedKit:
    """Each measure is taken when it is first asked for, so that other kinds of kit are ruled out cheaply."""

    request: Request

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for piece in self.request.pieces if len(piece.surface) and not _is_dressing(piece)]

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
        landscape = not any(isinstance(each, Reading) and _is_architecture(each) for each in found.values())
        if landscape:
            slabs = (name for name, each in found.items() if each[0] in ("cap", "band"))
            found |= dict.fromkeys(slabs, "A slab, in a kit of plain blocks")
        found |= dict.fromkeys(self._insets(found), Reading("inset"))
        spires = any(each[:2] == ("roof", ("eave",) * 4) for each in found.values())
        course = landscape and any(each[0] == "pickup" for each in add_ons.values())
        used = {"finial": spires or course, "pickup": course, "hazard": course}
        return found | {name: each for name, each in add_ons.items() if used.get(each[0], True)}

    def _insets(self, found: Mapping[str, Reading | str]) -> list[str]:
        """The thin pieces that are just the size of some opening."""
        surfaces = {name: form.surface for name, form in self.forms.items()}
        thin = {name: each for name, each in surfaces.items() if np.ptp(each.box, axis=0)[:2].min() < _THIN}
        fronts = [(name, each.faces) for name, each in found.items() if isinstance(each, Reading) and thin]
        sides = ((name, side) for name, faces in fronts for side in range(4) if faces[side] in ("front", "door"))
        openings = [opening for name, side in sides for opening in openings_of(surfaces[name], side)]
        return [name for name, surface in thin.items() if any(fits(surface, opening) for opening in openings)]

    @cached_property
    def parts(self) -> dict[str, Reading]:
        return {name: each for name, each in self.readings.items() if isinstance(each, Reading)}

    @cached_property
    def layout(self) -> str:
        if any(part.stack == "top" and part.faces in _CURTAINS for part in self.parts.values()):
            return "FORTRESS"
        stacks = {part.stack for part in self.parts.values()}
        return "STREETS" if stacks.intersection(COVERS) else "COURSE" if "pickup" in stacks else "TERRACES"

    @cached_property
    def is_landscape(self) -> bool:
        return self.layout in ("TERRACES", "COURSE")


def _is_architecture(part: Reading) -> bool:
    return not {"front", "door", "rim"}.isdisjoint(part.faces) or part.stack == "roof"


def _is_dressing(piece: Piece) -> bool:
    """Whether the user has made it a prop or a building."""
    return folded(str(piece.own.get("wfc_role", ""))) in ("prop", "building") and "wfc_stack" not in piece.own
