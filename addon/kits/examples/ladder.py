"""Five kinds of terrain, where each may touch only itself and the next rung up or down."""

from __future__ import annotations

from .kit import Example, Model, Paint, Piece
from .scenery import GRASS, SAND, bush, pine, tuft
from .shapes import join, lathe, paint, placed, scaled

DEEP = paint("Deep Water", "1c4f9c", roughness=0.5)
SHALLOW = paint("Shallow Water", "3fa9dc", roughness=0.5)
FOREST_FLOOR = paint("Forest Floor", "2f6b35")
DEEP_CREST = paint("Deep Crest", "2f69b8", roughness=0.5)
SHALLOW_CREST = paint("Shallow Crest", "7fccee", roughness=0.5)


def example() -> Example:
    woods = [(-0.45, -0.4, 1.15), (0.45, -0.45, 0.95), (0.4, 0.42, 1.2), (-0.42, 0.48, 0.9), (0, 0, 1.05)]
    tufts = [(-0.5, -0.45), (0.1, -0.1), (0.55, -0.55), (-0.35, 0.5)]
    models = {
        "deep": join(_slab(DEEP, 0.2), _ripples(DEEP_CREST, 0.2)),
        "water": join(_slab(SHALLOW, 0.26), _ripples(SHALLOW_CREST, 0.26)),
        "sand": join(_slab(SAND, 0.38), _ripples(SAND, 0.38)),
        "grass": join(
            _slab(GRASS, 0.48), placed(bush(), 0.4, 0.45, 0.48), *(placed(tuft(), x, y, 0.48, 1.5) for x, y in tufts)
        ),
        "forest": join(_slab(FOREST_FLOOR, 0.55), *(placed(pine(), x, y, 0.55, size, 90 * x) for x, y, size in woods)),
    }
    rungs = list(models)
    pieces = [
        Piece(name, {"wfc_neighbors": ", ".join(rungs[max(rung - 1, 0) : rung + 2]), "wfc_weight": 1.0}, models[name])
        for rung, name in enumerate(rungs)
    ]
    settings = {"size": (24, 24, 1), "cell_size": (2.0, 2.0, 2.0), "order": "ENTROPY", "rotations": 1, "seed": 1}
    return Example("Ladder", pieces, settings, top_view=True)


def _slab(colour: Paint, height: float) -> Model:
    """Only the foot reaches the cell's sides, so slabs of any two heights meet without a gap."""
    return lathe([(1, 0), (1, 0.16), (0.99, height - 0.03), (0.96, height)], 4, colour)


def _ripples(colour: Paint, height: float) -> Model:
    ripple = scaled(lathe([(1, -0.01), (0.5, 0.05)], 6, colour), 0.3, 0.07)
    return join(*(placed(ripple, x, y, height) for x, y in [(-0.35, 0.45), (0.35, 0), (-0.2, -0.5)]))
