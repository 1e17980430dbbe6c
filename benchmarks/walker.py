"""Judges an exported level by casting rays at it. It knows the file's triangles and roles, and nothing of the plan."""

from __future__ import annotations

import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
UP, DOWN = (0, 0, 1), (0, 0, -1)
_WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_BUILDING = ("floor", "wall", "doorway", "window", "pillar", "stairs", "ceiling")
_Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])


class Node(NamedTuple):
    piece: str
    role: str
    origin: Floats
    triangles: Floats


@dataclass(frozen=True)
class Verdict:
    reached: float
    """The share of the floor that has room for the walker, and that the walker gets to from the start."""
    reaches_goal: bool
    falls: list[tuple[float, float, float]]
    """Places where the walker can step off an edge, other than at the start."""
    has_way_out: bool
    flickers: list[tuple[str, str]]
    """For each sampled point where two pieces show the same face, those pieces."""
    lost: list[tuple[float, float, float]]


def read_glb(path: Path) -> list[Node]:
    """With Z up."""
    data = path.read_bytes()
    length = struct.unpack_from("<I", data, 12)[0]
    document, binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def read(number: int, width: int) -> Any:
        accessor = document["accessors"][number]
        start = document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        kind = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(binary, kind, accessor["count"] * width, start).reshape(-1, 3)

    meshes = [
        np.concatenate(
            [read(part["attributes"]["POSITION"], 3)[read(part["indices"], 1)] for part in mesh["primitives"]]
        )
        for mesh in document["meshes"]
    ]

    def nodes(number: int, matrix: Floats, extras: dict[str, Any]) -> Iterator[Node]:
        node = document["nodes"][number]
        matrix, extras = matrix @ _matrix(node), extras | node.get("extras", {})
        triangles = meshes[node["mesh"]] @ matrix[:3, :3].T + matrix[:3, 3] if "mesh" in node else np.zeros((0, 3, 3))
        if "wfc_role" in extras:
            yield Node(extras.get("wfc_piece", node["name"]), extras["wfc_role"], matrix[:3, 3], triangles)
        for child in node.get("children", ()):
            yield from nodes(child, matrix, extras)

    return [node for root in document["scenes"][0]["nodes"] for node in nodes(root, _Z_UP, {})]


def _matrix(node: dict[str, Any]) -> Floats:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    *axis, w = node.get("rotation", (0, 0, 0, 1))
    cross, matrix = np.cross(np.eye(3), axis), np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def judge(nodes: list[Node], radius: float = 0.1, height: float = 0.5, step: float = 0.2) -> Verdict:
    """The walker's measures are in heights of a wall. Every piece blocks the way, and so does a door."""
    storey = float(
        np.median([np.ptp(node.triangles[..., 2]) for node in nodes if node.role in ("doorway", "stairs")] or [1])
    )
    storey = max([storey, *(float(np.ptp(node.triangles[..., 2])) for node in nodes if node.role == "doorway")])
    ground = _Ground(nodes, storey * radius, storey * height, storey * step, storey * min(radius, 0.125))
    start, goal = (
        ground.nearest(next(node.origin for node in nodes if node.piece == end)) for end in ("start", "goal")
    )
    reached = ground.reached_from(start)
    edges = [spot for spot in reached if ground.is_at_an_edge(spot)]
    falls = [
        ground.at(spot) for spot in edges if np.linalg.norm(np.subtract(ground.at(spot), ground.at(start))) > storey
    ]
    lost = [ground.at(spot) for spot in ground.floor if spot not in reached]
    share = 1 - len(lost) / len(ground.floor)
    return Verdict(share, goal in reached, falls, len(edges) > len(falls), _flickers(nodes, ground, storey), lost)


