"""Several seeds side by side."""

import bpy
import pytest

from .scenes import add_generator, add_ladder, data_blocks, refusal, slab_grid

pytestmark = pytest.mark.every_blender


def patches(generator, side):
    """What stands at each place, as a grid from its own corner."""
    cells, found = slab_grid(generator), []
    while cells:
        left, front, _ = min(cells, key=lambda cell: cell[1::-1])
        found.append([cells.pop((left + x, front + y, 0)) for x in range(side) for y in range(side)])
    return found


def test_each_variation_is_its_seed_and_one_can_be_picked():
    add_ladder()
    generator, expected = add_generator(size=(5, 5, 1)), []
    for generator.wfc.seed in (11, 12, 13, 10):
        bpy.ops.wfc.generate()
        expected += patches(generator, 5)
    before = data_blocks()
    bpy.ops.wfc.variations(count=3)
    for label in [obj for obj in generator.children if obj.type == "FONT"]:
        label.hide_viewport = True
    assert patches(generator, 5) == [expected[3], *expected[:3]]
    bpy.context.view_layer.objects.active = bpy.data.objects["Seed 12"]
    bpy.ops.wfc.pick_variation()
    assert (generator.wfc.seed, patches(generator, 5), data_blocks()) == (12, [expected[1]], before)
    assert not bpy.data.curves


@pytest.mark.parametrize("ending", ["dismiss_variations", "clear"])
def test_more_seeds_replace_the_last_and_all_go_away(ending):
    add_ladder()
    generator = add_generator()
    before = data_blocks()
    for _ in range(2):
        bpy.ops.wfc.variations(count=2)
    assert sorted(obj.name for obj in generator.children) == ["Seed 3", "Seed 3 Label", "Seed 4", "Seed 4 Label"]
    assert "Click one" in refusal(bpy.ops.wfc.pick_variation)
    assert "no result" in refusal(bpy.ops.wfc.bake)
    getattr(bpy.ops.wfc, ending)()
    assert data_blocks() == before
