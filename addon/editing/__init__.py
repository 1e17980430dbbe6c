"""Seeing and correcting the rules: sockets on faces, pairs of tiles, and lay-outs to look at."""
