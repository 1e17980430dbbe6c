"""Builds scenes as a user would, and looks at them as a renderer would. Nothing here uses the add-on's code."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
import pytest

OUTPUTS = ["OBJECTS", "INSTANCES", "MESH"]
SHARED = Path(__file__).resolve().parents[2] / "shared"
BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def boxes_mesh(name, *boxes):
    points, faces = [], []
    for low, high in boxes:
        faces += [[len(points) + corner for corner in face] for face in BOX_FACES]
        points += [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    return mesh


def add_object(name, data=None, collection=None, parent=None, **tags):
    obj = bpy.data.objects.new(name, data)
    (collection or bpy.context.scene.collection).objects.link(obj)
    obj.parent = parent
    for key, value in tags.items():
        obj[key] = value
    return obj


def add_slab(name, collection=None, height=0.2, **tags):
    """A tile that covers its cell, with a material of its own name."""
    obj = add_object(name, boxes_mesh(name, ((-1, -1, 0), (1, 1, height))), collection, **(tags or {"wfc_tile": 1}))
    obj.data.materials.append(bpy.data.materials.new(name))
    return obj


RUNGS = ["deep", "water", "sand", "grass", "forest"]


def add_ladder():
    return [add_slab(name, wfc_neighbors=", ".join(RUNGS[max(n - 1, 0) : n + 2])) for n, name in enumerate(RUNGS)]


def add_collection(name, parent=None):
    collection = bpy.data.collections.new(name)
    (parent or bpy.context.scene.collection).children.link(collection)
    return collection


def add_generator(**settings):
    bpy.ops.wfc.add_generator()
    generator = bpy.context.view_layer.objects.active
    for name, value in settings.items():
        setattr(generator.wfc, name, value)
    return generator


def set_border(generator, side, **value):
    border, (field, text) = getattr(generator.wfc, f"border_{side}"), *value.items()
    border.mode = field.upper()
    setattr(border, field, text)


def refusal(operator, **arguments):
    """The message with which an operator refuses."""
    with pytest.raises(RuntimeError) as caught:
        operator(**arguments)
    assert "Traceback" not in str(caught.value)
    return str(caught.value)


def data_blocks():
    kinds = ("objects", "meshes", "materials", "collections", "node_groups", "scenes", "lights", "cameras", "worlds")
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


@dataclass
class Face:
    """In world space."""

    points: np.ndarray
    material: str
    normals: np.ndarray
    uvs: np.ndarray
    colours: np.ndarray
    sharp_edges: int

    @property
    def centre(self):
        return self.points.mean(axis=0)

    @property
    def area_vector(self):
        """Outwards by the winding."""
        return np.cross(self.points, np.roll(self.points, -1, axis=0)).sum(axis=0) / 2


def each_placed(generator):
    """The evaluated mesh objects under a generator, each with its world matrix."""
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        owner = (instance.parent if instance.is_instance else instance.object).original
        if owner.parent == generator and instance.object.type == "MESH":
            yield instance.object, np.array(instance.matrix_world)


def placed_points(generator):
    """Only those that belong to faces."""
    found = [np.empty((0, 3))]
    for obj, matrix in each_placed(generator):
        points, used = np.empty(3 * len(obj.data.vertices), np.float32), np.empty(len(obj.data.loops), np.int32)
        obj.data.vertices.foreach_get("co", points)
        obj.data.loops.foreach_get("vertex_index", used)
        found.append(points.reshape(-1, 3)[np.unique(used)] @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(found)


def placed_faces(generator):
    faces = []
    for obj, matrix in each_placed(generator):
        assert np.linalg.det(matrix) > 0, "a negative scale"
        faces += faces_of(obj, matrix)
    return faces


def faces_of(obj, matrix):
    mesh = obj.data
    if bpy.app.version < (4, 1):
        mesh.calc_normals_split()
    points = np.array([vertex.co for vertex in mesh.vertices]).reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    normals = np.array([loop.normal for loop in mesh.loops]).reshape(-1, 3) @ np.linalg.inv(matrix[:3, :3])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    uv_map = next((layer for layer in mesh.uv_layers if layer.active_render), None)
    colours = mesh.color_attributes[mesh.color_attributes.render_color_index] if mesh.color_attributes else None
    for polygon in mesh.polygons:
        loops, corners = list(polygon.loop_indices), list(polygon.vertices)
        material = obj.material_slots[polygon.material_index].material if obj.material_slots else None
        on = [] if colours is None else corners if colours.domain == "POINT" else loops
        yield Face(
            points[corners],
            material.name if material else "",
            normals[loops],
            np.array([uv_map.data[loop].uv for loop in loops] if uv_map else []),
            np.array([colours.data[n].color for n in on]),
            sum(mesh.edges[mesh.loops[loop].edge_index].use_edge_sharp for loop in loops),
        )


def slab_grid(generator):
    """For slabs in cells of 2: the material on top of each cell."""
    into = np.array(generator.matrix_world.inverted())
    tops = [(face.centre @ into[:3, :3].T + into[:3, 3], face) for face in placed_faces(generator)]
    return {
        (round(x / 2), round(y / 2), int(z // 2)): face.material
        for (x, y, z), face in tops
        if face.area_vector[2] > 0.1
    }


def glb_document(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def point_set(points):
    return {tuple(point) for point in (np.round(np.array(points, dtype=float), 3) + 0.0).tolist()}


def skipped_rungs(grid, wrap=10**9):
    pairs = [(cell, ((cell[0] + dx) % wrap, (cell[1] + dy) % wrap, 0)) for cell in grid for dx, dy in ((1, 0), (0, 1))]
    return [(a, b) for a, b in pairs if b in grid and abs(RUNGS.index(grid[a]) - RUNGS.index(grid[b])) > 1]


def settings_as_data(group):
    """All that a generator stores, with data-blocks by name."""
    found = {}
    for field in (field for field in group.bl_rna.properties if field.is_runtime):
        value = getattr(group, field.identifier)
        if field.type == "COLLECTION":
            value = [settings_as_data(entry) for entry in value]
        elif field.type == "POINTER" and value is not None:
            value = value.name if isinstance(value, bpy.types.ID) else settings_as_data(value)
        found[field.identifier] = list(value) if getattr(field, "is_array", False) else value
    return found
