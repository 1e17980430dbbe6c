"""Turns a proof that there is no answer into something that an artist can act on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Bools, Cell
from ..demands import Demand, Kept, Requirement, Zone
from ..errors import Finding, Unsatisfiable, listing
from ..grid import Grid
from ..solver.problem import Problem
from ..solver.recovery import Conflict
from ..solver.wave import SETTLED
from ..solver.work import Work
from ..tiles.sockets import Socket, joins, partner, socket_text
from .clash import ClashFinder, try_out
from .words import capital, face_word, tag_words, variant_words, wanted_socket

# Past these sizes a trial costs too much to run many of.
_MOST_CELLS_TO_SEARCH = 4096
_MOST_CELLS_TO_MEND = 2**17


def explain(problem: Problem, conflict: Conflict, candidates: Bools | list[Requirement]) -> Work[Unsatisfiable]:
    rules, grid = problem.rules, problem.layout.grid
    requirements = candidates if isinstance(candidates, list) else (yield from problem.palettes.as_demands())
    if not requirements and len(problem.palettes.all) > 2:
        return describe(problem, conflict, [])
    search = problem.emptied == SETTLED or grid.cell_count <= _MOST_CELLS_TO_SEARCH
    clash, trial = yield from ClashFinder(rules, grid, requirements, search).smallest()
    if trial.conflict:
        problem, conflict = trial.problem, trial.conflict
    error = describe(problem, conflict, clash)
    extra = [*_blame(clash, grid), *(yield from _mend(problem, conflict, requirements))]
    error.findings, error.clash = (*error.findings, *extra), tuple(dict.fromkeys(each.name for each in clash))
    return error


def describe(problem: Problem, conflict: Conflict, requirements: Sequence[Requirement]) -> Unsatisfiable:
    """The emptied cell, and what was demanded of it."""
    cell = problem.layout.cell(conflict.slot)
    findings = [*_demanded(problem, cell, requirements), *_from_neighbours(problem, conflict)]
    if not problem.rules.weights.all():
        unused = variant_words(problem.rules, np.flatnonzero(problem.rules.weights == 0).tolist())
        findings.append(Finding("weight", f"With a weight of 0, {unused} stands only where it is asked for."))
    by_search = "every choice ends in a contradiction, the last at" if problem.emptied == SETTLED else "no tile fits"
    error = Unsatisfiable(f"There is no answer: {by_search} cell {cell}.", findings)
    error.cell = cell
    return error


def _covers(requirement: Requirement, cell: Cell, grid: Grid) -> bool:
    if isinstance(requirement, Kept):
        return bool(requirement.cells[cell] >= 0)
    where = requirement.where
    return where == cell if isinstance(where, tuple) else bool(np.broadcast_to(where, grid.shape)[cell])


def _demanded(problem: Problem, cell: Cell, requirements: Sequence[Requirement]) -> Iterator[Finding]:
    rules = problem.rules
    for each in requirements:
        if not _covers(each, cell, problem.layout.grid):
            continue
        if isinstance(each, Kept):
            wish = f"holds {variant_words(rules, [int(each.cells[cell])])} here"
        elif isinstance(each, Demand) and each.facing:
            wish = f"presents the socket '{socket_text(each.facing[1])}' here"
        else:
            allowed = each.factors > 0 if isinstance(each, Zone) else each.allowed
            verb, named = ("forbids", ~allowed) if allowed.mean() > 0.5 else ("allows only", allowed)
            wish = f"{verb} {variant_words(rules, np.flatnonzero(named).tolist())} here"
        yield Finding("demand", f"{capital(each.name)} {wish}.", cell=cell)


def _from_neighbours(problem: Problem, conflict: Conflict) -> Iterator[Finding]:
    rules, layout, choices = problem.rules, problem.layout, problem.choices
    shape = layout.grid.cell_shape
    for face, slot, options in zip(layout.faces, layout.neighbours(conflict.slot), conflict.neighbours, strict=True):
        if not options:
            continue
        allowed = problem.support.by_face(options)[layout.faces.index(shape.opposite(face))]
        if allowed == choices.everything:
            continue
        held, cell = choices.variants_in(options, slot), layout.cell(slot)
        wish = f"allows only {variant_words(rules, choices.variants_in(allowed))}" if allowed else "allows nothing"
        socket = wanted_socket(rules, shape, face, held) if rules.sockets else frozenset()
        offer = f" (socket '{socket_text(socket)}')" if 0 < len(socket) <= 3 and socket_text(socket) != "air" else ""
        text = f"At its {face_word(shape, face)}, {cell} is {variant_words(rules, held)}, which {wish} here{offer}."
        yield Finding("neighbour", text, tile=rules.tile(held[0]) if rules.tiles else None, cell=cell)


def _blame(clash: list[Requirement], grid: Grid) -> Iterator[Finding]:
    names = list(dict.fromkeys(each.name for each in clash))
    if not names:
        wrapping = ", with this wrapping" if any(grid.periodic) else ""
        yield Finding("clash", f"No anchor or border is to blame: these tiles cannot fill a grid this size{wrapping}.")
    else:
        verdict = {1: "cannot hold", 2: "cannot both hold"}.get(len(names), "cannot all hold")
        first = next((each.where for each in clash if isinstance(each, Demand) and isinstance(each.where, tuple)), None)
        advice = "Change or remove it" if len(names) == 1 else "Change or remove one"
        yield Finding("clash", f"{capital(listing(names, most=12))} {verdict}. {advice}.", cell=first)


def _mend(problem: Problem, conflict: Conflict, requirements: list[Requirement]) -> Work[list[Finding]]:
    """Leaves one cell out. If the rest can then be filled, its neighbours say what tile is missing."""
    rules, layout, grid = problem.rules, problem.layout, problem.layout.grid
    if rules.sockets is None or grid.cell_count > _MOST_CELLS_TO_MEND:
        return []
    shape = grid.cell_shape
    for cell in map(layout.cell, dict.fromkeys([conflict.slot, *layout.neighbours(conflict.slot)])):
        here = [each for each in requirements if cell in grid and _covers(each, cell, grid)]
        if cell not in grid or any(map(_names_tiles, here)):
            continue
        mask = grid.inside.copy()
        mask[cell] = False
        trial = yield from try_out(rules, Grid(grid.shape, grid.periodic, mask, grid.cell), requirements)
        if trial.cells is None:
            continue
        sockets = {each.facing[0]: partner(each.facing[1]) for each in here if isinstance(each, Demand) and each.facing}
        for face in layout.faces:
            if (other := grid.neighbour(cell, face)) not in (None, cell):
                sockets[face] = wanted_socket(rules, shape, face, [trial.cells[other]])
        return [_new_tile(problem, cell, sockets)]
    return []


def _names_tiles(requirement: Requirement) -> bool:
    """Whether it would turn a new tile away, whatever its sockets."""
    return isinstance(requirement, Kept) or (
        isinstance(requirement, Demand) and requirement.asks and not requirement.facing
    )


def _new_tile(problem: Problem, cell: Cell, sockets: dict[int, Socket]) -> Finding:
    rules = problem.rules
    for variant, offered in enumerate(rules.sockets or ()):
        if all(joins(offered[face], partner(socket)) for face, socket in sockets.items()):
            text = (
                f"The sockets of {rules.name(variant)} would fit at {cell}: "
                "wfc_neighbors, wfc_never, a ban or a weight of 0 keeps it out."
            )
            return Finding("mend", text, tile=rules.tile(variant), cell=cell)
    tags = tag_words(problem.layout.grid.cell_shape, sockets)
    return Finding("mend", f"One new tile at {cell} would mend it: {tags}.", cell=cell)
