"""Tags a kit from its meshes."""
