"""Bringing pieces in: examples, files, geomorph libraries and Detect."""
