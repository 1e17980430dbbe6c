"""The ways out of Blender. Each file is written whole or not at all, and the scene is left as it was."""
