"""Which sprites a later source replaces. One lump may serve several frames and directions."""

from collections.abc import Iterable, Sequence

from bspforge._base.errors import BspforgeError, printable
from bspforge._project.assets import Asset

_ALL_DIRECTIONS = "12345678"


def _views(name: str) -> set[str]:
    """TROOA2A8 shows the imp's frame A from directions 2 and 8, and TROOA0 from all."""
    if len(name) not in (6, 8):
        return {name}
    return {
        name[:4] + frame + direction
        for frame, digit in zip(name[4::2], name[5::2], strict=True)
        for direction in (_ALL_DIRECTIONS if digit == "0" else digit)
    }


def replaced_sprites(sprites: Sequence[Asset]) -> list[tuple[Asset, Asset]]:
    """Each that later sources leave nothing to show, with one of its replacements.

    Vanilla does not start if two lumps show one view.
    """
    shown = {view: sprite for sprite in sprites for view in _views(sprite.name)}
    pairs = ((old, [shown[view] for view in sorted(_views(old.name))]) for old in sprites)
    return [(old, new[0]) for old, new in pairs if all(each.source != old.source for each in new)]


def refuse_doubled_views(sprites: Iterable[Asset]) -> None:
    shown: dict[str, Asset] = {}
    for sprite in sprites:
        for view in sorted(_views(sprite.name)):
            if (other := shown.setdefault(view, sprite)) is not sprite:
                raise BspforgeError(
                    printable(
                        f"{sprite.file}: {sprite.name} replaces only a part of {other.name} of "
                        f"{other.file}, so vanilla would not start; draw its other directions too"
                    )
                )
