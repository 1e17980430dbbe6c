"""Race tracks: one closed circuit."""
