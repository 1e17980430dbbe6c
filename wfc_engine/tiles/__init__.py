"""Tagged tiles, and the rules that their tags add up to."""
