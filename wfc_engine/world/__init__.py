"""Endless worlds: any region of a plane, the same whoever makes it and in whatever order."""
