"""Rules that are learned from examples."""
