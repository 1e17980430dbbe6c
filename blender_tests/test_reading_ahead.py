"""Detect leaves the level read for Generate, and nothing that it keeps goes stale."""

from dataclasses import replace

import bpy
import numpy as np

from wfc_engine.tests import land_kits

from .scenes import add_generator, add_object
from .test_detecting_land import add_tinted


def add_land():
    pieces = {name: add_tinted(name, each) for name, each in land_kits.square_kit().items()}
    return pieces, add_generator(size=(6, 6, 1))


def test_the_level_that_detect_read_serves_until_a_piece_changes(addon, monkeypatch):
    level = addon("reading.level")
    pieces, generator = add_land()
    bpy.ops.wfc.detect()
    reads, read = [], level.read_surfaces
    monkeypatch.setattr(level, "read_surfaces", lambda *given: reads.append(1) or read(*given))
    level.read_level(bpy.context.scene, generator)
    assert not reads
    pieces["lawn"].data.materials.append(bpy.data.materials.new("Moss"))
    level.read_level(bpy.context.scene, generator)
    assert len(reads) == 1


def test_what_generate_would_refuse_is_a_note(addon, monkeypatch):
    run = addon("kits.detect.run")

    def refuse(*_):
        raise run.InputError("No ground.")

    monkeypatch.setattr(run, "read_level", refuse)
    assert "Change this before you generate. No ground." in run.detect(bpy.context.scene, add_land()[1]).notes


def test_a_mesh_that_was_sound_is_parted_once_its_faces_meet(addon):
    parted, read_mesh = addon("host.meshes.parting").parted, addon("host.meshes.transfer").read_mesh
    mesh, triangle = bpy.data.meshes.new("Two"), np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)], np.float32)
    mesh.from_pydata([*triangle.tolist(), *(triangle + 1).tolist()], [], [(0, 1, 2), (3, 4, 5)])
    apart = read_mesh(add_object("Two", mesh))
    assert parted(apart) is None
    for _ in range(2):
        assert np.ptp(parted(replace(apart, points=np.tile(triangle, (2, 1)))).points[:, 2]) > 0
