"""The live view's controls, its overlay, and the brush."""
