"""Reads guide objects, and what was sculpted, as the engine's guides and mass."""
