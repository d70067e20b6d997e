"""The game's page and its maps' scripts, which also work when opened as files."""

import base64
import posixpath
import re
from collections.abc import Iterable, Iterator
from importlib import resources
from importlib.resources.abc import Traversable

import jinja2

from bspforge._doom.play.document import Document, encode

_PACKAGE = "bspforge._doom.play"
_RELATIVE_IMPORT = re.compile(r'\b(from |import )"(\.\.?/[^"]+)"')


def stem_of(name: str) -> str:
    """The address of a map's files, less their endings. A map's name may hold anything."""
    return "maps/" + re.sub(r"[^A-Z0-9_-]", lambda match: f"~{ord(match[0]):x}~", name)


def listing(names: Iterable[str]) -> list[dict[str, str]]:
    return [{"name": name, "script": f"{stem_of(name)}.js"} for name in names]


def map_script(document: Document) -> bytes:
    """A page opened as a file may load scripts, but may not fetch JSON."""
    return b"bspforgeMap(%b);\n" % encode(document)


def _modules(folder: Traversable, name: str) -> Iterator[tuple[str, str]]:
    """Each as a data URL. Those have no folder, so they import each other by bare names."""
    for item in sorted(folder.iterdir(), key=lambda item: item.name):
        if item.is_dir():
            yield from _modules(item, f"{name}/{item.name}")
        elif item.name.endswith(".js"):
            source = _RELATIVE_IMPORT.sub(
                lambda match: f'{match[1]}"{posixpath.normpath(f"{name}/{match[2]}")}"',
                item.read_text("utf-8"),
            )
            encoded = base64.b64encode(source.encode()).decode()
            yield f"{name}/{item.name}", f"data:text/javascript;base64,{encoded}"


def page(title: str, names: Iterable[str], first: str, *, live: bool) -> bytes:
    web = resources.files(_PACKAGE) / "web"
    environment = jinja2.Environment(loader=jinja2.PackageLoader(_PACKAGE, "web"), autoescape=True)
    text = environment.get_template("index.html").render(
        title=title,
        imports=dict(_modules(web, "game")),
        style=(web / "style.css").read_text("utf-8"),
        site={"maps": listing(names), "first": first, "live": live},
    )
    return text.encode()
