"""The command line, each run in a Blender of its own."""

import json
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

from .conftest import MODULE
from .scenes import (
    RUNGS,
    add_collection,
    add_generator,
    add_ladder,
    add_object,
    add_slab,
    glb_document,
    set_border,
    slab_grid,
)


def wfc(*arguments, scene=None):
    script = "import bpy; bpy.ops.wfc.cli()"
    if bpy.app.binary_path:
        command = [bpy.app.binary_path, "--background", "-noaudio", *filter(None, [scene])]
        command += ["--python-exit-code", "1", "--python-expr", script]
    else:
        opening = f"bpy.ops.wm.open_mainfile(filepath={str(scene)!r})" if scene else ""
        command = [
            sys.executable,
            "-c",
            f"import bpy; bpy.ops.preferences.addon_enable(module={MODULE!r})\n{opening}\n{script}",
        ]
    return subprocess.run([*map(str, command), "--", *map(str, arguments)], capture_output=True, text=True, timeout=300)


def saved(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"), copy=True)
    return folder / "scene.blend"


def test_one_run_writes_the_same_result_in_every_format(tmp_path):
    add_ladder()
    add_generator().name = "other"
    add_generator(output="INSTANCES").name = "map"
    blend, glb, text = (tmp_path / "new folder" / f"out.{suffix}" for suffix in ("blend", "glb", "json"))
    outs = ("--out", glb, "--out", blend, "--out", text)
    run = wfc("--generator", "map", "--seed", 7, "--size", 5, 4, 1, *outs, scene=saved(tmp_path))
    assert run.returncode == 0, run.stderr
    assert sorted(blend.parent.iterdir()) == [blend, glb, text]

    result = json.loads(text.read_text())
    assert (result["version"], result["seed"], result["size"]) == (2, 7, [5, 4, 1])
    listed = {cell: result["variants"][n]["tile"] for cell, n in np.ndenumerate(np.array(result["cells"]))}
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    assert slab_grid(bpy.data.objects["map"]) == listed

    document = glb_document(glb)
    exported = {}
    for node in filter(lambda node: "mesh" in node, document["nodes"]):
        x, z, minus_y = node.get("translation", (0, 0, 0))
        material = document["materials"][document["meshes"][node["mesh"]]["primitives"][0]["material"]]
        exported[round(x / 2), round(-minus_y / 2), round(z / 2)] = material["name"]
    assert exported == listed
    assert len(document["nodes"]) == 21
    assert not {node["name"] for node in document["nodes"]} & set(RUNGS)


@pytest.mark.parametrize("unused", [{}, {"wfc_tile": 0}])
def test_the_source_tiles_stay_out_of_a_render(tmp_path, addon, unused):
    for name, colour, weight in (("lawn", (0, 1, 0, 1), 1), ("source only", (1, 0, 0, 1), 0)):
        tile = add_slab(name, wfc_weight=weight)
        material = tile.data.materials[0]
        material.use_nodes, tile.location = True, (1, 1, 1 - weight)
        material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = colour
    tile.id_properties_ensure().update(unused)
    add_generator(size=(2, 2, 1))
    assert addon("cli").main(["--render", str(tmp_path / "picture.png")]) == 0
    pixels = np.array(bpy.data.images.load(str(tmp_path / "picture.png")).pixels[:]).reshape(-1, 4)
    red, green = pixels[:, 0] - pixels[:, 1] > 0.25, pixels[:, 1] - pixels[:, 0] > 0.25
    assert green.mean() > 0.1
    assert not red.any()
    assert not bpy.data.objects["source only"].hide_render


def test_an_example_needs_no_file(tmp_path):
    run = wfc("--example", "ladder", "--out", tmp_path / "ladder.blend")
    assert run.returncode == 0, run.stderr
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "ladder.blend"))
    assert set(slab_grid(bpy.data.objects["Ladder"]).values())
    assert "Cube" not in bpy.data.objects


