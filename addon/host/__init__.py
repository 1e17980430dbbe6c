"""Blender's own data, made easy to handle. Nothing here knows of generators or tiles."""
