"""What a piece shows on each face of its cell, and which faces match."""
