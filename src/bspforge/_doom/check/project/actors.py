"""The reader of ZDoom's text lumps is in map/."""

from bspforge._doom.map.actors import scripts

__all__ = ["scripts"]
