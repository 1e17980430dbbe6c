"""From a solved grid to objects in the scene."""
