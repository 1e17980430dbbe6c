"""Which cell is observed next."""
