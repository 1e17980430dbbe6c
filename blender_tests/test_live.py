"""The live view and anchors, driven from a script."""

import bpy
import numpy as np
import pytest

from .scenes import (
    OUTPUTS,
    RUNGS,
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    data_blocks,
    refusal,
    skipped_rungs,
    slab_grid,
)

pytestmark = pytest.mark.every_blender


@pytest.fixture
def ladder():
    for tile in add_ladder():
        tile["wfc_symmetry"] = "X"
    return add_generator(size=(9, 7, 1), order="ENTROPY", seed=3)


@pytest.fixture
def run_of(addon):
    return addon("generating.live.runs").peek


def rungs_left(generator):
    """What each cell may still be, worked out from the tiles in the scene: a rung for each cell of distance."""
    placed = {cell: RUNGS.index(name) for cell, name in slab_grid(generator).items()}
    counts = {}
    for cell in np.ndindex(*generator.wfc.size):
        gaps = [(rung, np.abs(np.subtract(cell, other)).sum()) for other, rung in placed.items()]
        counts[cell] = sum(all(abs(option - rung) <= gap for rung, gap in gaps) for option in range(len(RUNGS)))
    return counts


def test_each_step_decides_the_framed_cell_which_has_the_lowest_entropy(ladder, run_of):
    bpy.ops.wfc.restart()
    run, before = run_of(ladder), rungs_left(ladder)
    assert not slab_grid(ladder)
    while not run.finished:
        framed = run.next_cell
        assert before[framed] == min(count for count in before.values() if count > 1)
        assert dict(np.ndenumerate(run.counts)) == before
        bpy.ops.wfc.step()
        after = rungs_left(ladder)
        assert set(slab_grid(ladder)) == {cell for cell, count in after.items() if count == 1}
        assert run.wave[0] == framed
        assert set(run.wave) == {cell for cell in after if after[cell] < before[cell]}
        distances = np.abs(np.subtract(run.wave, framed)).sum(axis=1).tolist()
        assert distances == sorted(distances)
        before = after
    assert run.steps > 20


@pytest.mark.parametrize("order", ["AUTO", "SWEEP", "ENTROPY", "FEWEST"])
@pytest.mark.parametrize("steps", [0, 5, 63])
def test_run_to_the_end_it_gives_what_generate_gives(ladder, order, steps):
    ladder.wfc.order = order
    bpy.ops.wfc.anchor(cell=(1, 1, 0), tile="forest")
    bpy.ops.wfc.generate()
    generated = slab_grid(ladder), data_blocks()
    for _ in range(steps):
        bpy.ops.wfc.step()
    if steps < 63:
        bpy.ops.wfc.auto()
    assert (slab_grid(ladder), data_blocks()) == generated


def test_restart_keeps_the_anchors_and_clear_anchors_drops_them(ladder):
    bpy.ops.wfc.anchor(cell=(4, 4, 0), tile="deep")
    bpy.ops.wfc.auto()
    bpy.ops.wfc.restart()
    assert slab_grid(ladder) == {(4, 4, 0): "deep"}
    bpy.ops.wfc.clear_anchors()
    assert (slab_grid(ladder), len(ladder.wfc.anchors)) == ({}, 0)


def test_an_anchor_in_mid_run_spreads_at_once_and_keeps_distant_choices(ladder, run_of):
    ladder.wfc.size, ladder.wfc.order = (24, 4, 1), "SWEEP"
    for _ in range(40):
        bpy.ops.wfc.step()
    before = slab_grid(ladder)
    other_end = "deep" if RUNGS.index(before[0, 0, 0]) > 1 else "forest"
    bpy.ops.wfc.anchor(cell=(0, 0, 0), tile=other_end)
    after = slab_grid(ladder)
    assert after[0, 0, 0] == other_end
    assert dict(np.ndenumerate(run_of(ladder).counts)) == rungs_left(ladder)
    assert all(after[cell] == name for cell, name in before.items() if cell[0] > 8)
    bpy.ops.wfc.auto()
    assert slab_grid(ladder).items() >= after.items()
    assert not skipped_rungs(slab_grid(ladder))


