"""Reading within a limit, and writing whole or not at all."""

from __future__ import annotations

import codecs
import errno
import itertools
import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from ..base.errors import InputError, did_you_mean

MAX_FILE_BYTES = 256 * 2**20
_OF_A_MODEL = (".bin", ".mtl")


@contextmanager
def blamed_on(path: Path | str) -> Iterator[None]:
    """Puts the file's name before any `InputError`."""
    try:
        yield
    except InputError as error:
        named = InputError(f"{path}: {error}")
        named.tile = error.tile
        raise named from None


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError("It is a folder. Name a file in it.")
        if status.st_size <= MAX_FILE_BYTES:
            with path.open("rb") as file:
                data = file.read() if stat.S_ISREG(status.st_mode) else file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        beside = [other.name for other in path.parent.glob("*")] if path.parent.is_dir() else []
        raise InputError(f"There is no such file.{did_you_mean(path.name, beside)}") from None
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None
    if status.st_size > MAX_FILE_BYTES or len(data) > MAX_FILE_BYTES:
        raise InputError(f"It is {max(status.st_size >> 20, 256):,} MB, and the limit is 256 MB. Use a smaller file.")
    return data


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    data = read_bytes(path)
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    unmarked = "utf-16-le" if data[1:2] == b"\0" else "utf-16-be" if data[:1] == b"\0" else "utf-8-sig"
    for encoding in ("utf-16" if marked else unmarked, "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.removesuffix("\x1a")
    raise InputError("It is not a text file. Save it as UTF-8 text.")


def require_writable(path: Path) -> None:
    """Makes the folder, so that a bad path is found before any time goes into solving."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Could not make the folder {path.parent}: {error.strerror}. Choose another.") from None
    with _failing_to_write(path):
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            raise InputError(f"Could not write {path}: it is a folder, or its folder is read-only. Choose another.")
        _require_replaceable(path)


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A file to write to, which takes the place of `path` only if all goes well."""
    with _failing_to_write(path):
        _require_replaceable(target := path.resolve())
        draft = target.with_name(_draft_name() + path.suffix.lower())
        try:
            yield draft
            _require_complete(draft)
            _replace(target, draft)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def whole_with_companions(path: Path, relink: Callable[[Path, dict[str, str]], None]) -> Iterator[Path]:
    """As `whole`, for a file that names others, such as its textures. Those are to be written beside the draft.

    One whose name a different file has is given another. `relink` is told the draft, and the new path for each old one.
    """
    with _failing_to_write(path):
        _require_replaceable(target := path.resolve())
        folder = target.with_name(_draft_name())
        draft = folder / (target.stem + path.suffix.lower())
        try:
            folder.mkdir()
            yield draft
            # An .mtl names the textures, so its own contents are known only once those have their names.
            for of_the_model in (False, True):
                files = [file for file in _beside(draft) if (file.suffix in _OF_A_MODEL) == of_the_model]
                if renamed := _make_way(files, folder, target):
                    relink(draft, renamed)
            for file in (*_beside(draft), draft):
                _require_complete(file)
            for file in _beside(draft):
                (place := target.parent / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
                if not _holds(place, file.read_bytes()):
                    _replace(place, file)
            _replace(target, draft)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def free_name(name: str, data: bytes, folders: Sequence[Path]) -> str:
    """The name, with a number if a file with other contents has it in one of the folders."""
    numbered = (Path(name).with_stem(f"{Path(name).stem}_{number}").name for number in itertools.count(2))
    return next(
        each
        for each in itertools.chain([name], numbered)
        if all(not os.path.lexists(folder / each) or _holds(folder / each, data) for folder in folders)
    )


def _beside(draft: Path) -> list[Path]:
    return sorted(file for file in draft.parent.rglob("*") if file.is_file() and file != draft)


def _make_way(files: list[Path], folder: Path, target: Path) -> dict[str, str]:
    """The .bin or .mtl that the old target names is part of it, and is replaced with it."""
    renamed = {}
    for file in files:
        file.chmod(file.stat().st_mode | stat.S_IWUSR)  # a copy of a read-only texture
        old = file.relative_to(folder)
        if file.suffix in _OF_A_MODEL and _names(target, file.name):
            _require_replaceable(target.parent / old)
        elif (name := free_name(file.name, file.read_bytes(), [target.parent / old.parent, file.parent])) != file.name:
            file.replace(file.with_name(name))
            renamed[old.as_posix()] = old.with_name(name).as_posix()
    return renamed


def _names(model: Path, name: str) -> bool:
    text = model.read_bytes() if model.is_file() else b""
    return name.encode() in text or quote(name).encode() in text


def _holds(file: Path, data: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data


def _require_replaceable(path: Path) -> None:
    """The folder's rights alone would let a read-only file be replaced."""
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f"Could not write {path}: it is read-only. Make it writable, or choose another name.")


def _replace(target: Path, draft: Path) -> None:
    if target.is_file():
        shutil.copymode(target, draft)
    draft.replace(target)


def _draft_name() -> str:
    """Unlike a process number, it differs between machines that share a folder."""
    return f".wfc-{secrets.token_hex(6)}"


def _require_complete(file: Path) -> None:
    """Some of Blender's writers stop without a word when the disk is full. Then the file cannot grow."""
    with file.open("r+b") as opened:
        size = opened.seek(0, os.SEEK_END)
        opened.write(b"\0")
        opened.flush()
        opened.truncate(size)
        os.fsync(opened.fileno())


@contextmanager
def _failing_to_write(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        mend = "Use a shorter one" if error.errno == errno.ENAMETOOLONG else "Check the folder and the free space"
        raise InputError(f"Could not write {path}: {error.strerror}. {mend}.") from None
