"""Dungeons and interiors, from floors and walls."""
