"""Endless worlds, and the command that writes them."""

import itertools
import json
import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from wfc_engine import (
    Border,
    Connected,
    Demand,
    GaveUp,
    Grid,
    HeightRange,
    InputError,
    LongestRun,
    Noise,
    Proximity,
    Rules,
    Separation,
    TileSet,
    Unsatisfiable,
    World,
    anchor,
    borders,
    read_tiles,
    solve,
)
from wfc_engine.cli import main
from wfc_engine.formats.world_store import WorldStore

from . import rule_tables as tables
from .reference import STEPS, stepped

pytestmark = pytest.mark.slow

RUNGS = ("deep", "water", "sand", "grass", "forest")
LADDER = {name: {"wfc_neighbors": ", ".join(RUNGS[max(n - 1, 0) : n + 2])} for n, name in enumerate(RUNGS)}


def fits(allowed, cells):
    pairs = (np.moveaxis(cells, axis, 0) for axis in range(3))
    return all(table[each[:-1], each[1:]].all() for table, each in zip(allowed, pairs, strict=True))


@pytest.mark.parametrize("table", [tables.ladder, tables.pipes, lambda: tables.cliffs()[0]])
def test_a_region_is_valid_and_the_same_however_it_is_asked_for(table):
    allowed, (x, y) = table(), (-(10**9) - 30, 10**9)
    whole = World(Rules(allowed), seed=3).region((x, y), (90, 70))
    assert fits(allowed, whole) and len(np.unique(whole)) > 2
    other = World(Rules(allowed), seed=3)
    other.region((0, 0), (40, 40))
    for dx, dy, width, depth in ((60, 50, 30, 20), (0, 0, 1, 1), (17, 3, 41, 60)):
        part = pickle.loads(pickle.dumps(other)) if dx == 17 else other
        assert np.array_equal(part.region((x + dx, y + dy), (width, depth)), whole[dx : dx + width, dy : dy + depth])
    assert (World(Rules(allowed), seed=4).region((x, y), (90, 70)) != whole).mean() > 0.2


def test_no_repeat_and_no_lattice_shows_and_the_variety_is_a_finite_solves():
    rules = Rules(tables.pipes())
    cells, finite = World(rules).region((0, 0), (330, 330))[:, :, 0], solve(rules, Grid((330, 330, 1))).cells
    shares = [np.bincount(each.ravel()) / each.size for each in (cells, finite)]
    assert np.abs(shares[0] - shares[1]).max() < 0.02
    by_chance = (shares[0] ** 2).sum()
    assert max((cells[lag:] == cells[:-lag]).mean() for lag in range(8, 270)) < by_chance + 0.03
    assert np.abs((cells == 0).mean(axis=1) - shares[0][0]).max() < 0.15


@pytest.mark.parametrize("cell", ["hex_flat", "hex_pointy"])
def test_hexagons_fit_across_every_seam(cell):
    cells = World(Rules(tables.ladder(axes=4)), cell=cell).region((-140, -20), (170, 44))
    steps = [step for step in STEPS[cell] if not step[-1]]
    pairs = (
        (at, stepped(cell, at, step)) for at in itertools.product(range(1, 169), range(1, 43), [0]) for step in steps
    )
    assert max(abs(int(cells[a]) - int(cells[tuple(b)])) for a, b in pairs) == 1


def test_big_tiles_are_whole_across_seams():
    kit = TileSet({"hall": {"wfc_span": "3 2 1", "wfc_sides": "a"}, "yard": {"wfc_sides": "a"}})
    cells = World(kit.rules).region((-100, -100), (200, 200))
    assert fits(kit.rules.allowed, cells) and 0.2 < kit.select("hall")[cells].mean() < 1


def test_layers_come_as_flags_or_as_borders():
    kit = TileSet(LADDER)
    flags = np.array([kit.select("deep"), *[np.ones(len(kit.variants), bool)] * 3])
    by_border = borders(kit, Grid((5, 5, 4)), {"bottom": Border(tiles="deep")})
    for candidates in (flags, by_border):
        cells = World(kit.rules, 4, candidates=candidates).region((5, 5), (30, 30))
        assert kit.select("deep")[cells[:, :, 0]].all() and not kit.select("deep")[cells[:, :, 3]].all()
    with pytest.raises(InputError, match=r"no sides, so the -X border"):
        World(kit.rules, candidates=borders(kit, Grid((5, 5, 1)), {"-x": Border(tiles="deep")}))


def test_anchors_hold_anywhere_and_let_in_a_tile_of_weight_0_only_there():
    kit = TileSet({**LADDER, "forest": {**LADDER["forest"], "wfc_weight": 0}})
    places = [(x, y, 0) for x in range(-128, 1, 32) for y in (0, 64, 128)]
    world = World(kit.rules, candidates=[anchor(kit, place, "forest") for place in places])
    found = np.argwhere(kit.select("forest")[world.region((-140, -10), (160, 150))]) + np.array([-140, -10, 0])
    assert sorted(map(tuple, found.tolist())) == places


def test_anchors_that_clash_are_named_where_they_are_asked_for():
    kit = TileSet(LADDER)
    world = World(kit.rules, candidates=[anchor(kit, (9, 9, 0), "deep"), anchor(kit, (10, 9, 0), "forest")])
    assert world.region((30, 30), (4, 4)).shape == (4, 4, 1)
    with pytest.raises(GaveUp, match="keep the anchor"):
        world.region((0, 0), (20, 20))


