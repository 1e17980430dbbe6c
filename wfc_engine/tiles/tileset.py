"""A set of tagged tiles, compiled to variants and rules."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import Bools
from ..cells import CellShape, cell_shape
from ..errors import InputError, closest, listing, tag_error
from ..geomorphs.codes import read_base
from ..geomorphs.geomorph import Geomorph
from ..rotation.families import Family
from ..rotation.tile_rotation import TileRotation, TileRotationBuilder, Variant
from .faces import FaceReader, Faces, shared_value
from .joins import compile_rules
from .names import Mention, Names
from .sockets import ports_socket
from .tags import Tags, is_switched_off, read_tags


class TileSet:
    """`tiles` maps each tile's name to its tags. `rules` is for the solver, and `variants` names its numbers."""

    def __init__(
        self,
        tiles: Mapping[str, Mapping[str, Any]],
        rotations: int = 4,
        mirror: bool = False,
        cell: str = "square",
        geomorph_base: int = 0,
    ) -> None:
        self.cell_shape = cell_shape(cell)
        _require_turns_fit(rotations, self.cell_shape)
        self.tags = _with_replacements(_read_all(tiles, self.cell_shape), tiles, self.cell_shape)
        self.geomorphs = _read_geomorphs(self.tags, read_base(geomorph_base))
        """The tiles that are tagged with a code, all in one base."""
        self.geomorph_base = next((geomorph.base for geomorph in self.geomorphs.values()), 0)
        """0 if no tile has a code."""
        for tile, geomorph in self.geomorphs.items():
            self.tags[tile] = replace(self.tags[tile], sides=tuple(map(ports_socket, geomorph.bits)))
        self.names = Names(self.tags, self.cell_shape)
        self.rotation = _build_rotation(self.tags, rotations, mirror)
        self.poses: list[Variant] = []
        """For each variant, the drawn tile and how it is moved."""
        self.invisible: list[bool] = []
        faces: list[Faces] = []
        weights: list[float] = []
        reader = FaceReader(self.tags, self.rotation, self.names, self.cell_shape)
        for family in dict.fromkeys(map(self.rotation.family, self.tags)):
            variants = self.rotation.variants(next(iter(family.poses)))
            self.poses += variants
            self.invisible += [bool(self.tags[variant.tile].invisible) for variant in variants]
            faces += reader.read(family, variants)
            weights += [self._weight(family) / len(variants)] * len(variants)
        self.variants = [variant.name for variant in self.poses]
        self._numbers = {name: number for number, name in enumerate(self.variants)}
        self.rules = compile_rules(self.poses, faces, weights, self.rotation, self.cell_shape)

    def select(self, names: str) -> Bools:
        """`[variant]`: those in a list such as `Door, Wall!90`. A name with no turn means every variant."""
        chosen = np.zeros(len(self.variants), dtype=np.bool_)
        for mention in self.names.read(names):
            chosen[self.numbers(mention)] = True
        if not chosen.any():
            raise InputError(f"No tile is named. Use {listing(self.tags, last='or')}.")
        return chosen

    def numbers(self, mention: Mention) -> list[int]:
        """The variants that a known tile, in one pose or in any, stands for."""
        variants = self.rotation.variants(mention.tile)
        if mention.rotation is None:
            return [self._numbers[variant.name] for variant in variants]
        name = self.rotation.rotate(mention.tile, mention.rotation)
        if name is None:
            raise InputError(
                f"There is no '{mention}': the tile's wfc_treatment is 'missing'. "
                f"Use {listing((variant.name for variant in variants), last='or')}."
            )
        return [self._numbers[name]]

    def _weight(self, family: Family) -> float:
        weight = shared_value(family, "wfc_weight", lambda tile: self.tags[tile].weight)
        return 1.0 if weight is None else weight


def _require_turns_fit(rotations: int, shape: CellShape) -> None:
    if not isinstance(rotations, Real) or rotations not in shape.turn_counts:
        cells = "Squares" if shape.sides == 4 else "Hexagons"
        raise InputError(f"{cells} allow {listing(shape.turn_counts, last='or')} turns, not {rotations!r}.")


def _read_all(tiles: Mapping[str, Mapping[str, Any]], shape: CellShape) -> dict[str, Tags]:
    if not isinstance(tiles, Mapping) or not all(isinstance(name, str) and name for name in tiles):
        raise InputError("A tile set maps each tile's name to its tags, as in {'lawn': {'wfc_sides': 'grass'}}.")
    tags = {
        name: read_tags(name, raw, shape)
        for name, raw in tiles.items()
        if not (isinstance(raw, Mapping) and is_switched_off(raw))
    }
    if not tags:
        raise InputError("There are no tiles. Tag at least one.")
    return tags


def _with_replacements(tags: dict[str, Tags], given: Mapping[str, Any], shape: CellShape) -> dict[str, Tags]:
    """Settles the names in `wfc_becomes`. A tile named there is a tile, even with no entry of its own."""
    names = Names(tags, shape)
    named = {names.find(target) for each in tags.values() for _, target in each.becomes}
    unrelated = [tile for tile, each in tags.items() if not each.becomes and tile not in named]
    settled = dict(tags)
    for tile, each in tags.items():
        for _, target in each.becomes:
            if names.find(target) is None:
                if target in given:
                    raise tag_error(tile, "wfc_becomes", f"'{target}' has wfc_tile off. Turn that on, or drop it here.")
                if near := closest(target, unrelated, cutoff=0.8):
                    raise tag_error(
                        tile,
                        "wfc_becomes",
                        f"there is no tile '{target}'. Did you mean '{near}'? If not, tag it with wfc_tile.",
                    )
                settled[target] = Tags()
        if each.becomes:
            settled[tile] = replace(each, becomes=tuple((g, names.find(to) or to) for g, to in each.becomes))
    return settled


def _read_geomorphs(tags: Mapping[str, Tags], base: int) -> dict[str, Geomorph]:
    codes = {tile: each.geomorph for tile, each in tags.items() if each.geomorph}
    least = max((code.least_base for code in codes.values()), default=0)
    geomorphs = {}
    for tile, code in codes.items():
        try:
            geomorphs[tile] = Geomorph.of_digits(code.digits_in(base or least, fitting=least), base or least)
        except InputError as error:
            raise tag_error(tile, "wfc_geomorph", error) from None
    return geomorphs


def _build_rotation(tags: Mapping[str, Tags], rotations: int, mirror: bool) -> TileRotation:
    builder = TileRotationBuilder(rotations, mirror, treatment="generated")
    for tile in tags:
        builder.add_drawn(tile)
    for tile, each in tags.items():
        builder.add_symmetry(tile, each.symmetry)
        for rotation, target in each.becomes:
            builder.add(tile, rotation, target)
        if each.treatment:
            builder.set_treatment(tile, each.treatment)
    return builder.build()
