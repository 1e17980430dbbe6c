"""Meshes as plain arrays: what is inside them, where they meet, and voxels."""
