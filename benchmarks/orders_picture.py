"""Draws the four orders side by side on a ladder, for the docs. It needs Pillow.

python -m benchmarks.orders_picture
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from wfc_engine.search.strategy import ORDERS

from .problems import ladder

TARGET = Path(__file__).resolve().parent.parent / "docs" / "images" / "orders.png"
RUNGS = [(24, 62, 122), (66, 142, 204), (232, 212, 150), (122, 178, 84), (36, 100, 56)]
CELLS, ZOOM, GAP, CAPTION = 80, 3, 12, 30


def main() -> None:
    side = CELLS * ZOOM
    picture = Image.new("RGB", (len(ORDERS) * (side + GAP) + GAP, GAP + side + CAPTION), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(16)
    for number, order in enumerate(ORDERS):
        cells = ladder((CELLS, CELLS, 1)).solver(order, seed=1).run().cells
        plan = np.rot90(cells[:, :, 0]).repeat(ZOOM, axis=0).repeat(ZOOM, axis=1)
        left = GAP + number * (side + GAP)
        picture.paste(Image.fromarray(np.array(RUNGS, dtype=np.uint8)[plan]), (left, GAP))
        pen.text((left + side / 2, GAP + side + CAPTION / 2), order, fill="black", font=font, anchor="mm")
    TARGET.parent.mkdir(parents=True, exist_ok=True)
    picture.quantize(16).save(TARGET, optimize=True)


if __name__ == "__main__":
    main()
