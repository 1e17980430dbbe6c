"""Between voxels and meshes."""
