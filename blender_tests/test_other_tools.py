"""Textured samples, MagicaVoxel's materials and scenes, XML tile sets and Tiled maps, through the panel's operators."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from wfc_engine import read_samples
from wfc_engine.formats.vox_chunks import chunk
from wfc_engine.tests.test_other_tools import DRAWN, PIPES, as_csv, picture, tmx, vox

from .scenes import add_generator, refusal

pytestmark = pytest.mark.every_blender


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def image_of(name, rgb):
    image = bpy.data.images.new(name, rgb.shape[1], rgb.shape[0])
    image.pixels = np.dstack([rgb, np.ones(rgb.shape[:2])]).ravel().tolist()
    return image


def written_colours():
    bpy.ops.wfc.export(filepath=str(Path("out.vox").absolute()))
    return sorted(colour[:3] for colour in read_samples("out.vox")[0].colours.values() if colour[3])


def test_a_texture_and_a_picture_are_reduced_to_a_palette():
    noise = np.random.PCG64(0).random_raw(3072).reshape(32, 32, 3) % 20 / 255
    noise[:, :16, 0] += 0.9
    noise[:, 16:, 2] += 0.9
    image, material = image_of("halves", noise), bpy.data.materials.new("painted")
    material.use_nodes = True
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    material.node_tree.links.new(texture.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs[0])
    bpy.ops.mesh.primitive_plane_add()
    (plane := bpy.context.object).data.materials.append(material)
    generator = add_generator(size=(30, 4, 1), source="MESH", model="ADJACENT", rotations=1)
    sample = generator.wfc.samples[0]
    sample.object, sample.image, sample.resolution, sample.palette_size = plane, image, 4, 2
    sample.periodic = (True, True, False)
    for source in ("MESH", "IMAGE"):
        generator.wfc.source, generator.wfc.model = source, "OVERLAPPING"
        assert source == "MESH" or "Reduce Colors" in refusal(bpy.ops.wfc.generate)
        sample.reduce = True if source == "IMAGE" else sample.reduce
        generator.wfc.size, generator.wfc.periodic = (32, 4, 1), (True, False, False)
        bpy.ops.wfc.generate()
        assert [np.argmax(colour) for colour in written_colours()] == [2, 0]


def test_glow_glass_and_metal_reach_the_materials():
    finishes = [
        {"_type": "_emit", "_emit": "1"},
        {"_type": "_glass", "_trans": "0.5"},
        {"_type": "_metal", "_metal": "1"},
    ]
    row = chunk("SIZE", 3, 1, 1), chunk("XYZI", 3, bytes([0, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 3]))
    Path("row.vox").write_bytes(vox(*row, *(chunk("MATL", n, each) for n, each in enumerate(finishes, 1))))
    generator = add_generator(size=(3, 1, 1), source="VOX", model="ADJACENT", rotations=1)
    generator.wfc.samples[0].path = str(Path("row.vox").absolute())
    bpy.ops.wfc.generate()
    shaders = [material.node_tree.nodes["Principled BSDF"].inputs for material in generator.children[0].data.materials]
    names = ("Emission Strength", "Transmission" if bpy.app.version < (4, 0) else "Transmission Weight", "Metallic")
    assert [[inputs[name].default_value for name in names] for inputs in shaders] == [[1, 0, 0], [0, 0.5, 0], [0, 0, 1]]


def test_one_file_of_named_flat_models_generates_as_it_is_imported():
    models, graph = b"", chunk("nTRN", 0, {}, 1, -1, -1, 1, {}) + chunk("nGRP", 1, {}, 3, 2, 4, 6)
    for n, name in enumerate(("bend", "line", "empty")):
        listed = [(x, y, 0, 1 + (picture(name)[y, x] == "#")) for x in range(3) for y in range(3)]
        models += chunk("SIZE", 3, 3, 1) + chunk("XYZI", 9, np.array(listed, "u1").tobytes())
        graph += chunk("nTRN", 2 + 2 * n, {"_name": name}, 3 + 2 * n, -1, 0, 1, {}) + chunk(
            "nSHP", 3 + 2 * n, {}, 1, n, {}
        )
    Path("kit.vox").write_bytes(vox(models, graph))
    generator = add_generator(size=(6, 6, 3))
    bpy.ops.wfc.import_vox_tiles(directory=str(Path.cwd()), filename="kit.vox")
    bpy.ops.wfc.generate()
    assert sorted(generator.wfc.tiles.objects.keys()) == ["bend", "empty", "line"] and len(generator.children) == 36


def test_an_xml_tile_set_comes_with_its_pictures():
    Path("pipes.xml").write_text(PIPES)
    for name in DRAWN:
        image = image_of(name, np.dstack([picture(name)[::-1] == "#"] * 3))
        image.filepath_raw = str(Path(f"pipes/{name}.png").absolute())
        image.save()
    generator = add_generator(size=(5, 5, 1))
    bpy.ops.wfc.import_tile_set(filepath=str(Path("pipes.xml").absolute()), subset="No Flags")
    bpy.ops.wfc.generate()
    assert "flag" not in bpy.data.objects and len(generator.children) == 25
    assert bpy.data.objects["bend"].data.materials[0].node_tree.nodes["Image Texture"].image.size[0] == 3


def test_a_tiled_map_goes_in_and_out():
    generator = add_generator(size=(3, 6, 1), source="VOX", model="ADJACENT", rotations=1)
    generator.wfc.samples[0].path = str(Path(tmx([as_csv([4, 5, 6] * 2)])).absolute())
    bpy.ops.wfc.generate()
    bpy.ops.wfc.export(filepath=str(Path("new.tmx").absolute()))
    assert Path("new.tmx").read_text().count("4,5,6") == 6
