"""The WADs in a PK3 in which engines look for maps."""

import re
from collections.abc import Collection, Iterator

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.pk3 import Entry, Pk3, check_sizes
from bspforge._base.wad import MAX_LUMPS, Wad, decode_wad

MAX_WADS = 10_000

# macOS leaves a file of attributes, ._NAME, beside each real one.
_WAD_ENTRY = re.compile(r"(MAPS/)?(?!\._)([^/]+)\.WAD")


def wad_entries(pk3: Pk3) -> dict[Entry, str | None]:
    """The PK3's WADs, each with its map's name: NAME for maps/NAME.wad, None in the root."""
    matches = ((entry, _WAD_ENTRY.fullmatch(entry.name)) for entry in pk3.entries)
    found = {entry: match[1] and printable(match[2]) for entry, match in matches if match}
    if len(found) > MAX_WADS:
        raise BspforgeError(f"the PK3 has {len(found):,} WADs; the limit is {MAX_WADS:,}")
    return found


def read_wads(
    pk3: Pk3, entries: dict[Entry, str | None], wanted: Collection[str] | None
) -> Iterator[tuple[Entry, Wad | str]]:
    """Read the WADs that may hold a wanted map.

    For one in the root that cannot be opened, the reason is given in place of the WAD.
    """
    chosen = [e for e, name in entries.items() if not name or wanted is None or name in wanted]
    check_sizes([entry for entry in chosen if not entry.obstacle])
    lump_count = 0
    for entry in chosen:
        in_root = not entries[entry]
        if in_root and entry.obstacle:
            yield entry, entry.obstacle
            continue
        with located(entry.place):
            data = pk3.read(entry)
            if in_root and not data.startswith((b"IWAD", b"PWAD")):
                yield entry, "it is not a WAD"
                continue
            wad = decode_wad(data)
        if (lump_count := lump_count + len(wad.lumps)) > MAX_LUMPS:
            raise BspforgeError(f"the PK3's WADs pass the limit of {MAX_LUMPS:,} lumps in all")
        yield entry, wad
