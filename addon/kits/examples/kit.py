"""A bundled example as plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wfc_engine import Border, Constraint

Point = tuple[float, float, float]
Tags = Mapping[str, str | float]


@dataclass(frozen=True)
class Paint:
    """A material. Examples share one with the same name."""

    name: str
    colour: tuple[float, float, float]
    """Linear RGB."""
    roughness: float = 0.8
    metallic: float = 0.0


@dataclass
class Model:
    """A mesh. `paints` and `smooth` have one entry for each face."""

    vertices: list[Point] = field(default_factory=list)
    faces: list[tuple[int, ...]] = field(default_factory=list)
    paints: list[Paint] = field(default_factory=list)
    smooth: list[bool] = field(default_factory=list)


@dataclass(frozen=True)
class Piece:
    """A tile. With no model it is an Empty, which is air."""

    name: str
    tags: Tags
    model: Model | None = None


@dataclass(frozen=True)
class Example:
    title: str
    pieces: Sequence[Piece]
    settings: Mapping[str, object]
    """Values for the generator's `obj.wfc`, by the settings' names."""
    borders: Mapping[str, Border] = field(default_factory=dict)
    top_view: bool = False
    sample: Mapping[str, object] | None = None
    """If set, the one piece is no tile but a mesh to learn from, with these settings."""
    constraints: Sequence[Constraint] = ()
    route: str = ""
    """The two tiles that Show Route links."""
