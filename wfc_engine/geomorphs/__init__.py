"""Geomorphs: dungeon tiles that are filed by which ports are open on each side."""