def test_a_batch_goes_on_past_a_failure_and_skips_what_is_there(tmp_path):
    add_ladder()
    add_generator(size=(4, 4, 1))
    (tmp_path / "level_02.glb").write_text("theirs")
    (tmp_path / "level_03.glb").mkdir()
    run = wfc("--seeds", "1..4", "--skip-existing", "--out", tmp_path / "level_{seed:02}.glb", scene=saved(tmp_path))
    lines = [json.loads(line) for line in run.stdout.splitlines() if line.startswith("{")]
    assert [(line["seed"], line["status"]) for line in lines] == [
        (1, "done"),
        (2, "skipped"),
        (3, "error"),
        (4, "done"),
    ]
    assert (run.returncode, "Wrote" in run.stdout, (tmp_path / "level_02.glb").read_text()) == (2, False, "theirs")
    assert wfc("--seed", 4, "--out", tmp_path / "alone.glb", scene=tmp_path / "scene.blend").returncode == 0
    first, last = (glb_document(Path(lines[n]["files"][0]))["nodes"] for n in (0, 3))
    assert first != last == glb_document(tmp_path / "alone.glb")["nodes"]


def test_a_batch_reads_each_tile_once(addon, monkeypatch):
    add_ladder()
    add_generator(output="MESH")
    geometry, read = addon("reading.geometry"), []
    monkeypatch.setattr(geometry, "read_mesh", lambda obj, real=geometry.read_mesh: read.append(obj.name) or real(obj))
    assert addon("cli").main(["--seeds", "1..5"]) == 0
    assert sorted(read) == sorted(RUNGS)


def test_any_setting_can_be_overridden(addon):
    kit = add_collection("My Kit")
    add_slab("lawn", kit), add_slab("rock, big", kit), add_slab("stranger")
    generator, box = add_generator(), add_object("box")
    box.empty_display_type = "CUBE"
    given = ["tiles=My Kit", "size=3x2x1", "Size.Y=4", "cell_size.z=0,5", "order=fast", "Output=mesh", "mirror=Yes"]
    given += ["periodic=y", "time-limit=9", "border_x_min.tiles=rock, big", "zones[0].volume=box", "zones.0.tiles=lawn"]
    assert addon("cli").main([word for each in given for word in ("--set", each)]) == 0
    settings = generator.wfc
    assert (settings.order, settings.output, settings.mirror, settings.time_limit) == ("SWEEP", "MESH", True, 9)
    assert (tuple(settings.periodic), settings.cell_size.z, settings.zones[0].volume) == ((0, 1, 0), 0.5, box)
    grid = slab_grid(generator)
    assert (len(grid), {grid[0, y, 0] for y in range(4)}) == (12, {"rock, big"})
    assert "stranger" not in grid.values()


def test_no_answer_exits_with_3_and_says_why(tmp_path):
    add_ladder()
    generator = add_generator(size=(3, 3, 1))
    set_border(generator, "x_min", tiles="deep")
    set_border(generator, "x_max", tiles="forest")
    run = wfc("--out", tmp_path / "out.json", scene=saved(tmp_path))
    assert run.returncode == 3
    assert "-X border and the +X border" in run.stderr
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--help", 0, "--time-limit"),
        ("--check", 0, "5 tiles, 20 variants: fine"),
        ("--sede 1", 2, "--sede"),
        ("--seed 99999999999", 2, "whole number"),
        ("--size 0 1 1", 2, "whole number"),
        ("--size 9000 9000 9", 2, "limit"),
        ("--time-limit nan", 2, "seconds"),
        ("--out result.stl", 2, ".glb"),
        ("--seeds 1..3 --out a.glb", 2, "a_{seed}.glb"),
        ("--seeds 1..3 --seed 1", 2, "not allowed"),
        ("--set mirorr=1", 2, "Did you mean 'mirror'"),
        ("--set mirror", 2, "mirror=true"),
        ("--set mirror=perhaps", 2, "neither true nor false"),
        ("--set size=0,1,1", 2, "from 1 to"),
        ("--set size=5,5", 2, "three values"),
        ("--set cell_size.z=nan", 2, "not a number"),
        ("--set order=quick", 2, "SWEEP"),
        ("--set tiles=Kit", 2, "no collection 'Kit'"),
        ("--set border_top=air", 2, "mode, socket and tiles"),
        ("--set zones[3].factor=2", 2, "Entry 0 is a new one"),
        ("--set stored_result=x", 2, "no setting"),
        ("--set __class__.x=1", 2, "no setting"),
        ("--out {file}/below.json", 2, "folder"),
        ("--generator Nobody", 2, "'Nobody'"),
        ("--example palace", 2, "CASTLE"),
        ("--size 900 900 1 --time-limit 0.000001", 4, "No answer was found"),
    ],
)
def test_exit_statuses(arguments, status, words, addon, capsys):
    add_ladder()
    add_generator()
    assert addon("cli").main([word.replace("{file}", __file__) for word in arguments.split()]) == status
    assert words in capsys.readouterr()[status != 0]
