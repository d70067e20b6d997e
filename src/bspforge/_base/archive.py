"""Opening a file as the container that its first bytes say it is."""

from collections.abc import Iterator
from contextlib import contextmanager

from bspforge._base.files import Stamp, open_file
from bspforge._base.wad import Wad, load_wad

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._base.pk3 import Pk3


@contextmanager
def open_archive(path: str) -> Iterator[tuple["Wad | Pk3", Stamp]]:
    """A WAD is read whole; a PK3's entries can be read while it is open.

    Lumps and entries alike have a `name` in upper case, and the last of a name is the one in force.
    """
    with open_file(path) as (file, stamp):
        if file.read(2) == b"PK":
            from bspforge._base.pk3 import Pk3  # noqa: PLC0415 - zipfile: 6 ms

            yield Pk3(file), stamp
            return
    yield load_wad(path)
