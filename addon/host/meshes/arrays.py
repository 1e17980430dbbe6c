"""A mesh with everything that decides how it looks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from wfc_engine.base.arrays import Bools, Floats, Ints

Array = Ints
COLOUR_TYPES = ("FLOAT_COLOR", "BYTE_COLOR")


class Layer(NamedTuple):
    """An attribute. The type "UV" is for UV maps."""

    name: str
    domain: str
    type: str


@dataclass(frozen=True)
class MeshArrays:
    points: Array
    edges: Ints
    corner_points: Ints
    corner_edges: Ints
    face_sizes: Ints
    smooth: Bools
    sharp: Bools
    seams: Bools
    material_numbers: Ints
    materials: list[Any]
    normals: Array
    """`[corners, 3]`"""
    custom_normals: bool
    layers: dict[Layer, Array]
    """`[elements, width]`. The first UV map and the first colours are those that render."""

    def moved(self, matrix: Floats) -> MeshArrays:
        """After a 4 x 4 matrix. If it mirrors, the faces are wound the other way, and so still face outwards."""
        axes = matrix[:3, :3]
        normals: Array = self.normals @ np.linalg.pinv(axes)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        points = self.points @ axes.T + matrix[:3, 3]
        moved = replace(self, points=points.astype(np.float32), normals=normals.astype(np.float32))
        return moved._rewound() if np.linalg.det(axes) < 0 else moved

    def repeated(self, offsets: Floats) -> MeshArrays:
        def again(values: Array, step: int = 0) -> Array:
            return _end_to_end([values], [len(offsets)], [step] if step else None)

        return replace(
            self,
            points=(self.points + offsets.astype(np.float32)[:, None]).reshape(-1, 3),
            edges=again(self.edges, len(self.points)),
            corner_points=again(self.corner_points, len(self.points)),
            corner_edges=again(self.corner_edges, len(self.edges)),
            face_sizes=again(self.face_sizes),
            smooth=again(self.smooth),
            sharp=again(self.sharp),
            seams=again(self.seams),
            material_numbers=again(self.material_numbers),
            normals=again(self.normals),
            layers={layer: again(values) for layer, values in self.layers.items()},
        )

    def count(self, domain: str) -> int:
        return len({"POINT": self.points, "EDGE": self.edges, "FACE": self.face_sizes}.get(domain, self.corner_points))

    def _rewound(self) -> MeshArrays:
        sizes = np.repeat(self.face_sizes, self.face_sizes)
        starts = np.repeat(np.cumsum(self.face_sizes) - self.face_sizes, self.face_sizes)
        places = np.arange(len(starts)) - starts
        order = starts + -places % sizes
        return replace(
            self,
            corner_points=self.corner_points[order],
            corner_edges=self.corner_edges[starts + (-places - 1) % sizes],
            normals=self.normals[order],
            layers={key: values[order] if key.domain == "CORNER" else values for key, values in self.layers.items()},
        )


def joined(meshes: Sequence[MeshArrays], copies: Sequence[int] = ()) -> MeshArrays:
    """With so many `copies` of each, one after another and all in one place."""
    if len(meshes) == 1 and not copies:
        return meshes[0]
    copies = copies or [1] * len(meshes)
    materials = list(dict.fromkeys(material for mesh in meshes for material in mesh.materials))
    numbers = {material: number for number, material in enumerate(materials)}

    def together(name: str, numbered_by: str = "") -> Array:
        steps = [mesh.count(numbered_by) for mesh in meshes] if numbered_by else None
        return _end_to_end([getattr(mesh, name) for mesh in meshes], copies, steps)

    return MeshArrays(
        points=together("points"),
        edges=together("edges", "POINT"),
        corner_points=together("corner_points", "POINT"),
        corner_edges=together("corner_edges", "EDGE"),
        face_sizes=together("face_sizes"),
        smooth=together("smooth"),
        sharp=together("sharp"),
        seams=together("seams"),
        material_numbers=_end_to_end(
            [np.array([numbers[each] for each in mesh.materials], np.int32)[mesh.material_numbers] for mesh in meshes],
            copies,
        ),
        materials=materials,
        normals=together("normals"),
        custom_normals=any(mesh.custom_normals for mesh in meshes),
        layers=_joined_layers(meshes, copies),
    )


def _end_to_end(parts: list[Array], copies: Sequence[int], steps: list[int] | None = None) -> Array:
    """With `steps`, each copy's numbers go on from those of the last."""
    lengths = [len(part) * count for part, count in zip(parts, copies, strict=True)]
    whole = np.empty((sum(lengths), *parts[0].shape[1:]), np.result_type(*{part.dtype for part in parts}))
    first = 0
    for number, rows in enumerate(np.split(whole, np.cumsum(lengths)[:-1])):
        each = rows.reshape(copies[number], parts[number].size)
        each[:] = parts[number].ravel()
        if steps:
            each += (first + steps[number] * np.arange(len(each), dtype=whole.dtype))[:, None]
            first += steps[number] * len(each)
    return whole


def _joined_layers(meshes: Sequence[MeshArrays], copies: Sequence[int]) -> dict[Layer, Array]:
    owned = [mesh.layers for mesh in meshes]
    if len({layer[1:] for layers in owned for layer in layers if layer.type in COLOUR_TYPES}) > 1:
        owned = [_with_corner_colours(mesh) for mesh in meshes]
    samples = {layer: values for layers in owned for layer, values in layers.items()}
    together = {}
    for layer, sample in samples.items():
        renders = layer.type in ("UV", *COLOUR_TYPES) and layer == _first_like(layer, samples)
        blank = np.full(sample.shape[1], layer.type in COLOUR_TYPES, dtype=sample.dtype)
        parts = []
        for mesh, layers in zip(meshes, owned, strict=True):
            # A mesh that calls its UV map or colours something else must still render with them.
            source = _first_like(layer, layers) if renders and layer not in layers else layer
            parts.append(layers[source] if source in layers else np.tile(blank, (mesh.count(layer.domain), 1)))
        together[layer] = _end_to_end(parts, copies)
    return together


def _first_like(layer: Layer, layers: dict[Layer, Array]) -> Layer:
    return next((other for other in layers if other.type == layer.type), layer)


def _with_corner_colours(mesh: MeshArrays) -> dict[Layer, Array]:
    layers = {}
    for layer, values in mesh.layers.items():
        if layer.type in COLOUR_TYPES and layer.domain in ("POINT", "CORNER"):
            on_corners = values[mesh.corner_points] if layer.domain == "POINT" else values
            layers[Layer(layer.name, "CORNER", "FLOAT_COLOR")] = on_corners
        else:
            layers[layer] = values
    return layers
