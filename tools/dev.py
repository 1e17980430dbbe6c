#!/usr/bin/env python3
"""Runs the project's tasks, each after installing what it needs. It starts from Python 3.11 alone."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import build_addon  # noqa: E402
from tools import sandbox  # noqa: E402

VENVS = Path(os.environ.get("WFC_VENVS", ROOT / ".venvs"))
PYTEST = "pytest>=8,<10"
MAIN_PACKAGES = (
    "bpy==4.5.*",
    PYTEST,
    "pytest-xdist>=3,<4",
    "hypothesis>=6,<7",
    "pillow",
    "dask[array,distributed]",
    "zarr>=2.18,<3",
)
MARKED = ("-q", "blender_tests", "-m", "every_blender")
"""What runs on the other Blenders. Further arguments come after it, so `-m ""` runs all."""
# Pinned, since each release of these finds something new.
LINT_PACKAGES = (
    "ruff==0.17.8",
    "mypy==2.5.0",
    "fake-bpy-module==20261026",
    "numpy==1.26.4",
    "pillow",
    "import-linter==2.18",
)
LIBRARIES = {
    "libX11.so.6": "libx11-6",
    "libXrender.so.1": "libxrender1",
    "libXfixes.so.3": "libxfixes3",
    "libXi.so.6": "libxi6",
    "libXxf86vm.so.1": "libxxf86vm1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libSM.so.6": "libsm6",
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libgomp.so.1": "libgomp1",
}
"""What the `bpy` wheels need on Linux, and the Debian package of each."""
DEBIAN_BLENDER = ("blender", "python3-numpy", "python3-pytest", "xvfb", "xauth", "libgl1-mesa-dri")


def demo(_: Sequence[str]) -> None:
    """build the zip, install it in a throw-away Blender, and save the castle in dist/ as a .blend and a PNG"""
    print(f"Built {build_addon.build()}")
    run(blender_venv("main", MAIN_PACKAGES), "-m", "tools.demo", ROOT / "dist")


def test(arguments: Sequence[str]) -> None:
    """run the engine's tests, and the add-on's on Blender 4.5"""
    run(blender_venv("main", MAIN_PACKAGES), "-m", "pytest", "-q", *arguments)


def quick(arguments: Sequence[str]) -> None:
    """run the engine's tests that are not marked slow, on every core"""
    test(["wfc_engine/tests", "-m", "not slow", "-n", "auto", *arguments])


def lint(_: Sequence[str]) -> None:
    """run ruff on all code, and mypy and import-linter on the source"""
    python = venv("lint", LINT_PACKAGES)
    run(python, "-m", "ruff", "check")
    run(python, "-m", "ruff", "format", "--check")
    run(python, "-m", "mypy")
    run(python.with_name("lint-imports"), "--no-cache", env={"PYTHONPATH": str(ROOT)})


def test_oldest(arguments: Sequence[str]) -> None:
    """run the add-on's marked tests on Blender 4.2, the oldest that takes it as an extension"""
    run(blender_venv("4.2", ("bpy==4.2.*", PYTEST)), "-m", "pytest", *MARKED, *arguments)


def test_newest(arguments: Sequence[str]) -> None:
    """run the add-on's marked tests on the newest Blender 5.x for which there is a Python here"""
    python = blender_venv("5", ("bpy==5.*", PYTEST), find_python("3.13") or sys.executable)
    run(python, "-m", "pytest", *MARKED, *arguments)


def test_debian(arguments: Sequence[str]) -> None:
    """run the add-on's marked tests in Debian's Blender, then click through its window under Xvfb"""
    inside = "import pytest, sys; sys.exit(pytest.main(sys.argv[sys.argv.index('--') + 1 :]))"
    tests = ("--background", "--python-exit-code", "1", "--python-expr", inside, "--", *MARKED)
    run_debian_blender(*tests, *arguments)
    click(())


def test_installs(_: Sequence[str]) -> None:
    """install the committed engine from its wheel and from a git URL, and run it with numpy alone"""
    run(sys.executable, "-m", "tools.installs")


def click(arguments: Sequence[str]) -> None:
    """only click through the window; screenshots go to dist/screenshots"""
    run_in_window("blender_tests/gui/main.py", arguments)


