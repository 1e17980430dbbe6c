"""What a generator builds with: tagged tiles, or a model that is learned from samples."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from bpy.types import Object, Scene

from wfc_engine import AdjacentModel, InputError, OverlappingModel, Sample, TileRotation, TileSet
from wfc_engine.base.colours import AIR, Colour, finish_of
from wfc_engine.interface import Level, SampleModel, is_tile, prop_tags, tag_name

from ..generator.cell_space import space_of
from ..generator.settings import settings_of
from ..generator.settings.guides import has_mass
from .arranged import ArrangedCopies
from .level import level_of, read_level
from .surfaces import read_surfaces
from .tiles import AIR_TAGS, air_tile, read_pieces, read_tiles
from .voxels import read_voxels

SAMPLE_FIELDS = {"ARRANGED": "collection", "MESH": "object", "VOX": "path", "IMAGE": "image"}

_last_learned: dict[Hashable, SampleModel] = {}


@dataclass(frozen=True)
class Source:
    kit: TileSet
    objects: dict[str, Object]
    """By piece. A colour has none, nor has the air that stands for gaps, nor a tile that a level makes up."""
    model: SampleModel | None = None
    colours: list[Colour] | None = None
    """For each variant, where the tiles are colours."""
    level: Level | None = None


def has_colours(generator: Object) -> bool:
    return settings_of(generator).source in {"MESH", "VOX", "IMAGE"}


def read_source(scene: Scene, generator: Object, model: str = "") -> Source:
    """`model` overrides the generator's."""
    settings = settings_of(generator)
    if settings.source == "TAGS":
        level, objects = read_level(scene, generator, with_shapes=has_mass(settings))
        return Source(level.tiles, objects, level=level)
    field = SAMPLE_FIELDS[settings.source]
    entries = [entry for entry in settings.samples if getattr(entry, field)]
    if not entries:
        raise InputError(f"There is no sample to learn from. Pick its {field.replace('path', 'file')} under Samples.")
    if settings.source == "ARRANGED":
        return _read_arranged(scene, generator, entries, model or settings.model)
    samples = [sample for entry in entries for sample in read_voxels(scene, settings.source, entry)]
    if samples[0].map and (cell := samples[0].map.cell) != "square":
        if settings.cell != cell.upper() or (model or settings.model) != "ADJACENT":
            top = cell.removeprefix("hex_").title()
            raise InputError(f"The map is of hexagons. Set the grid's Shape to Hexagon, {top} Top, and Model to Pairs.")
    elif settings.cell != "SQUARE" or settings.rotations not in (1, 2, 4):
        raise InputError("Voxels and pixels are square. Set the grid's Shape to Square, with 1, 2 or 4 turns.")
    learned = _learn(samples, None, settings, model or settings.model)
    return Source(learned.tiles, {}, learned, learned.colours)


def _read_arranged(scene: Scene, generator: Object, entries: list[Any], model: str) -> Source:
    """What stands on the tiles is learned as dressing, under any tags that the user has given it."""
    for view_layer in scene.view_layers:
        view_layer.update()
    tagged, space = read_pieces(scene, generator), space_of(generator)
    objects, raw = {obj.name: obj for obj in tagged}, {obj.name: tags for obj, tags in tagged.items()}
    arranged = [ArrangedCopies(entry, tagged, space) for entry in entries]
    rests = (rest for each in arranged for stood in each.arrangement.props.values() for rest in stood)
    touching = [objects[piece] for piece in {copy.piece for rest in rests for copy in (rest.copy, rest.ground)}]
    surfaces = {obj.name: each for obj, each in read_surfaces(scene, touching)[0].items()} if touching else {}
    for name, learned in prop_tags([each.arrangement for each in arranged], surfaces).items():
        raw[name] = learned | {str(tag_name(key)): value for key, value in raw[name].items()}
    props = {name for name, tags in raw.items() if not is_tile(tags)}
    kit, tiles = read_tiles(scene, generator, {obj: raw[obj.name] for obj in tagged})
    samples = [each.sample(kit, props, air_tile(tiles)) for each in arranged]
    raw |= {AIR: AIR_TAGS} if air_tile(tiles) not in tiles else {}
    level = level_of(scene, generator, "NONE", raw, list(tagged)) if props else None
    return Source(kit, objects, _learn(samples, kit, settings_of(generator), model), level=level)


def _learn(samples: list[Sample], kit: TileSet | None, settings: Any, model: str) -> SampleModel:
    """The last model is kept, since the brush asks for it at every dab."""
    flat = all(sample.cells.shape[2] == 1 for sample in samples)
    layers = samples[0].cells.shape[2] if flat or samples[0].map else settings.pattern_size[2]
    size = (*settings.pattern_size[:2], min(layers, settings.pattern_size[2]))
    contents = [
        (each.cells.shape, each.cells.tobytes(), each.periodic, repr(each.map), *_looks(each)) for each in samples
    ]
    key = (*contents, kit, model, size, settings.rotations, settings.mirror, settings.add_sockets, settings.cut_off)
    if key not in _last_learned:
        _last_learned.clear()
        rotation = kit or TileRotation(settings.rotations, settings.mirror)
        if model == "OVERLAPPING":
            _last_learned[key] = OverlappingModel(samples, size, rotation, cut_off=settings.cut_off)
        else:
            _last_learned[key] = AdjacentModel(samples, rotation, settings.add_sockets and kit is not None)
    return _last_learned[key]


def _looks(sample: Sample) -> list[Hashable]:
    return [(name, colour, finish_of(colour)) for name, colour in sample.colours.items()]
