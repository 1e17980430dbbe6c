"""Detect's operators and panel."""

CLASSES = ()
