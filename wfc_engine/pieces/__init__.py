"""A kit's pieces with their roles and shapes, and the list of where they are placed."""
