"""Imports a folder whose sub-folders are named by geomorph codes."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene

from wfc_engine import Finding, Geomorph, InputError
from wfc_engine.interface import code_in_name, read_code

from ...generating.reports import Report
from ...generator.settings import settings_of
from ...reading.tiles import tagged_objects
from .files import MODELS, PICTURES, load_model, load_picture
from .shelving import floor_centre, require_room_for_geomorphs, shelve

_SOURCE = "_wfc_source"
_PARTS_OF_MODELS = {".mtl": ".obj", ".bin": ".gltf"}


def import_library(scene: Scene, generator: Object, folder: str | Path) -> Report:
    """The report lists what was skipped. Files that the library has already are not read again."""
    require_room_for_geomorphs(generator)
    folder = Path(folder).resolve()
    base = settings_of(generator).geomorph_base
    codes = {entry: code_in_name(entry.name, base) if entry.is_dir() else None for entry in _entries(folder)}
    coded = {entry: code for entry, code in codes.items() if code}
    base = _require_one_base(coded, base)
    importer = _Importer(generator, {str(tile.get(_SOURCE)): tile for tile in tagged_objects(scene, generator)})
    for entry in (entry for entry in codes if entry not in coded):
        reason = "it is not named by a code, such as 0111" if entry.is_dir() else "it is in no folder named by a code"
        importer.skipped[entry] = reason
    importer.read({entry: Geomorph(code, base).code for entry, code in coded.items()})
    findings = tuple(
        Finding("skipped", f"Skipped {path.relative_to(folder).as_posix()}: {reason}.")
        for path, reason in sorted(importer.skipped.items())
    )
    if not importer.tiles and not importer.known_count:
        raise InputError(
            f"There are no tiles in '{folder.name}'. Choose a folder whose sub-folders are named by code, such as "
            "0111, and hold .blend, .glb, .obj or .fbx files, or pictures.",
            findings,
        )
    if importer.tiles:
        _file_by_code(scene, generator, folder.name, importer.tiles)
    if any(read_code(code).bits_base for code in coded.values()):
        settings_of(generator).geomorph_base = base  # the digits alone might fit a smaller one
    count = sum(map(len, importer.tiles.values()))
    notes = [f"{importer.known_count} already there"] * bool(importer.known_count)
    notes += [f"skipped {len(findings)}"] * bool(findings)
    return Report("; ".join([f"Imported {count} tile{'s' * (count != 1)}", *notes]), findings)


class _Importer:
    def __init__(self, generator: Object, known: dict[str, Object]) -> None:
        self.tiles: dict[str, list[list[Object]]] = defaultdict(list)
        """For each code, its tiles, each with its children after it."""
        self.skipped: dict[Path, str] = {}
        self.known_count = 0
        self._known = known
        self._models: list[Object] = []
        width, depth, _ = settings_of(generator).cell_size
        self._size, self._centre = (width, depth), floor_centre(generator)

    def read(self, folders: dict[Path, str]) -> None:
        files: dict[Path, str] = {}
        for folder, code in folders.items():
            try:
                files |= dict.fromkeys(_entries(folder), code)
            except InputError:
                self.skipped[folder] = "it cannot be opened"
        models = [path for path in files if path.suffix.lower() in MODELS and path.is_file()]
        for path in models:
            self._load(path, files.pop(path))
        # Only now is it known which pictures are the models' textures.
        textures = _textures_of(self._models)
        model_kinds = {(path.parent, path.suffix.lower()) for path in models}
        for path, code in files.items():
            suffix = path.suffix.lower()
            if path.resolve() in textures or (path.parent, _PARTS_OF_MODELS.get(suffix, "")) in model_kinds:
                continue
            if suffix in PICTURES and path.is_file():
                self._load(path, code)
            else:
                self.skipped[path] = "it is not a model or a picture" if path.is_file() else "it is a folder"

    def _load(self, path: Path, code: str) -> None:
        is_model = path.suffix.lower() in MODELS
        if known := self._known.get(str(path)):
            self.known_count += 1
            self._models += [known, *known.children_recursive] if is_model else []
            return
        try:
            tiles = load_model(path) if is_model else [[load_picture(path, self._size, self._centre)]]
        except InputError as error:
            self.skipped[path] = str(error)
            return
        for tile, *_ in tiles:
            tile.pop("wfc_sides", None)
            tile["wfc_geomorph"], tile[_SOURCE] = code, str(path)
        if is_model:
            self._models += [obj for family in tiles for obj in family]
        self.tiles[code] += tiles


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"The folder '{folder}' cannot be opened: {error.strerror}.") from None


def _require_one_base(codes: dict[Path, str], base: int) -> int:
    typed = {folder: read_code(code) for folder, code in codes.items()}
    least = max((code.least_base for code in typed.values()), default=2)
    for folder, code in typed.items():
        try:
            code.digits_in(base or least, fitting=least)
        except InputError as error:
            raise InputError(f"The folder '{folder.name}': {error}") from None
    return base or least


def _textures_of(objects: list[Object]) -> set[Path]:
    """The pictures that the objects' materials show, and the folders that hold them."""
    trees: list[Any] = [slot.material.node_tree for obj in objects for slot in obj.material_slots if slot.material]
    for tree in trees:
        trees += [node.node_tree for node in tree.nodes if node.type == "GROUP"] if tree else []
    images = {node.image for tree in trees if tree for node in tree.nodes if getattr(node, "image", None)}
    paths = {Path(bpy.path.abspath(image.filepath, library=image.library)).resolve() for image in images}
    return paths | {path.parent for path in paths}


def _file_by_code(scene: Scene, generator: Object, title: str, tiles: dict[str, list[list[Object]]]) -> None:
    library = bpy.data.collections.new(f"{title} Tiles")
    for code in sorted(tiles):
        shelf = bpy.data.collections.new(code)
        library.children.link(shelf)
        for obj in (obj for family in tiles[code] for obj in family):
            shelf.objects.link(obj)
    shelve(scene, generator, library, [family[0] for code in sorted(tiles) for family in tiles[code]])
