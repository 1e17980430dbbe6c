"""Walls, doorways, pillars and stairs: how each is modelled, and how it is stood in its place."""
