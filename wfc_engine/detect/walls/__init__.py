"""Kits of separate floors and walls."""
