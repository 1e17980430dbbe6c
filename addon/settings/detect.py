# mypy: disable-error-code="valid-type"
"""How Detect looks at a kit."""

import bpy


class DetectSettings(bpy.types.PropertyGroup):
    pass
