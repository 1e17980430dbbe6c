"""A finished grid as a network of steps: its regions, its loops, and the routes through it."""
