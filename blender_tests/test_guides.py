"""Guide objects, Sculpt and updating, judged by what is placed."""

import bpy
import numpy as np
import pytest

from .scenes import (
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    boxes_mesh,
    data_blocks,
    glb_document,
    refusal,
    slab_grid,
)

pytestmark = pytest.mark.every_blender

wfc = bpy.ops.wfc


@pytest.fixture
def lawns():
    add_slab("lawn")
    add_slab("pond", wfc_weight=1e-6)
    add_slab("block", height=2, wfc_weight=1e-6)
    return add_generator(size=(8, 6, 1))


def add(generator, kind, **settings):
    wfc.add_guide(kind=kind)
    guide = generator.wfc.guides[-1]
    for name, value in settings.items():
        setattr(guide, name, value)
    return guide


def where(generator, tile):
    """Read from the objects, as a guide's own mesh hangs from the generator too."""
    placed = (obj for obj in generator.children if not obj.hide_render and obj.type == "MESH")
    return {tuple(round(at / 2) for at in obj.location[:2]) for obj in placed if obj.data.materials[0].name == tile}


def line(*points):
    curve = bpy.data.curves.new("line", "CURVE")
    curve.bevel_depth = 3
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    for point, at in zip(spline.points, points, strict=True):
        point.co = (*at, 0, 1)
    return add_object("line", curve)


def test_a_curve_is_followed_where_it_lies_and_an_update_lets_go_of_its_old_place(lawns):
    lawns.location.x = 20
    guide = add(lawns, "CURVE", object=line((22, 4), (28, 4)), wish="po*")
    bpy.data.objects.remove(bpy.data.objects["WFC Curve"])
    wfc.generate()
    assert where(lawns, "pond") == {(x, 2) for x in range(1, 5)}
    wfc.sculpt(cell=(7, 5, 0), mode="PAINT", wish="block")
    wfc.clear_sculpt()
    guide.object.location.y += 4
    wfc.update()
    assert where(lawns, "pond") == {(x, 4) for x in range(1, 5)}
    assert not where(lawns, "block")


def test_a_selected_mesh_becomes_a_blockout_and_stays_out_of_renders_and_exports(lawns, tmp_path):
    add_object("grey", boxes_mesh("grey", ((1, 1, 0), (5, 3, 2)), ((1, 1, 0), (3, 7, 2)))).select_set(True)
    assert add(lawns, "BLOCKOUT").object.name == "grey"
    add(lawns, "BLOCKOUT", strength=0)
    wfc.generate()
    assert where(lawns, "block") == {(1, 1), (2, 1), (1, 2), (1, 3)}
    assert all(guide.object.hide_render for guide in lawns.wfc.guides)
    wfc.export(filepath=str(tmp_path / "map.glb"))
    assert not {"grey", "WFC Blockout"} & {node.get("name") for node in glb_document(tmp_path / "map.glb")["nodes"]}


def test_a_picture_is_guessed_from_the_tiles_colours_or_read_as_heights(lawns, tmp_path):
    for name, colour in (("lawn", (0.1, 0.5, 0.1, 1)), ("pond", (0.1, 0.2, 0.7, 1))):
        bpy.data.materials[name].use_nodes = True
        bpy.data.materials[name].node_tree.nodes["Principled BSDF"].inputs[0].default_value = colour
    pixels, image = np.tile([0.0, 1, 0, 1], (12, 16, 1)), bpy.data.images.new("map", 16, 12)
    pixels[:4, :6], pixels[10:, 14:] = (0, 0, 1, 1), 1
    image.pixels, image.filepath_raw = pixels.ravel().tolist(), str(tmp_path / "map.png")
    image.save()
    wfc.add_guide(kind="IMAGE", filepath=image.filepath_raw)
    assert [each.wish for each in lawns.wfc.guides[0].colors] == ["lawn", "pond", "block"]
    wfc.generate()
    assert where(lawns, "pond") == {(x, y) for x in range(3) for y in range(2)}
    lawns.wfc.guides[0].is_height_map = True
    wfc.generate()
    assert where(lawns, "block") == {(7, 5)}


def test_noise_covers_its_share(lawns):
    add(lawns, "NOISE", wish="pond", share=0.25)
    wfc.generate()
    assert len(where(lawns, "pond")) == 12


def test_sculpting_changes_one_cell_and_outlives_generate(lawns):
    wfc.generate()
    wfc.sculpt(cell=(3, 3, 0))
    wfc.sculpt(cell=(4, 3, 0))
    wfc.sculpt(cell=(3, 3, 0), mode="REMOVE")
    assert (where(lawns, "block"), len(where(lawns, "lawn"))) == ({(4, 3)}, 47)
    before = data_blocks(), len(lawns.wfc.sculpt.dabs)
    assert "no tile 'lake'" in refusal(wfc.sculpt, cell=(4, 3, 0), mode="PAINT", wish="lake")
    assert "no cell (9, 0, 0)" in refusal(wfc.sculpt, cell=(9, 0, 0))
    assert (data_blocks(), len(lawns.wfc.sculpt.dabs)) == before
    wfc.new_seed()
    assert where(lawns, "block") == {(4, 3)}


def test_unmet_wishes_are_reported_and_auto_update_keeps_what_fits(addon):
    add_ladder()
    generator = add_generator(size=(12, 6, 1), auto_update=True)
    for wish, x in (("deep", 0), ("forest", 2)):
        guide = add(generator, "CURVE", object=line((x, -4), (x, 20)), wish=wish)
    catch_up, reports = addon("generating.guides.auto_update").catch_up, addon("generating.reports")
    while catch_up():
        pass
    assert reports.latest(generator).unmet.tolist() == [[1, y, 0] for y in range(6)]
    before = slab_grid(generator)
    guide.object.location.x += 6
    while catch_up():
        pass
    after = slab_grid(generator)
    assert not len(reports.latest(generator).unmet)
    assert {after[4, y, 0] for y in range(6)} == {"forest"}
    assert all(after[cell] == before[cell] for cell in before if cell[0] > 8)


def opened(guide):
    mesh = guide.object.data
    points, faces = [vertex.co[:] for vertex in mesh.vertices], [face.vertices[:] for face in mesh.polygons]
    mesh.clear_geometry()
    mesh.from_pydata(points, [], faces[1:])


def moved_off(guide):
    guide.object.location.x += 500


@pytest.mark.parametrize(
    ("kind", "spoil", "words"),
    [
        ("BLOCKOUT", opened, "'WFC Blockout': It is not closed"),
        ("BLOCKOUT", moved_off, "'WFC Blockout': It lies outside the grid"),
        ("CURVE", moved_off, "'WFC Curve': It lies outside the grid"),
        ("IMAGE", moved_off, "'WFC Image': It lies outside the grid"),
        ("CURVE", lambda guide: setattr(guide, "wish", "river*"), "'WFC Curve': No tile's name matches 'river*'"),
        ("NOISE", lambda guide: setattr(guide, "wish", ""), "'WFC Noise': It names no tile"),
        ("NOISE", lambda guide: bpy.data.objects.remove(guide.object), "Guide 1 has no object"),
    ],
)
def test_a_bad_guide_is_refused_by_name(lawns, kind, spoil, words):
    spoil(add(lawns, kind))
    assert words in refusal(wfc.generate)
