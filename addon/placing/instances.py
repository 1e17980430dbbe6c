"""Output as one cloud of points, on which Geometry Nodes instances the tiles."""

from __future__ import annotations

from typing import Any, NamedTuple, cast

import bpy
import numpy as np
from bpy.types import Collection, Mesh, NodeTree, Object
from mathutils import Matrix

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats, Ints

from .ownership import Batch, instancer_tree
from .stamps import Stamps

_ATTRIBUTE = "tile_index"


class Instanced(NamedTuple):
    proxy: Object
    pivots: Floats

    @property
    def matrix(self) -> Floats:
        """About a pivot."""
        return np.array(self.proxy.matrix_basis)


def make_instancer(name: str, stamps: Stamps, batch: Batch) -> NodeTree:
    """A point with the index n gets `stamps.solid[n]`."""
    proxies = batch.add(bpy.data.collections.new(f"{name} Instances"), f"{name} Instances")
    for index, variant in enumerate(stamps.solid):
        # Collection Info goes by name, so the number comes first, where a long name cannot cut it off.
        stamp, title = stamps.mesh(variant, batch), f"{index:05} {name}"
        proxy = batch.add(bpy.data.objects.new(title, stamp.data), title)
        proxy.matrix_basis = Matrix(stamp.matrix.tolist())
        proxies.objects.link(proxy)
    tree = batch.add(cast(NodeTree, bpy.data.node_groups.new(name, "GeometryNodeTree")), name)
    _wire(tree, proxies)
    return tree


def set_points(mesh: Mesh, pivots: Floats, indices: Ints) -> None:
    mesh.clear_geometry()
    mesh.vertices.add(len(pivots))
    mesh.vertices.foreach_set("co", pivots.astype(np.float32).ravel())
    attribute: Any = mesh.attributes.get(_ATTRIBUTE) or mesh.attributes.new(_ATTRIBUTE, "INT", "POINT")
    if len(pivots):
        attribute.data.foreach_set("value", indices.astype(np.int32))
    mesh.update()


def instanced_by(obj: Object) -> list[Instanced] | None:
    """What an instancer shows, in its own space. None for any other object."""
    tree = instancer_tree(obj)
    if tree is None:
        return None
    nodes: list[Any] = [node for node in tree.nodes if node.bl_idname == "GeometryNodeCollectionInfo"]
    proxies = nodes[0].inputs["Collection"].default_value if nodes else None
    mesh: Any = obj.data
    if proxies is None or _ATTRIBUTE not in mesh.attributes:
        raise InputError(f"The nodes or the points of '{obj.name}' have been changed. Generate again.")
    pivots, indices = np.empty(3 * len(mesh.vertices), np.float32), np.empty(len(mesh.vertices), np.int32)
    mesh.vertices.foreach_get("co", pivots)
    mesh.attributes[_ATTRIBUTE].data.foreach_get("value", indices)
    in_order = sorted(proxies.objects, key=lambda proxy: proxy.name)
    found = (Instanced(proxy, pivots.reshape(-1, 3)[indices == n]) for n, proxy in enumerate(in_order))
    return [each for each in found if len(each.pivots)]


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
    tiles, index = node("GeometryNodeCollectionInfo", -260, 20), node("GeometryNodeInputNamedAttribute", -260, -180)
    instancer = node("GeometryNodeInstanceOnPoints", 0, 0)
    tiles.inputs["Collection"].default_value = proxies
    tiles.inputs["Separate Children"].default_value = True
    index.data_type = "INT"
    index.inputs["Name"].default_value = _ATTRIBUTE
    instancer.inputs["Pick Instance"].default_value = True
    tree.links.new(points.outputs[0], instancer.inputs["Points"])
    tree.links.new(tiles.outputs[0], instancer.inputs["Instance"])
    tree.links.new(next(socket for socket in index.outputs if socket.type == "INT"), instancer.inputs["Instance Index"])
    tree.links.new(instancer.outputs[0], result.inputs[0])
