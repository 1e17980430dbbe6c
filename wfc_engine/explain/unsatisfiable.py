"""Turns a proof that there is no answer into something that an artist can act on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..base.arrays import Bools, Cell
from ..base.errors import Finding, Unsatisfiable, listing
from ..base.work import Work
from ..grid.grid import Grid
from ..problem.requirements import Demand, Guide, Kept, Requirement, Zone, covers
from ..problem.rules import Rules
from ..problem.sockets import socket_text
from ..search.recovery.undo_and_repair import Conflict
from ..search.setup.prepare import Problem
from ..search.wave import CONSISTENT
from ..tiles.phrases import capital, face_word, has_sockets, variant_words, wanted_socket
from .clash import ClashFinder
from .missing_tile import MissingTileFinder

# Past this size a search costs too much to run many of.
_MOST_CELLS_TO_SEARCH = 4096


def explain(problem: Problem, conflict: Conflict, candidates: Bools | list[Requirement]) -> Work[Unsatisfiable]:
    rules, grid = problem.rules, problem.layout.grid
    requirements = candidates if isinstance(candidates, list) else (yield from problem.domains.as_demands())
    if not requirements and len(problem.domains.all) > 2:
        return describe(problem, conflict, [])
    search = problem.emptied == CONSISTENT or grid.cell_count <= _MOST_CELLS_TO_SEARCH
    clash, trial = yield from ClashFinder(rules, grid, requirements, search).smallest()
    if trial.conflict:
        problem, conflict = trial.problem, trial.conflict
    error = describe(problem, conflict, clash)
    mends = yield from MissingTileFinder(problem, requirements).findings(conflict)
    error.findings = (_blame(clash, grid), *error.findings, *mends)
    error.clash = tuple(dict.fromkeys(each.name for each in clash))
    return error


def describe(problem: Problem, conflict: Conflict, requirements: Sequence[Requirement]) -> Unsatisfiable:
    """The emptied cell, and what was demanded of it."""
    cell = problem.layout.cell(conflict.slot)
    findings = [*_demanded(problem, cell, requirements), *_from_neighbours(problem, conflict)]
    if conflict.slot in problem.layout.neighbours(conflict.slot):
        text = "The grid wraps where it is one cell across, so every tile must fit beside itself there."
        findings.append(Finding("wrapping", text))
    if not problem.rules.weights.all():
        unused = variant_words(problem.rules, np.flatnonzero(problem.rules.weights == 0).tolist())
        findings.append(Finding("weight", f"With a weight of 0, {unused} stands only where it is asked for."))
    by_search = "every choice ends in a contradiction, the last at" if problem.emptied == CONSISTENT else "no tile fits"
    error = Unsatisfiable(f"There is no answer: {by_search} cell {cell}.", findings)
    error.cell = cell
    return error


def _demanded(problem: Problem, cell: Cell, requirements: Sequence[Requirement]) -> Iterator[Finding]:
    rules = problem.rules
    for each in requirements:
        if isinstance(each, Guide) or not covers(each, cell):
            continue
        if isinstance(each, Kept):
            request = f"holds {variant_words(rules, [int(each.cells[cell])])} here"
        elif isinstance(each, Demand) and each.facing:
            request = f"presents the socket '{socket_text(each.facing[1])}' here"
        else:
            allowed = each.factors > 0 if isinstance(each, Zone) else each.allowed
            if allowed.all():
                continue
            if allowed.mean() > 0.5 and not (isinstance(each, Demand) and each.asks):
                request = f"forbids {variant_words(rules, np.flatnonzero(~allowed).tolist())} here"
            else:
                request = f"{_allows(rules, np.flatnonzero(allowed).tolist())} here"
        yield Finding("demand", f"{capital(each.name)} {request}.", cell=cell)


def _from_neighbours(problem: Problem, conflict: Conflict) -> Iterator[Finding]:
    rules, layout, choices = problem.rules, problem.layout, problem.choices
    shape = layout.grid.cell_shape
    for face, slot, options in zip(layout.faces, layout.neighbours(conflict.slot), conflict.neighbours, strict=True):
        if not options or slot == conflict.slot:
            continue
        back = layout.grid.back(layout.cell(conflict.slot), face)
        allowed = problem.support.by_face(options)[layout.way(slot, back)]
        if allowed == choices.everything:
            continue
        held, cell = choices.variants_in(options, slot), layout.cell(slot)
        socket = (
            wanted_socket(rules, shape, face, held)
            if has_sockets(rules) and back == shape.opposite(face)
            else frozenset()
        )
        text = (
            f"On its {face_word(shape, face)}, cell {cell} must be {variant_words(rules, held)}. "
            f"That {_allows(rules, choices.variants_in(allowed))} here"
        ) + (f": it needs the socket '{socket_text(socket)}'." if 0 < len(socket) <= 3 else ".")
        yield Finding("neighbour", text, tile=rules.tile(held[0]) if rules.labels else None, cell=cell)


def _allows(rules: Rules, variants: list[int]) -> str:
    return f"allows only {variant_words(rules, variants)}" if variants else "allows no tile"


def _blame(clash: list[Requirement], grid: Grid) -> Finding:
    names = list(dict.fromkeys(each.name for each in clash))
    if not names:
        wrapping = ", with this wrapping" if any(grid.periodic) else ""
        return Finding("clash", f"No anchor or border is to blame: these tiles cannot fill this grid{wrapping}.")
    verdict = {1: "cannot be met", 2: "cannot both hold"}.get(len(names), "cannot all hold")
    first = next((each.where for each in clash if isinstance(each, Demand) and isinstance(each.where, tuple)), None)
    advice = "Change or remove it" if len(names) == 1 else "Change or remove one"
    return Finding("clash", f"{capital(listing(names, most=12))} {verdict}. {advice}.", cell=first)
