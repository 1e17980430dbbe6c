"""The order of the WFC tab's panels, and of the sections in each."""

from collections.abc import Iterator
from typing import Any

from ..generator.objects import current_generator
from ..host.types import Context, Panel
from . import (
    counts,
    detect,
    endless,
    example,
    export,
    files,
    generator_panel,
    geomorphs,
    rework,
    samples,
    surfaces,
    tile_panel,
    variations,
)
from .base import SidebarPanel
from .browser.panel import WFC_PT_kit
from .constraints import entries, regions
from .guides.panel import WFC_PT_guides
from .live import brush, controls
from .rules.panel import WFC_PT_rules


class _Heading(SidebarPanel):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return current_generator(context) is not None

    def draw(self, _: Context) -> None:
        """It only holds sections."""


class WFC_PT_map(_Heading, Panel):
    bl_label = "Map"


class WFC_PT_result(_Heading, Panel):
    bl_label = "Result"


_SECTIONS: dict[Any, tuple[Any, ...]] = {
    generator_panel.WFC_PT_generator: (samples.WFC_PT_samples, detect.WFC_PT_detect, example.WFC_PT_example),
    WFC_PT_kit: (),
    tile_panel.WFC_PT_tile: (),
    WFC_PT_rules: (),
    WFC_PT_map: (
        generator_panel.WFC_PT_grid,
        WFC_PT_guides,
        generator_panel.WFC_PT_solving,
        generator_panel.WFC_PT_borders,
        entries.WFC_PT_constraints,
        brush.WFC_PT_anchors,
        rework.WFC_PT_zones,
        geomorphs.WFC_PT_geomorphs,
        surfaces.WFC_PT_surface,
        endless.WFC_PT_endless,
    ),
    WFC_PT_result: (
        export.WFC_PT_output,
        variations.WFC_PT_variations,
        counts.WFC_PT_counts,
        controls.WFC_PT_live,
        rework.WFC_PT_rework,
        regions.WFC_PT_regions,
        files.WFC_PT_files,
    ),
}


def _in_order() -> Iterator[Any]:
    for place, (panel, sections) in enumerate(_SECTIONS.items()):
        panel.bl_order = place
        yield panel
        for section in sections:
            section.bl_parent_id = panel.__name__
            yield section


CLASSES = tuple(_in_order())
