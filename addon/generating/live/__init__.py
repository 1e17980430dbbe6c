"""Watching a solve, and steering it."""
