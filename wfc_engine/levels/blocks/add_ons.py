"""What is fixed to a structure once it stands: ladders, bridges, rails, banners, windows, flags and coins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.chance import chance, choose, smooth_noise
from ...geometry.rays import first_hits
from .choosing import Sight
from .course import Course
from .insets import Opening, fits, openings_of
from .links import Link
from .parts import LEVEL, STEPS, Part, turning
from .structure import Structure

_RAILED, _HUNG, _FLAGGED = 0.3, 0.16, 0.7
"""The shares of the drops, the blank walls and the spires that are dressed, where the option is 1."""
_HOVER = 0.15
"""Of a cell's width: how far above the ground a pickup floats."""
_WALL_SPOTS = np.stack(np.meshgrid(np.linspace(-0.2, 0.2, 3), np.linspace(0.45, 0.95, 8)), axis=-1)


def dress_faces(structure: Structure, drawn: Sequence[Part], amount: float) -> None:
    if not structure.laid:
        return

    def of(stack: str) -> list[Part]:
        return [part for part in drawn if part.stack == stack and part.weight]

    for link in structure.links:
        if link.kind == "ladder":
            _ladder(structure, link, [_facing_north(part) for part in of("ladder")])
        elif link.kind in ("bridge", "gate") and of("bridge"):
            _bridge(structure, link, of("bridge"))
    if rails := of("rail"):
        _rails(structure, [_facing_north(part) for part in rails], amount * _RAILED)
    if hangings := of("hanging"):
        _hangings(structure, [_facing_north(part) for part in hangings], amount * _HUNG)
    if insets := of("inset"):
        _insets(structure, insets, amount * _HUNG * bool(hangings))
    if finials := of("finial"):
        _finials(structure, finials, amount * _FLAGGED)
    if amount and not structure.grounded and (of("pickup") or of("hazard") or finials):
        _course(structure, of("pickup"), of("hazard"), finials)


def _facing_north(part: Part) -> Part:
    """Seated at the middle of its back's lower edge, and turned to lie flat against a wall that looks to +Y.

    Its back is the broad side that is nearer its origin.
    """
    low, high = part.drawn.box
    thin = int(np.argmin((high - low)[:2]))
    forward = (low + high)[thin] / 2 + part.seat[thin] >= 0
    back = np.append((low + high)[:2] / 2, low[2])
    back[thin] = low[thin] if forward else high[thin]
    turns = ((1, 3), (2, 0))[thin][int(forward)]
    return replace(part, seat=part.seat + back, drawn=part.drawn.about(back), turns=turns)


def _towards(part: Part, side: int) -> Part:
    return replace(part, turns=(part.turns + side) % 4)


def _size(part: Part) -> Floats:
    size: Floats = np.ptp(part.surface.box, axis=0)
    return size


def _pick(parts: Sequence[Part], seed: int, keys: Ints | Sequence[int]) -> Ints:
    return choose(chance(seed, parts[0].stack, keys), [part.weight for part in parts])


def _wall(part: Part, side: int) -> float:
    """How far from the middle of its cell the upper half of a side comes."""
    surface = replace(part.surface, triangles=part.surface.triangles @ turning(-side).T)
    return float(first_hits(surface, _WALL_SPOTS * (1, part.deck), 1, 1)[0].max(initial=0))


def _ladder(structure: Structure, link: Link, ladders: Sequence[Part]) -> None:
    x, y = np.array([link.x, link.y]) + STEPS[link.side]
    level, top = structure.levels[link.x, link.y], structure.levels[x, y]
    cell, facing = (link.x, link.y, structure.columns.heights[link.x, link.y]), (link.side + 2) % 4
    parts = structure.chooser.parts
    walls = [parts[n] for laid in structure.laid for n in laid.parts[(laid.cells[:, :2] == (x, y)).all(axis=1)]]
    shift = STEPS[link.side] * (1 - max(_wall(part, facing) for part in walls))
    while level < top - 0.2:
        best = min(ladders, key=lambda part: (_size(part)[2] > top - level + 0.2, -part.weight, -_size(part)[2]))
        structure.setter.put(_towards(best, facing), cell, level, shift)
        level += _size(best)[2]


