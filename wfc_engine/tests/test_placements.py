"""Placements, the meshes that they need, what goes with a piece, and the files that they are written to."""

import numpy as np
import pytest

from wfc_engine import InputError
from wfc_engine.detect.attachments import find_attachments
from wfc_engine.detect.measure.pieces import Piece
from wfc_engine.formats.files import require_writable, whole
from wfc_engine.pieces.changes import Changes
from wfc_engine.pieces.forms import angles_and_scales, matrices_from, poses_of
from wfc_engine.pieces.placements import Placements


def test_any_matrix_is_a_turn_and_a_positive_scale_after_what_is_baked():
    matrices = np.tile(np.eye(4), (40, 1, 1))
    matrices[:, :3] = np.random.default_rng(0).normal(size=(40, 3, 4))
    matrices[:3, :3, :3] = [
        np.diag([-1, 2, 3]),
        [[0, 0, -1], [0, 1, 0], [1, 0, 0]],
        [[0, 1, 0], [0, 0, -1], [-1, 0, 0]],
    ]
    poses = poses_of(Placements.of("rock", "prop", matrices, np.zeros((40, 3))))
    angles, scales = angles_and_scales(poses.spread(poses.axes))
    baked = np.array([poses.forms[number].matrix for number in poses.spread(poses.form)])
    assert scales.min() > 0
    np.testing.assert_allclose(matrices_from(angles, scales, matrices[:, :3, 3]) @ baked, matrices, atol=1e-3)


def test_what_follows_from_a_reroll_gives_way_outside_its_region_too():
    def row(*pieces):
        return Placements.joined(Placements.of(name, "wall", np.eye(4), (x, 0, 0)) for x, name in enumerate(pieces))

    old, new = row("wall", "wall", "wall"), row("wall", "doorway", "wall")
    changes = Changes(old, new, np.array([True, False, False]).reshape(3, 1, 1))
    assert changes.touch(old).tolist() == changes.touch(new).tolist() == [True, True, False]


def test_attachments_find_their_pieces_by_name():
    expected = {
        "Roof 2 Collider": ("collider", "Roof 2"),
        "UCX_Roof_02": ("collider", "Roof"),
        "Roof-colonly": ("collider", "Roof"),
        "waterFountianCollision": ("collider", "Water Fountain"),
        "Tower Collider": ("collider", None),
        "Rock_LOD2": ("lod", "Rock_LOD1"),
    }
    names = [*expected, "Roof", "Roof 2", "Water Fountain", "Rock_LOD1", "Wall-col", "wall_no_collision", "explod3"]
    pieces = [Piece(name, None) for name in names] + [Piece("my collider", None, {"wfc_tile": 1})]
    found = {name: (tags["wfc_role"], tags.get("wfc_part_of")) for name, tags in find_attachments(pieces).items()}
    assert found == expected


def test_an_overlong_name_and_a_read_only_file_are_refused(tmp_path):
    with pytest.raises(InputError, match="Could not write"):
        require_writable(tmp_path / f"{'x' * 300}.json")
    (path := tmp_path / "kept.json").write_text("old")
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"), whole(path) as draft:
        draft.write_text("new")
    assert path.read_text() == "old"
