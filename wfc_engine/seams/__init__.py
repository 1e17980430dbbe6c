"""Where the meshes of two tiles meet."""
