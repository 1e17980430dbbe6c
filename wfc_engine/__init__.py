"""Wave Function Collapse on 3D grids, in Python and numpy. The names here are the whole public API."""

from .base.errors import Finding, GaveUp, InputError, Unsatisfiable, WfcError
from .constraints.constraint import Constraint
from .constraints.count import Count
from .constraints.height_range import HeightRange
from .constraints.longest_run import LongestRun
from .constraints.paths.connected import Connected
from .constraints.paths.loops import Loops
from .constraints.paths.no_loops import NoLoops
from .constraints.paths.route_length import RouteLength
from .constraints.paths.supported import Supported
from .constraints.proximity import Proximity
from .constraints.separation import Separation
from .constraints.symmetry import Symmetry
from .explain.check import check
from .formats.samples import read_samples
from .formats.tile_set_files import read_tiles
from .formats.writing import write_cells
from .geomorphs.coverage import coverage
from .geomorphs.sealing import Entrance, sealed_border
from .grid.grid import Grid
from .grid.quad_grid import QuadGrid
from .problem.requirements import Demand, Guide, Kept, Zone
from .problem.rules import Rules
from .rotation.group import Rotation
from .rotation.tile_rotation import TileRotation, TileRotationBuilder
from .samples.adjacent import AdjacentModel
from .samples.overlapping import OverlappingModel
from .samples.sample import Sample
from .solver.best_seed import best_seed
from .solver.solver import Result, Solver, Step, solve
from .tiles.borders import Border, anchor, borders
from .tiles.geomorph import Geomorph
from .tiles.tileset import TileSet
from .world.noise import Noise
from .world.world import World

__version__ = "0.2.0"

__all__ = [
    "AdjacentModel",
    "Border",
    "Connected",
    "Constraint",
    "Count",
    "Demand",
    "Entrance",
    "Finding",
    "GaveUp",
    "Geomorph",
    "Grid",
    "Guide",
    "HeightRange",
    "InputError",
    "Kept",
    "LongestRun",
    "Loops",
    "NoLoops",
    "Noise",
    "OverlappingModel",
    "Proximity",
    "QuadGrid",
    "Result",
    "Rotation",
    "RouteLength",
    "Rules",
    "Sample",
    "Separation",
    "Solver",
    "Step",
    "Supported",
    "Symmetry",
    "TileRotation",
    "TileRotationBuilder",
    "TileSet",
    "Unsatisfiable",
    "WfcError",
    "World",
    "Zone",
    "anchor",
    "best_seed",
    "borders",
    "check",
    "coverage",
    "read_samples",
    "read_tiles",
    "sealed_border",
    "solve",
    "write_cells",
]
