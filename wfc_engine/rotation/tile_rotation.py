"""What each tile becomes when it is turned or mirrored."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..base.errors import InputError, did_you_mean, tag_error
from .families import Fact, Family, find_families
from .group import IDENTITY, Rotation, allowed_group, require_rotation
from .letters import LETTERS, hexagon_letter_error, read_letter

TREATMENTS = ("unchanged", "generated", "missing")


class Variant(NamedTuple):
    """The drawn tile `tile`, moved by `rotation`."""

    name: str
    tile: str
    rotation: Rotation


class TileRotation:
    """Turns tiles by name. With no declarations, every tile gets `treatment`; `TileRotationBuilder` adds them."""

    def __init__(self, rotations: int = 4, mirror: bool = False, treatment: str = "unchanged") -> None:
        self.group = allowed_group(rotations, mirror)
        self._default_treatment = read_treatment(treatment)
        self._drawn: Container[str] = ()
        self._families: dict[str, Family] = {}
        self._treatments: dict[Family, str] = {}
        self._variants: dict[Family, dict[Rotation, Variant]] = {}

    def rotate(self, tile: str, rotation: Rotation) -> str | None:
        """The name of `tile` after `rotation`, or None where the turned tile is missing."""
        drawn, before = _split(tile, self._drawn)
        variant = self.variant(drawn, before.then(require_rotation(rotation)))
        if variant is None and self.treatment(drawn) == "generated":
            raise InputError(
                f"'{drawn}{before.then(rotation)}' is outside the allowed turns and mirrors. Allow more of them."
            )
        if variant is None and self.treatment(drawn) == "unchanged":
            return (self.variant(drawn, before) or self.variants(drawn)[0]).name
        return None if variant is None else variant.name

    def variants(self, tile: str) -> list[Variant]:
        """Every variant of the family that the drawn tile belongs to."""
        return list(self._variants_by_coset(tile).values())

    def variant(self, tile: str, rotation: Rotation) -> Variant | None:
        """The variant that looks like the drawn tile after `rotation`, if there is one."""
        family = self.family(tile)
        return self._variants_by_coset(tile).get(family.coset(family.poses[tile].then(rotation)))

    def family(self, tile: str) -> Family:
        if tile not in self._families:
            self._families[tile] = Family({tile: IDENTITY})
        return self._families[tile]

    def treatment(self, tile: str) -> str:
        return self._treatments.get(self.family(tile), self._default_treatment)

    def _variants_by_coset(self, tile: str) -> dict[Rotation, Variant]:
        family = self.family(tile)
        if family not in self._variants:
            moves = self.group if self.treatment(tile) == "generated" else (IDENTITY,)
            tiles = list(family.poses)
            self._variants[family] = {
                coset: Variant(self._name(tiles[index], suffix), tiles[index], rotation)
                for coset, index, rotation, suffix in _cosets(tuple(family.poses.values()), family.symmetry, moves)
            }
        return self._variants[family]

    def _name(self, tile: str, suffix: str) -> str:
        if not suffix:
            return tile
        name = f"{tile}{suffix}"
        return '"{}"{}'.format(tile.replace('"', '""'), suffix) if name in self._drawn else name


class TileRotationBuilder:
    """Collects symmetries and replacements. `build` infers everything that follows from them."""

    def __init__(self, rotations: int = 4, mirror: bool = False, treatment: str = "unchanged") -> None:
        self._group = allowed_group(rotations, mirror)
        self._arguments = (rotations, mirror, read_treatment(treatment))
        self._drawn: set[str] = set()
        self._facts: list[Fact] = []
        self._treatments: dict[str, str] = {}

    def add_drawn(self, tile: str) -> None:
        """States that a name is a drawn tile's, even if it looks generated, as `Door!90` does. Call this first."""
        self._drawn.add(tile)

    def add(self, tile: str, rotation: Rotation, becomes: str) -> None:
        """States that `becomes` is `tile` moved by `rotation`. With the same tile twice, it states a symmetry."""
        self._state(tile, require_rotation(rotation), becomes, f"'{tile}' under {rotation} becomes '{becomes}'")

    def add_symmetry(self, tile: str, letter: str) -> None:
        letter = read_letter(letter)
        if LETTERS[letter] and any(rotation.degrees % 90 for rotation in self._group):
            raise hexagon_letter_error(tile)
        for same in LETTERS[letter]:
            self._state(tile, same, tile, f"'{tile}' has symmetry {letter}")

    def set_treatment(self, tile: str, treatment: str) -> None:
        """Sets what the turns that no declaration covers give, for the tile's whole family."""
        self._treatments[_split(tile, self._drawn)[0]] = read_treatment(treatment)

    def build(self) -> TileRotation:
        _require_one_kind_of_cell([*self._group, *(fact.rotation for fact in self._facts)])
        built = TileRotation(*self._arguments)
        built._drawn = frozenset(self._drawn)
        built._families = {tile: family for family in find_families(self._facts) for tile in family.poses}
        for tile, treatment in self._treatments.items():
            family = built.family(tile)
            if built._treatments.setdefault(family, treatment) != treatment:
                other = next(kin for kin in family.poses if self._treatments.get(kin, treatment) != treatment)
                problem = f"it is '{treatment}', but its turned copy '{other}' has '{self._treatments[other]}'."
                raise tag_error(tile, "wfc_treatment", f"{problem} A family shares one treatment: keep one.")
        return built

    def _state(self, tile: str, rotation: Rotation, becomes: str, wording: str) -> None:
        (source, before), (target, after) = _split(tile, self._drawn), _split(becomes, self._drawn)
        self._facts.append(Fact(source, before.then(rotation).then(after.inverse()), target, wording))


def read_treatment(text: str) -> str:
    treatment = str(text).strip().lower()
    if treatment not in TREATMENTS:
        raise InputError(
            f"'{text}' is not a treatment. Use generated, unchanged or missing.{did_you_mean(treatment, TREATMENTS)}"
        )
    return treatment


def _split(name: str, drawn: Container[str]) -> tuple[str, Rotation]:
    """The drawn tile that a name such as `Door!90` is made from, and the move."""
    moved = IDENTITY
    while isinstance(name, str) and name not in drawn:
        tile, _, suffix = name.rpartition("!")
        if not (tile and suffix.lower().removeprefix("x").isdecimal()):
            break
        name, moved = tile, Rotation.parse(suffix).then(moved)
        if name not in drawn and len(name) > 2 and name[0] == name[-1] == '"':
            return name[1:-1].replace('""', '"'), moved
    return name, moved


@lru_cache(maxsize=1024)
def _cosets(
    poses: tuple[Rotation, ...], symmetry: frozenset[Rotation], moves: tuple[Rotation, ...]
) -> list[tuple[Rotation, int, Rotation, str]]:
    """Each coset that the moves reach: with the drawn tile that shows it, the move, and the end of its name."""
    family, found = Family({}, symmetry), {}
    # The group's own order is the order of preference for names.
    for move in moves:
        for index, pose in enumerate(poses):
            if (coset := family.coset(pose.then(move))) not in found:
                found[coset] = (coset, index, move, "" if move == IDENTITY else str(move))
    return list(found.values())


def _require_one_kind_of_cell(rotations: Sequence[Rotation]) -> None:
    quarter = next((rotation for rotation in rotations if rotation.degrees % 60), None)
    sixth = next((rotation for rotation in rotations if rotation.degrees % 90), None)
    if quarter and sixth:
        raise InputError(f"{quarter} is a turn of squares, and {sixth} of hexagons. A tile set uses one kind.")
