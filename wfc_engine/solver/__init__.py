"""Fills a grid by the rules. It sees integers only; docs/solver.md has the map."""
