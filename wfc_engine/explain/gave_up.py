"""Where a search that ran out of time kept failing, and for want of what."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from ..base.arrays import Cell
from ..base.errors import Finding
from ..problem.sockets import Socket
from ..search.recovery.undo_and_repair import Conflict
from ..search.setup.prepare import Problem
from ..tiles.phrases import face_word, has_sockets, tag_words, variant_words, wanted_socket

_SHOWN = 3
_DISTRICT = 4
_FEW = 8


def trouble_spots(problem: Problem, conflicts: Sequence[Conflict]) -> list[Finding]:
    cells = [problem.layout.cell(conflict.slot) for conflict in conflicts]
    districts = [tuple(at // _DISTRICT for at in cell) for cell in cells]
    findings = []
    for district, count in Counter(districts).most_common(_SHOWN):
        cell = Counter(c for c, its in zip(cells, districts, strict=True) if its == district).most_common(1)[0][0]
        text = f"{count} of the last {len(cells)} contradictions were at or near {cell}."
        findings.append(Finding("hot_spot", text, cell=cell))
    twisted = len(problem.layout.ways) > len(
        problem.layout.faces
    )  # a neighbour's socket would be named for the wrong side
    return findings if twisted else findings + _missing_tiles(problem, conflicts)


def unmet_constraints(unmet: Mapping[str, Cell | None]) -> list[Finding]:
    return [
        Finding("constraint", f"{name} was not yet met{f', for one at {cell}' if cell else ''}.", cell=cell)
        for name, cell in unmet.items()
    ]


def _missing_tiles(problem: Problem, conflicts: Sequence[Conflict]) -> list[Finding]:
    rules, shape = problem.rules, problem.layout.grid.cell_shape
    by_sockets = has_sockets(rules)

    @cache
    def wanted(face: int, options: int) -> Socket:
        socket = wanted_socket(rules, shape, face, problem.choices.variants_in(options))
        return socket if len(socket) <= 2 else frozenset()

    def gap(neighbours: tuple[int, ...]) -> str:
        near = {face: bits for face, bits in zip(problem.layout.faces, neighbours, strict=True) if bits}
        if by_sockets:
            sockets = {face: wanted(face, bits) for face, bits in near.items() if bits.bit_count() <= 8 * _FEW}
            return f"a tile with {tag_words(shape, sockets)}" if any(sockets.values()) else ""
        parts = [
            f"{variant_words(rules, problem.choices.variants_in(bits), 2)} on its {face_word(shape, face)}"
            for face, bits in near.items()
            if bits.bit_count() <= _FEW
        ]
        return f"a tile that fits {'; '.join(parts)}" if parts else ""

    gaps: Counter[str] = Counter()
    for neighbours, count in Counter(conflict.neighbours for conflict in conflicts).most_common(64):
        gaps[gap(neighbours)] += count
    del gaps[""]
    return [Finding("missing_tile", f"Missing in {count} of them: {text}.") for text, count in gaps.most_common(_SHOWN)]
