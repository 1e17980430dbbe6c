"""The output's panel, and the ways out of Blender."""

CLASSES = ()
