"""The page itself: the template, with the style, the scripts and the maps put in."""

import base64
import os
from collections.abc import Sequence
from importlib import resources

import jinja2

from bspforge._archive import files
from bspforge._check.examination import Examination
from bspforge._check.page.packing import pack_map
from bspforge._check.report import MapCheck
from bspforge._errors import located, printable

_PACKAGE = "bspforge._check.page"


def _import_map() -> dict[str, str]:
    """Each module as a data URL. Those have no folder, so they import each other by bare names."""
    urls = {}
    for module in (resources.files(_PACKAGE) / "scripts").iterdir():
        source = module.read_bytes().replace(b'from "./', b'from "page/')
        urls[f"page/{module.name}"] = (
            f"data:text/javascript;base64,{base64.b64encode(source).decode()}"
        )
    return urls


def write_page(
    path: str, source: str, examined: Sequence[Examination], checks: Sequence[MapCheck]
) -> None:
    """The subjects' pool must still be open."""
    environment = jinja2.Environment(loader=jinja2.PackageLoader(_PACKAGE, ""), autoescape=True)
    chunks = environment.get_template("page.html").generate(
        title=printable(os.path.basename(source)),
        checks=checks,
        places=[examination.subject.entry.place for examination in examined],
        maps=list(map(pack_map, examined, checks)),
        imports=_import_map(),
    )
    with located(printable(path)):
        files.replace_file(path, map(str.encode, chunks))