def test_noise_makes_seas_of_the_share_that_is_asked_for():
    kit = TileSet(LADDER)
    world = World(kit.rules, candidates=[Noise("sea", kit.select("deep"), size=12, share=0.5)])
    sea = kit.select("deep")[world.region((10**9, 0), (140, 140))]
    assert 0.35 < sea.mean() < 0.6 and (sea[1:] == sea[:-1]).mean() > 0.9


def test_local_constraints_hold_everywhere():
    kit = TileSet({name: {"wfc_sides": "a", "wfc_weight": weight} for name, weight in
                   (("lawn", 20), ("house", 2), ("well", 0.3), ("tower", 1), ("cloud", 1))})  # fmt: skip
    promises = [
        Separation("tower", 4),
        Proximity("house", 3, others="well"),
        LongestRun("lawn", 5, along="x"),
        HeightRange("cloud", lowest=1),
    ]
    cells = World(kit.rules, constraints=promises).region((-30, -30), (70, 70))[:, :, 0]
    towers, houses, wells = (np.argwhere(kit.select(name)[cells]) for name in ("tower", "house", "well"))
    assert min(len(towers), len(houses)) > 50 and not kit.select("cloud")[cells].any()
    assert np.sort(np.abs(towers[:, None] - towers).sum(axis=2), axis=1)[:, 1].min() >= 4
    inner = houses[((houses >= 3) & (houses < 67)).all(axis=1)]
    assert np.abs(inner[:, None] - wells).sum(axis=2).min(axis=1).max() <= 3
    assert not np.lib.stride_tricks.sliding_window_view(kit.select("lawn")[cells], 6, axis=0).all(axis=2).any()


def test_what_cannot_be_endless_is_explained():
    with pytest.raises(InputError, match=r"Connected.*whole map"):
        World(Rules(tables.ladder()), constraints=[Connected([1])])
    rising = np.array([np.eye(4, k=1, dtype=bool), *[np.ones((4, 4), bool)] * 2])
    with pytest.raises(Unsatisfiable, match="cannot fill an endless plane"):
        World(Rules(rising))
    round_and_round = np.array([np.roll(np.eye(13, dtype=bool), 1, axis=1), *[np.eye(13, dtype=bool)] * 2])
    with pytest.raises(GaveUp, match="background that repeats"):
        World(Rules(round_and_round))
    with pytest.raises(InputError, match="layers are 0 to 0"):
        World(Rules(tables.ladder()), candidates=[Demand("the flag", (0, 0, 1), np.ones(5, bool))])


def test_the_dask_array_is_the_region():
    world = World(Rules(tables.pipes()))
    lazy = world.to_dask((-9, 4), (10**4, 20))
    assert lazy.shape == (10**4, 20, 1)
    edge = lazy.chunks[0][0]
    assert np.array_equal(lazy[edge - 5 : edge + 5].compute(), world.region((edge - 14, 4), (10, 20)))


@pytest.fixture
def ladder_file(tmp_path):
    (path := tmp_path / "tiles.json").write_text(json.dumps(LADDER))
    return path


def test_a_store_reads_as_zarr_and_is_never_mixed(ladder_file, tmp_path, capsys):
    import zarr

    out = tmp_path / "map.zarr"
    words = ["world", str(ladder_file), "--from", "-40", "7", "--size", "50", "30", "--out", str(out)]
    assert main(words) == 0
    expected = World(read_tiles(ladder_file).rules).region((-40, 7), (50, 30))
    assert np.array_equal(zarr.open(str(out), mode="r")[:], expected)
    assert np.array_equal(WorldStore(out).region((-30, 9), (5, 5)), expected[10:15, 2:7])
    before = {file.name: file.read_bytes() for file in out.iterdir()}
    for more, cause in ((["--seed", "1"], "another seed"), (["--noise", "deep", "9", "0.3"], "other rules")):
        assert main([*words, *more]) == 2 and cause in capsys.readouterr().err
    assert {file.name: file.read_bytes() for file in out.iterdir()} == before
    (out / ".zattrs").write_text(json.dumps({**json.loads(before[".zattrs"]), "release": "0.0.1"}))
    assert main(words) == 2 and "another release" in capsys.readouterr().err
    (out / "0.0.0").write_bytes(before["0.0.0"][:50])
    with pytest.raises(InputError, match="damaged"):
        WorldStore(out).region((-30, 9), (5, 5))


@pytest.mark.skipif(sys.platform == "win32", reason="it kills with a signal")
def test_a_killed_worker_and_a_killed_command_lose_no_chunk(ladder_file, tmp_path):
    from distributed import Client, LocalCluster

    out, size = tmp_path / "map.zarr", (2048 * 9, 3)

    def written():
        return {file.name: file.stat().st_ino for file in out.glob("*.0")}

    def wait_for(count):
        while len(written()) < count:
            assert run.poll() is None
            time.sleep(0.005)

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster) as client:
        words = ["world", ladder_file, "--size", *size, "--out", out, "--scheduler", cluster.scheduler_address]
        command, root = [sys.executable, "-m", "wfc_engine", *map(str, words)], Path(__file__).parents[2]
        run = subprocess.Popen(command, cwd=root, stderr=subprocess.DEVNULL)
        wait_for(1)
        os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
        wait_for(4)
        run.kill()
        run.wait()
        kept = written()
        assert len(kept) < 9
        assert subprocess.run(command, cwd=root, stderr=subprocess.DEVNULL).returncode == 0
    assert kept.items() <= written().items()
    assert np.array_equal(
        WorldStore(out).region((0, 0), size), World(read_tiles(ladder_file).rules).region((0, 0), size)
    )
