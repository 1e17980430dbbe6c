"""What a generator keeps in the .blend: its Empty, its settings and its result."""
