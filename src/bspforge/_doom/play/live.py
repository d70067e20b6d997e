"""The site of `play`, made on demand from the files as they were last saved."""

import json
import os
from collections.abc import Callable, Sequence

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Stamp, open_file
from bspforge._doom.build.load_order import load_in_order
from bspforge._doom.map.resources import Resources
from bspforge._doom.play import site
from bspforge._doom.play.art import GameArt
from bspforge._doom.play.document import map_document


def _stamp(path: str) -> Stamp | None:
    try:
        with open_file(path) as (_, stamp):
            return stamp
    except BspforgeError:
        return None


class LiveSite:
    """For one thread at a time. No file stays open, since an editor could then not replace it."""

    def __init__(
        self,
        paths: Sequence[str],
        first: str | None,
        compat: str | None,
        warn: Callable[[str], object],
    ) -> None:
        self._paths, self._compat, self._warn = paths, compat, warn
        self._watched = [*paths, compat] if compat else paths
        self._stamps = list(map(_stamp, self._watched))
        self._load()
        self._first = None if first is None else self._load_order.find(first)

    def _load(self) -> None:
        self._load_order = load_in_order(self._paths, self._compat)
        self._version = os.urandom(8).hex()  # also tells this run from the last on its port
        self._error: str | None = None
        self._made: dict[str, bytes] = {}
        for notice in self._load_order.notices:
            self._warn(notice.message)

    def _refresh(self) -> None:
        """A file that cannot be read leaves the last good maps in place."""
        if (stamps := list(map(_stamp, self._watched))) != self._stamps:
            self._stamps = stamps
            try:
                self._load()
            except BspforgeError as error:
                self._error = str(error)
                self._warn(self._error)

    def _make(self, name: str, stem: str) -> None:
        document = self._load_order.read(name, map_document)
        with Resources(self._paths) as resources:
            art = GameArt(resources)
            # A page reuses an image of the same address, whatever the headers say.
            if sheet := art.add_to(document, f"{stem}.png?{self._version}"):
                self._made[f"{stem}.png"] = sheet
        self._made[f"{stem}.js"] = site.map_script(document)
        for notice in art.notices:
            self._warn(notice.message)

    def get(self, address: str) -> tuple[str, bytes] | None:
        """The media type and content at an address relative to the page."""
        self._refresh()
        names = self._load_order.maps
        if address in ("", "index.html"):
            first = self._first if self._first in names else self._load_order.latest[0]
            return "text/html", site.page(self._load_order.title, names, first, live=True)
        if address == "version":
            state = {"version": self._version, "maps": site.listing(names), "error": self._error}
            return "application/json", json.dumps(state).encode()
        stem, _, ending = address.rpartition(".")
        name = next((name for name in names if site.stem_of(name) == stem), None)
        kind = {"js": "text/javascript", "png": "image/png"}.get(ending)
        if name is None or kind is None:
            return None
        try:
            if f"{stem}.js" not in self._made:
                self._make(name, stem)
        except BspforgeError as error:
            return (kind, site.map_script({"error": str(error)})) if ending == "js" else None
        return (kind, self._made[address]) if address in self._made else None
