"""Meshes as numpy arrays, so that thousands of copies can be moved and joined at once."""
