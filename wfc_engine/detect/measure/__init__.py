"""A kit's cell, and how each piece sits in it."""
