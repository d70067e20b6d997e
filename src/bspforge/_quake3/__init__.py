"""Quake 3 levels: bytes and scripts in, a Scene out."""
