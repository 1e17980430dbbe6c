"""Installs the engine as its users do, from its wheel and from a git URL, and runs it outside the checkout."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_TILES = {"lawn": {"wfc_sides": "grass"}, "road": {"wfc_sides": "road grass road grass"}}
_QUIET = ("--quiet", "--disable-pip-version-check")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        pip, url = (scripts / "python", "-m", "pip"), f"git+{ROOT.as_uri()}"
        (folder / "tiles.json").write_text(json.dumps(_TILES))
        _output(folder, sys.executable, "-m", "venv", "venv")
        _output(folder, *pip, "wheel", *_QUIET, "--no-deps", url)
        for source in (next(folder.glob("*.whl")).name, url):
            _output(folder, *pip, "install", *_QUIET, source)
            installed = {line.partition("=")[0].split()[0] for line in _output(folder, *pip, "freeze").splitlines()}
            result = json.loads(_output(folder, scripts / "wfc", "generate", "tiles.json", "--out", "-"))
            if {name.replace("_", "-") for name in installed} != {"numpy", "wfc-engine"} or len(result["cells"]) != 10:
                raise SystemExit(f"From {source}, {installed} were installed, and gave {result}.")
            _output(folder, *pip, "uninstall", *_QUIET, "--yes", "wfc-engine")
            print(f"wfc runs with numpy alone, from {source}")


def _output(folder: Path, *command: str | Path) -> str:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout


if __name__ == "__main__":
    main()
