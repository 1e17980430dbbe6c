"""The `wfc` command."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from wfc_engine import read_samples
from wfc_engine.cli import commands, main

RUNGS = ["deep", "water", "sand", "grass"]
LADDER = {name: {"wfc_neighbors": ", ".join(RUNGS[max(n - 1, 0) : n + 2])} for n, name in enumerate(RUNGS)}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ladder.json").write_text(json.dumps({"rotations": 1, "tiles": LADDER}))
    Path("stripes.csv").write_text("#ff0000,#00ff00,#0000ff\n" * 3)


def wfc(line):
    return main(line.split())


def test_every_format_holds_the_same_grid(capsys):
    for suffix in ("json", "csv", "npy", "png", "vox"):
        arguments = f"generate ladder.json --size 7 5 1 --seed 3 --anchor 0 4 0 grass --out new/map.{suffix}"
        assert main(arguments.split()) == 0
    assert capsys.readouterr().out == ""
    result, numbers = json.loads(Path("new/map.json").read_text()), np.load("new/map.npy")
    assert result["cells"] == numbers.tolist()
    cells = np.array([RUNGS.index(variant["tile"]) for variant in result["variants"]])[numbers]
    assert cells[0, 4, 0] == 3
    assert max(np.abs(np.diff(cells, axis=axis)).max() for axis in (0, 1)) == 1
    rows = list(csv.reader(Path("new/map.csv").read_text().splitlines()))
    assert rows == [[RUNGS[n] for n in row] for row in cells[:, ::-1, 0].T]
    for suffix in ("png", "vox"):
        colours = read_samples(f"new/map.{suffix}")[0].cells
        assert len(set(zip(cells.ravel(), colours.ravel(), strict=True))) == len(np.unique(cells)) == colours.max() + 1


@pytest.mark.parametrize("model", ["", "--n 2"])
def test_a_sample_is_learned_from(model):
    assert (
        main(f"generate stripes.csv {model} --wrap-samples x --size 9 4 1 --border=-x=#00ff00 --out a.png".split()) == 0
    )
    sample = read_samples("a.png")[0]
    assert [sample.names[n] for n in sample.cells[:, 2, 0]] == ["#00ff00", "#0000ff", "#ff0000"] * 3


def test_data_and_messages_keep_to_their_streams():
    command = [sys.executable, "-m", "wfc_engine", "generate", str(Path("ladder.json").absolute()), "--out", "-"]
    run = subprocess.run(command, cwd=Path(__file__).resolve().parents[2], capture_output=True, text=True)
    assert (run.returncode, run.stderr, json.loads(run.stdout)["size"]) == (0, "", [10, 10, 1])


def test_a_batch_reads_once_goes_on_and_skips(capsys, monkeypatch):
    reads, read_task = [], commands.read_task
    monkeypatch.setattr(commands, "read_task", lambda options: reads.append(1) or read_task(options))
    Path("{a}_002.npy").write_text("theirs")
    Path("{a}_003.npy").mkdir()
    assert wfc("generate ladder.json --seeds 1..3,7 --skip-existing --out {a}_{seed:03}.npy") == 2
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(line["seed"], line["status"]) for line in lines] == [
        (1, "done"),
        (2, "skipped"),
        (3, "error"),
        (7, "done"),
    ]
    assert (reads, lines[3]["files"], Path("{a}_002.npy").read_text()) == ([1], ["{a}_007.npy"], "theirs")
    assert wfc("generate ladder.json --seed 7 --out alone.npy --out {seed}/alone.npy") == 0
    assert Path("alone.npy").read_bytes() == Path("7/alone.npy").read_bytes() == Path("{a}_007.npy").read_bytes()
    assert Path("alone.npy").read_bytes() != Path("{a}_001.npy").read_bytes()


def test_a_batch_reports_seeds_that_ran_out_of_time(capsys):
    assert wfc("generate ladder.json --size 900 900 1 --time-limit 1e-6 --seeds 1-2 --out {seed}.npy") == 4
    assert [json.loads(line)["status"] for line in capsys.readouterr().out.splitlines()] == ["gave_up"] * 2


def test_set_takes_a_generators_words():
    assert wfc("generate ladder.json --set size=6,4,1 --set Periodic=xy --set seed=5 --out a.json") == 0
    assert wfc("generate ladder.json --size 6 4 1 --wrap xy --seed 5 --out b.json") == 0
    assert Path("a.json").read_text() == Path("b.json").read_text()


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["generate", "ladder.json", "--out", "a.npy"])
    assert "#] 100%" in capsys.readouterr().err


def test_check_sees_constraints(capsys):
    counts = [{"type": "count", "tiles": name, "least": "60%"} for name in ("deep", "sand")]
    Path("tight.json").write_text(json.dumps({"tiles": LADDER, "constraints": counts}))
    assert wfc("check tight.json") == 3
    assert "Count (deep" in capsys.readouterr().out


def test_check_lists_findings(capsys):
    Path("bad.json").write_text(
        json.dumps({"lawn": {"wfc_sides": "grass"}, "pier": {"wfc_sides": "grass sea> grass grass"}})
    )
    assert main(["check", "bad.json"]) == 0
    assert "pier: the socket 'sea>'" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("ladder.json --anchor 0 0 0 deep --anchor 1 0 0 grass", 3, "deep at (0, 0, 0)"),
        ("stripes.csv --size 9 9 1", 3, "no answer"),
        ("ladder.json --size 900 900 1 --time-limit 0.000001", 4, "No answer was found"),
        ("ladders.json", 2, "Did you mean 'ladder.json'"),
        ("ladder.json --n 3", 2, "--n is for samples"),
        ("ladder.json --size 2 2 2", 2, "one layer"),
        ("ladder.json --size 9000 9000 9", 2, "past the limit"),
        ("ladder.json --border up=deep", 2, "not a side"),
        ("ladder.json --border top=dep", 2, "Did you mean 'deep'"),
        ("ladder.json --anchor 0 0 7 deep", 2, "no cell"),
        ("stripes.csv --rotations 3", 2, "1, 2 or 4"),
        ("ladder.json --seeds 1..2", 2, "old_{seed}.csv"),
        ("ladder.json --seeds 9..2", 2, "Write 2..9"),
        ("ladder.json --seeds some", 2, "1..100"),
        ("ladder.json --set sise=1,1,1", 2, "Did you mean 'size'"),
        ("ladder.json --set order=quick", 2, "sweep"),
        ("old.csv", 2, "would be lost"),
        ("photo.jpg", 2, ".png"),
    ],
)
def test_a_failure_has_its_status_and_leaves_the_old_file(arguments, status, words, capsys):
    Path("old.csv").write_text("old")
    assert main(["generate", *arguments.split(), "--out", "old.csv"]) == status
    out, err = capsys.readouterr()
    assert (out, Path("old.csv").read_text()) == ("", "old")
    assert words in err


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize(
    ("size", "words"), [("0 1 1", "whole number"), ("99999 99999 99", "past the limit"), ("4096 4096 1", "memory")]
)
def test_a_size_that_cannot_be_is_refused_under_a_cap_on_memory(size, words):
    script = """
