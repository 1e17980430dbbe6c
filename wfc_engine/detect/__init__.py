"""From bare meshes to tags: the cell, each face's profile, sockets, symmetry and copies."""
