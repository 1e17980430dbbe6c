"""Kits of walls and roofs. Names say what a piece is for, and its shape says whether it can serve."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...base.errors import InputError
from ...geometry.rays import seen_from_above
from ...geometry.surface import Paint
from ...grid.cell_shape import SQUARE
from ...levels.houses.panels import Panel, panel_of
from ...levels.houses.roof_shapes import PLAIN_FORMS, RoofShape, roof_shape
from ..detection import Detection, Request
from ..measure.cell_plan import KitCell
from ..measure.pieces import Piece
from ..props.tagging import tag_props
from ..words import words_of
from .fixtures import STRUCTURAL, tag_fixtures

Found = dict[Piece, dict[str, Any]]
_OPENINGS = {"window": "window", "windows": "window", "door": "doorway", "doorway": "doorway", "entrance": "doorway"}
_MATERIALS = ("wood", "timber", "stone", "brick", "plaster", "metal", "thatch", "straw", "tiles", "slate")
_RUINED = {"broken", "ruined", "damaged", "cracked"}
_LUSHNESS = 3.5
"""Little ground is left between the houses, so trees and rocks stand closer than in a landscape."""
_FAIR_FIT = 0.012
"""In cells: how much further from its ideal a roof piece may lie than the best of its form."""


def evidence(request: Request) -> float:
    """Thin walls with windows, and pitched roofs of their width."""
    if not any("roof" in words_of(piece.name) for piece in request.pieces) or not (cell := _cell(request.pieces)):
        return 0.0
    roles = Counter(tags["wfc_role"] for tags in _walls(request.pieces, cell, request.palette).values())
    forms = {tags["wfc_roof"] for tags in _roofs(request.pieces, cell, request.palette).values()}
    return 0.93 if roles["wall"] and roles["window"] + roles["doorway"] and "slope" in forms else 0.0


def detect(request: Request) -> Detection:
    cell = request.cell or _cell(request.pieces)
    pieces = [piece for piece in request.pieces if len(piece.surface)]
    if not (cell and (found := _walls(pieces, cell, request.palette))):
        raise InputError("Houses need thin walls of one length, and this kit has none. Set Detect's Level to Auto.")
    found |= _roofs([piece for piece in pieces if piece not in found], cell, request.palette)
    found |= tag_fixtures([piece for piece in pieces if piece not in found], cell)
    left = [piece for piece in pieces if piece not in found]
    spare = [piece for piece in left if not piece.own and not STRUCTURAL.isdisjoint(words_of(piece.name))]
    props = tag_props([piece for piece in left if piece not in spare], cell, request.palette, "HOUSES")
    # A piece that the user has given another role needs none of the tags of this one.
    kept = {
        piece: tags for piece, tags in found.items() if piece.own.get("wfc_role", tags["wfc_role"]) == tags["wfc_role"]
    }
    tags = {
        piece.name: {tag: value for tag, value in each.items() if tag not in piece.own and value != ""}
        for piece, each in kept.items()
    }
    for each in props.tags.values():
        if each.get("wfc_clump") and each["wfc_role"] == "prop" and "wfc_density" in each and "wfc_beside" not in each:
            each["wfc_density"] = round(_LUSHNESS * float(each["wfc_density"]), 4)
            each.setdefault("wfc_on", "soil")
        elif "wfc_beside" in each and "wfc_density" in each:  # lanes are short, and lamps would crowd them
            each["wfc_density"] = round(float(each["wfc_density"]) / 2.5, 4)
        elif each["wfc_role"] == "building" and "wfc_density" in each:  # a cart, which would be stranded in the woods
            each |= {"wfc_beside": "road", "wfc_density": 0.05}
    aside = {piece.name: "A part for a shape that Houses does not build" for piece in spare} | props.aside
    return Detection(cell, "outline", props.tags | tags, set(), aside, {}, [], "HOUSES", {"size[2]": 3})


def _cell(pieces: Sequence[Piece]) -> KitCell | None:
    """The commonest length and height of the thin, upright pieces: of those that are called walls, if some are."""
    solid = [piece for piece in pieces if len(piece.surface)]
    sizes = [
        np.ptp(piece.surface.box, axis=0)
        for piece in [each for each in solid if "wall" in words_of(each.name)] or solid
    ]
    thin = [(size[:2].max(), size[2]) for size in sizes if size[:2].min() < 0.35 * size[:2].max() < size[2]]
    for (width, height), _ in Counter((float(f"{a:.3g}"), float(f"{b:.3g}")) for a, b in thin).most_common(1):
        return KitCell(SQUARE, (width, width, height), flat=False)
    return None


def _walls(pieces: Sequence[Piece], cell: KitCell, palette: Sequence[Paint]) -> Found:
    width, _, height = cell.size
    tall = [
        piece for piece in pieces if len(piece.surface) and abs(np.ptp(piece.surface.box[:, 2]) / height - 1) < 0.08
    ]
    panels = {
        piece: panel
        for piece in tall
        if _RUINED.isdisjoint(words_of(piece.name)) and (panel := panel_of(piece.surface, width))
    }
    roles = {piece: role for piece, panel in panels.items() if (role := _wall_role(piece, panel))}
    families = _families(
        {piece: panels[piece].paint for piece in roles}, [piece for piece in roles if roles[piece] == "wall"], palette
    )
    return {piece: {"wfc_role": role, "wfc_family": families[piece]} for piece, role in roles.items()}


def _wall_role(piece: Piece, panel: Panel) -> str:
    """Nothing for half an arch or a frame, whose rim is not whole."""
    solid = panel.solid
    if not (solid[[0, -1]].all() and solid[:, -1].all() and solid.mean() > 0.4):
        return ""
    named = next((_OPENINGS[word] for word in words_of(piece.name) if word in _OPENINGS), "")
    return named or ("wall" if solid.all() else "window" if solid[:, 0].all() else "doorway")


def _roofs(pieces: Sequence[Piece], cell: KitCell, palette: Sequence[Paint]) -> Found:
    width, shapes = cell.size[0], dict[Piece, RoofShape]()
    for piece in pieces:
        if "roof" in words_of(piece.name) and len(piece.surface):
            form = "dormer" if {"window", "dormer"} & set(words_of(piece.name)) else ""
            across = np.ptp(piece.surface.box, axis=0)[:2] / width
            if across.min() > 0.95 and across.max() < 1.5 and (shape := roof_shape(piece.surface, width, form)):
                shapes[piece] = shape
    paints = {piece: _top_paint(piece) for piece in shapes}
    families, best = (
        _families(paints, [piece for piece in shapes if shapes[piece].form == "slope"], palette),
        defaultdict[tuple[str, str], float](lambda: 0.05),
    )
    if len(set(families.values())) == 1:  # on one texture, the pitch is all that tells two sets of roofs apart
        families = _by_pitch(shapes)
    for piece, shape in shapes.items():
        best[families[piece], shape.form] = min(best[families[piece], shape.form], shape.misfit)
    return {
        piece: {"wfc_role": "roof", "wfc_roof": shape.form, "wfc_family": families[piece]}
        for piece, shape in shapes.items()
        if shape.form in PLAIN_FORMS or shape.misfit <= best[families[piece], shape.form] + _FAIR_FIT
    }


def _top_paint(piece: Piece) -> int:
    low, high = piece.surface.box[:, :2]
    points = low + (high - low) * (np.indices((5, 5)).reshape(2, -1).T + 0.5) / 5
    return int(np.bincount(piece.surface.paints[seen_from_above(piece.surface, points)[1]]).argmax())


def _families(paints: dict[Piece, int], plain: Sequence[Piece], palette: Sequence[Paint]) -> dict[Piece, str]:
    """One for each of the `plain` pieces' `paints`; or where those are all one, by a material in the name."""
    common = sorted({paints[piece] for piece in plain})
    if len(common) < 2:
        return {piece: next((word for word in words_of(piece.name)[:2] if word in _MATERIALS), "") for piece in paints}
    found = {}
    for piece, paint in paints.items():
        if paint not in common:  # it is mostly frame or shutter
            areas = np.linalg.norm(piece.surface.normals, axis=1)
            paint = common[np.bincount(piece.surface.paints, areas, len(palette))[common].argmax()]
        found[piece] = " ".join(words_of(palette[paint].name)) or str(paint)
    return found


def _by_pitch(shapes: dict[Piece, RoofShape]) -> dict[Piece, str]:
    rises = sorted({round(shape.rise, 1) for shape in shapes.values() if shape.form == "slope"})
    if len(rises) < 2:
        return dict.fromkeys(shapes, "")
    return {piece: f"pitch {min(rises, key=lambda rise: abs(rise - shape.rise)):g}" for piece, shape in shapes.items()}
