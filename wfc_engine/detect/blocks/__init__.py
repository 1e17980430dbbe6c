"""Kits that stack."""
