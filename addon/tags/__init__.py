"""The tags on an object, and which of them Detect wrote."""
