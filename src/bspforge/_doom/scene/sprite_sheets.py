"""The pictures of a thing at rest, from every side, on one image."""

import math
from typing import NamedTuple

from PIL import Image

from bspforge._doom.games.frames import Frame
from bspforge._doom.map.artwork import Artwork
from bspforge._doom.map.patched_things import PatchedThings
from bspforge._doom.map.sprites import ROTATIONS

_MARGIN = 4  # keeps the pictures apart in the smaller mipmaps
_MOST_PIXELS = 4_000_000  # of one sheet; frames past that are left out
_LONGEST_FRAME = 350  # tics
_MOST_SUNK = 8  # Doom draws feet over the floor, where depth would cut them off


class View(NamedTuple):
    """A picture's edges from the thing's feet, and then on the sheet."""

    left: float = 0
    right: float = 0
    bottom: float = 0
    top: float = 0
    sheet_left: float = 0
    sheet_right: float = 0
    sheet_bottom: float = 0
    sheet_top: float = 0
    is_bright: bool = False


class SpriteSheet(NamedTuple):
    """Attributes:
    views: Each frame's rotations, one frame after another.
    timeline: The frame at each tic of its loop.
    """

    image: Image.Image
    views: list[View]
    timeline: list[int]


def sprite_sheet(
    frames: list[Frame], things: PatchedThings, artwork: Artwork, *, stands: bool
) -> SpriteSheet | None:
    """None if the files have none of its pictures."""
    shown = [artwork.sprite(things.sprite_of(frame) or "", frame.letter) for frame in frames]
    images = {id(picture.image): picture.image for views in shown for picture, _ in views}
    if not images:
        return None
    width, height = (max(i.size[axis] for i in images.values()) + 2 * _MARGIN for axis in (0, 1))
    kept = list(images.items())[: max(1, _MOST_PIXELS // (width * height))]
    columns = math.ceil(math.sqrt(len(kept)))
    sheet = Image.new("RGBA", (columns * width, math.ceil(len(kept) / columns) * height))
    places = {}
    for i, (key, image) in enumerate(kept):
        places[key] = i % columns * width + _MARGIN, i // columns * height + _MARGIN
        sheet.paste(image, places[key])

    views = []
    for frame, pictures in zip(frames, shown, strict=True):
        if not pictures:
            views += [View()] * ROTATIONS
        for (image, left, top), is_mirrored in pictures * (ROTATIONS // max(len(pictures), 1)):
            if id(image) not in places:
                views.append(views[0] if views else View())
                continue
            (x, y), (w, h) = places[id(image)], image.size
            start = left - w if is_mirrored else -left
            rise = min(max(h - top, 0), _MOST_SUNK) * stands
            across = (x + w, x) if is_mirrored else (x, x + w)
            on_sheet = *(n / sheet.width for n in across), *(n / sheet.height for n in (y + h, y))
            edges = start, start + w, top - h + rise, top + rise
            views.append(View._make([*edges, *on_sheet, frame.bright]))
    tics = (min(max(frame.tics, 0), _LONGEST_FRAME) for frame in frames)
    timeline = [i for i, count in enumerate(tics) for _ in range(count)]
    return SpriteSheet(sheet, views, timeline or [0])
