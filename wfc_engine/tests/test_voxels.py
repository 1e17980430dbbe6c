"""Meshing, voxelising and tagging, each undone or checked by plain loops."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from wfc_engine import InputError, TileSet
from wfc_engine.geometry.inside import inside_surface
from wfc_engine.geometry.voxel_mesh import mesh_voxels
from wfc_engine.geometry.voxelise import voxelise
from wfc_engine.samples.voxel_tiles import tag_voxel_tiles


def blobs(seed, shape=(6, 5, 4), colours=2):
    chance = np.random.default_rng(seed)
    voxels = np.full(shape, -1)
    for _ in range(5):
        low = chance.integers(0, shape)
        voxels[tuple(slice(at, at + chance.integers(1, 5)) for at in low)] = chance.integers(colours)
    return voxels


def triangles_of(voxels):
    points, corners, values = mesh_voxels(voxels)
    return points[corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)].astype(float), np.repeat(values, 2)


@pytest.mark.parametrize("seed", range(20))
def test_the_quads_cover_each_visible_face_once_and_face_outwards(seed):
    voxels, visible = blobs(seed), Counter()
    for cell, axis, sign in product(map(tuple, np.argwhere(voxels >= 0)), range(3), (-1, 1)):
        beside = tuple(at + sign * (n == axis) for n, at in enumerate(cell))
        if not 0 <= beside[axis] < voxels.shape[axis] or voxels[beside] < 0:
            visible[cell, axis, sign, voxels[cell]] += 1
    points, corners, values = mesh_voxels(voxels)
    covered = Counter()
    for quad, value in zip(points[corners], values, strict=True):
        normal = np.cross(quad[1] - quad[0], quad[2] - quad[1])
        axis, sign = int(np.abs(normal).argmax()), int(np.sign(normal.sum()))
        spans = [range(low, high) for low, high in zip(quad.min(axis=0), quad.max(axis=0), strict=True)]
        spans[axis] = [quad[0, axis] - (sign > 0)]
        covered.update((cell, axis, sign, value) for cell in product(*spans))
    assert covered == visible


def test_flat_runs_are_merged():
    assert [len(part) for part in mesh_voxels(np.zeros((9, 7, 5), dtype=int))] == [8, 6, 6]
    assert not len(mesh_voxels(np.full((2, 2, 2), -1)).corners)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("inside_out", [False, True])
def test_voxelising_a_voxel_mesh_gives_the_voxels_back(seed, inside_out):
    voxels = blobs(seed, (8, 6, 5), colours=3)
    voxels[0, 0, 0] = voxels[-1, -1, -1] = 0
    triangles, paints = triangles_of(voxels)
    again = voxelise((triangles[:, ::-1] if inside_out else triangles) * 0.37 + 11, paints, 8)
    assert ((again >= 0) == (voxels >= 0)).all()
    open_above = (voxels >= 0) & (np.pad(voxels, ((0, 0), (0, 0), (0, 1)), constant_values=-1)[:, :, 1:] < 0)
    assert (again[open_above] == voxels[open_above]).all()


def test_an_open_sheet_gives_a_shell_and_has_no_inside():
    sheet = np.array([[(0, 0, 0), (4, 0, 4), (4, 2, 4)], [(0, 0, 0), (4, 2, 4), (0, 2, 0)]], dtype=float)
    voxels = voxelise(sheet, np.array([0, 0]), 8)
    assert (voxels >= 0).any(axis=2).all()
    assert all(abs(x - z) <= 1 for x, _, z in np.argwhere(voxels >= 0))
    assert inside_surface(sheet, np.indices((4, 2)).transpose(1, 2, 0) + 0.5, np.arange(4) + 0.5) is None
    with pytest.raises(InputError, match="no faces"):
        voxelise(sheet[:0], np.array([]), 8)


@pytest.mark.parametrize("seed", range(6))
def test_voxel_tiles_join_at_the_sides_just_where_their_voxels_match(seed):
    chance = np.random.default_rng(seed)
    blocks = {f"tile {n}": chance.choice([-1, 0], (2, 2, 2)) for n in range(8)}
    tagged = tag_voxel_tiles(blocks)
    kit = TileSet(tagged.tags, mirror=True)
    floors = {name for name, tags in tagged.tags.items() if tags["wfc_top"] == "floor"}
    posed = [
        np.rot90(blocks[pose.tile][:: -1 if pose.rotation.mirror else 1], pose.rotation.degrees // 90, axes=(1, 0))
        for pose in kit.poses
    ]
    assert all(
        len({each.tobytes() for each, pose in zip(posed, kit.poses, strict=True) if pose.tile == name})
        == len(kit.rotation.variants(name))
        for name in blocks
    )
    for (a, near), (b, far) in product(enumerate(posed), repeat=2):
        assert kit.rules.allowed[0, a, b] == (near[-1] == far[0]).all()
        assert kit.rules.allowed[1, a, b] == (near[:, -1] == far[:, 0]).all()
        if (near[:, :, -1] == far[:, :, 0]).all() and not {kit.poses[a].tile, kit.poses[b].tile} & floors:
            assert kit.rules.allowed[2, a, b]


def test_things_stand_on_floors_and_rest_on_what_they_cover():
    air, soil, post, cap, roof = np.full((5, 3, 3, 3), -1)
    soil[...], post[1, 1], cap[1, 1, 0], roof[:, :, 0] = 0, 1, 1, 2
    tagged = tag_voxel_tiles({"air": air, "soil": soil, "post": post, "cap": cap, "roof": roof})
    kit = TileSet(tagged.tags)
    stacked = {(kit.variants[low], kit.variants[high]) for low, high in np.argwhere(kit.rules.allowed[2])}
    assert tagged.borders["-z"].tiles == "soil"
    assert {pair for pair in stacked if pair[1] != "air"} == {
        ("soil", "post"),
        *(("post", n) for n in ("post", "cap", "roof")),
    }
    with pytest.raises(InputError, match="'odd' is 2 x 3 x 3"):
        tag_voxel_tiles({"air": air, "soil": soil, "odd": post[1:]})
