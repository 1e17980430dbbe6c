"""Placing pieces on a mesh of quads, and meshes to start from."""
