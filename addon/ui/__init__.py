"""Operators, panels and what is drawn in the viewport: a skin over plain functions."""
