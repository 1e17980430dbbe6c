"""A kit's pieces as a house uses them: by family and by job, each seated in a cell."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ...base.arrays import Floats
from ...base.errors import Finding, tag_error
from ...geometry.rays import first_hits, seen_from_above
from ...pieces.piece_set import PieceSet
from .panels import Panel, panel_of
from .roof_shapes import RoofShape, roof_shape
from .site import Seated, stance

_PANELS = ("fence", "gate")


@dataclass
class WallFamily:
    wall: list[Seated] = field(default_factory=list)
    """The plainest first."""
    window: list[Seated] = field(default_factory=list)
    doorway: list[Seated] = field(default_factory=list)
    pillar: list[Seated] = field(default_factory=list)
    name: str = ""


@dataclass
class RoofFamily:
    pieces: dict[str, list[Seated]]
    """By form."""
    rise: float
    """Of one slope, in storeys."""
    closed: bool
    verges: dict[int, Seated]
    """By hand."""
    cap: Seated | None
    """The ridge that has the slopes' own pitch."""


class HouseKit:
    def __init__(self, pieces: PieceSet) -> None:
        self._pieces, self._size = pieces, np.array(pieces.space.size)
        self._used = [name for name, tags in pieces.tags.items() if tags.weight != 0 and len(pieces.surfaces[name])]
        self.thickness = 0.1
        """Of a wall, in cells."""
        self.panels: dict[str, Panel] = {}
        self.walls = self._wall_families()
        self.roofs = self._roof_families()
        self.floors, self.leaves = (
            list(map(self._centred, self._named("floor"))),
            list(map(self._centred, self._named("door"))),
        )
        self.stairs = [self._climbing(name) for name in self._named("stairs")]
        self.fixtures: dict[str, list[Seated]] = {}
        for name in self._used:
            if use := pieces.tags[name].piece.get("fixture"):
                self.fixtures.setdefault(use, []).append(self._panel(name) if use in _PANELS else self._centred(name))

    def lacks(self) -> list[Finding]:
        wanted = {
            "roof, so the houses are open at the top": self.roofs,
            "doorway, so a wall is left out in its place": any(family.doorway for family in self.walls),
            "window": any(family.window for family in self.walls),
            "hip and no closed gable, so the roofs are open at their ends": all(
                family.closed or "hip" in family.pieces for family in self.roofs
            ),
        }
        return [Finding("lacks", f"The kit has no {what}.") for what, found in wanted.items() if not found]

    def is_shut(self, doorway: Seated) -> bool:
        """Whether it has a door in it, rather than a way through."""
        return bool(self.panels[doorway.name].solid[:, 1].mean() > 0.8)

    def _named(self, role: str) -> list[str]:
        tags = self._pieces.tags
        return [name for name in self._used if tags[name].role == role and "fixture" not in tags[name].piece]

    def _family(self, name: str) -> str:
        return str(self._pieces.tags[name].piece.get("family", ""))

    def _wall_families(self) -> list[WallFamily]:
        families: dict[str, WallFamily] = {}
        for name in sorted(self._named("wall"), key=lambda name: len(self._pieces.surfaces[name])):
            families.setdefault(self._family(name), WallFamily(name=self._family(name))).wall.append(self._panel(name))
        for role in ("window", "doorway", "pillar"):
            seat = self._post if role == "pillar" else self._panel
            found = {name: seat(name) for name in self._named(role)}
            for key, family in families.items():
                own = [piece for name, piece in found.items() if self._family(name) == key] or list(found.values())
                setattr(
                    family, role, ([piece for piece in own if self.is_shut(piece)] if role == "doorway" else []) or own
                )
        return list(families.values())

    def _roof_families(self) -> list[RoofFamily]:
        shapes: dict[str, dict[str, RoofShape]] = defaultdict(dict)
        for name in self._named("roof"):
            shape = roof_shape(
                self._pieces.surfaces[name], self._size[0], self._pieces.tags[name].piece.get("roof", "")
            )
            if shape is None:
                raise tag_error(
                    name,
                    "wfc_role",
                    "a roof covers one cell, and this does not. Check the Cell Size, or switch it off.",
                )
            shapes[self._family(name)][name] = shape
        families = [self._roof_family(each) for each in shapes.values()]
        return [each for each in families if "slope" in each.pieces] or [
            each for each in families if "flat" in each.pieces
        ]

    def _roof_family(self, shapes: dict[str, RoofShape]) -> RoofFamily:
        seated = {name: self._seated(name, shape.matrix) for name, shape in shapes.items()}
        slope = next((shape for shape in shapes.values() if shape.form == "slope"), next(iter(shapes.values())))
        ridges = [name for name, shape in shapes.items() if shape.form == "ridge"]
        caps = [name for name in ridges if abs(2 * shapes[name].rise - slope.rise) < 0.2 * slope.rise]
        pieces: dict[str, list[Seated]] = {}
        for name, shape in shapes.items():
            if name not in caps or caps == ridges:
                pieces.setdefault(shape.form, []).append(seated[name])
        verges = {shape.hand or 1: seated[name] for name, shape in shapes.items() if shape.form == "verge"}
        return RoofFamily(
            pieces, slope.rise * self._size[0] / self._size[2], slope.closed, verges, seated[caps[0]] if caps else None
        )

    def _panel(self, name: str) -> Seated:
        panel = panel_of(self._pieces.surfaces[name], self._size[0])
        if panel is None:
            raise tag_error(
                name,
                "wfc_role",
                "a wall is thin and one cell long, and this is not. Check the Cell Size, or switch it off.",
            )
        self.panels[name] = panel
        if self._pieces.tags[name].role == "wall":
            self.thickness = panel.thickness / self._size[0]
        return self._seated(name, panel.matrix)

    def _centred(self, name: str) -> Seated:
        """Standing on the middle of the floor, with its broad side to +Y."""
        low, high = self._pieces.surfaces[name].box
        side = int((high - low)[0] < 0.95 * (high - low)[1])
        # What is drawn off centre hangs on a wall there, and looks at the middle.
        side += 2 * int((low + high)[1 - side] > 0)
        return self._seated(name, stance(-side) @ stance(shift=(*-(low + high)[:2] / 2, -low[2])))

    def _post(self, name: str) -> Seated:
        """Its width is that of its shaft, which may be slimmer than its base."""
        post, surface = self._centred(name), self._pieces.surfaces[name]
        low, high = surface.box
        points = [((low + high)[1] / 2, z) for z in np.linspace(low[2], high[2], 9)[1:-1]]
        widths = first_hits(surface, points, 0, 1)[0] - first_hits(surface, points, 0, -1)[0]
        shaft = widths[widths > 0].min(initial=(high - low)[0]) / self._size[0]
        return post._replace(size=np.array([shaft, shaft, post.size[2]]))

    def _climbing(self, name: str) -> Seated:
        surface = self._pieces.surfaces[name]
        low, high = surface.box
        ends = (low + high)[:2] / 2 + np.array([(0, 1), (1, 0), (0, -1), (-1, 0)]) * (high - low)[:2] * 0.4
        heights = seen_from_above(surface, ends)[0].clip(low[2], None)
        side = int((heights - np.roll(heights, 2)).argmax())
        return self._seated(name, stance(-side) @ stance(shift=(*-(low + high)[:2] / 2, -low[2])))

    def _seated(self, name: str, matrix: Floats) -> Seated:
        tags, size = self._pieces.tags[name], np.ptp(self._pieces.surfaces[name].box, axis=0)
        return Seated(name, tags.role, matrix, np.abs(matrix[:3, :3]) @ size / self._size, tags.weight or 1.0)
