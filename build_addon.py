#!/usr/bin/env python3
"""Writes dist/wfc_tiles-<version>.zip, which installs as an extension and as a legacy add-on."""

from __future__ import annotations

import argparse
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PACKAGE = "wfc_tiles"
_ENGINE_IMPORT = re.compile(r"^(\s*from )(wfc_engine\b)", re.MULTILINE)


def version() -> str:
    """The engine's version, which the add-on's two descriptions of itself must repeat."""
    number = re.findall(r'__version__ = "(.+)"', _text(ROOT / "wfc_engine/__init__.py"))[0]
    for name, line in (
        ("addon/blender_manifest.toml", f'\nversion = "{number}"'),
        ("addon/__init__.py", f'"version": ({number.replace(".", ", ")})'),
    ):
        if line not in _text(ROOT / name):
            raise SystemExit(f"{name} must say {line.strip()}, as the engine does.")
    return str(number)


def contents() -> Iterator[tuple[str, str]]:
    for path in (ROOT / "addon").rglob("*.py"):
        inside = path.relative_to(ROOT / "addon")
        # The engine lies beside the add-on in a checkout, and inside it in the zip.
        yield inside.as_posix(), _ENGINE_IMPORT.sub(rf"\1{'.' * len(inside.parts)}\2", _text(path))
    for path in (ROOT / "wfc_engine").rglob("*.py"):
        if "tests" not in path.relative_to(ROOT).parts:
            yield path.relative_to(ROOT).as_posix(), _text(path)
    yield "blender_manifest.toml", _text(ROOT / "addon/blender_manifest.toml")
    yield "LICENSE", _text(ROOT / "LICENSE")


def build(folder: Path = ROOT / "dist") -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{PACKAGE}-{version()}.zip"
    with zipfile.ZipFile(target, "w") as archive:
        # Only if the folder has an entry does Blender 3 delete an older copy's files.
        for name, text in [("", ""), *sorted(contents())]:
            entry = zipfile.ZipInfo(f"{PACKAGE}/{name}")  # with a fixed date, so that builds are alike
            entry.create_system, entry.external_attr = 3, (0o644 if name else 0o40755) << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return target


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder to write to")
    print(build(parser.parse_args().out))
