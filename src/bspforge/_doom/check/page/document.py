"""The page itself: a template, with the style, the scripts and the data put in."""

import base64
import os
from collections.abc import Iterator
from importlib import resources

import jinja2

from bspforge._base.errors import printable

_PACKAGE = "bspforge._doom.check.page"


def _import_map() -> dict[str, str]:
    """Each module as a data URL. Those have no folder, so they import each other by bare names."""
    urls = {}
    for module in (resources.files(_PACKAGE) / "scripts").iterdir():
        source = module.read_bytes().replace(b'from "./', b'from "page/')
        urls[f"page/{module.name}"] = (
            f"data:text/javascript;base64,{base64.b64encode(source).decode()}"
        )
    return urls


def encode_page(source: str, template: str, **values: object) -> Iterator[bytes]:
    environment = jinja2.Environment(loader=jinja2.PackageLoader(_PACKAGE, ""), autoescape=True)
    title = printable(os.path.basename(source))
    chunks = environment.get_template(template).generate(values, title=title, imports=_import_map())
    return (chunk.encode(errors="backslashreplace") for chunk in chunks)  # a path may be no UTF-8
