"""Read, solve, place: at once, in part, several times, or step by step."""
