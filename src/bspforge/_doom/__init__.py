"""Doom-engine maps: where they lie in a WAD, their records, and their built lumps."""
