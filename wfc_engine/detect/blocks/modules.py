"""Detect for corner modules: open shells that follow from solid flags on the grid's corners, as in marching cubes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools
from ...base.errors import InputError
from ...geometry.rays import seen_from_above
from ...geometry.surface import Surface
from ...grid.cell_shape import SQUARE
from ...levels.blocks.cases import BOX_CASES, code_of, codes_in_turns, missing_cases
from ...problem.sockets import AIR, Socket, socket_text
from ..detection import Detection, Request
from ..measure.cell_plan import OVERHANG, KitCell, find_plan, tidy
from ..measure.pieces import Piece
from ..tagging import Written
from ..words import words_of
from .corner_sockets import face_prints, label_prints
from .solid_side import CORNER_PROBES, is_indoors, solid_corners, winding_numbers

_AIR_TAGS = {"wfc_sides": "air", "wfc_corners": "0000 0000", "wfc_symmetry": "X", "wfc_weight": 1}
_DRAFTS = {"prototype", "test", "template", "placeholder"}


class Module(NamedTuple):
    surface: Surface
    """About the middle of a cell that is 1 each way."""
    solid: Bools
    sockets: list[Socket]


def cell_of_shells(request: Request) -> KitCell | None:
    """None unless most pieces are open shells, and many of them start and end at the same heights."""
    shells = [piece.surface for piece in request.pieces if len(piece.surface) and _is_open(piece.surface)]
    if 2 * len(shells) <= sum(len(piece.surface) > 0 for piece in request.pieces):
        return None
    if request.cell:
        return request.cell
    plan = find_plan(shells)
    width = plan.size[0]
    lows, highs = (Counter(tidy(round(each.box[end, 2] / width, 3) * width) for each in shells) for end in (0, 1))
    often = [sorted(at for at, count in ends.items() if 5 * count >= len(shells)) for ends in (lows, highs)]
    if plan.shape is not SQUARE or plan.middle is None or not all(often) or often[1][-1] - often[0][0] < 0.4 * width:
        return None
    return replace(plan, size=(*plan.size[:2], tidy(often[1][-1] - often[0][0])), floor=often[0][0], flat=False)


def box_cases_lacking(request: Request, cell: KitCell) -> int:
    """How many of the cases that a box on a floor needs have no shell."""
    surfaces = (_centred(piece.surface, cell) for piece in request.pieces if len(piece.surface))
    codes = {code_of(winding_numbers(each, CORNER_PROBES) > 0.01) for each in surfaces if _fits(each)}
    return sum(codes.isdisjoint(codes_in_turns(code)) for code in BOX_CASES)


def detect_modules(request: Request, cell: KitCell) -> Detection:
    aside = {piece.name: why for piece in request.pieces if (why := _unfit(piece, cell))}
    modules = _measure([piece for piece in request.pieces if piece.name not in aside], cell)
    aside |= _strays(modules)
    modules = {name: module for name, module in modules.items() if name not in aside}
    if not modules:
        raise InputError("No piece is a module that fits the cell. Turn on Keep Cell, and set the cell by hand.")
    weights = _weights(modules)
    tags = {name: _tags(module, weights[name]) for name, module in modules.items()}
    # An Empty may stand for the air, which the level would supply otherwise.
    for name in [piece.name for piece in request.pieces if not len(piece.surface)][:1]:
        tags[name] = dict(_AIR_TAGS)
        del aside[name]
    codes = {code_of(module.solid) for module in modules.values()}
    turned, mirrored = ({each for code in codes for each in codes_in_turns(code, flip)} for flip in (False, True))
    move = np.array([*(cell.middle or (0, 0)), cell.floor]) - cell.usual_middle
    origins = {piece.name: move for piece in request.pieces if piece.name in modules and move.any()}
    labels = {label.name for module in modules.values() for socket in module.sockets for label in socket} - {"air"}
    settings = {"level.blocks.layout": "CITADEL", "level.blocks.open_space": 0.25, "mirror": turned != mirrored}
    notes = [note.text for note in missing_cases(mirrored)]
    return Detection(cell, "outline", tags, labels, aside, origins, notes, "BLOCKS", settings)


def _is_open(surface: Surface) -> bool:
    """The faces of a closed mesh cancel out."""
    return bool(np.linalg.norm(surface.normals.sum(axis=0)) > 0.02 * np.ptp(surface.box, axis=0).max() ** 2)


def _centred(surface: Surface, cell: KitCell) -> Surface:
    return surface.about((*(cell.middle or (0, 0)), cell.floor + cell.size[2] / 2), cell.size)


def _fits(centred: Surface) -> bool:
    return bool(np.abs(centred.box).max() <= 0.5 + OVERHANG)


def _unfit(piece: Piece, cell: KitCell) -> str:
    if not len(piece.surface):
        return "A helper: an Empty with nothing in it"
    if not _fits(_centred(piece.surface, cell)):
        return "Sticks far out of its cell"
    draft = any(word.startswith(tuple(_DRAFTS)) for word in words_of(piece.name))
    return "A helper: its name says that it is a draft" if draft and not piece.own else ""


def _measure(pieces: Sequence[Piece], cell: KitCell) -> dict[str, Module]:
    surfaces = [_centred(piece.surface, cell) for piece in pieces]
    indoors = list(map(is_indoors, surfaces))
    solids = list(map(solid_corners, surfaces))
    prints = list(map(face_prints, surfaces, solids, indoors))
    sides = label_prints([face for faces in prints for face in faces[:4]], sides=True)
    ends = label_prints([face for faces in prints for face in faces[4:]], sides=False)
    return {
        piece.name: Module(surfaces[n], solids[n] | indoors[n], sides[4 * n : 4 * n + 4] + ends[2 * n : 2 * n + 2])
        for n, piece in enumerate(pieces)
    }


def _strays(modules: Mapping[str, Module]) -> dict[str, str]:
    """A piece with no solid corner, such as a pillar or a bridge, must run from one module to another."""
    held = {label.name for each in modules.values() if each.solid.any() for face in each.sockets for label in face}
    found = {}
    for name, module in modules.items():
        ends = [min(socket, key=str).name for socket in module.sockets if socket != AIR]
        if not module.solid.any() and (len(ends) < 2 or not held.issuperset(ends)):
            found[name] = "It has no solid corner, and nothing would hold it up"
    return found


def _weights(modules: Mapping[str, Module]) -> dict[str, float]:
    """Of the pieces for one case, the plain are common.

    One is rare if it has far more faces than another, or the other's name and more, as `Wall Clock` has beside `Wall`.
    """
    alike = defaultdict(list)
    for name, module in modules.items():
        alike[name if _purpose(module) else min(codes_in_turns(code_of(module.solid), mirror=True))].append(name)
    weights = {}
    for names in alike.values():
        plainest, words = min(len(modules[name].surface) for name in names), [set(words_of(name)) for name in names]
        for name, own in zip(names, words, strict=True):
            weight = min(1, 4 * plainest / len(modules[name].surface)) * (0.35 if any(own > w for w in words) else 1)
            weights[name] = round(weight, 3) or 0.001
    return weights


def _tags(module: Module, weight: float) -> Written:
    *sides, top, bottom = map(socket_text, module.sockets)
    flags = "".join("01"[flag] for flag in module.solid.tolist())
    tags: Written = {"wfc_sides": " ".join(sides), "wfc_top": top, "wfc_bottom": bottom, "wfc_weight": weight}
    tags["wfc_corners"] = f"{flags[:4]} {flags[4:]}"
    return tags | ({"wfc_stack": stack} if (stack := _purpose(module)) else {})


def _purpose(module: Module) -> str:
    """Its `wfc_stack`, if it is stairs, a bridge or part of a pitched roof."""
    if not module.solid.any():
        return "bridge" if module.sockets[SQUARE.top] == AIR else ""
    if module.sockets[SQUARE.top] != AIR:
        return "stairs" if _rises(module.surface) else ""
    normals = module.surface.normals
    upward = normals[:, 2].clip(0, None)
    sloping = upward[upward < 0.98 * np.linalg.norm(normals, axis=1)].sum()
    return "roof" if sloping > 0.4 * upward.sum() > 0 else ""


def _rises(surface: Surface) -> bool:
    """Whether a walk in from some side gains half a storey before it meets a drop or a wall."""
    walk = np.column_stack([np.linspace(-0.47, 0.47, 16), np.full(16, 0.013)])
    heights = seen_from_above(surface, np.array([walk, walk[::-1], walk[:, ::-1], walk[::-1, ::-1]]))[0]
    steps = np.diff(heights.clip(-1, None))
    walked = np.logical_and.accumulate((steps > -0.01) & (steps < 0.2), axis=1)
    return bool((steps * walked).sum(axis=1).max() > 0.5)
