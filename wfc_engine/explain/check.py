"""Finds what is wrong with a tile set before anything is solved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..base.arrays import Bools, to_flags
from ..base.errors import Finding, InputError, Unsatisfiable, listing
from ..base.work import finish
from ..constraints.constraint import Constraint, read_constraints
from ..constraints.search.board_view import Output
from ..constraints.search.constraint_set import ConstraintSet
from ..constraints.search.exhaustive import Exhaustive
from ..grid.grid import Grid
from ..problem.requirements import Demand, Requirement
from ..problem.rules import Rules
from ..problem.sockets import socket_text
from ..problem.validation import Candidates, read_candidates
from ..search.recovery.undo_and_repair import Conflict
from ..search.setup.prepare import Problem, prepare, require_solvable_size
from ..search.snapshot import options_anywhere
from ..search.wave import CONSISTENT
from ..tiles.phrases import face_word, variant_words
from ..tiles.tileset import TileSet
from .constraints import explain_refuted
from .unmatched_sockets import Bordered, loose_ends
from .unsatisfiable import explain

_LONGEST_CHAIN = 6


def check(
    tiles: TileSet | Rules,
    grid: Grid | None = None,
    candidates: Candidates = None,
    constraints: Sequence[Constraint] = (),
) -> list[Finding]:
    """Lists likely mistakes. Without a grid it assumes 8 cells a side, and one layer if nothing can be stacked."""
    rules = tiles.rules if isinstance(tiles, TileSet) else tiles
    if not isinstance(rules, Rules) or not isinstance(grid, Grid | None):
        raise InputError("Check takes a TileSet or Rules, and then a Grid or None.")
    if grid is None:
        cell = tiles.cell_shape.name if isinstance(tiles, TileSet) else "hex_flat" if len(rules.table) > 3 else "square"
        grid = Grid((8, 8, 8 if len(rules.table) > 2 and rules.table[-1].any() else 1), cell=cell)
    return check_for(Output.plain(rules, grid), rules, grid, candidates, constraints)


def check_for(
    output: Output, rules: Rules, grid: Grid, candidates: Candidates, constraints: Sequence[Constraint]
) -> list[Finding]:
    require_solvable_size(rules, grid)
    enforcers = ConstraintSet(listed, output) if (listed := read_constraints(constraints)) else None
    rules = enforcers.inviting(rules) if enforcers else rules
    given = read_candidates(candidates, rules, grid)
    problem = finish((enforcers.prepare if enforcers else prepare)(rules, grid, given, merge=True))
    bordered = _bordered_faces(problem, given)
    findings = list(loose_ends(rules, grid.cell_shape, problem.layout.faces, bordered))
    if error := _plain_to_see(problem, given, enforcers):
        return [Finding("unsatisfiable", error.summary, cell=error.cell), *error.findings, *findings]
    inner = np.logical_and.reduce([grid.inside, *(~grid.exposed(face) for face in problem.layout.faces)])
    anywhere, inside = (_variants_in(problem, where) for where in (grid.inside, inner))
    findings += _unplaceable(problem, anywhere, inside if inner.any() else anywhere, bordered)
    return [*findings, *_islands(problem, anywhere)]


def _plain_to_see(
    problem: Problem, given: Bools | list[Requirement], enforcers: ConstraintSet | None
) -> Unsatisfiable | None:
    if problem.emptied != CONSISTENT:
        return finish(explain(problem, Conflict.at(problem.emptied, problem.start.cells, problem), given))
    if enforcers and not finish((pruner := Exhaustive(enforcers, finish(enforcers.start()))).prune_start()):
        return finish(explain_refuted(enforcers, problem, given, pruner.reason))
    return None


def _variants_in(problem: Problem, where: Bools) -> Bools:
    found = np.zeros(len(problem.rules), dtype=np.bool_)
    found[problem.choices.variants_in(options_anywhere(problem, where))] = True
    offered = 0
    for domain in np.unique(problem.layout.view(problem.domains.numbers)[where]).tolist():
        offered |= problem.domains.options(problem.domains.all[domain])
    return found & to_flags(offered, len(found))


def _bordered_faces(problem: Problem, given: Bools | list[Requirement]) -> Bordered:
    """A tile can turn, so one side counts for all."""
    rules, grid = problem.rules, problem.layout.grid
    sides = range(grid.cell_shape.sides)
    bordered: Bordered = defaultdict(set)
    for each in given if isinstance(given, list) else ():
        if isinstance(each, Demand) and not isinstance(each.where, tuple) and (each.asks or each.facing):
            cells = each.where & grid.inside
            faces = (
                [each.facing[0]] if each.facing else [f for f in problem.layout.faces if grid.exposed(f)[cells].all()]
            )
            for variant in np.flatnonzero(each.allowed).tolist() if faces else ():
                bordered[rules.tile(variant)].update(*(sides if face in sides else [face] for face in faces))
    return bordered


def _unplaceable(problem: Problem, anywhere: Bools, inside: Bools, bordered: Bordered) -> Iterator[Finding]:
    rules, chains = problem.rules, _Chains(problem, anywhere)
    by_tile = defaultdict(list)
    for variant in range(len(rules)):
        by_tile[rules.tile(variant)].append(variant)
    for tile, variants in by_tile.items():
        chain = chains.reason(variants[0])
        if not anywhere[variants].any():
            unasked = "its weight is 0, and no anchor or border asks for it" if not rules.weights[variants[0]] else ""
            reason = unasked or chain or "the borders and anchors leave no cell for it"
            yield Finding("never_appears", f"{tile} can never appear: {reason}.", tile=tile)
        elif not inside[variants].any() and chain and rules.weights[variants[0]] and not bordered.get(tile):
            yield Finding("border_only", f"{tile} can stand only at a border: {chain}.", tile=tile)


class _Chains:
    """Strikes out kinds that have a face which nothing fits, then those that needed them, and remembers why."""

    def __init__(self, problem: Problem, placeable: Bools) -> None:
        rules = self._rules = problem.rules
        self._shape = problem.layout.grid.cell_shape
        self._struck: dict[int, int] = {}
        alive = np.bincount(rules.kind_of, (rules.weights > 0) | placeable) > 0
        tables = {face: rules.across(self._shape, face) for face in problem.layout.faces}
        partners = {face: table[:, alive].sum(axis=1) for face, table in tables.items()}
        while True:
            stuck = {kind: face for face in reversed(tables) for kind in np.flatnonzero(alive & (partners[face] == 0))}
            if not stuck:
                break
            self._struck |= stuck
            alive[list(stuck)] = False
            for face, table in tables.items():
                partners[face] -= table[:, list(stuck)].sum(axis=1)

    def reason(self, variant: int) -> str:
        rules, subject = self._rules, "its"
        links: list[str] = []
        while len(links) < _LONGEST_CHAIN and (kind := rules.kind_of[variant]) in self._struck:
            face = self._struck[kind]
            needed = np.flatnonzero(rules.across(self._shape, face)[kind][rules.kind_of]).tolist()
            where = f"{subject} {face_word(self._shape, face)}"
            if not needed:
                socket = f" ('{socket_text(rules.sockets[variant][face])}')" if rules.sockets else ""
                links.append(f"nothing fits {where}{socket}")
                break
            variant = needed[0]
            weightless = "" if rules.weights[variant] else ", of weight 0"
            links.append(f"{where} needs {variant_words(rules, needed)}{weightless}")
            subject = f"{rules.name(variant)}'s"
        return "; ".join(links)


def _islands(problem: Problem, usable: Bools) -> Iterator[Finding]:
    rules = problem.rules
    kinds = np.bincount(rules.kind_of, usable) > 0
    meets = np.zeros(rules.table.shape[1:], dtype=np.bool_)
    for face in problem.layout.faces:
        meets |= rules.across(problem.layout.grid.cell_shape, face)
    groups: dict[str, str] = {}
    while kinds.any() and problem.layout.faces:
        group = front = np.arange(len(kinds)) == kinds.argmax()
        while (front := meets[front].any(axis=0) & kinds & ~group).any():
            group = group | front
        kinds &= ~group
        tiles = list(dict.fromkeys(map(rules.tile, np.flatnonzero(group[rules.kind_of] & usable).tolist())))
        groups[listing(tiles, most=5)] = tiles[0]
    for names, tile in groups.items() if len(groups) > 1 else ():
        text = f"This group never meets the other tiles, so it fills the whole grid or stays away: {names}."
        yield Finding("separate_group", text, tile=tile)
