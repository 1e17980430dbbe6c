"""Tells what the pieces that are no tiles are, and tags them for dressing."""
