"""Draws docs/images/letters.png: a shape for each symmetry letter, in the variants that the engine gives it."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from wfc_engine import Rotation, TileSet
from wfc_engine.rotation.group import allowed_group, generated_by
from wfc_engine.rotation.letters import LETTERS

TARGET = Path(__file__).resolve().parent.parent / "docs/images/letters.png"
SHAPES = {
    "F": ".###. .#... .##.. .#... .#...",
    "N": "#...# ##..# #.#.# #..## #...#",
    "cyclic": ".#... .#### .#.#. ####. ...#.",
    "T": "##### ..#.. ..#.. ..#.. ..#..",
    "E": ".#### .#... .###. .#... .####",
    "L": "..#.. ..#.. ..### ..... .....",
    "Q": "###.. #.#.. ###.. ...#. ....#",
    "I": ".###. ..#.. ..#.. ..#.. .###.",
    "\\": "#.... .#... ..#.. ...#. ....#",
    "X": "#...# .#.#. ..#.. .#.#. #...#",
}
"""Rows from +Y down."""
ROWS = (("F",), ("N", "T"), ("E", "L"), ("Q", "I"), ("\\", "cyclic", "X"))
DOT, PITCH, ROW, HEADING = 12, 78, 104, 84
PAPER, TILE, DRAWN, MADE, INK = "#ffffff", "#e9edf2", "#d9622b", "#3d6fb4", "#20242a"


def dots(letter: str, rotation: Rotation) -> set[tuple[int, int]]:
    drawn = [(x - 2, 2 - y) for y, row in enumerate(SHAPES[letter].split()) for x, dot in enumerate(row) if dot == "#"]
    return {(x, y) for x, y in np.rint(np.array(drawn) @ rotation.matrix().T).astype(int).tolist()}


def draw_letter(pen: ImageDraw.ImageDraw, letter: str, left: int, top: int) -> int:
    """Returns where it ends."""
    unchanged_by = {move for move in allowed_group(4, True) if dots(letter, move) == dots(letter, Rotation())}
    if unchanged_by != generated_by(LETTERS[letter]):
        raise SystemExit(f"The shape for {letter} has another symmetry.")
    heading = ImageFont.load_default(30 if len(letter) == 1 else 20)
    pen.text((left + HEADING / 2, top + 2.5 * DOT), letter, INK, heading, anchor="mm")
    left += HEADING
    for name, _, rotation in TileSet({"t": {"wfc_symmetry": letter}}, mirror=True).poses:
        pen.rectangle((left - 3, top - 3, left + 5 * DOT + 2, top + 5 * DOT + 2), TILE)
        for x, y in dots(letter, rotation):
            u, v = left + (x + 2) * DOT, top + (2 - y) * DOT
            pen.rectangle((u, v, u + DOT - 1, v + DOT - 1), DRAWN if name == "t" else MADE)
        pen.text((left + 2.5 * DOT, top + 5 * DOT + 14), name, INK, ImageFont.load_default(14), anchor="mm")
        left += PITCH
    return left


if __name__ == "__main__":
    picture = Image.new("RGB", (2 * HEADING + 8 * PITCH + 8, len(ROWS) * ROW + 14), PAPER)
    for number, letters in enumerate(ROWS):
        end = 0
        for each in letters:
            end = draw_letter(ImageDraw.Draw(picture), each, end, 18 + number * ROW)
    picture.quantize(48).save(TARGET, optimize=True)
