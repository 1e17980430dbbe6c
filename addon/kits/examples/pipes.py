"""Pipework on a factory floor. Only a riser or a post can be the lowest part of a run, so nothing floats."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wfc_engine import Border

from .kit import Example, Model, Paint, Piece
from .shapes import around, block, box, drum, join, lathe, loft, moved, paint, placed, tipped, turned

STEEL = paint("Steel", "aab2bb", roughness=0.4, metallic=0.5)
IRON = paint("Iron", "3d4450", roughness=0.55)
BRASS = paint("Brass", "e0b04a", roughness=0.35, metallic=0.5)
RED = paint("Valve Red", "d5362c", roughness=0.4)
ENAMEL = paint("Enamel", "f2efe6", roughness=0.35)
CONCRETE = paint("Concrete", "a9a9a6")

_BORE = 0.33
_SIDES = 16
_FLOOR = 0.25


@dataclass(frozen=True)
class _Circuit:
    name: str
    """Also its socket, which keeps the circuits apart."""
    paint: Paint


_CIRCUITS = (
    _Circuit("Steam", paint("Steam Pipe", "e8803a", roughness=0.35, metallic=0.15)),
    _Circuit("Coolant", paint("Coolant Pipe", "1fa3a3", roughness=0.35, metallic=0.15)),
)


def example() -> Example:
    floors = [
        _floor_piece("Floor", 9, "air"),
        _floor_piece("Floor Grate", 0.8, "air", _grate()),
        _floor_piece("Footing", 1.6, "post", lathe([(0.3, 0.2), (0.3, 0.36), (0.12, 0.5)], 4, IRON), _post(0.3, 2)),
        *(piece for circuit in _CIRCUITS for piece in _sources(circuit)),
    ]
    pieces = [
        Piece("Air", {"wfc_symmetry": "X", "wfc_weight": 14.0}),
        Piece("Post", {"wfc_top": "post", "wfc_bottom": "post", "wfc_symmetry": "X", "wfc_weight": 0.3}, _post(0, 2)),
        *floors,
        *(piece for circuit in _CIRCUITS for piece in _fittings(circuit)),
    ]
    borders = {
        "-z": Border(tiles=", ".join(piece.name for piece in floors)),
        "+z": Border(socket="air"),
        **dict.fromkeys(("-x", "+x", "-y", "+y"), Border(tiles="Air")),
    }
    return Example("Pipes", pieces, {"size": (12, 12, 4), "cell_size": (2.0, 2.0, 2.0), "seed": 5}, borders)


def _floor_piece(name: str, weight: float, top: str, *parts: Model, symmetry: str = "X") -> Piece:
    slab = lathe([(1, 0), (1, _FLOOR - 0.04), (0.96, _FLOOR)], 4, CONCRETE)
    tags: dict[str, str | float] = {"wfc_sides": "floor", "wfc_top": top, "wfc_symmetry": symmetry}
    return Piece(name, {**tags, "wfc_weight": weight}, join(slab, *parts))


def _sources(circuit: _Circuit) -> list[Piece]:
    socket, colour = circuit.name.lower(), circuit.paint
    riser = join(_tube(0.2, 1.95, colour), moved(_flange(colour), z=1))
    collar = join(lathe([(0.58, 0.2), (0.58, 0.34), (0.42, 0.38), (0.42, 0.55)], _SIDES, IRON), _bolts(0.5, 0.3, 0.42))
    shell = [(0.78, 0.3), (0.78, 0.32), (0.78, 1.15), (0.76, 1.28), (0.66, 1.44), (0.5, 1.55), (0.25, 1.62)]
    tank = join(
        lathe(shell, 24, ENAMEL, smooth=True),
        drum(0.86, (0.2, 0.42), 24, IRON),
        drum(0.8, (0.95, 1.15), 24, colour),
        moved(_dial(), y=-0.76, z=0.68),
    )
    return [
        _floor_piece(f"{circuit.name} Inlet", 0.9, socket, riser, collar),
        _floor_piece(f"{circuit.name} Tank", 0.7, socket, riser, tank, symmetry="F"),
    ]


def _fittings(circuit: _Circuit) -> list[Piece]:
    socket, colour = circuit.name.lower(), circuit.paint
    up = join(_tube(0, 0.95, colour), _flange(colour))
    down, south = tipped(up, 180), tipped(up)
    riser = join(_tube(-0.95, 0.95, colour), _flange(colour), tipped(_flange(colour), 180))
    run = tipped(riser)
    elbow_up = _elbow(colour)
    elbow_down = tipped(elbow_up)
    bend = turned(tipped(turned(elbow_up, 90)), 180)
    hub = lathe([(0.46 * math.sin(a), 0.46 * math.cos(a)) for a in _angles(math.pi, 8)], _SIDES, colour, smooth=True)
    clamp = join(tipped(drum(_BORE + 0.04, (-0.14, 0.14), _SIDES, IRON)), _post(-1, -0.3))
    valve = join(hub, lathe([(0.2, 0.3), (0.2, 0.55), (0.26, 0.55), (0.26, 0.62)], 8, BRASS), _wheel())
    gauge = join(tipped(drum(_BORE + 0.05, (-0.2, 0.2), _SIDES, BRASS)), drum(0.05, (0.3, 0.5), 8, BRASS))
    gauge = join(gauge, around(placed(_dial(), 0, 0, 0.68, turn=90), 2))

    def fitting(name: str, weight: float, symmetry: str, ports: str, *parts: Model) -> Piece:
        """`ports` runs +Y, +X, -Y, -X, top, bottom: `o` is open, and `|` a post."""
        *sides, top, bottom = ({"o": socket, ".": "air", "|": "post"}[port] for port in ports)
        tags = {"wfc_sides": " ".join(sides), "wfc_top": top, "wfc_bottom": bottom, "wfc_symmetry": symmetry}
        name = f"{circuit.name} {name}"
        # Two of these side by side would make a tight knot, or a row of valves.
        never = {} if name.endswith(("Pipe", "Riser")) else {"wfc_never": f"all: {name}"}
        return Piece(name, {**tags, **never, "wfc_weight": weight}, moved(join(*parts), z=1))

    return [
        fitting("Pipe", 2.5, "I", "o.o...", run),
        fitting("Riser", 1.6, "X", "....oo", riser),
        fitting("Rest", 0.4, "I", "o.o..|", run, clamp),
        fitting("Valve", 0.9, "I", "o.o...", run, valve),
        fitting("Gauge", 0.5, "N", "o.o...", run, gauge),
        fitting("Riser Valve", 0.35, "T", "....oo", riser, tipped(valve)),
        fitting("Elbow Down", 1.4, "T", "..o..o", elbow_down),
        fitting("Elbow Up", 1.2, "T", "..o.o|", elbow_up, _post(-1, -0.42), _shoe()),
        fitting(
            "Bend", 1.6, "L", "oo...|", bend, _post(-1, -0.34), box((-0.16, 0.4), (-0.16, 0.4), (-0.38, -0.26), IRON)
        ),
        fitting("Tee Down", 0.4, "I", "o.o..o", run, down, hub),
        fitting("Tee Up", 0.3, "I", "o.o.o|", run, up, hub, _post(-1, -0.3)),
        fitting("Branch", 0.7, "T", "..o.oo", riser, south, hub),
        fitting("Fork", 0.3, "L", "oo...o", turned(south, 180), turned(south, 270), down, hub),
    ]


def _angles(total: float, steps: int) -> list[float]:
    return [total * step / steps for step in range(steps + 1)]


def _tube(low: float, high: float, colour: Paint) -> Model:
    # The extra rings stop the caps from bending the smooth shading.
    return lathe([(_BORE, z) for z in (low, low + 0.02, high - 0.02, high)], _SIDES, colour, smooth=True)


def _flange(colour: Paint) -> Model:
    """Half of a joint, ending at z = 1 in a gasket of the circuit's colour."""
    profile = [(_BORE + 0.04, 0.8), (_BORE + 0.04, 0.9), (0.5, 0.9), (0.5, 0.98), (0.48, 1)]
    ring = lathe(profile, _SIDES, [STEEL, STEEL, STEEL, colour])
    return join(ring, _bolts(0.435, 0.85, 0.92))


