"""A 3D level from any source: meshes, materials and solids."""
