"""Turns and mirrors in the x-y plane, and what they make of tiles."""
