"""The bytes of a MagicaVoxel file. No count is believed until the bytes for it are seen to be there."""

from __future__ import annotations

import struct
from collections.abc import Iterator

from ..base.errors import InputError


def damaged(detail: str) -> InputError:
    return InputError(f"It is cut off or damaged: {detail}. Save it again from MagicaVoxel.")


class Fields:
    """Reads one chunk's content from start to end."""

    def __init__(self, content: memoryview, chunk: str) -> None:
        self._content, self._chunk = content, chunk

    def __bool__(self) -> bool:
        return len(self._content) > 0

    def take(self, length: int) -> memoryview:
        if not 0 <= length <= len(self._content):
            raise damaged(f"{self._chunk} claims {length:,} more bytes, and has {len(self._content):,}")
        taken, self._content = self._content[:length], self._content[length:]
        return taken

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def text(self) -> str:
        return str(self.take(self.number()), "utf-8", "replace")

    def pairs(self) -> dict[str, str]:
        return {self.text(): self.text() for _ in range(self.number())}


def read_chunks(data: bytes) -> Iterator[tuple[str, Fields]]:
    if data[:4] != b"VOX ":
        raise InputError("It is not a MagicaVoxel file, which starts with 'VOX '. Export it from there as .vox.")
    file = Fields(memoryview(data)[4:], "the file")
    file.number()  # the version: 150 and 200 differ only in which chunks they have
    name, _, children = _chunk(file)
    if name != "MAIN":
        raise damaged("it has no MAIN chunk")
    while children:
        yield _chunk(children)[:2]


def _chunk(fields: Fields) -> tuple[str, Fields, Fields]:
    name, own, nested = str(fields.take(4), "ascii", "replace"), fields.number(), fields.number()
    title = f"the chunk {name!r}"
    return name, Fields(fields.take(own), title), Fields(fields.take(nested), title)


def chunk(name: str, *fields: int | bytes | dict[str, str], children: bytes = b"") -> bytes:
    content = b"".join(map(_packed, fields))
    return name.encode() + struct.pack("<2i", len(content), len(children)) + content + children


def _packed(field: int | bytes | dict[str, str]) -> bytes:
    if isinstance(field, dict):
        texts = (text.encode() for pair in field.items() for text in pair)
        return _packed(len(field)) + b"".join(_packed(len(text)) + text for text in texts)
    return field if isinstance(field, bytes) else struct.pack("<i", field)
