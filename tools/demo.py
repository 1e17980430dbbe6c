"""Generates the castle from the installed zip, and saves it in the folder named on the command line."""

from __future__ import annotations

import importlib
import sys
from pathlib import Path

from . import sandbox

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    headless = importlib.import_module(f"{sandbox.install()}.cli")
    outputs = ["--out", str(folder / "castle.blend"), "--render", str(folder / "castle.png")]
    sandbox.leave(headless.main(["--example", "CASTLE", *outputs]))
