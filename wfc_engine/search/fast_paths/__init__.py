"""Ways to fill many cells at once, where the problem allows it."""
