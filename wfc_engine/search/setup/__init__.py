"""What is worked out once, before the first choice."""
