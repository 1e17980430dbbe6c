"""Text as people type and paste it."""

from __future__ import annotations

import unicodedata

_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))


def visible(text: str) -> str:
    """The text without the marks of no width that pasting brings along."""
    return text if text.isascii() else text.translate(_UNSEEN)


def folded(text: str) -> str:
    """The text with case, spacing and the spelling of accents made uniform."""
    return " ".join(unicodedata.normalize("NFKC", visible(text)).casefold().split())
