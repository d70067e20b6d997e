"""The game's page and its maps' scripts, which also work when opened as files."""

import re
from collections.abc import Iterable

from bspforge._doom.build.load_order import LoadOrder
from bspforge._doom.play.document import Document, encode
from bspforge._web.pages import read_source, render_page

_WEB = "_doom/play/web"


def stem_of(name: str) -> str:
    """The address of a map's files, less their endings. A map's name may hold anything."""
    return "maps/" + re.sub(r"[^A-Z0-9_-]", lambda match: f"~{ord(match[0]):x}~", name)


def listing(load_order: LoadOrder, names: Iterable[str]) -> list[dict[str, object]]:
    return [
        {
            "name": name,
            "script": f"{stem_of(name)}.js",
            "file": load_order.file_of(name),
            "own": name in load_order.latest,
        }
        for name in names
    ]


def map_script(document: Document) -> bytes:
    """A page opened as a file may load scripts, but may not fetch JSON."""
    return b"bspforgeMap(%b);\n" % encode(document)


def page(load_order: LoadOrder, names: Iterable[str], first: str, *, live: bool) -> bytes:
    chunks = render_page(
        f"{_WEB}/index.html",
        {"game": _WEB},
        title=load_order.title,
        style=read_source(f"{_WEB}/style.css"),
        site={"maps": listing(load_order, names), "first": first, "live": live},
    )
    return b"".join(chunks)
