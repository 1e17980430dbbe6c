"""Wave Function Collapse on 3D grids, in Python and numpy. The names here are the whole public API."""

from .demands import Demand, Kept, Zone
from .errors import Finding, GaveUp, InputError, Unsatisfiable, WfcError
from .explain.check import check
from .formats.samples import read_samples
from .geomorphs.coverage import coverage
from .geomorphs.geomorph import Geomorph
from .geomorphs.sealing import Entrance, sealed_border
from .grid import Grid
from .rotation.group import Rotation
from .rotation.tile_rotation import TileRotation, TileRotationBuilder
from .rules import Rules
from .samples.adjacent import AdjacentModel
from .samples.overlapping import OverlappingModel
from .samples.sample import Sample
from .solver.solver import Result, Solver, Step, solve
from .tiles.borders import Border, anchor, borders
from .tiles.tileset import TileSet

__version__ = "0.1.0"

__all__ = [
    "AdjacentModel",
    "Border",
    "Demand",
    "Entrance",
    "Finding",
    "GaveUp",
    "Geomorph",
    "Grid",
    "InputError",
    "Kept",
    "OverlappingModel",
    "Result",
    "Rotation",
    "Rules",
    "Sample",
    "Solver",
    "Step",
    "TileRotation",
    "TileRotationBuilder",
    "TileSet",
    "Unsatisfiable",
    "WfcError",
    "Zone",
    "anchor",
    "borders",
    "check",
    "coverage",
    "read_samples",
    "sealed_border",
    "solve",
]
