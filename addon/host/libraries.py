"""Data that belongs to another .blend. Blender lets a script change it, and forgets the change at the next load."""

from __future__ import annotations

from bpy.types import ID

from wfc_engine import InputError

MAKE_LOCAL = "Make it local (right-click it in the Outliner, ID Data > Make Local), or change it in its own file."


def why_not_local(block: ID) -> str:
    """Nothing if an edit would be saved with this file."""
    return "linked from another file" if block.library else "a library override" if block.override_library else ""


def is_local(block: ID) -> bool:
    return not why_not_local(block)


def require_local(*blocks: ID | None) -> None:
    """Call it before the first of several edits, so that a refusal changes nothing."""
    for block in filter(None, blocks):
        if why := why_not_local(block):
            raise InputError(f"'{block.name}' is {why}, so the change would be lost. {MAKE_LOCAL}")
