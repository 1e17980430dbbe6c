"""Changing a tile's name in the text that names it."""

import pytest

from wfc_engine.tiles.editing.rename import renamed_in_list, renamed_in_tag

NEW = {"Door": "Gate", "x": "cross", "Wall": "Wall, old!", "a, b": "plain"}.get


@pytest.mark.parametrize(
    ("tag", "text", "expected"),
    [
        ("wfc_never", "Door, Doorway ,  Door!x90", "Gate, Doorway ,  Gate!x90"),
        ("wfc_never", "x, y: x, Door; -z: Wall!90", 'x, y: cross, Gate; -z: "Wall, old!"!90'),
        ("wfc_never", '"a, b", \u201ca, b\u201d,a\nx: Door', "plain, plain,a\nx: Gate"),
        ("wfc_never", 'Door!oops, "Door', 'Door!oops, "Door'),
        ("wfc_becomes", "!90: Door, !x0: x", "!90: Gate, !x0: cross"),
    ],
)
def test_only_names_change(tag, text, expected):
    assert renamed_in_tag(tag, text, NEW) == expected


def test_a_field_may_hold_one_name_without_quotes():
    assert [renamed_in_list(text, NEW) for text in ("a, b", "a, Door", "")] == ["plain", "a, Gate", ""]
