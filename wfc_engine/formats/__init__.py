"""Files: tile sets, samples and results."""
