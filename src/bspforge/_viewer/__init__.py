"""The 3D window, which knows only a Scene."""
