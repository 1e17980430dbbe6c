"""Draws a plan from geomorph codes: a small map of them is solved, and each becomes a room or a crossing."""

from __future__ import annotations

import re

import numpy as np

from ...base.arrays import Ints
from ...base.chance import chance
from ...base.errors import InputError, WfcError
from ...constraints.paths.base import PORTS
from ...constraints.paths.connected import Connected
from ...geomorphs.sealing import sealed_border
from ...grid.grid import Grid
from ...problem.requirements import Guide
from ...solver.solver import solve
from ...tiles.tileset import TileSet
from .floor_plan import CORRIDOR, OUTSIDE, ROOMS
from .plan_tiles import PlanTiles

_CROSSINGS = 0.25
"""The share of geomorphs that have corridors alone. One with a single way in is always a room."""


def read_codes(text: str) -> TileSet | None:
    codes = dict.fromkeys(filter(None, re.split(r"[\s,;]+", text)))
    try:
        return TileSet({code: {"wfc_geomorph": code} for code in codes}, mirror=True) if codes else None
    except InputError as error:
        raise InputError(f"The level's Geomorphs: {error}") from None


def geomorph_guide(codes: TileSet, tiles: PlanTiles, grid: Grid, room_size: int, seed: int) -> Guide:
    ports = len(next(iter(codes.geomorphs.values())).bits[0])
    pitch = max(room_size + 1, 2 * ports + 3) | 1  # odd, so that a port can lie in the middle of a side
    x, y, storeys = grid.shape
    if min(x, y) < 2 * pitch:
        raise InputError(
            f"A geomorph takes {pitch} cells. Make the Size {2 * pitch} or more each way, or the Room Size less."
        )
    small, labels = Grid((x // pitch, y // pitch, 1)), np.zeros(grid.shape, np.intp)
    margin = x % pitch // 2, y % pitch // 2
    for z in range(storeys):
        try:
            cells = solve(
                codes.rules, small, seed + z, sealed_border(codes, small), [Connected(sockets=PORTS)], time_limit=5
            ).cells
        except WfcError:
            raise InputError(
                "The level's Geomorphs make no sealed, connected map. Add codes such as 0001, 0011 and 0111."
            ) from None
        for i, j in np.ndindex(small.shape[:2]):
            pose = codes.poses[cells[i, j, 0]]
            square = labels[margin[0] + i * pitch :, margin[1] + j * pitch :, z][:pitch, :pitch]
            _draw(
                square,
                codes.geomorphs[pose.tile].rotate(pose.rotation).bits,
                chance(seed, "geomorph", [(i, j, z, n) for n in range(3)]).tolist(),
            )
    kinds = ([OUTSIDE], [CORRIDOR], list(ROOMS))
    return Guide("the geomorphs", labels, np.array([np.isin(tiles.kind, each) for each in kinds]))


def _draw(square: Ints, bits: tuple[str, ...], draws: list[float]) -> None:
    """1 for corridors, which run from each open port to the middle, and 2 for the room over them."""
    pitch, middle = len(square), len(square) // 2
    for side, ports in enumerate(bits):
        view = np.rot90(square, side)
        for number in (number for number, bit in enumerate(ports) if bit == "1"):
            lane = round((2 * number + 1 - len(ports)) * (pitch - 1) / (2 * len(ports) + 2)) + middle
            view[lane, middle:] = view[min(lane, middle) : max(lane, middle) + 1, middle] = 1
    if (ways := "".join(bits).count("1")) == 1 or (ways and draws[0] > _CROSSINGS):
        x, y = (1 + int(draw < 0.4 and pitch > 5) for draw in draws[1:])
        square[x : pitch - 1, 1 : pitch - y] = 2
