import itertools
import random

import numpy as np
import pytest

from wfc_engine import InputError, Rotation, TileRotation, TileRotationBuilder

from .matrices import drawn_and_matrix, key, looks_alike, matrix, moves, suffix

AS_DRAWN = key(np.eye(2))


@pytest.mark.parametrize("turns", [4, 6])
def test_rotations_compose_as_matrices_do(turns):
    for first, second in itertools.product(moves(turns), repeat=2):
        assert key(Rotation(*first).then(Rotation(*second)).matrix()) == key(matrix(*second) @ matrix(*first))
    for move in moves(turns):
        assert key(Rotation(*move).inverse().matrix() @ matrix(*move)) == AS_DRAWN
        assert Rotation.parse(suffix(*move)) == Rotation(*move)
        assert str(Rotation(*move)) == suffix(*move)


def test_conventions():
    assert key(Rotation(90).matrix() @ [0, 1]) == key([1, 0])
    assert key(Rotation(0, True).matrix() @ [1, 2]) == key([-1, 2])
    assert key(Rotation(180, True).matrix() @ [1, 2]) == key([1, -2])
    assert {Rotation(-90), Rotation(270.0), Rotation(np.int64(630))} == {Rotation(270)}


def random_facts(dice, turns):
    """Up to four tiles, and declarations that are as likely to be mirrored as not."""
    tiles = list("abcd"[: dice.randint(1, 4)])
    facts = [(dice.choice(tiles), dice.choice(moves(turns)), dice.choice(tiles)) for _ in range(dice.randint(0, 5))]
    return tiles, facts


def built(facts, *arguments):
    builder = TileRotationBuilder(*arguments)
    for source, move, target in facts:
        builder.add(source, Rotation(*move), target)
    return builder.build()


def has_twins(tiles, facts, turns):
    looks = looks_alike(tiles, facts, turns)
    return len({looks[tile, AS_DRAWN] for tile in tiles}) < len(tiles)


@pytest.mark.parametrize(("sides", "groups"), [(4, (1, 2, 4)), (6, (1, 2, 3, 6))])
def test_random_families_agree_with_matrices(sides, groups):
    dice, conflicts = random.Random(sides), 0
    for _ in range(500):
        tiles, facts = random_facts(dice, sides)
        turns, mirror = dice.choice(groups), dice.random() < 0.7
        treatment = dice.choice(["generated", "generated", "unchanged", "missing"])
        if has_twins(tiles, facts, sides):
            conflicts += 1
            with pytest.raises(InputError) as raised:
                built(facts, turns, mirror, treatment)
            named = {(a, g, b) for a, g, b in facts if f"'{a}' under {suffix(*g)} becomes '{b}'" in str(raised.value)}
            assert has_twins(tiles, named, sides)
            assert not any(has_twins(tiles, named - {fact}, sides) for fact in named)
            continue
        rotation, looks = built(facts, turns, mirror, treatment), looks_alike(tiles, facts, sides)
        best_names = {}
        for move in moves(turns, mirror) if treatment == "generated" else [(0, False)]:
            for tile in tiles:
                best_names.setdefault(looks[tile, key(matrix(*move))], tile + suffix(*move).replace("!0", ""))
        assert {variant.name for tile in tiles for variant in rotation.variants(tile)} == set(best_names.values())
        for name, move in itertools.product(best_names.values(), moves(turns, mirror)):
            tile, pose = drawn_and_matrix(name)
            expected = best_names.get(looks[tile, key(matrix(*move) @ pose)])
            assert rotation.rotate(name, Rotation(*move)) == (expected or {"unchanged": name}.get(treatment))
    assert 50 < conflicts < 300


