"""Exporting maps as JSON or as a site."""

import os
from urllib.parse import quote

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.findings import Notice
from bspforge._base.outputs import PNG, Kind, Outputs
from bspforge._base.record import Record
from bspforge._doom.build.load_order import LoadOrder, load_in_order
from bspforge._doom.play import site
from bspforge._doom.play.art import GameArt, archives_among, open_art
from bspforge._doom.play.document import Document, encode, map_document
from bspforge._doom.play.lack_notices import lack_notices

Path = str | os.PathLike[str]
Contents = dict[str, bytes]  # by path, each before the files that name it

_DOCUMENT = Kind("earlier export", rb'\s*\{\s*"format"\s*:\s*"bspforge-map"')
_SCRIPT = Kind("earlier export", rb"bspforgeMap\(")
_INDEX = Kind("earlier export", rb"<!doctype html>.*bspforge play</title>")


class ExportReport(Record):
    """What an export wrote.

    Attributes:
        maps: The names of those exported.
        files: The paths written.
    """

    maps: tuple[str, ...]
    files: tuple[str, ...]
    notices: tuple[Notice, ...]


class _Documents:
    """Makes maps' whole documents, and gathers the notices on them."""

    def __init__(self, load_order: LoadOrder, art: GameArt) -> None:
        self.load_order, self._art = load_order, art
        self._lacking: dict[str, list[str]] = {}

    def make(self, name: str, sheet_address: str) -> tuple[Document, bytes | None]:
        document = self.load_order.read(name, map_document)
        sheet = self._art.add_to(document, sheet_address)
        self._lacking[name] = document.get("lacking", [])
        return document, sheet

    @property
    def notices(self) -> list[Notice]:
        return [*self.load_order.notices, *self._art.notices, *lack_notices(self._lacking)]


def _json(outputs: Outputs, output: str, documents: _Documents, names: list[str]) -> Contents:
    if len(names) > 1:
        raise BspforgeError(
            f"{printable(output)} takes one map; choose it with --map from {', '.join(names)}"
        )
    outputs.claim(output, _DOCUMENT)
    sheet_path = os.path.splitext(output)[0] + ".png"
    document, sheet = documents.make(names[0], quote(os.fsencode(os.path.basename(sheet_path))))
    if sheet and os.path.exists(sheet_path) and not os.path.exists(output):
        raise BspforgeError(f"{printable(sheet_path)}: the art would replace this picture")
    if sheet:
        outputs.claim(sheet_path, PNG)
    return ({sheet_path: sheet} if sheet else {}) | {output: encode(document) + b"\n"}


def _site(outputs: Outputs, output: str, documents: _Documents, names: list[str]) -> Contents:
    outputs.claim(os.path.join(output, "index.html"), _INDEX)
    for stem in map(site.stem_of, names):
        outputs.claim(os.path.join(output, f"{stem}.js"), _SCRIPT)
        outputs.claim(os.path.join(output, f"{stem}.png"), PNG)
    contents = {}
    for name in names:
        stem = site.stem_of(name)
        document, sheet = documents.make(name, f"{stem}.png")
        if sheet:
            contents[f"{stem}.png"] = sheet
        contents[f"{stem}.js"] = site.map_script(document)
    contents["index.html"] = site.page(documents.load_order, names, names[0], live=False)
    return {os.path.join(output, name): data for name, data in contents.items()}


MAKERS = {"": _site, ".json": _json}


def export_maps(
    paths: list[str], target: str, ending: str, map: str | None, compat: Path | None
) -> ExportReport:
    with Outputs(*paths, compat, new_folders=not ending) as outputs:
        load_order = load_in_order(archives_among(paths) or paths, compat)
        names = load_order.latest if map is None else [load_order.find(map)]
        with open_art(paths) as art:
            documents = _Documents(load_order, art)
            contents = MAKERS[ending](outputs, target, documents, names)
        written = outputs.write({path: [data] for path, data in contents.items()})
    notices = (*documents.notices, *written)
    return ExportReport(maps=tuple(names), files=tuple(contents), notices=notices)
