"""A level's plan for a mesh of quads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Cell, Ints
from ..base.errors import InputError
from ..grid.atlas import atlas_of
from ..grid.quad_grid import QuadGrid
from ..guides.mass import Mass
from ..levels.level import Level, Plan
from ..problem.requirements import Requirement

_BY_CELL = {"where": False, "cells": -1, "was": -1, "labels": -1, "solid": False, "stated": False, "sculpted": False}
"""The fields of requirements, and of a mass, that are laid out as the grid is; and what they hold outside it."""


def require_plan_for(level: Level, mesh: QuadGrid) -> None:
    if level.plans_on == "rows" and not atlas_of(mesh).is_whole:
        raise InputError(
            f"The Level {type(level).__name__} is built of rectangles, so it needs faces in rows and columns, as a "
            "hillside or an open strip has. Use such a Surface, or choose another Level."
        )


def plan_on(mesh: QuadGrid, level: Level, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
    """One that lies flat with no cut is planned as a plain grid is, and so lacks nothing."""
    if type(level) is Level or (level.plans_on == "mesh" and not atlas_of(mesh).is_whole):
        return level.plan(mesh, seed, given, mass)
    atlas = atlas_of(mesh)

    def flat_cell(cell: Cell) -> Cell:
        x, y = atlas.homes[cell[0]].tolist()
        return x, y, cell[2]

    def mesh_cell(cell: Cell) -> Cell:
        return int(atlas.faces[cell[:2]]), 0, cell[2]

    flat = [_moved(each, atlas.laid_flat, flat_cell) for each in given]
    plan = level.plan(atlas, seed, flat, mass and _moved(mass, atlas.laid_flat, flat_cell))
    moved = [_moved(each, lambda values, _: atlas.on_mesh(values), mesh_cell) for each in plan.requirements]
    return replace(plan, requirements=moved)


def _moved(held: Any, array: Callable[[Ints, int], Ints], cell: Callable[[Cell], Cell]) -> Any:
    found = {name: value for name in _BY_CELL if (value := getattr(held, name, None)) is not None}
    moved = {
        name: cell(at) if isinstance(at, tuple) else array(np.asarray(at), _BY_CELL[name]) for name, at in found.items()
    }
    return replace(held, **moved)
