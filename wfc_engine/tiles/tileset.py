"""A set of tagged tiles, compiled to variants and rules."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ..base.arrays import Bools, Cell, Ints, tally
from ..base.errors import InputError, closest, listing, tag_error
from ..base.limits import MAX_VARIANTS, require_at_most
from ..grid.cell_shape import CellShape, cell_shape
from ..problem.big_tiles import Parts
from ..problem.rules import Labels
from ..problem.sockets import ports_socket
from ..rotation.families import Family
from ..rotation.group import Rotation
from ..rotation.tile_rotation import TileRotation, TileRotationBuilder, Variant
from .compile import compile_rules, outer_sockets
from .faces import FaceReader, Faces, family_span, shared_value
from .geomorph import Geomorph
from .geomorph_codes import read_base
from .names import Mention, Names
from .spans import ONE_CELL, ORIGIN, Span
from .tags import Tags, is_tile, read_tags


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
        families = {
            family: self.rotation.variants(next(iter(family.poses)))
            for family in dict.fromkeys(map(self.rotation.family, self.tags))
        }
        self.spans = _read_spans(families, self.tags)
        """For each tile as it is drawn."""
        self.poses: list[Variant] = []
        """For each variant, the drawn tile and how it is moved. A big tile has a variant for each of its cells."""
        self.drawn_cells: list[Cell] = []
        """For each variant, which cell of the drawn tile it is."""
        self.variants: list[str] = []
        self._leads: dict[str, int] = {}
        self.faces: list[Faces] = []
        weights: list[float] = []
        reader = FaceReader(self.tags, self.rotation, self.names, self.cell_shape)
        for family, variants in families.items():
            self.faces += reader.read(family, variants)
            for variant in variants:
                self._add(variant)
            count = len(self.faces) - len(weights)
            weights += [self._weight(family) / count] * count
        self.invisible = [
            bool(self.tags[pose.tile].invisible) or cell != ORIGIN
            for pose, cell in zip(self.poses, self.drawn_cells, strict=True)
        ]
        """For each variant, whether it places nothing. A big tile is placed by the cell of its origin alone."""
        labels = Labels(
            self.variants,
            [pose.tile for pose in self.poses],
            self.cell_shape,
            list(map(outer_sockets, self.faces)),
            parts=self._parts() if len(self._leads) < len(self.poses) else None,
            tile_set=self,
        )
        self.labels = labels
        self.rules = compile_rules(self.poses, self.faces, weights, self.rotation, self.cell_shape).changed(
            labels=labels
        )

    def select(self, names: str) -> Bools:
        """`[variant]`: those in a list such as `Door, Wall!90`. A name with no turn means every variant."""
        chosen = np.zeros(len(self.variants), dtype=np.bool_)
        for mention in self.names.read(names):
            chosen[self.numbers(mention)] = True
        if not chosen.any():
            raise InputError(f"No tile is named. Use {listing(self.tags, last='or')}.")
        return chosen

    def counts(self, cells: Ints) -> dict[str, int]:
        """How many of each tile a result holds, in any turn, the commonest first. A big tile counts once."""
        found = Counter[str]()
        for variant, count in enumerate(tally(np.asarray(cells)).tolist()):
            if count and (self.rules.leads is None or self.rules.leads[variant]):
                found[self.poses[variant].tile] += count
        return dict(found.most_common())

    def numbers(self, mention: Mention) -> list[int]:
        """The variants that a known tile, in one pose or in any, stands for. A big tile's lead comes first."""
        variants = self.rotation.variants(mention.tile)
        names = [variant.name for variant in variants]
        if mention.rotation is not None:
            name = self.rotation.rotate(mention.tile, mention.rotation)
            if name is None:
                raise InputError(
                    f"There is no '{mention}': the tile's wfc_treatment is 'missing'. Use {listing(names, last='or')}."
                )
            names = [name]
        return [self._leads[name] + part for name in names for part in range(math.prod(self.spans[mention.tile]))]

    def numbers_at(self, mention: Mention, cell: Cell = ORIGIN) -> list[int]:
        """Of `numbers`, those that are one cell of the drawn tile. There are none if it has no such cell."""
        numbers, span, parts = self.numbers(mention), self.spans[mention.tile], self.rules.parts
        if parts and mention.rotation and self.rotation.variant(mention.tile, mention.rotation):
            # The variant may be another drawing, or a symmetric pose, with its origin at another corner.
            return [n for n in numbers if tuple(parts.place[n]) == span.moved(cell, mention.rotation)]
        return [n for n in numbers if self.drawn_cells[n] == cell]

    def turned(self, rotation: Rotation) -> Ints:
        """`[variant]`: what each becomes when the whole map is turned, or -1 where that is missing."""
        names = (self.rotation.rotate(pose.name, rotation) for pose in self.poses)
        turned = np.array([-1 if name is None else self._leads[name] for name in names])
        if parts := self.rules.parts:
            for variant in np.flatnonzero((parts.box.prod(axis=1) > 1) & (turned >= 0)):
                place = Span(*parts.box[variant].tolist()).moved(tuple(parts.place[variant].tolist()), rotation)
                same = (parts.lead == turned[variant]) & (parts.place == place).all(axis=1)
                turned[variant] = same.argmax() if same.any() else -1
        return turned

    def _add(self, variant: Variant) -> None:
        span = self.spans[variant.tile]
        cells = [ORIGIN] if span == ONE_CELL else span.cells()
        self._leads[variant.name] = len(self.poses)
        self.poses += [variant] * len(cells)
        self.drawn_cells += cells
        self.variants += [variant.name, *(f"{variant.name} (part {n + 1})" for n in range(1, len(cells)))]

    def _parts(self) -> Parts:
        moves = [(self.spans[pose.tile], pose.rotation) for pose in self.poses]
        return Parts(
            lead=np.array([self._leads[pose.name] for pose in self.poses]),
            place=np.array([span.moved(cell, by) for (span, by), cell in zip(moves, self.drawn_cells, strict=True)]),
            box=np.array([span.turned(by) for span, by in moves]),
        )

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
        name: read_tags(name, raw, shape) for name, raw in tiles.items() if not isinstance(raw, Mapping) or is_tile(raw)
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


def _read_spans(families: Mapping[Family, list[Variant]], tags: Mapping[str, Tags]) -> dict[str, Span]:
    spans: dict[str, Span] = {}
    parts = 0
    for family, variants in families.items():
        span = family_span(family, tags)
        spans |= {tile: span.turned(pose) for tile, pose in family.poses.items()}
        if span != ONE_CELL:
            parts += math.prod(span) * len(variants)
            try:
                mend = "Each cell of a big tile is one, in each pose. Use smaller spans, or declare symmetries."
                require_at_most(parts, MAX_VARIANTS, "variants", mend)
            except InputError as error:
                raise tag_error(variants[0].tile, "wfc_span", error) from None
    return spans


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
