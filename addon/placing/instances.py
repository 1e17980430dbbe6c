"""Output as one cloud of points, on which Geometry Nodes instances the tiles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import bpy
import numpy as np
from bpy.types import Collection, Mesh, NodeTree, Object
from mathutils import Matrix

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.interface import Form, Placements, Poses, angles_and_scales, grouped, matrices_from

from ..reading.looks import set_look
from .ownership import Batch, instancer_tree
from .records import Record, record_of, write_record
from .stamps import Stamps

_INDEX, _ANGLES, _SCALE = "tile_index", "tile_rotation", "tile_scale"
_CELL, _ROLE = "tile_cell", "tile_role"


class Instanced(NamedTuple):
    proxy: Object
    matrices: Floats
    """`[n, 4, 4]`: of the proxy's mesh."""
    cells: Ints
    roles: Ints

    @property
    def record(self) -> Record | None:
        """The proxy's, as if it were placed at the origin."""
        return record_of(self.proxy)

    def placements(self) -> Placements:
        record = cast(Record, self.record)
        matrices = (self.matrices @ np.linalg.pinv(record.basis) @ record.matrix).astype(np.float32)
        return Placements((record.piece,), np.zeros(len(matrices), np.int32), matrices, self.roles, self.cells)


def make_instancer(name: str, stamps: Stamps, forms: Sequence[Form], batch: Batch) -> NodeTree:
    """A point with the index n gets `forms[n]`."""
    proxies = batch.add(bpy.data.collections.new(f"{name} Instances"), f"{name} Instances")
    for index, form in enumerate(forms):
        # Collection Info goes by name, so the number comes first, where a long name cannot cut it off.
        stamp, title = stamps.stamp(form, batch), f"{index:05} {name}"
        proxy = batch.add(bpy.data.objects.new(title, stamp.data), title)
        proxy.matrix_basis = Matrix(stamp.matrix.tolist())
        set_look(proxy, stamps.geometry(form.piece).look)
        write_record(proxy, Record(form.piece, "tile", (0, 0, 0), form.matrix, stamp.matrix))
        proxies.objects.link(proxy)
    tree = batch.add(cast(NodeTree, bpy.data.node_groups.new(name, "GeometryNodeTree")), name)
    _wire(tree, proxies)
    return tree


def set_points(mesh: Mesh, placed: Placements, poses: Poses, forms: Sequence[Form]) -> None:
    """`forms` are the instancer's."""
    mesh.clear_geometry()
    mesh.vertices.add(len(placed))
    if len(placed) and "position" in mesh.attributes:
        _set(mesh, "position", placed.matrix[:, :3, 3])  # far quicker, where Blender has it
    else:
        mesh.vertices.foreach_set("co", placed.matrix[:, :3, 3].ravel())
    numbers = {form: number for number, form in enumerate(forms)}
    angles, scales = angles_and_scales(poses.axes)
    _set(mesh, _INDEX, poses.spread(np.array([numbers[form] for form in poses.forms], np.int32)[poses.form]))
    _set(mesh, _ANGLES, poses.spread(angles.astype(np.float32)))
    _set(mesh, _SCALE, poses.spread(scales.astype(np.float32)))
    _set(mesh, _CELL, placed.cell.astype(np.float32, order="C"))
    _set(mesh, _ROLE, placed.role.astype(np.int32))
    mesh.update()


def instanced_by(obj: Object) -> list[Instanced] | None:
    """What an instancer shows, in its own space. None for any other object."""
    if instancer_tree(obj) is None:
        return None
    mesh: Any = obj.data
    if (proxies := proxies_of(obj)) is None or _INDEX not in mesh.attributes:
        raise InputError(f"The nodes or the points of '{obj.name}' have been changed. Generate again.")
    places = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", places.ravel())
    matrices = matrices_from(_vectors(mesh, _ANGLES, 0), _vectors(mesh, _SCALE, 1), places.astype(np.float64))
    cells, roles = _vectors(mesh, _CELL, 0).astype(np.int32), _numbers(mesh, _ROLE).astype(np.int8)
    return [
        Instanced(proxies[index], matrices[rows] @ np.array(proxies[index].matrix_basis), cells[rows], roles[rows])
        for index, rows in grouped(_numbers(mesh, _INDEX)).items()
        if 0 <= index < len(proxies)
    ]


def proxies_of(obj: Object) -> list[Object] | None:
    """The objects that an instancer picks from, in order."""
    tree: Any = instancer_tree(obj)
    nodes = [node for node in tree.nodes if node.bl_idname == "GeometryNodeCollectionInfo"] if tree else []
    proxies = nodes[0].inputs["Collection"].default_value if nodes else None
    return sorted(proxies.objects, key=lambda proxy: proxy.name) if proxies else None


def _numbers(mesh: Any, name: str) -> Ints:
    values = np.zeros(len(mesh.vertices), np.int32)
    if name in mesh.attributes:
        mesh.attributes[name].data.foreach_get("value", values)
    return values


def _set(mesh: Any, name: str, values: Ints) -> None:
    kind, field = ("INT", "value") if values.ndim == 1 else ("FLOAT_VECTOR", "vector")
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
    if len(values):
        attribute.data.foreach_set(field, values.ravel())


def _vectors(mesh: Any, name: str, usual: float) -> Floats:
    """The points of 0.1.0 have an index alone."""
    values = np.full(3 * len(mesh.vertices), usual, np.float32)
    if name in mesh.attributes:
        mesh.attributes[name].data.foreach_get("vector", values)
    return values.reshape(-1, 3).astype(np.float64)


def _wire(tree: Any, proxies: Collection) -> None:
    if hasattr(tree, "interface"):
        for direction in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    else:
        for sockets in (tree.inputs, tree.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")

    def node(kind: str, x: int, y: int) -> Any:
        made = tree.nodes.new(kind)
        made.location = (x, y)
        return made

    points, result = node("NodeGroupInput", -260, 120), node("NodeGroupOutput", 240, 0)
    tiles, instancer = node("GeometryNodeCollectionInfo", -260, 20), node("GeometryNodeInstanceOnPoints", 0, 0)
    tiles.inputs["Collection"].default_value = proxies
    tiles.inputs["Separate Children"].default_value = True
    instancer.inputs["Pick Instance"].default_value = True
    tree.links.new(points.outputs[0], instancer.inputs["Points"])
    tree.links.new(tiles.outputs[0], instancer.inputs["Instance"])
    tree.links.new(instancer.outputs[0], result.inputs[0])
    for row, (name, target) in enumerate({_INDEX: "Instance Index", _ANGLES: "Rotation", _SCALE: "Scale"}.items()):
        attribute = node("GeometryNodeInputNamedAttribute", -260, -180 - 140 * row)
        attribute.data_type, kind = ("INT", "INT") if name == _INDEX else ("FLOAT_VECTOR", "VECTOR")
        attribute.inputs["Name"].default_value = name
        tree.links.new(next(socket for socket in attribute.outputs if socket.type == kind), instancer.inputs[target])
