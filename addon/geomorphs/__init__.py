"""Geomorph libraries in Blender."""
