"""Plans for corner modules. Flags on the grid's corners give each cell its case, and the solver picks the pieces."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cached_property, partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Bools, Ints
from ...base.chance import chance
from ...grid.cell_shape import SQUARE
from ...grid.grid import Grid
from ...grid.quad_grid import QuadGrid
from ...guides.mass import Mass
from ...pieces.piece_set import PieceSet
from ...problem.requirements import Guide
from ...tiles.piece_tags.blocks import CORNERS, INSIDE
from . import cases, on_mesh
from .cases import AIR, EDGE, FLOOR, SOLID, WALL, code_of, codes_in_turns, codes_of
from .columns import Columns, beside, held_up, patches
from .layouts import Layout
from .ways import find_ways

_FILLER = {"wfc_invisible": 1, "wfc_symmetry": "X", "wfc_weight": 30}
"""Heavy against a module's 1, so that pillars and rooms appear only where something calls for them."""
_SUPPLIED = {
    "air": {"wfc_corners": "0000 0000"},
    "inside": {"wfc_sides": INSIDE, "wfc_top": INSIDE, "wfc_bottom": INSIDE, "wfc_corners": "1111 1111"},
}
_FACE_BITS = [code_of((np.array(CORNERS) - 0.5) @ SQUARE.normal(face) > 0) for face in SQUARE.faces]
_UNDERCUT, _GALLERIES = 0.35, 0.2
"""The shares of the columns that are tried on pillars, and of the stretches of wall that are tried as colonnades."""


