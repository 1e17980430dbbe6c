"""The bundled kits, and a real one, as a user would run them."""

import json

import bpy
import numpy as np
import pytest

from .scenes import SHARED, add_generator, add_object, placed_points, set_border

KITS = [item.identifier for item in bpy.ops.wfc.add_example.get_rna_type().properties["kit"].enum_items]


@pytest.mark.parametrize("kit", KITS)
def test_an_example_generates_without_a_warning_even_when_added_twice(kit, addon):
    spans = []
    for again in (False, True):
        bpy.ops.wfc.add_example(kit=kit)
        generator = bpy.context.view_layer.objects.active
        if again and kit == "VOXEL_TOWN":
            generator.wfc.size = (20, 20, 12)
        for operator in (bpy.ops.wfc.check, bpy.ops.wfc.generate):
            operator()
            assert addon("generating.reports").latest(generator).findings == ()
        points = placed_points(generator)
        spans.append((points[:, 0].min(), points[:, 0].max()))
        sources = generator.wfc.tiles.all_objects if generator.wfc.tiles else [generator.wfc.samples[0].object]
        assert max(tile.location.y for tile in sources) < points[:, 1].min() - 1
    assert spans[0][1] < spans[1][0]


@pytest.mark.skipif(not SHARED.exists(), reason="needs the reference kits")
def test_a_real_kit_makes_a_town(addon):
    folder = SHARED / "kits/marian42_blocks"
    bpy.ops.import_scene.fbx(filepath=str(folder / "blocks.fbx"))
    for name, tags in json.loads((folder / "tags.json").read_text()).items():
        tile = bpy.data.objects.get(name) or add_object(name)
        for key, value in tags.items():
            tile[key] = value
    generator = add_generator(size=(24, 24, 7), origin="CENTER")
    set_border(generator, "bottom", tiles="Solid")
    set_border(generator, "top", tiles="Empty")
    bpy.ops.wfc.generate()
    assert addon("generating.reports").latest(generator).findings == ()
    points = placed_points(generator)
    np.testing.assert_allclose([points[:, :2].min(), points[:, :2].max()], [-1, 47], atol=0.5)
    # Ground below and air above leave no column without a surface.
    assert len(np.unique(np.floor((points[:, :2] + 1) / 2).clip(0, 23), axis=0)) == 24 * 24
