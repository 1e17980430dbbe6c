"""Kits of walls and roofs."""