class Modules:
    def __init__(self, pieces: PieceSet) -> None:
        taken = {name.casefold() for name in pieces.raw}
        supplied = {f"{name} (plan)" if name in taken else name: tags | _FILLER for name, tags in _SUPPLIED.items()}
        self.pieces, self.tiles = pieces, pieces.tile_set({**pieces.raw, **supplied})
        stated = [(self.tiles.tags[pose.tile].piece, pose.rotation) for pose in self.tiles.poses]
        codes = [cases.turned_code(code_of(tags["corners"]), by) if "corners" in tags else -1 for tags, by in stated]
        self.codes = np.where(self._joinable(), codes, -1)
        """`[variant]`: its case, or -1 if the level cannot use it."""
        self.stacks = np.array([tags.get("stack", "") for tags, _ in stated])
        self.ways = set(self.stacks[self.codes >= 0].tolist()) & {"stairs", "bridge"}
        # A case counts only if it can join the others. An overhang may well need a pillar, so empty faces are free.
        empty = self.codes[:, None] & np.array(_FACE_BITS) == 0
        self.cases = set(self.codes[(self._usual | empty).all(axis=1)].tolist()) - {-1}
        self._possible = np.isin(np.arange(256), list(self.cases))
        self.notes = cases.missing_cases(self.cases)

    def guides(self, grid: Grid, layout: Layout, mass: Mass | None) -> list[Guide]:
        if isinstance(grid, QuadGrid):
            codes, stranded = self._on_a_mesh(grid, layout, mass)
            stairs = bridges = np.zeros(grid.shape, np.bool_)
        else:
            corners = self._corners(grid, layout, mass)
            codes, (stairs, bridges, reached) = codes_of(corners), find_ways(corners, self.ways, layout.seed)
            stranded = codes_of(corners & ~(reached | ~_peaks(Columns(corners)))[..., None])
        of_case = self.codes == np.arange(256)[:, None]
        tops = (codes != AIR) & (codes & ~FLOOR == 0)
        roofed = tops & (stranded != AIR)
        eaves = (self.codes != FLOOR) & ~self._usual[:, : SQUARE.sides].all(axis=1) & (self.stacks != "stairs")
        wishes = {
            "stairs": (stairs, self.stacks == "stairs"),
            "bridges": (bridges, self.stacks == "bridge"),
            "roofs": (roofed, (self.stacks == "roof") | eaves),
            "terraces": (tops, self._usual.all(axis=1)),
            "galleries": (_galleries(codes, layout.seed), (~self._usual[:, : SQUARE.sides]).sum(axis=1) > 2),
        }
        guides = [self._borders(grid), Guide("the level's shape", codes, of_case)]
        for name, (where, liked) in wishes.items():
            likes = of_case & liked
            guides.append(Guide(f"the level's {name}", np.where(where & likes.any(axis=1)[codes], codes, -1), likes))
        return guides

    def _joinable(self) -> Bools:
        """`[variant]`: those that have a partner on every face, which has one too, and so on."""
        rules = self.tiles.rules
        alive: Bools = rules.weights > 0
        while True:
            faces = [table[:, alive].any(axis=1) & table[alive].any(axis=0) for table in rules.allowed]
            if (alive == (left := alive & np.all(faces, axis=0))).all():
                return alive
            alive = left

    @cached_property
    def _usual(self) -> Bools:
        """`[variant, face]`: whether its socket is the commonest of those with the same corners solid."""
        usual = np.zeros((len(self.codes), len(_FACE_BITS)), np.bool_)
        alike = defaultdict(list)
        for variant, face in product(np.flatnonzero(self.codes >= 0).tolist(), SQUARE.faces):
            case = min(codes_in_turns(int(self.codes[variant]) & _FACE_BITS[face], mirror=True))
            alike[face < SQUARE.sides, case].append((variant, face))
        for faces in alike.values():
            labels = self._labels[tuple(np.array(faces).T)]
            usual[tuple(np.array(faces).T)] = np.isin(labels, ["air", INSIDE, Counter(labels).most_common(1)[0][0]])
        return usual

    @cached_property
    def _labels(self) -> NDArray[np.str_]:
        """`[variant, face]`: the name of its socket. A face inside a big tile has none."""
        sockets = self.tiles.labels.sockets or ()
        return np.array([[min((label.name for label in each), default="") for each in faces] for faces in sockets])

    def _borders(self, grid: Grid) -> Guide:
        """Nothing such as a bridge or a pillar runs out of the grid."""
        box = grid if isinstance(grid, QuadGrid) else Grid(grid.shape)  # the shell is closed, though the grid wraps
        outer = np.stack([~box.across(grid.inside, face, False) for face in SQUARE.faces], axis=3)
        kinds, labels = np.unique(outer.reshape(-1, 6), axis=0, return_inverse=True)
        closed = self._labels == "air"
        closed[:, SQUARE.bottom] = self._usual[:, SQUARE.bottom]
        likes = ~(kinds[:, None] & ~closed).any(axis=2)
        return Guide("the level's borders", np.where(outer.any(axis=3), labels.reshape(grid.shape), -1), likes)

    def _corners(self, grid: Grid, layout: Layout, mass: Mass | None) -> Bools:
        x, y, z = grid.shape
        # The outermost corners stay empty, so that the shell is closed at its sides and its top.
        inside = np.pad(grid.inside, 1)
        inside[:, :, 0] = inside[:, :, 1]
        room, ground = codes_of(inside) == SOLID, np.arange(z + 1) == 0
        corners = room & ground
        if min(x, y) > 3 and z > 1 and (mass is None or mass.stated is not None):
            heights = layout.heights(x - 3, y - 3, z - 1, partial(self._fits, seed=layout.seed), int(not self._midway))
            corners = self._undercut(room & _raised(heights, z), layout.seed)
        if mass is not None:
            flags, spoken = (self._at_corners(each) for each in (mass.filled, mass.known))
            corners = room & (np.where(spoken, flags, corners) | ground)
        return cases.avoiding(held_up(corners), self.cases)

    def _on_a_mesh(self, mesh: QuadGrid, layout: Layout, mass: Mass | None) -> tuple[Ints, Ints]:
        """The codes of all that is solid, and of what gets a roof."""
        z, numbers = mesh.shape[2], on_mesh.corner_numbers(mesh)
        layers = np.arange(z + 1)
        room = ~on_mesh.at_points(mesh, ~mesh.inside) & ~on_mesh.open_points(mesh)[:, None] & (layers < z)
        corners = np.broadcast_to(layers == 0, room.shape)
        if z > 1 and (mass is None or mass.stated is not None):
            heights = on_mesh.draped(mesh, layout, z - 1, partial(self._fits, seed=layout.seed), margin=1)
            corners = corners | on_mesh.at_points(mesh, layers[:-1] < heights[:, None, None])
        if mass is not None:
            flags, spoken = (on_mesh.at_points(mesh, each) for each in (mass.filled, mass.known))
            corners = np.where(spoken, flags, corners) | (layers == 0)
        heights = ((corners & room) * (layers + 1)).max(axis=1)
        corners = cases.avoiding(layers < heights[:, None], self.cases, numbers)
        heights = corners.sum(axis=1)
        roofed = corners & (on_mesh.peaks(mesh, heights) & (heights > 1))[:, None]
        return cases.codes_at(corners, numbers), cases.codes_at(roofed, numbers)

    def _at_corners(self, cells: Bools) -> Bools:
        """The corners that those cells touch.

        Where walls stand midway between corners, that would make a box a cell too wide, so its far sides are left out.
        """
        if not self._midway:
            return np.asarray(codes_of(np.pad(cells, 1)) != AIR)
        padded = np.pad(cells, ((0, 1), (0, 1), (1, 1)))
        flags: Bools = padded[:, :, :-1] | padded[:, :, 1:]
        return flags

    def _fits(self, heights: Ints, seed: int) -> bool:
        """Whether there are modules for the shape, and stairs to every top that cannot be roofed."""
        around = beside(heights, 0)
        if not self._midway and (heights[..., None] > np.maximum(around[..., :2], around[..., 2:])).any():
            return False
        corners = _raised(heights, int(heights.max()) + 1)
        if not self._possible[codes_of(corners)].all():
            return False
        columns = Columns(corners)
        settled = _peaks(columns) | (columns.heights == 0)
        return "stairs" not in self.ways or bool((settled | find_ways(corners, self.ways, seed).reached).all())

    def _undercut(self, corners: Bools, seed: int) -> Bools:
        """Opens the foot of some columns, where the kit has the overhangs for it."""
        columns = Columns(corners)
        floors = columns.around.min(axis=2)
        tall = (floors > 0) & (columns.heights >= floors + 2)
        for x, y in np.argwhere(tall & (chance(seed, "undercut", columns.places) < _UNDERCUT)).tolist():
            near = corners[x - 1 : x + 2, y - 1 : y + 2].copy()
            near[1, 1, floors[x, y]] = False
            if self._possible[codes_of(near)].all():
                corners[x - 1 : x + 2, y - 1 : y + 2] = near
        return corners

    @cached_property
    def _midway(self) -> bool:
        """Whether walls stand midway between corners, and not close to the solid ones."""
        edges = np.flatnonzero(np.isin(self.codes, list(codes_in_turns(EDGE))))
        surfaces = [self.pieces.surfaces.get(self.tiles.poses[variant].tile) for variant in edges]
        widths = [np.ptp(each.box, axis=0)[:2].min() for each in surfaces if each]
        return bool(widths) and min(widths) > 0.35 * self.pieces.space.size[0]


def _raised(heights: Ints, layers: int) -> Bools:
    """Corner flags for columns that stand on a floor with a walk all round."""
    corners: Bools = np.arange(layers + 1) < np.pad(np.pad(heights + 1, 1, constant_values=1), 1)[..., None]
    return corners


def _peaks(columns: Columns) -> Bools:
    """`[x, y]`: the terraces that nothing higher adjoins."""
    return ~np.isin(columns.terraces, columns.terraces[columns.around.max(axis=2) > columns.heights])


def _galleries(codes: Ints, seed: int) -> Bools:
    """Some storeys of straight wall, where pieces that break with the wall on both hands are wished for."""
    runs = patches(codes * codes.shape[2] + np.arange(codes.shape[2]))
    straight = np.isin(codes, list(codes_in_turns(WALL)))
    flags: Bools = straight & (chance(seed, "galleries", runs[..., None]) < _GALLERIES)
    return flags
