"""Writes what this release stores to releases/VERSION. It runs in the oldest Blender, so that all can open it."""

import json
import os
import sys
import tempfile
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import build_addon
from blender_tests.scenes import add_collection, add_generator, add_object, add_slab, set_border, settings_as_data
from blender_tests.test_endless import write_store
from blender_tests.test_releases import RELEASES, placed
from tools import sandbox


def add_roads():
    kit = add_collection("Roads")
    add_slab("lawn", kit, 0.1, wfc_sides="grass", wfc_symmetry="X", wfc_weight=3)
    add_slab("road", kit, 0.2, wfc_sides="road grass road grass", wfc_symmetry="I", wfc_never="+y: barn")
    add_slab("bend", kit, 0.3, wfc_sides="road road grass grass", wfc_becomes='!90: "bend, too"')
    add_slab("bend, too", kit, 0.4).pop("wfc_tile")
    add_slab("barn", kit, 0.5, wfc_sides="grass", wfc_span="2 1 1", wfc_weight=0).data.vertices[0].co.z = -1
    generator = add_generator(tiles=kit, size=(6, 5, 1), seed=3, mirror=True, order="SWEEP", output="OBJECTS")
    generator.name = "Roads"
    set_border(generator, "x_min", socket="grass")
    set_border(generator, "y_max", tiles="lawn, road")
    bpy.ops.wfc.anchor(cell=(1, 1, 0), tile="barn!x0")
    bpy.ops.wfc.anchor(cell=(4, 3, 0), tile="lawn", ban=True)
    zone = generator.wfc.zones.add()
    zone.volume, zone.tiles, zone.factor = add_object("Zone"), "road", 2
    zone.volume.empty_display_type = "CUBE"
    for kind, values in (("CONNECTED", {"sockets": "road"}), ("COUNT", {"tiles": "road", "least": "10%"})):
        bpy.ops.wfc.add_constraint(kind=kind)
        for name, value in values.items():
            setattr(generator.wfc.constraints[-1], name, value)
    bpy.ops.wfc.generate()
    bpy.ops.wfc.export(filepath="result.json")
    bpy.ops.wfc.export_tile_set(filepath="tiles.json")
    bpy.ops.wfc.save_kit(filepath="kit.json")


def add_others():
    caves, found = add_collection("Caves"), add_collection("Detected")
    for code in ("0000", "0001", "0011", "0101"):
        add_slab(f"cave {code}", caves, wfc_geomorph=code)
    add_generator(tiles=caves, size=(4, 4, 1), output="INSTANCES", geomorph_base=2).name = "Caves"
    bpy.ops.wfc.add_entrance(side="-Y", at=1)
    bpy.ops.wfc.generate()
    add_slab("plain", found).pop("wfc_tile")
    add_generator(tiles=found, size=(4, 3, 1), output="MESH", weld=True, chunk_size=2).name = "Detected"
    bpy.ops.wfc.detect()
    bpy.ops.wfc.generate()
    voxels = add_generator(source="MESH", model="ADJACENT", size=(3, 3, 1))
    voxels.name, voxels.wfc.samples[0].object, voxels.wfc.samples[0].resolution = "Voxels", found.objects[0], 4
    bpy.ops.wfc.generate()


def add_surface_and_world():
    kit = add_collection("Ground")
    for number, name in enumerate(("low", "middle", "high"), 1):
        add_slab(name, kit, 0.1 * number, wfc_never="high" * (name == "low"))
    add_slab("post", kit, 0.5, wfc_role="prop", wfc_density=0.5).scale = (0.1, 0.1, 1)
    add_generator(tiles=kit, cuts=1).name = "Surface"
    bpy.ops.wfc.add_grid(size=1)
    bpy.ops.wfc.sculpt(cell=(2, 0, 0), mode="PAINT", wish="high")
    bpy.ops.wfc.add_guide(kind="NOISE", generator="Surface")
    bpy.ops.wfc.generate(generator="Surface")
    bpy.ops.wfc.export(generator="Surface", filepath="surface.json")
    world = add_generator(tiles=kit)
    world.name, endless = "World", world.wfc.endless
    with tempfile.TemporaryDirectory() as scratch:
        bpy.ops.wfc.export_tile_set(filepath=f"{scratch}/tiles.json")
        names = write_store(Path(scratch, "tiles.json"), "world.zarr", (-3, 2), (6, 5))
    Path("world.json").write_text(json.dumps(names.tolist()) + "\n")
    endless.enabled, endless.follow, endless.distance, endless.chunk_size = True, add_object("Walker"), 3, 4
    bpy.ops.wfc.generate(generator="World")


sandbox.install()
(folder := RELEASES / build_addon.version()).mkdir(parents=True)
os.chdir(folder)
bpy.ops.wm.read_homefile(use_empty=True)
add_roads()
add_others()
add_surface_and_world()
generators = [obj for obj in bpy.data.objects if "_wfc_generator" in obj]
expected = {obj.name: {"settings": settings_as_data(obj.wfc), "placed": placed(obj)} for obj in generators}
Path("expected.json").write_text(json.dumps(expected) + "\n")
# Unlike Save, this leaves out the window, and with it the folders of the machine.
bpy.data.libraries.write("scene.blend", {bpy.context.scene}, compress=True)
sandbox.leave(0)
