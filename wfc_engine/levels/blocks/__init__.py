"""Structures of several heights, from pieces that stack."""
