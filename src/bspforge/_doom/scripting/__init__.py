"""The map as scripts see it: `load_wad`, and all that it leads to."""
