"""Puts props and buildings on a solved plan."""
