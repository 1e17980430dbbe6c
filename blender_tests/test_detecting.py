"""Import, Detect, Generate. Results are judged by rays cast on what was placed."""

import json
import math

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from wfc_engine import Rotation, TileSet
from wfc_engine.tests.box_kits import PALETTE, TOWN_SIDES, box, moved, town

from .scenes import SHARED, add_collection, add_generator, add_object, data_blocks, each_placed, refusal

KITS = SHARED / "kits"
needs_kits = pytest.mark.skipif(not KITS.is_dir(), reason="the real kits are not here")


def add_piece(name, surface, collection=None, parent=None):
    """As an importer leaves it: with its own copies of the materials, and a turn that is not applied."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(surface.triangles.reshape(-1, 3).tolist(), [], np.arange(3 * len(surface)).reshape(-1, 3).tolist())
    for paint in PALETTE:
        mesh.materials.append(bpy.data.materials.new(paint.name))
    mesh.polygons.foreach_set("material_index", surface.paints.tolist())
    mesh.transform(Matrix.Rotation(-math.pi / 2, 4, "X"))
    obj = add_object(name, mesh, collection, parent)
    obj.rotation_euler.x = math.pi / 2
    return obj


def add_town(collection=None, parent=None):
    return {name: add_piece(name, surface, collection, parent) for name, surface in town().items()}


def all_tags():
    tags = {obj.name: {key: value for key, value in obj.items() if key.startswith("wfc_")} for obj in bpy.data.objects}
    return {name: own for name, own in tags.items() if own}


def found(generator):
    return json.loads(generator.wfc.detect.found)


def seams(generator, places, below=0.15):
    """For each seam and each place along it: the height and material on either side. Lengths are in cells."""
    points, faces, materials = [], [], []
    for obj, matrix in each_placed(generator):
        faces += [[len(points) + corner for corner in face.vertices] for face in obj.data.polygons]
        materials += [obj.material_slots[face.material_index].name.split(".")[0] for face in obj.data.polygons]
        points += [Matrix(matrix.tolist()) @ vertex.co / generator.wfc.cell_size[0] for vertex in obj.data.vertices]
    tree = BVHTree.FromPolygons(points, faces)

    def ground(x, y):
        hit, _, face, _ = tree.ray_cast(Vector((x, y, below)), Vector((0, 0, -1)))
        return round(hit.z, 3), materials[face]

    count = generator.wfc.size[0]
    spots = [(a + 0.5, b + place) for a in range(count - 1) for b in range(count) for place in places]
    return [(ground(a - 0.002, b), ground(a + 0.002, b)) for a, b in spots] + [
        (ground(b, a - 0.002), ground(b, a + 0.002)) for a, b in spots
    ]


def assert_seamless_town(generator):
    bpy.ops.wfc.generate()
    pairs = seams(generator, (0.1,))
    assert all(first == second for first, second in pairs)
    assert {material for (_, material), _ in pairs} >= {"Grass", "Asphalt"}


def world_points(obj):
    bpy.context.view_layer.update()
    return np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])


@pytest.mark.parametrize("layout", ["piled", "grouped", "wrapped", "in parts", "corner", "applied"])
def test_a_kit_works_however_it_was_left(layout, addon):
    kit = add_collection("Kit") if layout != "piled" else None
    root = add_object("Root", None, kit) if layout in ("grouped", "wrapped") else None
    for number, (name, surface) in enumerate(town().items()):
        place, parent = (4.0 * number, -9, 0), root
        if layout in ("wrapped", "in parts"):
            parent = add_object(f"{name} holder", None, kit, root)
            parent.location = place
        if layout == "in parts":
            add_piece(f"{name} stone", box((0.9, 1), (0.9, 1), (0.3, 0.35)), kit, parent)
        shift = {"corner": (1.5, 1.5, 0), "applied": place}.get(layout, (0, 0, 0))
        piece = add_piece(name, moved(surface, shift, 3), kit, parent)
        piece.location = place if layout in ("grouped", "corner") else (0, 0, 0)
    before = world_points(bpy.data.objects["bend"])
    generator = add_generator(tiles=kit)
    bpy.ops.wfc.detect()
    assert (len(all_tags()), found(generator)["aside"]) == (len(TOWN_SIDES), {})
    assert (generator.wfc.cell_size[0], generator.wfc.origin) == (3, "CORNER" if layout == "corner" else "BOTTOM")
    assert np.allclose(world_points(bpy.data.objects["bend"]), before, atol=1e-4)
    assert_seamless_town(generator)
    assert not addon("generating.reports").latest(generator).findings


def test_the_users_tags_stay_and_detects_own_follow_the_mesh():
    pieces, generator = add_town(), add_generator()
    pieces["tower"]["WFC_Weight"] = "0,5"
    bpy.ops.wfc.detect()
    first, blocks = all_tags(), data_blocks()
    bpy.ops.wfc.detect()
    assert (all_tags(), data_blocks()) == (first, blocks)
    assert (pieces["tower"]["WFC_Weight"], pieces["tower"].get("wfc_weight")) == ("0,5", None)

    pieces["lawn"]["wfc_sides"] = "gate grass grass grass"
    pieces["bend"]["wfc_weight"] = 9.0
    pieces["source"].rotation_euler.z = math.pi
    pieces["fork"]["wfc_tile"] = 0
    for _ in range(2):
        bpy.ops.wfc.detect()
        assert (pieces["lawn"]["wfc_sides"], pieces["lawn"]["wfc_symmetry"]) == ("gate grass grass grass", "T")
        assert (pieces["bend"]["wfc_weight"], pieces["tree"]["wfc_sides"]) == (9, "grass grass grass grass")
        assert pieces["source"]["wfc_sides"] == "grass grass water_dip grass"
        assert (pieces["fork"]["wfc_tile"], list(found(generator)["aside"])) == (0, ["fork"])


def test_a_piece_that_is_set_aside_can_be_taken_in():
    add_town()
    add_piece("rock", box((0, 0.1), (0, 0.1), (0, 0.1)))
    add_piece("cutter", town()["lawn"]).hide_render = True
    add_object("Lamp", bpy.data.lights.new("Lamp", "SUN"))
    generator = add_generator()
    bpy.ops.wfc.detect()
    assert list(found(generator)["aside"]) == ["cutter", "rock"]
    assert set(all_tags()) == set(TOWN_SIDES)
    bpy.ops.wfc.take_in(name="cutter")
    bpy.ops.wfc.detect()
    assert all_tags()["cutter"]["wfc_sides"] == "grass grass grass grass"
    assert list(found(generator)["aside"]) == ["rock"]


def test_a_kit_that_stacks_is_offered_air():
    for name, low in (("post", 0), ("cap", 0.5)):
        add_piece(name, box((-0.1, 0.1), (-0.5, 0.5), (low, 1)))
    generator = add_generator()
    bpy.ops.wfc.detect()
    assert found(generator)["lacks_air"]
    assert "one layer" in found(generator)["notes"][-1]
    bpy.ops.wfc.add_air()
    assert not found(generator)["lacks_air"]
    assert all_tags()["Air"]["wfc_sides"] == "air air air air"


def test_the_user_can_overrule_the_cell_and_the_method():
    add_town()
    generator = add_generator(cell_size=(1, 1, 3))
    generator.wfc.detect.keep_cell, generator.wfc.detect.method = True, "OUTLINE"
    bpy.ops.wfc.detect()
    assert found(generator)["summary"].startswith("9 stacking tiles, 1 x 1 x 3")


def test_another_generators_tiles_are_left_alone():
    bpy.ops.wfc.add_example(kit="LADDER")
    ladder = all_tags()
    add_town()
    generator = add_generator()
    bpy.ops.wfc.detect()
    assert {name: tags for name, tags in all_tags().items() if name in ladder} == ladder
    assert set(generator.wfc.tiles.objects.keys()) == set(TOWN_SIDES)


def test_refusals_change_nothing():
    generator = add_generator(tiles=add_collection("Kit"))
    assert "no mesh to measure in the collection 'Kit'" in refusal(bpy.ops.wfc.detect)
    add_town(generator.wfc.tiles)["bend"]["wfc_sides"] = "a b c"
    assert "'bend'" in refusal(bpy.ops.wfc.detect)
    assert (list(all_tags()), generator.wfc.cell_size[0]) == (["bend"], 2)


def test_a_big_tile_raises_no_warning_about_the_cell(addon):
    add_piece("hall", box((-1, 5), (-1, 5), (0, 1)))["wfc_span"] = "3 3 1"
    generator = add_generator()
    bpy.ops.wfc.check()
    assert not [each for each in addon("generating.reports").latest(generator).findings if each.kind == "misfit"]


def scores(truth, cell="square"):
    """Recall and precision for the sides, then for tops and bottoms: by sockets alone, over every turn."""
    turns, tables = 4 if cell == "square" else 6, []
    truth = {name: tags for name, tags in truth.items() if "wfc_role" not in tags}
    for tags in (truth, all_tags()):
        lists = ("wfc_never", "wfc_neighbors", "wfc_treatment")
        kit = TileSet({n: {k: v for k, v in tags[n].items() if k not in lists} for n in truth}, turns, cell=cell)
        poses = [kit.rotation.rotate(name, Rotation(at)) for name in truth for at in range(0, 360, 360 // turns)]
        numbers = [kit.variants.index(pose) for pose in poses]
        tables.append(kit.rules.allowed[:, numbers][:, :, numbers])
    both = tables[0] & tables[1]
    return [both[axes].sum() / table[axes].sum() for axes in (slice(-1), slice(-1, None)) for table in tables]


@pytest.mark.parametrize(
    ("kit", "least"),
    [
        ("LADDER", (1, 1, 1, 1)),
        ("HEX_ISLAND", (1, 1, 1, 1)),
        ("DUNGEON", (1, 1, 1, 1)),
        ("PIPES", (1, 1, 1, 1)),
        ("CASTLE", (1, 0.99, 1, 0.9)),
    ],
)
def test_the_bundled_kits_joins_are_found_again(kit, least):
    bpy.ops.wfc.add_example(kit=kit)
    settings, truth = bpy.context.object.wfc, all_tags()
    cell, width = settings.cell, settings.cell_size[0]
    for name, tags in truth.items():
        for tag in tags:
            del bpy.data.objects[name][tag]
    settings.cell, settings.cell_size = "SQUARE", (7, 7, 7)
    bpy.ops.wfc.detect()
    assert (settings.cell, settings.cell_size[0]) == (cell, width)
    assert (np.array(scores(truth, cell.lower())) >= least).all()
    if kit == "DUNGEON":  # its Connected constraint goes by the ports of geomorphs
        (note,) = found(bpy.context.object)["notes"]
        assert "Connected" in note
        assert "'ports'" in note
    else:
        assert not found(bpy.context.object)["notes"]
        assert bpy.ops.wfc.generate() == {"FINISHED"}


@needs_kits
def test_the_city_kit_gives_a_town(monkeypatch):
    monkeypatch.setattr(np, "bool", np.bool_, raising=False)  # for the importer of Blender 3.4
    for path in (KITS / "kenney_city").glob("*.glb"):
        bpy.ops.import_scene.gltf(filepath=str(path))
    generator = add_generator(size=(20, 20, 1))
    bpy.ops.wfc.detect()
    bpy.ops.wfc.generate()
    roads = [(first < 0.04, second < 0.04) for (first, _), (second, _) in seams(generator, (0.15,), below=0.07)]
    assert all(first == second for first, second in roads)
    placed = [obj.data.name for obj in generator.children]
    assert len(set(placed)) == 15
    assert sum("road" in name for name in placed) >= 40


@needs_kits
def test_no_path_of_the_nature_kit_joins_a_river():
    for path in (KITS / "kenney_nature").glob("ground_*.obj"):
        bpy.ops.wm.obj_import(filepath=str(path))
    generator = add_generator(size=(16, 16, 1))
    bpy.ops.wfc.detect()
    bpy.ops.wfc.generate()
    pairs = seams(generator, (0.01,))
    assert all(first == second for first, second in pairs)
    assert {first for first, _ in pairs} == {(0, "grass"), (-0.05, "dirt"), (-0.05, "water")}


@needs_kits
def test_most_of_the_marian42_authors_joins_are_found():
    bpy.ops.import_scene.fbx(filepath=str(KITS / "marian42_blocks/blocks.fbx"))
    truth = json.loads((KITS / "marian42_blocks/tags.json").read_text())
    add_object("Empty")
    generator = add_generator()
    bpy.ops.wfc.detect()
    assert (tuple(generator.wfc.cell_size), generator.wfc.origin) == ((2, 2, 2), "CENTER")
    assert {"Rig", "Table", "Interior Chandelier"} <= set(found(generator)["aside"])
    recall, precision, *_ = scores(truth)
    assert (recall >= 0.75, precision >= 0.9) == (True, True)
