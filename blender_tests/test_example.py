"""Learn from Example, from a kit with no tags to a new level."""

import json
import math
from itertools import product

import bpy
import numpy as np
import pytest

from wfc_engine import Rotation, TileSet
from wfc_engine.tiles.names import Mention

from .scenes import (
    SHARED,
    add_collection,
    add_generator,
    add_object,
    add_slab,
    boxes_mesh,
    data_blocks,
    placed_faces,
    refusal,
    set_border,
    slab_grid,
)

ROWS = ["aaabbb", "aaabbb", "aabbbb", "abbbbb"]


def painted_box(name, low, high):
    obj = add_object(name, boxes_mesh(name, (low, high)))
    obj.data.materials.append(bpy.data.materials.new(name))
    return obj


def put(example, piece, at, degrees=0):
    """As from another file: with a mesh and materials of its own, and a name that says nothing."""
    copy = add_object("node", piece.data.copy(), example)
    copy.data.materials[0] = piece.data.materials[0].copy()
    copy.location, copy.rotation_euler.z = np.add(at, (41.3, 7, 2)), math.radians(degrees)
    return copy


def lawns():
    """Three slabs whose sides are all alike, of which the example has two; and a tree."""
    kit = {name: add_slab(name) for name in "abc"} | {"tree": painted_box("tree", (-0.2, -0.2, 0), (0.2, 0.2, 1))}
    example = add_collection("Example")
    for piece in "abc":
        del kit[piece]["wfc_tile"]
    for x, y in product(range(6), range(4)):
        put(example, kit[ROWS[y][x]], (2 * x, 2 * y, 0))
    for y in range(3):
        put(example, kit["tree"], (0.3, 2 * y, 0.2), 50 * y)
    generator = add_generator(output="OBJECTS")
    generator.wfc.detect.example = example
    return generator, example, kit


def all_tags():
    return {obj.name: {key: obj[key] for key in obj.keys() if "wfc_" in key} for obj in bpy.data.objects}  # noqa: SIM118


def test_an_example_from_another_file_teaches_tiles_and_props():
    generator, example, kit = lawns()
    stray = put(example, kit["a"], (20.7, 0, 0))
    bpy.ops.wfc.learn_example()
    assert f"'{stray.name}' (it is off the grid by 35%" in json.loads(generator.wfc.detect.found)["notes"][0]
    assert not any(obj.keys() for obj in example.objects)
    assert (kit["a"]["wfc_sides"], kit["c"]["wfc_weight"], kit["tree"]["wfc_on"]) == (kit["b"]["wfc_sides"], 0, "a")
    before = all_tags(), data_blocks()
    bpy.ops.wfc.learn_example()
    assert (all_tags(), data_blocks()) == before
    bpy.ops.wfc.generate()
    assert {face.material for face in placed_faces(generator)} == {"a", "b", "tree"}


def test_a_pair_says_where_it_came_from_and_a_spot_can_be_forbidden():
    generator, example, _ = lawns()
    bpy.ops.wfc.learn_example()
    bpy.ops.wfc.explain_pair(tile="a", face="+x", other="b")
    answer = bpy.context.window_manager.wfc_rules.answer
    assert "The example has this pair 6 times" in answer
    first, second = (example.objects[name] for name in answer.split("'")[-4::2])
    assert (first.location - second.location).length == pytest.approx(2)

    generator.wfc.level.dressing.props = 0
    bpy.ops.wfc.generate()
    bpy.context.scene.cursor.location = (-50, 0, 0)
    assert "3D cursor" in refusal(bpy.ops.wfc.forbid_spot)
    grid = slab_grid(generator)
    x, y = next((x, y) for x, y in product(range(9), repeat=2) if grid[x, y, 0] != grid[x + 1, y, 0])
    bpy.context.scene.cursor.location = (2 * x + 0.9, 2 * y + 0.3, 0.2)
    bpy.ops.wfc.forbid_spot()
    bpy.ops.wfc.generate()
    assert len(set(slab_grid(generator).values())) == 1


def test_without_an_example_or_a_kit_nothing_is_changed():
    generator, _, _ = lawns()
    before = all_tags()
    for example, words in ((None, "Pick a collection"), (add_collection("Bare"), "Nothing in 'Bare'")):
        generator.wfc.detect.example = example
        assert words in refusal(bpy.ops.wfc.learn_example)
        assert all_tags() == before


@pytest.mark.skipif(not SHARED.exists(), reason="needs the reference kits")
def test_one_town_teaches_a_real_kit_no_join_that_its_author_forbids(tmp_path):
    folder = SHARED / "kits/marian42_blocks"
    bpy.ops.import_scene.fbx(filepath=str(folder / "blocks.fbx"))
    truth = json.loads((folder / "tags.json").read_text())
    for name, tags in truth.items():
        (bpy.data.objects.get(name) or add_object(name)).id_properties_ensure().update(tags)

    def town():
        bpy.ops.wfc.generate()
        bpy.ops.wfc.export(filepath=str(tmp_path / "town.json"))
        result = json.loads((tmp_path / "town.json").read_text())
        return np.array(result["cells"]), result["variants"]

    authors = add_generator(size=(12, 12, 6), origin="CENTER", output="OBJECTS")
    set_border(authors, "bottom", tiles="Solid"), set_border(authors, "top", tiles="Empty")
    cells, variants = town()
    shown, example = {variants[n]["tile"] for n in np.unique(cells)}, authors.children[0].users_collection[0]
    bpy.ops.wfc.bake()
    bpy.data.batch_remove([authors, bpy.data.objects["Empty"]])
    for obj in bpy.data.objects:
        obj.id_properties_clear()

    generator = add_generator(size=(16, 16, 1))
    generator.wfc.detect.example = example
    bpy.ops.wfc.learn_example()
    cells, variants = town()
    sockets = TileSet({name: {**tags, "wfc_never": ""} for name, tags in truth.items()})
    names = [
        {"Air": "Empty"}.get(each["tile"], each["tile"] if each["tile"] in truth else "Solid") for each in variants
    ]
    poses = (Mention(name, Rotation(each["turn"], each["mirror"])) for name, each in zip(names, variants, strict=True))
    numbers = np.array([sockets.numbers(pose)[0] for pose in poses])[cells]
    for axis in range(3):
        along = np.moveaxis(numbers, axis, 0)
        assert sockets.rules.allowed[axis, along[:-1], along[1:]].all()
    assert len(shown & {names[n] for n in np.unique(cells)}) > 0.6 * len(shown) > 30