import resource, sys
from wfc_engine.cli import main
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**25,) * 2)
sys.exit(main())
"""
    files = [Path(name).absolute() for name in ("ladder.json", "a.npy")]
    command = [sys.executable, "-c", script, "generate", files[0], "--out", files[1], "--size", *size.split()]
    run = subprocess.run(command, cwd=Path(__file__).resolve().parents[2], capture_output=True, text=True, timeout=60)
    assert (run.returncode, words in run.stderr, "Traceback" in run.stderr) == (2, True, False)


def test_png_without_pillow_says_what_to_install(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    assert main(["generate", "ladder.json", "--out", "a.png"]) == 2
    assert "pip install pillow" in capsys.readouterr().err


def test_the_best_of_some_seeds_is_written_and_counted(capsys):
    assert wfc("generate ladder.json --seeds 1..8 --out all_{seed}.csv") == 0
    deep = {seed: Path(f"all_{seed}.csv").read_text().count("deep") for seed in range(1, 9)}
    for measure, pick in (("most:deep", max), ("Fewest=deep", min)):
        capsys.readouterr()
        assert wfc(f"generate ladder.json --seeds 1..8 --best {measure} --counts --out best.csv") == 0
        assert Path("best.csv").read_text() == Path(f"all_{pick(deep, key=deep.get)}.csv").read_text()
        assert f"{pick(deep.values())}  deep" in capsys.readouterr().err
    for wrong, words in (
        ("--best variety", "--seeds"),
        ("--seeds 1..2 --best mots", "'most'"),
        ("--seeds 1..2 --best longest", "two places"),
    ):
        assert wfc(f"generate ladder.json {wrong} --out best.csv") == 2
        assert words in capsys.readouterr().err


def test_the_longest_route_is_chosen():
    route = {"type": "route length", "tiles": "deep, water", "cells": [[0, 0, 0], [9, 0, 0]], "least": 9}
    Path("maze.json").write_text(json.dumps({"rotations": 1, "tiles": LADDER, "constraints": [route]}))
    seeds = []
    for measure in ("longest", "shortest"):
        assert wfc(f"generate maze.json --seeds 1..12 --best {measure} --out best.json") == 0
        seeds.append(json.loads(Path("best.json").read_text())["seed"])
    assert seeds[0] != seeds[1]
