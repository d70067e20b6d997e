"""The reader of DEHACKED patches is in map/."""

from bspforge._doom.map.dehacked import read_patch

__all__ = ["read_patch"]
