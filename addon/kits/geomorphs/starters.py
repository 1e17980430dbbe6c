"""Adds starter tiles to a generator's library: a whole set, or just the kinds that it lacks."""

from __future__ import annotations

from bpy.types import Object, Scene

from wfc_engine import Geomorph, InputError, TileSet, coverage
from wfc_engine.interface import missing_codes, starter_codes, starter_mesh

from ...generating.reports import Report
from ...generator.settings import settings_of
from ...reading.tiles import read_tiles, tagged_objects
from ..examples.build import add_tiles
from ..examples.dungeon import KIND_WEIGHTS, model_of
from ..examples.kit import Example, Piece
from .shelving import floor_centre, require_room_for_geomorphs, shelve

# Hundreds of stand-ins at full weight would crowd out the tiles that the user drew.
_FILLERS_SHARE = 0.25


def add_starter_set(scene: Scene, generator: Object, base: int, sides: str = "") -> Report:
    require_room_for_geomorphs(generator)
    settings, codes = settings_of(generator), starter_codes(base, sides)
    kit = read_tiles(scene, generator)[0] if tagged_objects(scene, generator) else None
    if kit and kit.geomorph_base not in (0, base):
        raise InputError(
            f"The library is in base {kit.geomorph_base}, and a code means other ports in base {base}. "
            f"Add the set of base {kit.geomorph_base}, or use a new generator with an empty collection."
        )
    _add(scene, generator, f"Starter Base {base}", {code: KIND_WEIGHTS[code.kind] for code in codes}, kit)
    settings.geomorph_base = base
    if kit is None:
        # The set has one tile for each kind, and leaves the rest to turns and mirrors.
        settings.rotations, settings.mirror = 4, True
    return Report(f"Added {len(codes)} starter tiles of base {base}")


def fill_gaps(scene: Scene, generator: Object, every_side: bool = True) -> Report:
    require_room_for_geomorphs(generator)
    kit, _ = read_tiles(scene, generator)
    codes = missing_codes(kit, every_side)
    if not codes:
        return Report("The library has no gaps to fill")
    total = float(kit.rules.weights.sum())
    weight = min(total / len(kit.tags), total * _FILLERS_SHARE / len(codes))
    _add(scene, generator, "Gap Filling", dict.fromkeys(codes, float(f"{weight:.2g}")), kit)
    return Report(f"Added {len(codes)} starter tile{'s' * (len(codes) > 1)}, with a weight of {weight:.2g}")


def report_coverage(scene: Scene, generator: Object) -> Report:
    summary, *findings = coverage(read_tiles(scene, generator)[0])
    return Report(summary.text, tuple(findings))


def _add(scene: Scene, generator: Object, title: str, weights: dict[Geomorph, float], kit: TileSet | None) -> None:
    size, shift = tuple(settings_of(generator).cell_size), floor_centre(generator)
    # A set that is added again brings new floor plans.
    variety = len(kit.geomorphs) if kit else 0
    pieces = [
        Piece(
            f"Starter {geomorph}",
            {"wfc_geomorph": geomorph.code, "wfc_weight": weight},
            model_of(starter_mesh(geomorph, size, variety), shift),
        )
        for geomorph, weight in weights.items()
    ]
    collection, _ = add_tiles(Example(title, pieces, {}), scene)
    scene.collection.children.unlink(collection)
    shelve(scene, generator, collection, list(collection.objects))