def _tree(nodes: list[Node]) -> tuple[Any, NDArray[np.intp]]:
    """And each triangle's node."""
    import bpy  # only once Blender has started
    from mathutils.bvhtree import BVHTree

    points = np.concatenate([node.triangles for node in nodes], dtype=np.float32).reshape(-1, 3)
    mesh: Any = bpy.data.meshes.new("Level")
    for items, name, values in (
        (mesh.vertices, "co", points),
        (mesh.loops, "vertex_index", np.arange(len(points), dtype=np.int32)),
        (mesh.polygons, "loop_start", np.arange(0, len(points), 3, dtype=np.int32)),
    ):
        items.add(len(values))
        items.foreach_set(name, values.ravel())
    if bpy.app.version < (3, 6):
        mesh.polygons.foreach_set("loop_total", np.full(len(points) // 3, 3, np.int32))
    level, context = bpy.data.objects.new("Level", mesh), cast(Any, bpy.context)
    context.scene.collection.objects.link(level)
    tree = BVHTree.FromObject(level, context.evaluated_depsgraph_get())
    bpy.data.batch_remove([level, mesh])
    return tree, np.repeat(np.arange(len(nodes)), [len(node.triangles) for node in nodes])


Spot = tuple[int, int, float]


class _Ground:
    """The places on a lattice where the walker can stand."""

    def __init__(self, nodes: list[Node], radius: float, height: float, step: float, pitch: float) -> None:
        self.radius, self.height, self.step, self.pitch = radius, height, step, pitch
        self.tree, self.owners = _tree(nodes)
        self.columns: dict[tuple[int, int], list[float]] = {}
        self.floor: set[Spot] = set()
        boxes = np.array(
            [(each.min(axis=(0, 1)), each.max(axis=(0, 1))) for *_, role, _, each in nodes if role == "floor"]
        )
        self.low, high = (
            boxes[:, 0].min(axis=0) - 2.117 * height,
            boxes[:, 1].max(axis=0) + np.array([2 * height, 2 * height, 0]),
        )
        levels, roles = np.unique(boxes[:, 1, 2].round(2)), [node.role for node in nodes]
        for i, j in np.ndindex(*((high - self.low)[:2] / pitch + 2).astype(int)):
            x, y, top = *self.at((i, j, 0))[:2], high[2] + step
            while (hit := self.tree.ray_cast((x, y, top), DOWN))[0] is not None:
                z, role = hit[0].z, roles[self.owners[hit[2]]]
                top = z - pitch / 100
                is_level = role == "floor" or np.abs(levels - z).min() < step / 2
                if hit[1].z > 0 and (is_level or role == "stairs") and self._has_room(x, y, z):
                    self.columns.setdefault((i, j), []).append(z)
                    self.floor |= {(i, j, z)} if role == "floor" else set()

    def _has_room(self, x: float, y: float, z: float) -> bool:
        point, normal, _, distance = self.tree.ray_cast((x, y, z + self.pitch / 100), UP)
        if point is not None and (distance < self.height or (normal.z > 0 and self._is_shut_in((x, y, z + self.step)))):
            return False
        knee = self.step + self.radius
        return all(
            self.tree.find_nearest((x, y, z + up), self.radius)[0] is None
            for up in (knee, max(knee, self.height - self.radius))
        )

    def _is_shut_in(self, point: tuple[float, float, float]) -> bool:
        """Inside a solid, rays meet faces from behind."""
        hits = [(self.tree.ray_cast(point, (*way, 0), 2 * self.height)[1], way) for way in _WAYS]
        return sum(normal is not None and normal.xy.dot(way) > 0 for normal, way in hits) >= 2

    def at(self, spot: Spot) -> tuple[float, float, float]:
        return float(self.low[0] + spot[0] * self.pitch), float(self.low[1] + spot[1] * self.pitch), spot[2]

    def nearest(self, point: Floats) -> Spot:
        spots = [(*column, z) for column, heights in self.columns.items() for z in heights]
        return spots[int(np.linalg.norm(np.array(list(map(self.at, spots))) - point, axis=1).argmin())]

    def _next(self, spot: Spot, way: tuple[int, int]) -> list[Spot]:
        i, j = spot[0] + way[0], spot[1] + way[1]
        return [(i, j, z) for z in self.columns.get((i, j), ()) if abs(z - spot[2]) <= self.step]

    def reached_from(self, start: Spot) -> set[Spot]:
        """Two places are no further apart than the walker's radius, so nothing can stand between them."""
        reached, waiting = {start}, [start]
        for spot in waiting:
            waiting += (fresh := [other for way in _WAYS for other in self._next(spot, way) if other not in reached])
            reached.update(fresh)
        return reached

    def is_at_an_edge(self, spot: Spot) -> bool:
        x, y, z = self.at(spot)
        for way in (way for way in _WAYS if not self._next(spot, way)):
            reach, knee = self.radius + self.pitch, z + 1.05 * self.step
            beyond = x + way[0] * reach, y + way[1] * reach, knee
            is_open = self.tree.ray_cast((x, y, knee), (*way, 0), reach + self.radius / 2)[0] is None
            if is_open and self.tree.ray_cast(beyond, DOWN, 3.5 * self.step)[0] is None:
                return True
        return False


def _flickers(nodes: list[Node], ground: _Ground, storey: float, samples: int = 10_000) -> list[tuple[str, str]]:
    """Faces that lie against another piece or inside one, as the end of a wall does, are never seen."""
    tree, owners, dice = ground.tree, ground.owners, np.random.default_rng(0)
    counts = np.array([node.role in _BUILDING for node in nodes])[owners]
    triangles = np.concatenate([node.triangles for node in nodes])
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    chosen = dice.choice(len(areas), samples, p=areas * counts / areas[counts].sum())
    # Kept a little off the edges, since a point on a seam lies on both pieces without their overlapping.
    points = np.einsum("nc,nck->nk", 0.01 + 0.97 * dice.dirichlet((1, 1, 1), samples), triangles[chosen])
    found = []
    for point, normal, own in zip(points, normals[chosen] / areas[chosen, None], owners[chosen], strict=True):
        over = [
            (normal @ facing, owners[face])
            for near, facing, face, _ in tree.find_nearest_range(point, 3e-4 * storey)
            if counts[face] and owners[face] != own and np.linalg.norm(np.cross(point - near, normal)) < 1e-5 * storey
        ]
        if over and max(over)[0] > 0.9999 and min(over)[0] > -0.99:
            ahead = tree.ray_cast(point + 1e-3 * storey * normal, normal, 0.3 * storey)[1]
            if ahead is None or normal @ ahead < 0:
                found.append((nodes[own].piece, nodes[max(over)[1]].piece))
    return found
