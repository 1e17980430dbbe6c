"""Output as one cloud of points, on which Geometry Nodes instances the tiles."""

from __future__ import annotations

from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Collection, Mesh, NodeTree
from mathutils import Matrix

from wfc_engine.arrays import Floats, Ints

from .ownership import Batch
from .stamps import Stamps

_ATTRIBUTE = "tile_index"


def make_instancer(name: str, stamps: Stamps, batch: Batch) -> NodeTree:
    """A point with the index n gets `stamps.solid[n]`."""
    proxies = batch.add(bpy.data.collections.new(f"{name} Tiles"), f"{name} Tiles")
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
