"""Says in a tile set's own words why it fails, or will."""
