"""The site of `play`, made on demand from the files as they were last saved."""

import json
import os
from collections.abc import Callable, Sequence

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Stamp, open_file
from bspforge._base.record import Record
from bspforge._doom.build.load_order import LoadOrder, load_in_order
from bspforge._doom.play import site
from bspforge._doom.play.art import archives_among, open_art
from bspforge._doom.play.document import map_document
from bspforge._doom.play.lack_notices import lack_notices


def _stamp(path: str) -> Stamp | None:
    try:
        with open_file(path) as (_, stamp):
            return stamp
    except BspforgeError:
        return None


class _Sources(Record):
    """The files that a site is made from, and where its warnings go."""

    paths: Sequence[str]
    compat: str | None
    warn: Callable[[str], object]

    def stamps(self) -> list[Stamp | None]:
        return list(map(_stamp, [*self.paths, self.compat] if self.compat else self.paths))

    def load(self) -> LoadOrder:
        load_order = load_in_order(archives_among(self.paths) or self.paths, self.compat)
        for notice in load_order.notices:
            self.warn(notice.message)
        return load_order


class LiveSite:
    """For one thread at a time. No file stays open, since an editor could then not replace it."""

    def __init__(
        self, sources: _Sources, stamps: list[Stamp | None], loaded: LoadOrder, first: str | None
    ) -> None:
        self._sources, self._stamps, self._first = sources, stamps, first
        self._told: set[tuple[str, str]] = set()  # each map, with what it uses and the game lacks
        self._serve(loaded)

    @property
    def first(self) -> str:
        """The map that the page starts on."""
        maps, latest = self._load_order.maps, self._load_order.latest
        return self._first if self._first and self._first in maps else latest[0]

    def prepare(self) -> None:
        """Make the first map now, so that its warnings show before any browser asks for it."""
        self.get(f"{site.stem_of(self.first)}.js")

    def _serve(self, load_order: LoadOrder) -> None:
        self._load_order = load_order
        self._version = os.urandom(8).hex()  # also tells this run from the last on its port
        self._error: str | None = None
        self._made: dict[str, bytes] = {}

    def _refresh(self) -> None:
        """A file that cannot be read leaves the last good maps in place."""
        if (stamps := self._sources.stamps()) != self._stamps:
            self._stamps = stamps
            try:
                self._serve(self._sources.load())
            except BspforgeError as error:
                self._error = str(error)
                self._sources.warn(self._error)

    def _make(self, name: str, stem: str) -> None:
        document = self._load_order.read(name, map_document)
        with open_art(self._sources.paths) as art:
            if sheet := art.add_to(document, f"{stem}.png"):
                self._made[f"{stem}.png"] = sheet
        self._made[f"{stem}.js"] = site.map_script(document)
        untold = [each for each in document.get("lacking", ()) if (name, each) not in self._told]
        self._told.update((name, each) for each in untold)
        for notice in *art.notices, *lack_notices({name: untold}):
            self._sources.warn(notice.message)

    def get(self, address: str) -> tuple[str, bytes] | None:
        """The media type and content at an address relative to the page."""
        self._refresh()
        names = self._load_order.maps
        if address in ("", "index.html"):
            return "text/html", site.page(self._load_order, names, self.first, live=True)
        if address == "version":
            maps = site.listing(self._load_order, names)
            state = {"version": self._version, "maps": maps, "error": self._error}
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


def open_site(
    paths: Sequence[str], first: str | None, compat: str | None, warn: Callable[[str], object]
) -> LiveSite:
    """`first` names the map that the page starts on."""
    sources = _Sources(paths=paths, compat=compat, warn=warn)
    stamps = sources.stamps()  # before reading, so that a save during it is not missed
    loaded = sources.load()
    return LiveSite(sources, stamps, loaded, None if first is None else loaded.find(first))
