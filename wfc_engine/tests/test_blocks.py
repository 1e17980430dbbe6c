"""Structures from small stacking kits. They are judged by their triangles, with no knowledge of the plan."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from wfc_engine import Grid, InputError, Kept, anchor
from wfc_engine.detect.detection import Request
from wfc_engine.detect.levels import detect_level
from wfc_engine.detect.measure.pieces import Piece
from wfc_engine.geometry.rays import all_hits, seen_from_above
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.guides.mass import Mass
from wfc_engine.levels.blocks.level import Blocks, BlocksOptions
from wfc_engine.pieces.piece_set import PieceSet
from wfc_engine.task import Task
from wfc_engine.tiles.piece_tags.blocks import READERS

from . import stacking_kits as kits
from .box_kits import town
from .soundness import Structure

KITS = ("landscape", "facades", "castle", "modules")
SIZE = (14, 14, 6)


def platformer():
    small = {"coin": (0.05, 0.3, 0.3), "spikes": (0.7, 0.7, 0.2), "flag": (0.05, 0.3, 0.8), "flowers": (0.3, 0.3, 0.3)}
    return kits.landscape() | {name: kits.box(*((0, length) for length in size)) for name, size in small.items()}


@cache
def detected(kit, less=()):
    made = platformer() if kit == "platformer" else getattr(kits, kit)()
    surfaces = {name: surface for name, surface in made.items() if name not in less}
    return surfaces, detect_level(Request([Piece(*each) for each in surfaces.items()], kits.PALETTE))


def level_of(kit, less=(), changes=None, rotations=4, **options):
    surfaces, found = detected(kit, less)
    tags = {name: own | (changes or {}).get(name, {}) for name, own in found.tags.items()}
    space = CellSpace((1, 1, 1), "square", found.cell.size, found.cell.origin)
    pieces = PieceSet(tags, space, rotations, found.settings.get("mirror", False), 0, surfaces, kits.PALETTE)
    chosen = {path.rpartition(".")[2]: value for path, value in found.settings.items() if path.startswith("level.")}
    return Blocks(pieces, BlocksOptions(**chosen | options))


def solved(level, seed=0, grid=None, given=(), mass=None):
    grid = grid or Grid(SIZE)
    cells = Task(level.tiles, None, grid, given, level=level, mass=mass).solver(seed).run().cells
    return cells, level.build(grid, cells, seed)


def judged(level, placed):
    return Structure(placed, level.pieces.surfaces, level.space.size[0])


def stacks_of(kit):
    return {name: tags.get("wfc_stack") for name, tags in detected(kit)[1].tags.items()}


@pytest.mark.parametrize(
    ("kit", "layout", "size"),
    [
        ("landscape", "TERRACES", (1, 1, 1)),
        ("platformer", "COURSE", (1, 1, 1)),
        ("facades", "STREETS", (1, 1, 0.6)),
        ("castle", "FORTRESS", (10, 10, 10)),
        ("modules", "CITADEL", (2, 2, 2)),
    ],
)
def test_detect_sets_the_whole_level_up(kit, layout, size):
    found = detected(kit)[1]
    assert (found.level, found.settings["level.blocks.layout"], found.cell.size) == ("BLOCKS", layout, size)
    assert found.settings["size[2]"] > 1


def test_ground_tiles_are_not_taken_for_blocks():
    assert detect_level(Request([Piece(*each) for each in town().items()], kits.PALETTE)).level != "BLOCKS"


def test_numbered_pieces_are_told_apart_by_their_shapes():
    tags = detected("facades")[1].tags
    read = {int(name[-3:]): (own["wfc_stack"], own.get("wfc_faces")) for name, own in tags.items()}
    assert read[0] == ("storey", None)
    assert (read[1], read[2]) == (("storey", "any any any front"), ("storey", "any front any any"))
    assert read[3] == ("base", "any any any door")
    assert (read[4], read[6]) == (("cap", None), ("cap", "rim rim any any"))
    assert (read[9], read[10]) == (("roof", "any ridge any eave"), ("inset", None))


def test_a_block_that_lacks_a_side_is_set_aside():
    assert "hollow" in detected("landscape")[1].aside["blockHollow"]


def test_the_solid_side_of_each_module_is_found():
    tags = detected("modules")[1].tags
    for number, flags in enumerate(kits.CASES.values()):
        turned = " ".join(half[-number % 4 :] + half[: -number % 4] for half in flags.split())
        assert tags[f"m{number}"]["wfc_corners"] == turned
    assert (tags["m0"]["wfc_top"], tags["m0"]["wfc_bottom"]) == ("air", "inside")
    assert [name for name, stack in stacks_of("modules").items() if stack] == ["m12"]


@pytest.mark.parametrize("kit", KITS)
def test_a_structure_is_whole_and_has_a_skyline(kit):
    level = level_of(kit)
    structure = judged(level, solved(level, 1)[1])
    assert not structure.floating()
    assert structure.hollow() == 0
    storeys = np.nan_to_num(structure.tops(0.5)[1], neginf=0) * level.space.size[0] // level.space.size[2]
    assert len([count for count in Counter(storeys.ravel()).values() if count >= 4]) >= 4
    assert 0.2 < (storeys <= 0).mean() < 0.85


@pytest.mark.parametrize("kit", KITS)
def test_a_blockout_is_followed(kit):
    level, filled = level_of(kit), np.zeros(SIZE, bool)
    filled[3:11, 3:7, :2] = filled[4:7, 8:11, :4] = True
    structure = judged(level, solved(level, mass=Mass.of_cells(filled))[1])
    assert not structure.floating()
    heights = seen_from_above(structure.surface, [(5.2, 4.2), (5.2, 9.2), (10.2, 10.2), (1.2, 1.2)])[0]
    storeys = np.nan_to_num(heights, neginf=0) * level.space.size[0] / level.space.size[2]
    assert np.abs(storeys - (2, 4, 0, 0)).max() < 0.9


@pytest.mark.parametrize("kit", ["landscape", "modules"])
def test_a_blockout_in_the_air_is_given_support(kit):
    level, filled = level_of(kit), np.zeros(SIZE, bool)
    filled[4:8, 4:8, 3] = True
    structure = judged(level, solved(level, mass=Mass.of_cells(filled))[1])
    assert not structure.floating()
    assert structure.boxes[:, 0, 2].min() < 0.1 < 3 < structure.boxes[:, 1, 2].max() + 0.5


def test_every_terrace_of_a_landscape_can_be_walked_to():
    level, used = level_of("landscape", add_ons=0), set()
    for seed in range(4):
        placed = solved(level, seed)[1]
        assert judged(level, placed).walked() == 1
        used |= set(placed.names)
    assert {"blockSlope", "ladder", "bridge", "blockSnow"} <= used
    unlinked = level_of("landscape", ("blockSlope", "ladder", "bridge"))
    assert judged(unlinked, solved(unlinked)[1]).walked() < 0.7
    assert [note.kind for note in unlinked.notes] == ["no way up"]


@pytest.mark.parametrize("seed", range(3))
def test_a_course_has_a_trail_from_its_foot_to_a_goal_at_its_top(seed):
    level = level_of("platformer")
    placed = solved(level, seed, Grid((16, 16, 6)))[1]
    names = np.array(placed.names)[placed.piece]
    coins, spikes, flags = (placed.cell[names == name] for name in ("coin", "spikes", "flag"))
    assert flags[:, 2].tolist() == [placed.cell[:, 2].max()]
    assert coins[:, 2].min() == 0
    trail = np.concatenate([coins, flags])[:, :2]
    steps = np.abs(trail[:, None] - trail).sum(axis=2) <= 1
    assert np.linalg.matrix_power(steps, len(trail)).all()
    assert len(spikes) >= 3
    assert (np.abs(spikes[:, None, :2] - trail).sum(axis=2).min(axis=1) == 1).all()
    bare = level_of("platformer", add_ons=0)
    assert judged(bare, solved(bare, seed, Grid((16, 16, 6)))[1]).walked() == 1


def test_no_turf_is_buried_under_a_ramp():
    placed = solved(level_of("landscape"))[1]
    names = np.array(placed.names)[placed.piece]
    beneath = (placed.cell[:, None] == placed.cell[names == "blockSlope"] - (0, 0, 1)).all(axis=2).any(axis=1)
    assert set(names[beneath]) == {"blockDirt"}


def test_a_deck_has_no_pit():
    level, filled = level_of("castle"), np.zeros(SIZE, bool)
    filled[3:8, 3:8, :2] = True
    structure = judged(level, solved(level, mass=Mass.of_cells(filled))[1])
    assert np.ptp(seen_from_above(structure.surface, np.argwhere(filled[..., 0]) + 0.01)[0]) < 0.01


def test_stairs_lead_up_terraces_of_modules():
    level, filled = level_of("modules"), np.zeros(SIZE, bool)
    filled[3:12, 3:12, :1] = filled[6:11, 6:11, :2] = True
    assert judged(level, solved(level, mass=Mass.of_cells(filled))[1]).walked() == 1


def test_a_castle_has_a_gate_and_stairs_to_its_walls():
    level = level_of("castle", add_ons=3)
    placed = solved(level)[1]
    structure, counts = judged(level, placed), Counter(placed.names[piece] for piece in placed.piece)
    assert counts["wallGate"] == 1
    assert min(counts[name] for name in ("wallStairs", "flag", "banner")) >= 3
    x, y, _ = placed.cell[structure.names.index("wallGate")]
    *_, depths = all_hits(structure.surface, [(x + 0.01, 0.3)], axis=1)
    assert not (np.abs(depths - y) < 0.9).any()


def test_windows_look_into_the_open_and_have_their_frames():
    level = level_of("facades")
    structure = judged(level, solved(level)[1])
    frames = structure.boxes[[name == "part_010" for name in structure.names]]
    assert len(frames) > 10
    # Corner blocks have one front, so their other side gets a frame and a pane on the face of the wall.
    assert any(name.startswith("#") for name in structure.names)
    for low, high in frames:
        axis, middle = int(np.argmin(high - low)), (low + high) / 2
        *_, depths = all_hits(structure.surface, [np.delete(middle, axis) + 0.001], axis)
        outwards = np.sign(middle[axis] - round(middle[axis]))
        ahead = (depths - middle[axis]) * outwards
        assert np.isclose(ahead, -0.025, atol=0.02).any()
        assert not ((ahead > 0.03) & (ahead < 0.12)).any()


def test_a_missing_corner_case_is_named_and_avoided():
    less = (f"m{list(kits.CASES).index('nook')}",)
    level, filled = level_of("modules", less), np.zeros(SIZE, bool)
    assert any("inner corner of a wall" in note for note in detected("modules", less)[1].notes)
    assert any("1110 1110" in note.text for note in level.notes)
    filled[3:11, 3:6, :4] = filled[3:6, 3:11, :4] = True
    for mass in (None, Mass.of_cells(filled)):
        structure = judged(level, solved(level, mass=mass)[1])
        assert structure.hollow() == 0
        assert structure.boxes[:, 1, 2].max() > 2


def test_an_anchored_block_is_placed_and_held_up():
    level = level_of("facades")
    placed = solved(level, given=[anchor(level.tiles, (0, 0, 4), "part_003!90")])[1]
    assert "part_003" in [placed.names[piece] for piece in placed.piece[(placed.cell == (0, 0, 4)).all(axis=1)]]
    assert not judged(level, placed).floating()


@pytest.mark.parametrize("kit", ["castle", "modules"])
def test_kept_cells_stay(kit):
    level = level_of(kit)
    kept = solved(level)[0].copy()
    kept[4:9, 4:9] = -1
    cells, placed = solved(level, 1, given=[Kept("the rest", kept)])
    assert (cells == kept)[kept >= 0].all()
    assert judged(level, placed).hollow() == 0


@pytest.mark.parametrize("kit", KITS)
def test_odd_grids_and_every_layout_still_generate(kit):
    mask = np.ones((9, 9, 4), bool)
    mask[:4, :4] = False
    grids = [Grid((1, 1, 1)), Grid((2, 7, 3)), Grid((5, 5, 2)), Grid((9, 9, 4), (True, True, False), mask)]
    for layout in ("TERRACES", "STREETS", "FORTRESS", "CITADEL", "COURSE"):
        level = level_of(kit, layout=layout, rotations=4 if layout != "STREETS" else 1)
        for grid in grids:
            cells, placed = solved(level, grid=grid)
            assert (cells >= 0)[grid.inside].all()
            assert grid.inside[tuple(placed.cell.T)].all()
        assert not len(level.build(grids[-1], np.full((9, 9, 4), -1), 0))


@pytest.mark.parametrize("kit", KITS)
def test_no_one_weight_of_0_stops_generate(kit):
    for name in list(detected(kit)[1].tags)[::2]:
        placed = solved(level_of(kit, changes={name: {"wfc_weight": 0}}), grid=Grid((7, 7, 4)))[1]
        assert name not in placed.names


def test_the_users_tags_stay():
    surfaces = kits.castle()
    pieces = [Piece(name, each, {"wfc_stack": "base"} if name == "towerMid" else {}) for name, each in surfaces.items()]
    assert "wfc_stack" not in detect_level(Request(pieces, kits.PALETTE)).tags["towerMid"]


def test_tags_are_read_as_people_type_them():
    assert READERS["wfc_corners"]("1111/1100") == READERS["wfc_corners"]("1,1,1,1, 1 1 0 0")
    assert READERS["wfc_faces"](" Rim ") == ("rim",) * 4
    for tag, text, mend in (
        ("wfc_corners", "1111", "8 flags"),
        ("wfc_faces", "rim rim", "4"),
        ("wfc_stack", "rof", "roof"),
    ):
        with pytest.raises(InputError, match=mend):
            READERS[tag](text)
