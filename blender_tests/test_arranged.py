"""Which objects of an arrangement are one tile, and which are props."""

import itertools
import json

import bpy
import numpy as np
import pytest

from .scenes import add_collection, add_generator, add_object, add_slab, boxes_mesh, placed_faces

pytestmark = pytest.mark.every_blender

SLAB = ((-1, -1, 0), (1, 1, 0.2))


def learn_from(sample, **settings):
    generator = add_generator(source="ARRANGED", **settings)
    generator.wfc.samples[0].collection = sample
    bpy.ops.wfc.generate()
    return generator


def make_unlike(obj, difference, n, paints):
    mesh = obj.data
    for paint in paints:
        mesh.materials.append(paint)
    if difference == "uv":
        mesh.uv_layers.new().data.foreach_set("uv", [n / 3, 0.5] * 24)
    elif difference == "vertex colour":
        mesh.color_attributes.new("Col", "BYTE_COLOR", "CORNER").data.foreach_set("color", [n / 2, 0, 0, 1] * 24)
    elif difference == "face material":
        mesh.polygons.foreach_set("material_index", [n] * 6)
    elif difference == "object material":
        obj.material_slots[0].link = "OBJECT"
        obj.material_slots[0].material = paints[n]
    elif difference == "object colour":
        obj.color = (n / 2, 0, 0, 1)
    elif difference == "modifier":
        obj.modifiers.new("Bevel", "BEVEL").segments = n + 1
    elif difference == "child" and n:
        post = add_object("post", boxes_mesh("post", ((0, 0, 0), (0.2, 0.2, 1))), obj.users_collection[0], parent=obj)
        post.location.x = 0.3 * n


DIFFERENCES = ["uv", "vertex colour", "face material", "object material", "object colour", "modifier", "child"]


@pytest.mark.parametrize("difference", [*DIFFERENCES, "none"])
def test_arranged_objects_are_one_tile_only_if_they_look_the_same(difference, tmp_path):
    sample, paints = add_collection("sample"), [bpy.data.materials.new(name) for name in "abc"]
    for x, y in itertools.product(range(6), range(2)):
        obj = add_object("slab", boxes_mesh("slab", SLAB), sample)
        obj.location = (40 + 2 * x, 2 * y, 0)
        make_unlike(obj, difference, x // 2, paints)
    learn_from(sample, size=(12, 12, 1))
    bpy.ops.wfc.export(filepath=str(tmp_path / "result.json"))
    result = json.loads((tmp_path / "result.json").read_text())
    used = {result["variants"][number]["tile"] for number in np.ravel(result["cells"])}
    assert len(used) == (1 if difference == "none" else 3)


@pytest.mark.parametrize("model", ["ADJACENT", "OVERLAPPING"])
@pytest.mark.parametrize("foot", [(0, 0, 0), (0.4, -0.3, 0.2)])
def test_a_prop_is_learned_with_the_tile_that_it_stands_on(foot, model):
    sample, lawn, pond = add_collection("sample"), add_slab("lawn"), add_slab("pond")
    tree = boxes_mesh("tree", ((-0.2, -0.2, 0), (0.2, 0.2, 1.5)))
    for x, y in itertools.product(range(6), range(4)):
        add_object("copy", (lawn if x < 3 else pond).data, sample).location = (40 + 2 * x, 2 * y, 0)
        if x == 1:
            add_object("tree", tree, sample).location = np.add((40 + 2 * x, 2 * y, 0), foot)
    generator = learn_from(sample, size=(5, 12, 1), model=model, pattern_size=(2, 2, 1), seed=1)
    tops = [face for face in placed_faces(generator) if face.area_vector[2] > 0.01]
    ground = {tuple(np.rint(face.centre[:2] / 2)): face.material for face in tops if face.material}
    crowns = [face.centre for face in tops if not face.material]
    assert {ground[tuple(np.rint(centre[:2] / 2))] for centre in crowns} == {"lawn"}
    assert [centre[2] for centre in crowns] == pytest.approx([1.5 + foot[2]] * len(crowns), abs=0.01)
    assert 0.15 < len(crowns) / list(ground.values()).count("lawn") < 0.55
