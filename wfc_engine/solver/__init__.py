"""Fills a grid by the rules. It sees integers only; docs/architecture.md has the map."""
