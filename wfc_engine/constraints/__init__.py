"""Promises about the whole map, one to a file. `keeper` says how they talk to the solver."""
