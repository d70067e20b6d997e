"""Animated pictures and switches: Doom's own, or those of Boom's ANIMATED and SWITCHES."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from operator import itemgetter

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.record import Record
from bspforge._doom.games.built_in_art import FLAT_CYCLES, TEXTURE_CYCLES

_RECORD = struct.Struct("<B9s9si")
_SWITCH = struct.Struct("<9s9sh")
_END = 0xFF
_DOOM_TICS = 8
_SWIRLING = 65536  # from this speed on, some ports distort one picture instead


class Animation(Record):
    """The pictures from `first` to `last`, in the order of the flats' lumps or of TEXTURE1."""

    is_texture: bool
    first: str
    last: str
    tics: int


class Cycle(Record):
    """At tic t, the picture frames[i] shows as frames[(t // tics + i) % len(frames)]."""

    frames: tuple[str, ...]
    tics: int


BUILT_IN = [
    Animation(is_texture=ends is TEXTURE_CYCLES, first=first, last=last, tics=_DOOM_TICS)
    for ends in (FLAT_CYCLES, TEXTURE_CYCLES)
    for first, last in ends
]


def _name(stored: bytes) -> str:
    return stored.split(b"\0")[0][:8].upper().decode("latin-1")


def read_switches(data: bytes) -> list[str]:
    """The two textures of each switch, one after the other. A record for no game ends them."""
    records = _SWITCH.iter_unpack(data[: len(data) - len(data) % _SWITCH.size])
    return [_name(name) for record in takewhile(itemgetter(2), records) for name in record[:2]]


def read_animated(data: bytes) -> list[Animation]:
    found: list[Animation] = []
    for at in range(0, len(data), _RECORD.size):
        if data[at] == _END:
            break
        if at + _RECORD.size > len(data):
            raise BspforgeError(f"record {len(found)} is cut short")
        kind, *names, tics = _RECORD.unpack_from(data, at)
        last, first = map(_name, names)
        found.append(Animation(is_texture=bool(kind), first=first, last=last, tics=tics))
    return found


def cycles(
    animations: Iterable[Animation], names: Sequence[str], complain: Callable[[str], object]
) -> Iterator[Cycle]:
    """`names` are all the pictures in load order. As in P_InitPicAnims, the last of a name counts.

    An animation whose first picture is missing is for another game. One that would stop an engine
    is left out, with a complaint.
    """
    places = {name: i for i, name in enumerate(names)}
    seen = set()
    for each in animations:
        if each.first not in places or each.tics >= _SWIRLING or (each.first, each.last) in seen:
            continue
        seen.add((each.first, each.last))
        frames = names[places[each.first] : places.get(each.last, -1) + 1]
        if not frames or each.tics <= 0:
            reason = f"has speed {each.tics}" if frames else "has no last frame after its first"
            complain(printable(f"the cycle from {each.first} to {each.last} {reason}"))
        elif len(frames) > 1:
            yield Cycle(frames=tuple(frames), tics=each.tics)
