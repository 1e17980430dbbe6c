"""Changing tags, so that the rules come out as the user wants."""
