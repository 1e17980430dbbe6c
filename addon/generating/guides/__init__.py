"""Adding guides, sculpting, and solving again after either."""
