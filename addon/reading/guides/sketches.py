"""Each kind of guide, and the sculpted cells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Grid, Guide, InputError
from wfc_engine.base.arrays import Bools, Floats
from wfc_engine.base.text import folded
from wfc_engine.interface import (
    LATTICE,
    CellSpace,
    Mass,
    Palette,
    Requirement,
    blamed_on,
    colour_of_each_cell,
    curve_guide,
    innermost,
    map_guide,
    match_mass,
    patches_guide,
    regions,
    solid_inside,
    solid_under,
    trace,
)

from ...generator.cell_space import grid_space_of
from ...generator.settings import settings_of
from ...generator.settings.guides import is_mass
from ..source import Source
from .pictures import guess_colours, read_picture
from .shapes import matrix_of, meshes_of, segments_of

PAINTED = "what was painted"
_OUTSIDE = "It lies outside the grid. Move it over the grid, or make the grid larger."
_NOISE_STREAMS = 1000
"""The user's noise takes streams from here on, so that it is never a level's own."""


def palette_of(source: Source, grid: Grid, given: Sequence[Requirement]) -> Palette:
    palette = Palette.of(source.kit, source.model, grid, given)
    return replace(palette, pieces_of=source.level.pieces_of) if source.level else palette


def read_guides(scene: Scene, generator: Object, source: Source, palette: Palette) -> tuple[list[Guide], Mass | None]:
    """What was painted comes first, and then the strongest. Of equals a curve is first, since a gap spoils it."""
    reader = _Reader(scene, generator, source, palette)
    entries = [guide for guide in settings_of(generator).guides if guide.strength > 0]
    for number, guide in enumerate(settings_of(generator).guides, 1):
        if guide.strength > 0 and (guide.object is None or not guide.object.users_collection):
            raise InputError(f"Guide {number} has no object, or it was deleted. Pick one, or remove the guide.")
    entries.sort(key=lambda guide: (-guide.strength, guide.kind != "CURVE"))
    guides = [*reader.painted(), *reader.flat([guide for guide in entries if not is_mass(guide)])]
    mass = reader.mass([guide for guide in entries if is_mass(guide)])
    if mass and not source.level:  # a sample's tiles are solid or air
        volumes = np.broadcast_to(~np.array(source.kit.invisible)[:, None], (len(source.kit.poses), LATTICE**3))
        return [*guides, *match_mass(mass, volumes, palette.grid, palette.given)], None
    return guides, mass


def name_of(guide: Any) -> str:
    return f"the guide '{guide.object.name}'"


def layer_at(space: CellSpace, height: float) -> float:
    return (height - space.floor + 1e-3 * space.size[2]) // space.size[2]


def _title(guide: Any) -> str:
    return f"The guide '{guide.object.name}'"


class _Reader:
    def __init__(self, scene: Scene, generator: Object, source: Source, palette: Palette) -> None:
        self._scene, self._generator, self._source, self._palette = scene, generator, source, palette
        self._settings, self._space = settings_of(generator), grid_space_of(generator)
        self._dabs = [dab for dab in self._settings.sculpt.dabs if tuple(dab.cell) in palette.grid]

    def painted(self) -> list[Guide]:
        labels, numbers = np.full(self._space.shape, -1), dict[str, int]()
        for dab in (dab for dab in self._dabs if dab.mode == "PAINT"):
            labels[tuple(dab.cell)] = numbers.setdefault(dab.wish, len(numbers))
        with blamed_on("What was painted with Sculpt"):
            likes = [self._palette.wish(text).likes for text in numbers]
        return [Guide(PAINTED, labels, np.array(likes))] if likes else []

    def flat(self, entries: list[Any]) -> Iterator[Guide]:
        """Curves with one wish are read as one, so that they make junctions where they meet."""
        lines: dict[str, Floats] = {}
        for guide in (guide for guide in entries if guide.kind == "CURVE"):
            with blamed_on(_title(guide)):
                segments = segments_of(self._scene, self._generator, guide.object)
                if not (trace(self._space, segments)[0] >= 0)[self._palette.grid.inside.any(axis=2)].any():
                    raise InputError(_OUTSIDE)
            lines[folded(guide.wish)] = np.concatenate([lines.get(folded(guide.wish), segments[:0]), segments])
        for guide in entries:
            with blamed_on(_title(guide)):
                if guide.kind != "CURVE":
                    yield self._noise(guide) if guide.kind == "NOISE" else self._map(guide)
                elif folded(guide.wish) in lines:
                    wish, segments = self._palette.wish(guide.wish), lines.pop(folded(guide.wish))
                    # A kind of level plans roads of its own, which must be let join.
                    exact = guide.strength == 1 and self._settings.level.kind == "NONE"
                    yield curve_guide(name_of(guide), self._palette, self._space, segments, wish, exact)

    def mass(self, entries: list[Any]) -> Mass | None:
        dabs = [dab for dab in self._dabs if dab.mode != "PAINT"]
        if not (entries or dabs):
            return None
        solid = solid_under(np.full((*self._space.shape[:2], LATTICE, LATTICE), -np.inf), self._space)
        for guide in entries:
            with blamed_on(_title(guide)):
                solid |= self._blockout(guide) if guide.kind == "BLOCKOUT" else self._height_map(guide)
        strength = max((guide.strength for guide in entries), default=0)
        stated = innermost(Mass(solid).filled.astype(np.intp), self._palette.grid, strength) if entries else False
        sculpted = np.zeros(self._space.shape, dtype=np.bool_)
        for dab in dabs:
            solid[tuple(dab.cell)], sculpted[tuple(dab.cell)] = dab.mode == "ADD", True
        return Mass(solid, None if strength == 1 else stated | sculpted, sculpted)

    def _noise(self, guide: Any) -> Guide:
        """Moving the object slides the pattern."""
        place = matrix_of(self._scene, self._generator, guide.object)[:3, 3]
        low, high = self._space.bounds()
        stream = _NOISE_STREAMS + [each for each in self._settings.guides if each.kind == "NOISE"].index(guide)
        shift = (place - (low + high) / 2)[:2] / self._space.size[:2]
        shift = place[:2] / self._space.size[:2] if self._settings.surface else shift
        grid, seed, wish = self._palette.grid, self._settings.seed, self._palette.wish(guide.wish)
        patches = regions(grid, seed, guide.region_size, guide.share, guide.island, stream, shift)
        return patches_guide(
            name_of(guide), self._palette, patches, wish, layer_at(self._space, place[2]), guide.strength
        )

    def _map(self, guide: Any) -> Guide:
        samples, matrix = read_picture(self._scene, self._generator, guide)
        listed = [(np.array(each.color), each.wish) for each in guide.colors]
        listed = listed or guess_colours(self._scene, self._generator, self._source, self._palette, samples)
        wished = [number for number, (_, text) in enumerate(listed) if text.strip()]
        if not wished:
            raise InputError("It names no tile. Type a wish for one of its colors, or press Guess Colors.")
        label_of = np.full(len(listed) + 1, -1)
        label_of[wished] = np.arange(len(wished))
        plan = label_of[colour_of_each_cell(samples, np.array([colour for colour, _ in listed]))]
        wishes = [self._palette.wish(listed[number][1]) for number in wished]
        return map_guide(
            name_of(guide), self._palette, plan, wishes, layer_at(self._space, matrix[2, 3]), guide.strength
        )

    def _blockout(self, guide: Any) -> Bools:
        solids = []
        for name, triangles in meshes_of(self._scene, self._generator, guide.object).items():
            with blamed_on(f"In '{name}'") if name != guide.object.name else nullcontext():
                solids.append(solid_inside(triangles, self._space))
        solid: Bools = np.logical_or.reduce(solids)
        if not solid[self._palette.grid.inside].any():
            raise InputError("It lies outside the grid, or is too thin to fill any of a cell. Move or enlarge it.")
        return solid

    def _height_map(self, guide: Any) -> Bools:
        samples, space = read_picture(self._scene, self._generator, guide)[0], self._space
        shades = samples[..., :3].mean(axis=-1) * samples[..., 3]
        return solid_under(space.floor + shades * space.shape[2] * space.size[2], space)
