"""Filling the grid with wishes imposed, which are given up where they leave no answer."""