@pytest.mark.parametrize(
    ("letters", "unchanged_by", "count", "mirrored"),
    [
        ("F none f NONE", "", 8, "t!x0"),
        ("N", "!180", 4, "t!x0"),
        ("cyclic Cyclic", "!90 !180 !270", 2, "t!x0"),
        ("T t", "!x0", 4, "t"),
        ("E", "!x180", 4, "t!180"),
        ("L", "!x90", 4, "t!270"),
        ("Q", "!x270", 4, "t!90"),
        ("I", "!180 !x0 !x180", 2, "t"),
        ("\\", "!180 !x90 !x270", 2, "t!90"),
        ("X full", "!90 !180 !270 !x0 !x90 !x180 !x270", 1, "t"),
    ],
)
def test_letters(letters, unchanged_by, count, mirrored):
    for letter in letters.split():
        builder = TileRotationBuilder(4, mirror=True, treatment="generated")
        builder.add_symmetry("t", letter)
        rotation = builder.build()
        results = {suffix(*move): rotation.rotate("t", Rotation(*move)) for move in moves(4)}
        assert [move for move, name in results.items() if name == "t"] == ["!0", *unchanged_by.split()]
        assert len(set(results.values())) == count
        assert results["!x0"] == mirrored


def test_a_family_with_its_own_treatment():
    builder = TileRotationBuilder(4, mirror=True, treatment="generated")
    builder.add_symmetry("tee", "T")
    builder.add("stairs", Rotation(180), "stairs_down")
    builder.set_treatment("stairs", " Missing")
    rotation = builder.build()
    assert rotation.rotate("tee", Rotation(90, mirror=True)) == "tee!90"
    assert rotation.rotate("stairs_down", Rotation(180)) == "stairs"
    assert rotation.rotate("stairs_down", Rotation(90)) is None
    builder.set_treatment("stairs_down", "unchanged")
    with pytest.raises(InputError, match=r"stairs_down.*wfc_treatment.*'stairs'"):
        builder.build()


def test_the_plain_rotation_leaves_tiles_unchanged():
    assert TileRotation(4, mirror=True).rotate("red", Rotation(90, True)) == "red"
    assert TileRotation(4).rotate(7, Rotation(90)) == 7


def test_generated_names_are_accepted_wherever_a_tile_is_named():
    builder = TileRotationBuilder(4, mirror=True, treatment="generated")
    builder.add("a!90", Rotation(0, True), "b!180")
    builder.add_symmetry("c!90", "T")
    builder.set_treatment("d!90", "missing")
    rotation = builder.build()
    assert rotation.rotate("a!90", Rotation(0, True)) == rotation.rotate("b", Rotation(180))
    assert rotation.rotate("c", Rotation(180, True)) == "c"
    assert rotation.rotate("d", Rotation(90)) is None
    assert rotation.rotate("e!90!x0", Rotation(0)) == "e!x270"
    assert rotation.rotate("e!90", Rotation(90)) == "e!180"


def test_a_drawn_name_may_look_generated():
    builder = TileRotationBuilder(4, treatment="generated")
    builder.add_drawn("a!90")
    rotation = builder.build()
    assert rotation.rotate("a", Rotation(90)) == '"a"!90'
    assert rotation.rotate('"a"!90', Rotation(90)) == "a!180"
    assert rotation.rotate("a!90", Rotation(90)) == "a!90!90"
    assert rotation.rotate("a!90!90", Rotation(270)) == "a!90"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Rotation(45), "multiple of 90"),
        (lambda: Rotation([90]), "multiple of 90"),
        (lambda: Rotation(float("nan")), "multiple of 90"),
        (lambda: Rotation.parse("!left"), "Write !90"),
        (lambda: TileRotation(5), "1, 2 or 4"),
        (lambda: TileRotation(4, treatment="genrated"), "Did you mean 'generated'"),
        (lambda: TileRotation(4).rotate("t", 90), r"Rotation\(90\)"),
        (lambda: TileRotation(2, treatment="generated").rotate("t", Rotation(90)), "outside the allowed"),
        (lambda: TileRotationBuilder(4).add_symmetry("t", "Z"), "Use one of F"),
        (lambda: TileRotationBuilder(6).add_symmetry("t", "T"), "!60: t"),
        (lambda: built([("a", (60, False), "b")], 4), "squares.*hexagons"),
    ],
)
def test_mistakes_say_what_to_use(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()
