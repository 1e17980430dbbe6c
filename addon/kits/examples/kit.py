"""A bundled example as plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from wfc_engine import Border, Constraint
from wfc_engine.base.arrays import Cell, Floats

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


def prop(name: str, model: Model, on: str, density: float, role: str = "prop", **more: str | float) -> Piece:
    tags = {"role": role, "on": on, "density": density, **more}
    return Piece(name, {f"wfc_{tag}": value for tag, value in tags.items()}, model)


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
    surface: tuple[str, int] | None = None
    """The kind and the size of a grid to add."""
    noises: Sequence[Mapping[str, object]] = ()
    """The settings of each Noise guide."""
    sculpted: Callable[[Floats], Iterable[Cell]] | None = None
    """From the middles of the surface's faces to the cells that are built."""