def bench(arguments: Sequence[str]) -> None:
    """run a module of benchmarks/, as in `bench blender` or `bench solver --order sweep`"""
    name, *rest = arguments or ["solver"]
    if name == "blender_window":
        run_in_window(f"benchmarks/{name}.py", rest)
    else:
        run(blender_venv("main", MAIN_PACKAGES), "-m", f"benchmarks.{name}", *rest)


def pictures(_: Sequence[str]) -> None:
    """make the pictures in docs/images from the product"""
    shutil.rmtree(ROOT / "dist/screenshots", ignore_errors=True)
    click(["film_", "one_click", "painting_anchors", "sample", "constraints", "variation"])
    for module in ("tools.pictures", "tools.letters_picture", "benchmarks.orders_picture"):
        run(blender_venv("main", MAIN_PACKAGES), "-m", module)


def keep_release(_: Sequence[str]) -> None:
    """save this version's .blend, tile set and result, which every later version must open"""
    run_debian_blender("--background", "--python-exit-code", "1", "--python", ROOT / "blender_tests/keep_release.py")


def run(*command: object, env: dict[str, str] | None = None) -> None:
    words = [str(word) for word in command]
    print("+", " ".join(words), flush=True)
    if status := subprocess.run(words, cwd=ROOT, env=os.environ | (env or {}), check=False, timeout=1800).returncode:
        raise SystemExit(status)


def run_debian_blender(*arguments: object, before: Sequence[str] = ()) -> None:
    apt_install([name for name in DEBIAN_BLENDER if not is_installed(name)])
    with tempfile.TemporaryDirectory() as home:
        # That Blender uses the first Python on the PATH, which must be Debian's.
        env = sandbox.environment(Path(home)) | {"PATH": "/usr/bin:/bin", "LIBGL_ALWAYS_SOFTWARE": "1"}
        run(*before, "/usr/bin/blender", "--factory-startup", "-noaudio", *arguments, env=env)


def run_in_window(script: str, arguments: Sequence[str]) -> None:
    window = ("--enable-event-simulate", "--window-geometry", "0", "0", "1400", "1000")
    screen = ("xvfb-run", "-a", "-s", "-screen 0 1400x1000x24")
    run_debian_blender(*window, "--python", ROOT / script, "--", *arguments, before=screen)


def venv(name: str, packages: Sequence[str], base: str = sys.executable) -> Path:
    folder = VENVS / name
    python, receipt = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), folder / "installed.txt"
    if not (python.exists() and receipt.exists() and receipt.read_text() == " ".join(packages)):
        run(base, "-m", "venv", "--clear", folder)
        run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages)
        receipt.write_text(" ".join(packages))
    return python


def blender_venv(name: str, packages: Sequence[str], base: str = sys.executable) -> Path:
    if base == sys.executable and sys.version_info[:2] != (3, 11):
        base = find_python("3.11") or sys.exit("Blender's wheels need Python 3.11. Run this with python3.11.")
    if sys.platform == "linux" and (ldconfig := shutil.which("ldconfig", path="/sbin:/usr/sbin:/usr/bin")):
        present = subprocess.run([ldconfig, "-p"], capture_output=True, text=True, check=False).stdout
        apt_install([package for library, package in LIBRARIES.items() if library not in present])
    return venv(name, packages, base)


def find_python(version: str) -> str | None:
    """One that really runs: pyenv leaves names on the PATH for versions that are not switched on."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    candidates = filter(None, [shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python")])
    working = (path for path in candidates if not subprocess.run([path, "-V"], capture_output=True).returncode)
    return next(map(str, working), None)


def is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return bool(shutil.which(query[0])) and subprocess.run(query, capture_output=True).stdout == b"installed"


def apt_install(packages: Sequence[str]) -> None:
    if not packages:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    may = not sudo or (shutil.which("sudo") and not subprocess.run([*sudo, "true"], capture_output=True).returncode)
    if not (may and shutil.which("apt-get")):
        raise SystemExit(
            f"Install these first, by their Debian and Ubuntu names:\n  apt-get install {' '.join(packages)}"
        )
    run(*sudo, "apt-get", "update", "-qq")
    install = ("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *packages)
    run(*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *install)


if __name__ == "__main__":
    checks = (demo, test, lint, test_installs, test_oldest, test_newest, test_debian)
    tasks = {task.__name__.replace("_", "-"): task for task in (*checks, quick, click, bench, pictures, keep_release)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"  {name:14} {task.__doc__}" for name, task in tasks.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="passed on, to pytest for instance")
    options = parser.parse_args()
    tasks[options.task](options.arguments)