def _bridge(structure: Structure, link: Link, bridges: Sequence[Part]) -> None:
    """Across a gap, or lying before a gate as a drawbridge."""
    part = bridges[int(_pick(bridges, structure.seed, (link.x, link.y)))]
    # A walk runs along an oblong deck, and across the planks of a square one.
    size, edges = _size(part), np.abs(part.drawn.normals[:, :2]).sum(axis=0)
    along_x = size[0] > size[1] if abs(size[0] - size[1]) > 0.1 else edges[0] > edges[1]
    places = np.array([link.x, link.y]) + STEPS[link.side] * np.arange(1, link.length + 1)[:, None]
    places = places[((places >= 0) & (places < structure.levels.shape)).all(axis=1)]
    cells = np.column_stack([places, np.full(len(places), structure.columns.heights[link.x, link.y] - 1)])
    level = 0 if link.kind == "gate" else structure.levels[link.x, link.y] - part.deck
    middle = np.append(part.drawn.box[:, :2].mean(axis=0), 0)
    structure.setter.put(_towards(replace(part, seat=part.seat + middle), link.side + int(along_x)), cells, level)


def _rails(structure: Structure, rails: Sequence[Part], share: float) -> None:
    """In stretches, along the edges of terraces."""
    columns, seed = structure.columns, structure.seed
    free = (columns.heights > 0) & ~structure.linked & (structure.cut_from >= columns.heights)
    spots = np.argwhere(free[..., None] & (columns.around < columns.heights[..., None]))
    spots = spots[smooth_noise(seed, "rails", spots / (3, 3, 1)) < share]
    suits = [[rail.weight * (rail.family in ("", family)) for rail in rails] for family in structure.families or [""]]
    x, y, _ = spots.T
    picks = choose(
        chance(seed, "rail", columns.terraces[x, y, None]), np.array(suits)[structure.family[columns.heights[x, y]]]
    )
    for (x, y, side), pick in zip(spots[picks >= 0].tolist(), picks[picks >= 0].tolist(), strict=True):
        shift = STEPS[side] * (0.48 - _size(rails[pick])[1])
        structure.setter.put(
            _towards(rails[pick], side), (x, y, columns.heights[x, y] - 1), structure.levels[x, y], shift
        )


def _hangings(structure: Structure, hangings: Sequence[Part], share: float) -> None:
    """From near the top of a storey, on a side with no opening, and clear of what lies below."""
    columns, parts, storey = structure.columns, structure.chooser.parts, structure.setter.storey
    for laid in structure.laid:
        spots = np.argwhere((laid.sights >= Sight.AIR) & (laid.sights < Sight.DOOR))
        keys = np.column_stack([laid.cells[spots[:, 0]], spots[:, 1]])
        chosen = chance(structure.seed, "hung", keys) < share
        for row, (x, y, z, side) in zip(spots[chosen, 0], keys[chosen].tolist(), strict=True):
            part = parts[laid.parts[row]]
            if part.faces[side] not in ("any", "rim") or part.deck < 0.9 * storey or part.cuts.any():
                continue
            top = laid.heights[row] + 0.92 * min(part.deck, storey * 1.05)
            room = top - (columns.around[x, y, side] + 0.15) * storey
            if fitting := [each for each in hangings if _size(each)[2] < room]:
                hanging = fitting[int(_pick(fitting, structure.seed, (x, y, z, side)))]
                # A small one hangs in the middle of its storey.
                foot = min(top - _size(hanging)[2], laid.heights[row] + 0.55 * storey)
                structure.setter.put(_towards(hanging, side), (x, y, z), foot, STEPS[side] * _wall(part, side))


