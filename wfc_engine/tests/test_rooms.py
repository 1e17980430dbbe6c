"""Detect for kits of floors and walls, the plans of rooms, and how they are steered."""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pytest

from wfc_engine import Grid, Guide, InputError, Kept, anchor
from wfc_engine.guides.mass import Mass
from wfc_engine.levels.rooms.floor_plan import CORRIDOR, FIRST_ROOM
from wfc_engine.levels.walls.seats import Seated
from wfc_engine.levels.walls.wall import measure_wall
from wfc_engine.task import Task
from wfc_engine.tiles.piece_tags.roles import ROLES

from . import box_kits
from .room_kits import KITS, detected, level_of, on_edges

BOTH_PLANS = pytest.mark.parametrize("kind", ["edge", "block"])


@cache
def rooms(kind, **options):
    return level_of(KITS[kind](), **options)


def solved(level, size=(14, 14, 1), seed=0, given=(), mass=None, mask=None):
    task = Task(level.tiles, None, Grid(size, mask=mask), given, level=level, mass=mass)
    return task.solver(seed).run().cells


def built(level, cells, seed=0):
    """Each piece, with its role, its cell and its matrix."""
    each = level.place(Grid(cells.shape), cells, seed)
    rows = zip(each.piece, each.role, each.cell.tolist(), each.matrix, strict=True)
    return [(each.names[piece], ROLES[role], tuple(cell), matrix) for piece, role, cell, matrix in rows]


def assert_is_one_place(level, cells):
    plan = level.floor_plan(cells)
    assert len(np.unique(plan.regions()[plan.use > 0])) == 1
    assert plan.entrances().sum() == 1
    return plan


@pytest.mark.parametrize(
    ("kind", "cell", "roles"),
    [
        ("edge", (2.5, 2.5, 2.4), "wall wall wall wall doorway window door pillar floor floor stairs"),
        ("inside", (2.5, 2.5, 2.4), "wall doorway window floor stairs"),
        ("skin", (2.5, 2.5, 2.4), "wall doorway doorway pillar floor ceiling stairs"),
        ("block", (1, 1, 1), "wall wall doorway floor stairs"),
    ],
)
def test_detect_finds_the_cell_and_the_roles(kind, cell, roles):
    kit = KITS[kind]()
    found = detected(kit)
    assert (found.level, found.cell.size, found.aside, found.notes) == ("ROOMS", cell, {}, [])
    assert [found.tags[name]["wfc_role"] for name in kit] == ["prop"] * 8 + roles.split()
    stands = [found.tags[name]["wfc_stands"] for name in list(kit)[:8]]
    assert stands == ["against"] * 4 + ["middle", "seat", "table", "hung"]
    assert measure_wall(Seated.of("", kit["Wall" if kind == "skin" else "wall"])).stands == kind


def test_numbered_pieces_are_told_by_their_shapes():
    kit = on_edges()
    named, numbered = detected(kit), detected({f"piece_{n:02}": each for n, each in enumerate(kit.values())})
    assert (numbered.level, numbered.cell) == ("ROOMS", named.cell)
    assert [numbered.tags[f"piece_{n:02}"]["wfc_role"] for n in range(len(kit))] == [
        named.tags[name]["wfc_role"] for name in kit
    ]


def test_panels_are_stacked_up_to_the_doorway():
    kit = {name: each for name, each in on_edges().items() if not name.startswith("wall_") or "doorway" in name}
    level = level_of(kit | {"wall": box_kits.box((0, 1.25), (-0.15, 0.15), (-0.6, 0.6))})
    assert level.space.size == (2.5, 2.5, 2.4)
    heights = Counter(
        round(float(matrix[2, 3]), 1) for name, _, _, matrix in built(level, solved(level)) if name == "wall"
    )
    assert set(heights) == {0.6, 1.8}
    assert heights[0.6] == heights[1.8]


def test_a_kit_of_tiles_is_not_taken_for_rooms():
    assert detected(box_kits.town()).level != "ROOMS"


def test_the_users_tags_stay_and_are_obeyed():
    own = {"wall_wood": {"wfc_weight": 0}, "crate": {"wfc_rooms": " Vault,SHRINE "}}
    assert "wfc_weight" not in detected(on_edges(), own=own).tags["wall_wood"]
    level = level_of(on_edges(), own)
    assert level.pieces.tags["crate"].piece["rooms"] == ("vault", "shrine")
    assert "wall_wood" not in {name for name, *_ in built(level, solved(level))}
    with pytest.raises(InputError, match=r"crate.*wfc_rooms.*Did you mean 'vault'"):
        level_of(on_edges(), {"crate": {"wfc_rooms": "valt"}})


@BOTH_PLANS
@pytest.mark.parametrize("size", [(10, 9, 3), (24, 6, 1)])
def test_every_cell_is_reached_from_one_entrance(kind, size):
    for seed in range(2):
        plan = assert_is_one_place(rooms(kind), solved(rooms(kind), size, seed))
        assert plan.floor.any(axis=(0, 1)).all()


