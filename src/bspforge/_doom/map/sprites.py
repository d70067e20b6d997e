"""Which lump shows each frame of a sprite from each side."""

import re
from collections import defaultdict

from bspforge._doom.map.resources import Resource, Resources

ROTATIONS = 8

_NAME = re.compile(r"(.{4})([A-^][0-8])([A-^][0-8])?")

# For each rotation, counted from 0 at the front, its lump and whether that is mirrored.
Rotations = dict[int, tuple[Resource, bool]]


def sprite_lumps(resources: Resources) -> dict[str, dict[str, Rotations]]:
    """By sprite, and then by the frame's letter."""
    sprites: dict[str, dict[str, Rotations]] = defaultdict(lambda: defaultdict(dict))
    for name, lump in resources.namespace("sprites"):
        if match := _NAME.fullmatch(name):
            for view, flip in ((match[2], False), (match[3], True)):
                if view:
                    directions = range(ROTATIONS) if view[1] == "0" else [int(view[1]) - 1]
                    frame = view[0].replace("^", "\\")  # as a PK3 spells it
                    sprites[match[1]][frame] |= dict.fromkeys(directions, (lump, flip))
    return {name: dict(frames) for name, frames in sprites.items()}