def _insets(structure: Structure, insets: Sequence[Part], hung: float) -> None:
    """In every opening that one fits, and on blank walls but for the share that is `hung`. A building keeps to its
    own choice."""
    parts, seed = structure.chooser.parts, structure.seed
    facing = {inset: _facing_north(inset) for inset in insets}
    numbers, cells, heights, sights = map(np.concatenate, zip(*structure.laid, strict=True))
    buildings = structure.columns.terraces[cells[:, 0], cells[:, 1], None]

    def fill(openings: Sequence[Opening], rows: Ints, side: int) -> None:
        for opening in openings:
            if suitable := [inset for inset in insets if fits(inset.drawn, opening)]:
                *shift, lift = turning(side) @ opening.sill
                for pick in np.unique(picks := _pick(suitable, seed, buildings[rows])):
                    own = rows[picks == pick]
                    structure.setter.put(_towards(facing[suitable[pick]], side), cells[own], heights[own] + lift, shift)

    windows = {part.name: _windows(part, insets) for part in parts if not part.turns}
    patterns = [windows[part.name] for part in parts if part.weight and not part.turns and windows[part.name]]
    for number, side in product(np.unique(numbers), range(4)):
        part, rows = parts[number], np.flatnonzero((numbers == number) & (sights[:, side] >= Sight.AIR))
        if len(rows) and part.faces[side] in ("front", "door"):
            fill(openings_of(part.drawn, (side - part.turns) % 4), rows, side)
        elif len(rows) and patterns and _is_blank(part, side):
            rows = rows[chance(seed, "hung", np.column_stack([cells[rows], np.full(len(rows), side)])) >= hung]
            choices = [windows[part.name]] if windows[part.name] else patterns
            picks = choose(chance(seed, "windows", buildings[rows]), np.ones(len(choices)))
            for pick in np.unique(picks):
                fill(choices[pick], own := rows[picks == pick], side)
                for opening in choices[pick]:
                    structure.setter.glaze(opening, side, cells[own], heights[own])


def _windows(part: Part, insets: Sequence[Part]) -> list[Opening]:
    """Those of its front that an inset fits, brought forward to the face of the wall."""
    if "front" not in part.faces or part.cuts.any():
        return []
    openings = openings_of(part.drawn, (part.faces.index("front") - part.turns) % 4)
    fitted = (opening for opening in openings if any(fits(inset.drawn, opening) for inset in insets))
    return [opening._replace(sill=(opening.sill[0], 0.5, opening.sill[2])) for opening in fitted]


def _is_blank(part: Part, side: int) -> bool:
    """Whether a side is a whole, plain wall at the edge of its cell."""
    plain = part.stack in ("base", "storey", "middle") and part.faces[side] == "any"
    return plain and not part.cuts[[side - 1, side]].any() and abs(_wall(part, side) - 0.5) < LEVEL


def _course(structure: Structure, pickups: Sequence[Part], hazards: Sequence[Part], flags: Sequence[Part]) -> None:
    """A trail of pickups that leads past hazards to a flag. Each terrace has one kind of each."""
    course, columns = Course(structure), structure.columns
    hovering = [_facing_north(part) for part in pickups]
    for parts, places, lift in (
        (hovering, course.trail, _HOVER),
        (hazards, course.traps, 0),
        (flags, [course.goal], 0),
    ):
        for place in places if parts else ():
            part = parts[int(_pick(parts, structure.seed, (columns.terraces[place],)))]
            cell = (*place, max(columns.heights[place] - 1, 0))
            structure.setter.put(_centred(part), cell, course.levels[place] + lift)


def _centred(part: Part) -> Part:
    low, high = part.drawn.box
    return replace(part, seat=part.seat + np.append((low + high)[:2] / 2, low[2]))


def _finials(structure: Structure, finials: Sequence[Part], share: float) -> None:
    """On the points of spires, all in one wind."""
    parts = structure.chooser.parts
    spires = np.array([part.stack == "roof" and set(part.faces) == {"eave"} for part in parts])
    finial = _on_its_foot(finials[int(_pick(finials, structure.seed, (0,)))])
    for laid in structure.laid:
        rows = spires[laid.parts] & (chance(structure.seed, "flown", laid.cells) < share)
        heights = laid.heights[rows] + structure.chooser.decks[laid.parts[rows]]
        structure.setter.put(finial, laid.cells[rows], heights - 0.15 * _size(finial)[2])


def _on_its_foot(part: Part) -> Part:
    points = part.drawn.triangles.reshape(-1, 3)
    foot = points[points[:, 2] < part.drawn.box[0, 2] + 1e-3].mean(axis=0)
    return replace(part, seat=part.seat + foot, drawn=part.drawn.about(foot))