@BOTH_PLANS
@pytest.mark.parametrize("size", [(1, 1, 1), (2, 5, 2), (4, 4, 1), (5, 5, 2)])
def test_a_tiny_grid_is_no_fault(kind, size):
    plan = rooms(kind).floor_plan(cells := solved(rooms(kind), size))
    assert len(np.unique(plan.regions()[plan.use > 0])) <= 1
    assert bool(built(rooms(kind), cells)) == plan.floor.any()


def test_the_options_do_what_they_say():
    def measures(**options):
        level = rooms("edge", **options)
        plan = level.floor_plan(solved(level, (20, 20, 1)))
        count = len(np.unique(plan.rooms()[plan.use >= FIRST_ROOM]))
        spaces = len(np.unique(plan.rooms()[plan.use > 0]))
        return (
            (plan.use >= FIRST_ROOM).sum() / count,
            (plan.use == CORRIDOR).sum() / plan.floor.sum(),
            (plan.door >= 0).sum() - spaces,
        )

    assert 2 * measures(room_size=3)[0] < measures(room_size=6)[0]
    assert [measures(corridors=each)[1] for each in (0, 0.15, 0.3)] == pytest.approx([0, 0.15, 0.3], abs=0.05)
    assert measures(loops=0)[2] == 0 < measures(loops=0.2)[2] < measures(loops=0.6)[2]


@BOTH_PLANS
def test_a_blockout_gives_the_rooms(kind):
    filled = np.zeros((16, 16, 1), bool)
    filled[1:5, 1:5] = filled[9:14, 2:6] = filled[3:8, 10:14] = True
    plan = assert_is_one_place(rooms(kind), solved(rooms(kind), filled.shape, mass=Mass.of_cells(filled)))
    assert (plan.use[filled] >= FIRST_ROOM).all()
    assert (plan.use[~filled & (plan.door < 0)] <= CORRIDOR).all()
    assert len(np.unique(plan.rooms()[filled])) == 3


@BOTH_PLANS
def test_a_painted_plan_is_followed_and_gets_its_doors(kind):
    rows = [
        "............",
        ".rrr....vvv.",
        ".rrrrrrrvvv.",
        ".rrr....vvv.",
        "............",
        "..rrrr......",
        "..rrrr......",
        "............",
    ]
    labels = np.array([[".rv".index(letter) for letter in row] for row in rows])[..., None]
    level = rooms(kind)
    likes = np.array([level.tiles.select(wish) for wish in ("outside", "room*", "room_vault")])
    cells = solved(level, labels.shape, given=[Guide("the picture", labels, likes)])
    plan = assert_is_one_place(level, cells)
    assert plan.floor[labels > 0].all()
    assert plan.floor[labels == 0].sum() <= 3
    assert likes[2][cells][(labels == 2) & (plan.door < 0)].all()


