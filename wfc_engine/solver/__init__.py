"""The solver's public face. docs/solver.md has the map of what lies behind it."""
