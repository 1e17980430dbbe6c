"""Houses and villages, from walls and roofs."""
