"""Detect on kits as artists leave them, and a landscape from Import to Generate."""

import bpy
import numpy as np
from mathutils import Matrix

from wfc_engine.geometry.surface import Surface
from wfc_engine.tests import land_kits
from wfc_engine.tests.box_kits import GRASS, TOWN_SIDES, box, ground, moved, town

from .scenes import add_collection, add_generator, add_object, each_placed
from .test_detecting import add_piece, add_town, all_tags, assert_seamless_town, found


def add_tinted(name, surface):
    """With no material, and its colours on its vertices."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(surface.triangles.reshape(-1, 3).tolist(), [], np.arange(3 * len(surface)).reshape(-1, 3).tolist())
    colours = np.array([(*np.power(colour, 2.2), 1) for colour in land_kits.COLOURS.values()])[surface.paints]
    mesh.color_attributes.new("Col", "FLOAT_COLOR", "CORNER").data.foreach_set("color", colours.repeat(3, 0).ravel())
    return add_object(name, mesh)


def test_a_kit_in_vertex_colours_gives_a_landscape_that_edits_do_not_stop():
    pieces = {name: add_tinted(name, moved(each, scale=2)) for name, each in land_kits.square_kit().items()}
    generator = add_generator(size=(10, 10, 1))
    bpy.ops.wfc.detect()
    first = all_tags()
    assert (generator.wfc.level.kind, first["bridge"]["wfc_sides"]) == ("LAND", "road river road river")
    bpy.ops.wfc.detect()
    assert all_tags() == first
    pieces["ramp"]["wfc_weight"], pieces["mouth"]["wfc_tile"] = 7.0, 0
    bpy.context.scene.collection.objects.link(pieces["lawn"].copy())
    bpy.ops.wfc.generate()
    placed = {obj.data.name for obj, _ in each_placed(generator)}
    assert {"lawn", "shore 01", "slope 01", "road roro"} <= placed
    assert "mouth" not in placed


def test_a_collection_of_loose_objects_is_one_tile():
    kit = add_collection("Kit")
    for name, drawn in TOWN_SIDES.items():
        kit.children.link(home := bpy.data.collections.new(name))
        whole = ground(drawn)
        for suffix, own in (("", whole.paints == GRASS), (" way", whole.paints != GRASS)):
            if own.any():
                add_piece(name + suffix, Surface(whole.triangles[own], whole.paints[own]), home)
    generator = add_generator(tiles=kit)
    for _ in range(2):
        bpy.ops.wfc.detect()
        assert {name for name, tags in all_tags().items() if "wfc_sides" in tags} == set(TOWN_SIDES)
        assert all_tags()["bend way"] == {"wfc_part_of": "bend"}
    assert not any(obj.parent for obj in kit.all_objects)
    assert_seamless_town(generator)


def test_folders_of_piled_tiles_are_not_taken_for_tiles():
    kit = add_collection("Kit")
    for folder in range(4):
        kit.children.link(home := bpy.data.collections.new(f"folder {folder}"))
        for name in ("straight", "bend"):
            add_piece(f"{name} {folder}", town()[name], home)
    add_generator(tiles=kit)
    bpy.ops.wfc.detect()
    assert sum("wfc_sides" in tags for tags in all_tags().values()) == 8


def test_an_origin_is_moved_past_a_modifier_that_ignores_it():
    for number, (name, surface) in enumerate(town().items()):
        piece = add_piece(name, moved(surface, (3 * number, 0, 0)))
        piece.modifiers.new("", "MIRROR" if name == "source" else "WEIGHTED_NORMAL")
    generator = add_generator()
    bpy.ops.wfc.detect()
    assert list(found(generator)["aside"]) == ["source"]


def test_a_second_run_keeps_the_cell_until_the_meshes_change():
    pieces = add_town()
    halls = [add_piece(f"hall {n}", box((-0.5, 1.5), (-0.5, 1.5), (0, 0.1))) for n in range(3)]
    generator = add_generator()
    bpy.ops.wfc.detect()
    for piece in pieces.values():
        piece["wfc_tile"] = 0
    pieces["lawn"]["wfc_tile"] = 1
    before = np.array(halls[0].bound_box)
    bpy.ops.wfc.detect()
    assert generator.wfc.cell_size[0] == 1
    assert np.array_equal(halls[0].bound_box, before)
    for piece in (*halls, pieces["lawn"]):
        piece.data.transform(Matrix.Scale(3, 4))
    bpy.ops.wfc.detect()
    assert generator.wfc.cell_size[0] in (3, 6)
