"""Regions and routes for one who walks a floor plan. `Connected` sees no walls between cells."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Cell, Ints
from ...base.errors import InputError
from ...grid.grid import Grid
from ...problem.rules import Rules
from .floor_plan import FloorPlan


@dataclass(frozen=True)
class Walker:
    plan: FloorPlan

    def regions(self, cells: Ints, rules: Rules, grid: Grid) -> Ints:
        """`[x, y, z]`: each cell's region, from 0 for the largest; -1 outside."""
        regions = self.plan.regions()
        _, numbers, sizes = np.unique(regions[regions >= 0], return_inverse=True, return_counts=True)
        regions[regions >= 0] = (-sizes).argsort(kind="stable").argsort()[numbers]
        return regions

    def route(self, cells: Ints, rules: Rules, grid: Grid, start: Cell, goal: Cell) -> list[Cell] | None:
        """The cells of a shortest route, both ends included. None if there is no route."""
        for end in (end for end in (start, goal) if end not in grid):
            raise InputError(f"The grid has no cell {end}: its size is {grid.shape}, and cells count from 0.")
        towards = self.plan.walk(goal)
        if not self.plan.use[goal] or start not in towards:
            return None
        route = [start]
        while route[-1] != goal:
            route.append(towards[route[-1]])
        return route