@pytest.mark.parametrize("on_contradiction", ["BACKTRACK", "RESTART"])
def test_two_anchors_that_clash_are_both_named_and_lifting_one_recovers(ladder, run_of, addon, on_contradiction):
    ladder.wfc.on_contradiction = on_contradiction
    bpy.ops.wfc.restart()
    for cell, tile in (((8, 6, 0), "sand"), ((2, 2, 0), "deep"), ((3, 2, 0), "forest")):
        bpy.ops.wfc.anchor(cell=cell, tile=tile)
    assert run_of(ladder).emptied in {(2, 2, 0), (3, 2, 0)}
    shown = " ".join(finding.text for finding in addon("generating.reports").latest(ladder).findings)
    for message in (shown, *map(refusal, (bpy.ops.wfc.step, bpy.ops.wfc.auto, bpy.ops.wfc.generate))):
        assert "deep at (2, 2, 0)" in message
        assert "forest at (3, 2, 0)" in message
        assert "(8, 6, 0)" not in message
    assert run_of(ladder).restarts == 0
    bpy.ops.wfc.anchor(cell=(3, 2, 0), tile="")
    assert addon("generating.reports").latest(ladder) is None
    bpy.ops.wfc.auto()
    assert slab_grid(ladder).items() >= {((2, 2, 0), "deep"), ((8, 6, 0), "sand")}


@pytest.mark.parametrize(("on_contradiction", "counter"), [("BACKTRACK", "backtracks"), ("RESTART", "restarts")])
def test_a_contradiction_is_counted_and_marked(run_of, on_contradiction, counter):
    colours = ["red", "green", "blue"]
    for colour in colours:
        add_slab(colour, wfc_never=colour, wfc_symmetry="X")
    generator = add_generator(size=(5, 5, 1), periodic=(True, True, False), order="FEWEST")
    generator.wfc.on_contradiction = on_contradiction
    met = 0
    for generator.wfc.seed in range(12):
        bpy.ops.wfc.restart()
        run = run_of(generator)
        while not run.finished:
            bpy.ops.wfc.step()
        assert bool(getattr(run, counter)) == bool(run.emptied)
        met += bool(run.emptied)
    assert met


@pytest.mark.parametrize("output", OUTPUTS)
def test_anchors_survive_saving_renaming_and_resizing(ladder, output, tmp_path):
    ladder.wfc.output, name = output, ladder.name
    bpy.ops.wfc.anchor(cell=(8, 0, 0), tile="Deep")
    for tile in ("deep", "water", "sand", "grass"):
        bpy.ops.wfc.anchor(cell=(0, 0, 0), tile=tile, ban=True)
    for tile in bpy.data.objects:
        if "wfc_neighbors" in tile:
            tile["wfc_neighbors"] = tile["wfc_neighbors"].replace("deep", '"the deep, dark"')
    bpy.data.objects["deep"].name = "the deep, dark"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    generator = bpy.data.objects[name]
    for generator.wfc.size in ((3, 3, 1), (12, 2, 1)):
        bpy.ops.wfc.generate()
        assert slab_grid(generator)[0, 0, 0] == "forest"
    assert slab_grid(generator)[8, 0, 0] == "deep"


def test_an_anchor_may_fix_the_turn_or_leave_it_free(addon):
    add_slab("door")
    generator = add_generator(size=(2, 1, 1))
    bpy.ops.wfc.anchor(cell=(0, 0, 0), tile="door!270")
    bpy.ops.wfc.anchor(cell=(1, 0, 0), tile="door")
    turns = set()
    for generator.wfc.seed in range(8):
        bpy.ops.wfc.generate()
        turns |= {(round(obj.location.x), round(np.degrees(obj.rotation_euler.z)) % 360) for obj in generator.children}
    assert {turn for x, turn in turns if x == 0} == {90}
    assert len(turns) > 3


