"""Arrays, errors, limits and colours, which every layer uses."""
