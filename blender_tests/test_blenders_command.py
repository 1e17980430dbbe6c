"""`blender scene.blend -c wfc`, which Blender runs with no window in the context."""

import subprocess

import bpy
import pytest

from .scenes import add_generator, add_ladder, glb_document

pytestmark = [
    pytest.mark.every_blender,
    pytest.mark.skipif(bpy.app.version < (4, 2), reason="commands came with Blender 4.2"),
]


def test_it_exports_with_no_window(addon, tmp_path):
    add_ladder()
    add_generator(size=(3, 2, 1))
    arguments = ["--seed", "7", *(word for kind in ("glb", "fbx", "obj") for word in ("--out", f"{tmp_path}/a.{kind}"))]
    if bpy.app.binary_path:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"), copy=True)
        command = [bpy.app.binary_path, tmp_path / "scene.blend", "-c", "wfc"]
        run = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=300, check=False)
        assert run.returncode == 0, run.stderr
        assert subprocess.run([*command, "--size", "0"], capture_output=True, timeout=300, check=False).returncode == 2
    else:
        with bpy.context.temp_override(window=None):
            assert addon("cli").main(arguments) == 0
    assert sum("mesh" in node for node in glb_document(tmp_path / "a.glb")["nodes"]) == 6
    assert all((tmp_path / f"a.{kind}").stat().st_size for kind in ("fbx", "obj"))


def test_a_path_beside_the_blend_draws_no_warning(tmp_path, recwarn):
    add_generator(source="VOX").wfc.samples[0].path = "//sample.vox"
    assert not recwarn.list
