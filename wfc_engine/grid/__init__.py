"""Which cells exist, which of them touch, and where they lie."""
