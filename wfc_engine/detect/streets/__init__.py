"""Kits for towns and race tracks."""
