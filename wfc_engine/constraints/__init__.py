"""Constraints on the whole map, one to a file. `enforcer` says how they talk to the search."""