def _bolts(radius: float, low: float, high: float) -> Model:
    return around(moved(drum(0.035, (low, high), 4, IRON), y=radius), 8)


def _elbow(colour: Paint) -> Model:
    """From the top to -Y."""
    reach = 0.7
    section = drum(_BORE, (0, 1), _SIDES, colour).vertices[:_SIDES]
    arc = [
        [(x, (reach + y) * math.cos(angle) - reach, reach - (reach + y) * math.sin(angle)) for x, y, _ in section]
        for angle in _angles(math.pi / 2, 8)
    ]
    rings = [[(x, y, 0.95) for x, y, _ in arc[0]], *arc, [(x, -0.95, z) for x, _, z in arc[-1]]]
    return join(loft(rings, lambda *_: colour, smooth=True), _flange(colour), tipped(_flange(colour)))


def _shoe() -> Model:
    return box((-0.14, 0.14), (-0.4, 0.14), (-0.46, 0.12), IRON)


def _post(low: float, high: float) -> Model:
    return block(0.18, 0.18, (low, high), IRON)


def _wheel() -> Model:
    section = [(0.36 + 0.05 * math.cos(angle), 0.84 + 0.05 * math.sin(angle)) for angle in _angles(math.tau, 6)[:-1]]
    spread = math.tan(math.pi / 12)
    rim = loft([[(side * radius * spread, radius, z) for radius, z in section] for side in (-1, 1)], lambda *_: RED)
    spoke = box((-0.025, 0.025), (0.04, 0.35), (0.82, 0.86), RED)
    return join(around(rim, 12), around(spoke, 4), drum(0.06, (0.6, 0.9), 8, STEEL))


def _dial() -> Model:
    """Looks towards -Y."""
    case = lathe([(0.22, 0), (0.22, 0.12), (0.18, 0.12), (0.18, 0.1), (0, 0.1)], 12, [BRASS, BRASS, BRASS, ENAMEL])
    return tipped(join(case, turned(box((-0.015, 0.015), (-0.03, 0.15), (0.09, 0.115), RED), 40)))


def _grate() -> Model:
    bars = [
        moved(block(0.14, 0.14, (0.2, _FLOOR + 0.035), STEEL), x / 4, y / 4) for x in (-1, 0, 1) for y in (-1, 0, 1)
    ]
    return join(block(0.9, 0.9, (0.2, _FLOOR + 0.02), IRON), *bars)
