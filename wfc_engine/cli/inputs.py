"""From the command's arguments to a problem."""

from __future__ import annotations

import re
from argparse import Namespace
from dataclasses import replace

from ..base.arrays import Ints
from ..base.errors import InputError
from ..base.limits import is_whole_number
from ..formats.files import blamed_on
from ..formats.samples import read_samples
from ..formats.tile_set_files import TILE_SET_SUFFIXES, stated_in, variant_pictures
from ..formats.tilesets import TileSetFile
from ..geomorphs.sealing import sealed_border
from ..grid.grid import Grid
from ..guides.wish import Palette
from ..problem.requirements import Requirement
from ..rotation.tile_rotation import TileRotation
from ..samples.adjacent import AdjacentModel
from ..samples.model import SampleModel
from ..samples.overlapping import OverlappingModel
from ..samples.sample import Sample
from ..task import Task
from ..tiles.borders import SIDES, Border, anchor, borders
from ..tiles.tileset import TileSet
from ..world.asks import SAMPLE_PLAN
from .sketches import read_sketches, sketch_guide


def read_task(options: Namespace) -> Task:
    if options.size:
        Grid(options.size)  # refuses too large a grid before any file is read
    tile_set, tiles = _read_tile_set(options)
    paths = [path for path in options.inputs if path.suffix.lower() not in TILE_SET_SUFFIXES]
    samples = [sample.wrapped(options.wrap_samples) for path in paths for sample in read_samples(path, options.colours)]
    model = _learn(samples, tiles, options) if samples else None
    for flag in ("n", "ground", "wrap_samples", "add_sockets", "colours", "cut_off") if model is None else ():
        if getattr(options, flag):
            raise InputError(
                f"--{flag.replace('_', '-')} is for samples, and there is none. Leave it out, or name one."
            )
    tiles = model.tiles if model else tiles
    assert tiles is not None
    sides = dict(tile_set.borders if tile_set else {})
    sides |= {side: Border(socket=text) for side, text in options.socket}
    sides |= {side: Border(tiles=text) for side, text in options.border}
    wishes = dict(options.wish)
    sketches = read_sketches(options.guide, wishes)
    size, endless = options.size or _usual_size(samples, sides, [*sketches.values()]), options.command == "world"
    for side, _ in (*options.border, *options.socket) if endless else ():
        if side not in SIDES[:2]:
            raise InputError(f"A world has no {side.upper()} side. Give borders for the top and the bottom only.")
    size = (*SAMPLE_PLAN, options.height or size[2]) if endless else size
    grid = Grid(size, options.wrap, cell=tiles.cell_shape.name)
    requirements: list[Requirement] = [
        *borders(tiles, grid, sides),
        *(sealed_border(tiles, grid, sides=[side for side in SIDES[2:] if side not in sides]) if model is None else ()),
        *(model.ground(grid) if model and options.ground else ()),
        *(anchor(tiles, _cell(words, endless), tile) for *words, tile in options.anchor),
    ]
    palette, colours = Palette.of(tiles, model, grid, requirements), model.colours if model else None
    requirements += [sketch_guide(path, sketch, wishes, palette, colours) for path, sketch in sketches.items()]
    return Task(tiles, model, grid, requirements, tile_set.constraints if tile_set else ())


def read_pictures(options: Namespace, task: Task) -> Ints | None:
    """Those of an .xml tile set, for each variant."""
    for path in (path for path in options.inputs if path.suffix.lower() == ".xml"):
        if paths := stated_in(path, options.subset)[1]:
            return variant_pictures(task.tiles, paths)
    return None


def _read_tile_set(options: Namespace) -> tuple[TileSetFile, TileSet] | tuple[None, None]:
    paths = [path for path in options.inputs if path.suffix.lower() in TILE_SET_SUFFIXES]
    if len(paths) > 1:
        raise InputError(f"{paths[0]} and {paths[1]} are both tile sets. Name one.")
    if not paths:
        if options.subset:
            raise InputError("--subset is for an .xml tile set, and there is none. Leave it out, or name one.")
        return None, None
    with blamed_on(paths[0]):
        stated = stated_in(paths[0], options.subset)[0]
        mirror = stated.mirror if options.mirror is None else options.mirror
        stated = replace(stated, rotations=options.rotations or stated.rotations, mirror=mirror)
        return stated, stated.compiled()


def _learn(samples: list[Sample], tiles: TileSet | None, options: Namespace) -> SampleModel:
    if options.add_sockets and (tiles is None or options.n):
        raise InputError("--add-sockets needs a .json tile set beside the samples, and does not go with --n.")
    if tiles is None and options.rotations not in (None, 1, 2, 4) and not samples[0].map:
        raise InputError(f"Samples allow 1, 2 or 4 turns, not {options.rotations}.")
    rotation = tiles or TileRotation(options.rotations or 1, bool(options.mirror))
    if options.n:
        return OverlappingModel(samples, options.n, rotation, cut_off=options.cut_off)
    return AdjacentModel(samples, rotation, options.add_sockets)


def _usual_size(samples: list[Sample], sides: dict[str, Border], sketches: list[Sample]) -> tuple[int, int, int]:
    if sketches:
        x, y, z = sketches[0].cells.shape
        return x, y, z if z > 1 else _usual_size(samples, sides, [])[2]
    if not samples:
        return 10, 10, 6 if sides.keys() >= {"-z", "+z"} else 1
    height = max(sample.cells.shape[2] for sample in samples)
    return (48, 48, min(height, 48)) if height == 1 or height > 32 or samples[0].map else (24, 24, height)


def _cell(words: list[str], endless: bool) -> list[int]:
    if not all(re.fullmatch(r"-?\d{1,13}", word) if endless else is_whole_number(word) for word in words):
        raise InputError(
            f"An anchor's cell is three whole numbers{'' if endless else ' from 0'}, not {' '.join(words)}."
        )
    return list(map(int, words))