@BOTH_PLANS
def test_sculpting_adds_a_room_and_changes_little_else(kind):
    level, size = rooms(kind), (16, 16, 2)
    before = solved(level, size, seed=1)
    empty = np.argwhere(level.floor_plan(before).use[1:-1, 1:-1, 1] == 0) + 1
    dab = np.zeros(size, bool)
    dab[(*empty[len(empty) // 2], 1)] = True
    after = solved(level, size, seed=1, mass=Mass.of_cells(dab, dab))
    assert assert_is_one_place(level, after).floor[dab].all()
    assert (after != before).sum() < 20
    dab[:] = False
    dab[6:9, 6:9, 0] = True
    carved = solved(level, size, seed=1, mass=Mass.of_cells(dab & False, dab))
    assert assert_is_one_place(level, carved).floor[dab].sum() <= 3


@BOTH_PLANS
def test_anchors_pin_a_door_a_room_and_stairs(kind):
    level, doorway = rooms(kind), "wall_doorway" if kind == "edge" else "wall-opening"
    pins = {(6, 6, 0): doorway + "!90", (11, 3, 0): "room_vault", (3, 11, 0): "stairs", (10, 10, 1): "door"}
    cells = solved(level, (14, 14, 2), 0, [anchor(level.tiles, cell, tile) for cell, tile in pins.items()])
    plan = assert_is_one_place(level, cells)
    assert plan.rooms()[5, 6, 0] != plan.rooms()[7, 6, 0]
    assert (plan.rooms() == plan.rooms()[11, 3, 0]).sum() >= 4
    assert {(doorway, (6, 6, 0)), ("stairs", (3, 11, 0))} <= {(name, cell) for name, _, cell, _ in built(level, cells)}


@BOTH_PLANS
def test_a_reroll_redoes_a_wing_and_leaves_the_far_rooms_alone(kind):
    level, size, seed = rooms(kind), (20, 10, 2), 1
    before = solved(level, size, seed)
    kept = before.copy()
    kept[13:] = -1
    after = solved(level, size, seed + 50, [Kept("the rest", kept)])
    assert_is_one_place(level, after)
    assert (after[:13] == before[:13]).all() and (after[13:] != before[13:]).any()

    def far(cells):
        return sorted(
            (name, matrix.tobytes())
            for name, role, cell, matrix in built(level, cells, seed)
            if cell[0] < 4 and role != "marker"
        )

    assert far(before) == far(after)


@BOTH_PLANS
def test_a_fill_shape_is_kept_to(kind):
    x, y, _ = np.indices((17, 17, 1))
    mask = np.hypot(x - 8, y - 8) < 8.4
    assert not assert_is_one_place(rooms(kind), solved(rooms(kind), mask.shape, mask=mask)).use[~mask].any()


@BOTH_PLANS
@pytest.mark.parametrize("codes", ["0001 0011, 0101;0111", "0003 0033 0303 0012 0102 0120"])
def test_geomorph_codes_give_the_plan(kind, codes):
    level = rooms(kind, codes=codes)
    pitch = 7 if "3" in codes else 5
    plan = assert_is_one_place(level, solved(level, (3 * pitch, 3 * pitch, 1)))
    # Only ports cross from one geomorph to the next, and they meet.
    assert 0 < plan.floor[pitch - 1].sum() <= 6
    assert (plan.floor[pitch - 1] == plan.floor[pitch]).all()


def test_bad_codes_are_named():
    with pytest.raises(InputError, match=r"Geomorphs.*00110"):
        rooms("edge", codes="00110")
    with pytest.raises(InputError, match="no sealed, connected map"):
        solved(rooms("edge", codes="1111"))


@pytest.mark.parametrize("role", ["floor", "wall", "doorway", "stairs"])
def test_what_a_kit_lacks_is_said_and_done_without(role):
    kit = on_edges()
    tags = detected(kit).tags
    level = level_of({name: each for name, each in kit.items() if tags[name]["wfc_role"] != role})
    assert [note.text for note in level.notes if f"no {role}" in note.text]
    roles = {each for _, each, _, _ in built(level, solved(level, (10, 10, 2)))}
    assert roles >= {"floor", "wall", "stairs", "marker"}


def test_a_room_keeps_to_one_family_and_one_floor():
    level = rooms("edge")
    cells = solved(level, (16, 16, 1))
    numbers, floors = level.floor_plan(cells).rooms(), {}
    for name, role, cell, _ in built(level, cells):
        if role == "floor":
            floors.setdefault(numbers[cell], []).append(name)
    assert {frozenset(each) for each in floors.values()} == {frozenset(["floor"]), frozenset(["floor_wood_small"])}
    for number, names in floors.items():
        assert len(names) == (numbers == number).sum() * (4 if "small" in names[0] else 1)


def test_ceilings_and_doors_can_be_switched():
    def counts(**options):
        level = rooms("edge", **options)
        cells = solved(level)
        return Counter(role for _, role, _, _ in built(level, cells)), level.floor_plan(cells).floor.sum()

    (usual, _), (closed, area) = counts(), counts(ceilings=True, doors="NONE")
    assert (usual["ceiling"], usual["door"]) == (0, usual["doorway"])
    assert (closed["ceiling"], closed["door"]) == (area, 0)


@pytest.mark.parametrize("seed", range(6))
def test_no_gap_has_rooms_all_round_it(seed):
    level = rooms("edge")
    floors = {cell[:2] for _, role, cell, _ in built(level, solved(level, (16, 16, 1), seed)) if role == "floor"}
    gaps, open_air = set(product(range(-1, 17), repeat=2)) - floors, [(-1, -1)]
    for x, y in open_air:
        open_air += (found := gaps & set(product((x - 1, x, x + 1), (y - 1, y, y + 1))))
        gaps -= found
    assert not gaps


def test_characters_stand_in_the_rooms_that_suit_them():
    figure = box_kits.box((-0.3, 0.3), (-0.15, 0.15), (0, 1.4))
    kit = KITS["edge"]() | {"character_orc": figure, "character_human": figure}
    assert "vault" in detected(kit).tags["character_orc"]["wfc_rooms"]
    level = level_of(kit)
    cells = solved(level, (16, 16, 1))
    numbers, met = level.floor_plan(cells).rooms(), {}
    for name, _, cell, _ in built(level, cells):
        if "character" in name:
            met.setdefault(numbers[cell], []).append(name)
    assert {frozenset(names) for names in met.values()} == {frozenset([name]) for name in list(kit)[-2:]}
    assert max(map(len, met.values())) <= 3


def test_a_half_solved_plan_can_be_shown():
    level = rooms("skin")
    cells = solved(level, (10, 10, 2))
    cells[np.random.default_rng(0).random(cells.shape) < 0.5] = -1
    assert {role for _, role, _, _ in built(level, cells)} >= {"floor", "wall"}