def test_a_bad_anchor_is_refused(ladder):
    assert "Did you mean 'forest'" in refusal(bpy.ops.wfc.anchor, cell=(0, 0, 0), tile="forrest")
    assert "no cell (9, 0, 0)" in refusal(bpy.ops.wfc.anchor, cell=(9, 0, 0), tile="deep")
    add_slab("spare")
    assert "spare!x0" in refusal(bpy.ops.wfc.anchor, cell=(0, 0, 0), tile="spare!x0")
    assert not ladder.wfc.anchors
    bpy.ops.wfc.anchor(cell=(1, 2, 0), tile="spare")
    bpy.data.objects.remove(bpy.data.objects["spare"])
    assert "anchor at (1, 2, 0)" in refusal(bpy.ops.wfc.generate)


def toggle(module):
    bpy.ops.preferences.addon_disable(module=module)
    bpy.ops.preferences.addon_enable(module=module)


INTERRUPTIONS = {
    "deleting the generator": lambda generator, _: bpy.data.objects.remove(generator),
    "editing a tag": lambda *_: bpy.data.objects["sand"].__setitem__("wfc_weight", 2),
    "editing a mesh": lambda *_: setattr(bpy.data.meshes["sand"].vertices[0].co, "z", -1),
    "turning a tile": lambda *_: setattr(bpy.data.objects["sand"].rotation_euler, "z", 1),
    "deleting a tile": lambda *_: bpy.data.objects.remove(bpy.data.objects["sand"]),
    "resizing": lambda generator, _: setattr(generator.wfc, "size", (3, 3, 1)),
    "loading a file": lambda *_: bpy.ops.wm.read_homefile(use_empty=True),
    "disabling the add-on": lambda _, module: toggle(module),
    "clearing": lambda *_: bpy.ops.wfc.clear(),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_an_interruption_ends_the_run(ladder, addon, interruption):
    runs = addon("generating.live.runs")
    bpy.ops.wfc.step()
    bpy.data.objects["sand"].location.x = 5
    bpy.context.view_layer.update()
    assert runs.any_run()
    INTERRUPTIONS[interruption](ladder, addon().__name__)
    for obj in bpy.data.objects:
        obj.update_tag()
    bpy.context.view_layer.update()
    assert not runs.any_run()


def test_a_run_ends_when_the_generator_moves_against_its_fill_shape_but_not_with_it(ladder, addon):
    runs, shape = addon("generating.live.runs"), add_object("Shape", parent=ladder)
    shape.empty_display_size, ladder.wfc.shape = 9, shape
    for parent, goes_on in ((ladder, True), (None, False)):
        shape.parent = parent
        bpy.ops.wfc.step()
        ladder.location.x += 1.3
        bpy.context.view_layer.update()
        assert runs.any_run() == goes_on


def test_a_run_depends_on_settings_that_nobody_listed(ladder, addon):
    bpy.ops.wfc.step()
    ladder.wfc.delay = 1
    assert addon("generating.live.runs").current(bpy.context.scene, ladder)
    ladder.wfc.guides.add().strength = 0
    assert not addon("generating.live.runs").current(bpy.context.scene, ladder)


@pytest.mark.parametrize("kit", ["HEX_ISLAND", "CRYPT"])
def test_the_brush_holds_only_what_can_be_pinned(addon, kit):
    bpy.ops.wfc.add_example(kit=kit)
    generator, anchors, held = bpy.context.object, addon("generating.anchors"), set()
    for _ in range(len(generator.wfc.tiles.objects)):
        anchors.next_brush_tile(bpy.context.scene, generator, 1)
        anchors.set_anchors(bpy.context.scene, generator, [((2, 2, 0), anchors.brush_tile(generator))])
        held.add(anchors.brush_tile(generator))
    assert 1 < len(held) < len(generator.wfc.tiles.objects)
