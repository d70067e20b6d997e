"""A Doom map as a Scene."""
