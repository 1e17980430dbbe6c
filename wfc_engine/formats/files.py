"""Reading within a limit, and writing whole or not at all."""

from __future__ import annotations

import codecs
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..base.errors import InputError, did_you_mean

MAX_FILE_BYTES = 256 * 2**20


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
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Could not write {path}: it is a folder, or its folder is read-only. Choose another.")


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A file to write to, which takes the place of `path` only if all goes well."""
    target = path.resolve()
    draft = target.with_name(_draft_name() + path.suffix.lower())
    with _failing_to_write(path):
        try:
            yield draft
            _require_complete(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def whole_with_companions(path: Path) -> Iterator[Path]:
    """As `whole`, for a file that names others, such as its textures. Those are to be written beside the draft."""
    target = path.resolve()
    folder = target.with_name(_draft_name())
    draft = folder / (target.stem + path.suffix.lower())
    with _failing_to_write(path):
        try:
            folder.mkdir()
            yield draft
            companions = [file for file in folder.rglob("*") if file.is_file() and file != draft]
            for file in (*companions, draft):
                _require_complete(file)
            for file in companions:
                (place := target.parent / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
                file.replace(place)
            draft.replace(target)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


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
        raise InputError(f"Could not write {path}: {error.strerror}. Check the folder and the free space.") from None
