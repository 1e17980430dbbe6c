"""The empty cells of an example. One may be air, the unseen inside of something, or no part of the example."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ...base.arrays import Bools
from ...problem.sockets import Label, partner
from .faces import Faces, is_end, looks_empty
from .layout import Layout


@dataclass(eq=False)
class Gap:
    """A kind of empty cell, which becomes an invisible tile. Each pair is for its sides, then for its ends."""

    own: tuple[Label, Label]
    also: tuple[set[Label], set[Label]] = field(default_factory=lambda: (set(), set()))
    """What else it joins, without those sockets thereby joining one another."""
    regions: list[int] = field(default_factory=list)

    def labels(self, vertical: bool) -> set[Label]:
        return {self.own[vertical], *self.also[vertical]}


class Gaps:
    """Made once the tiles' own joins are known."""

    def __init__(self, layout: Layout, faces: Faces) -> None:
        self._layout, self._faces = layout, faces
        empty = ~(layout.filled | layout.doubtful)
        self._joining = self._kinds_that_join(empty)
        across = [faces.kind(faces.shown(layout.faces[each[:2]])[0]) for each in layout.facing(layout.bare)]
        is_ragged = 2 * sum(kind in self._joining for kind in across) > len(across)
        self.outside: Bools = layout.bare & is_ragged
        """Round a piece of ground that is not square, the example has simply ended."""
        self.regions = layout.regions(empty & ~self.outside)
        self.kinds = self._sorted(self._grouped(self._touched()))
        """The air comes first, even if the example has none."""

    def cells(self, gap: Gap) -> Bools:
        return np.isin(self.regions, gap.regions)

    def _kinds_that_join(self, empty: Bools) -> set[tuple[bool, int]]:
        """The sockets that are there to meet other tiles, such as a lawn's edge, though some meet a gap."""
        faces, joined, open_ = self._faces, Counter[tuple[bool, int]](), Counter[tuple[bool, int]]()
        for face in faces.all():
            joined[faces.kind(face)] += 0 if looks_empty(face) else face.times
        for cell, side, _ in self._layout.facing(empty):
            open_[faces.kind(faces.shown(self._layout.faces[cell, side])[0])] += 1
        return {kind for kind, times in joined.items() if 2 * times > open_[kind]}

    def _touched(self) -> list[Gap]:
        """One for each region, joined to the faces round it."""
        gaps = {region: self._new([region]) for region in np.unique(self.regions[self.regions >= 0]).tolist()}
        joining = {face for face in self._faces.all() if self._faces.kind(face) in self._joining or face.fixed}
        for cell, side, other in self._layout.facing(self.regions >= 0):
            (face, socket), gap = self._faces.shown(self._layout.faces[cell, side]), gaps[self.regions[other]]
            merges, label = self._faces.merges[is_end(face)], min(partner(socket), key=str)
            face.times += 1
            if face in joining and not (face.fixed and looks_empty(face)):
                gap.also[is_end(face)].update(label.turned(move) for move in merges.moves)
            else:
                merges.join(socket, frozenset([gap.own[is_end(face)]]))
        return list(gaps.values())

    def _grouped(self, gaps: list[Gap]) -> list[Gap]:
        """Regions that the same socket looks on to are of one kind."""
        kinds: list[Gap] = []
        for gap in gaps:
            for other in [other for other in kinds if self._sockets(other) & self._sockets(gap)]:
                kinds.remove(other)
                gap.regions += other.regions
                for vertical, merges in enumerate(self._faces.merges):
                    merges.merge(gap.own[vertical], other.own[vertical])
                    gap.also[vertical].update(other.also[vertical])
            kinds.append(gap)
        return kinds

    def _sorted(self, kinds: list[Gap]) -> list[Gap]:
        """The air is what most lies open to the sky."""
        unroofed = np.flip(np.logical_and.accumulate(np.flip(~self._layout.filled, 2), axis=2), 2)
        sky = {gap: int((self.cells(gap) & unroofed).sum()) for gap in kinds}
        ordered = sorted(kinds, key=lambda gap: (-sky[gap], -int(self.cells(gap).sum())))
        return ordered if any(sky.values()) else [self._new([]), *ordered]

    def _sockets(self, gap: Gap) -> set[tuple[bool, int]]:
        return {(end, self._faces.merges[end].find(label)) for end in (False, True) for label in gap.labels(end)}

    def _new(self, regions: list[int]) -> Gap:
        sides, ends = self._faces.merges
        return Gap((sides.fresh(plain=True), ends.fresh(plain=True)), regions=regions)
