"""Exporting maps as JSON or as a site."""

import os
from urllib.parse import quote

from bspforge._archive import files
from bspforge._build.loadout import Loadout
from bspforge._doom.resources import Resources
from bspforge._errors import BspforgeError, located, printable
from bspforge._notice import Notice
from bspforge._record import Record
from bspforge._topdown import site
from bspforge._topdown.art import Gallery
from bspforge._topdown.document import encode, map_document

Path = str | os.PathLike[str]
Contents = dict[str, bytes]  # by path, each before the files that name it


class ExportReport(Record):
    """Attributes:
    maps: The names of those exported.
    files: The paths written.
    """

    maps: tuple[str, ...]
    files: tuple[str, ...]
    notices: tuple[Notice, ...]


def _json(output: str, loadout: Loadout, names: list[str], gallery: Gallery) -> Contents:
    if len(names) > 1:
        raise BspforgeError(
            f"{printable(output)} takes one map; choose it with --map from {', '.join(names)}"
        )
    document, beside = loadout.read(names[0], map_document), os.path.splitext(output)[0] + ".png"
    sheet = gallery.illustrate(document, quote(os.fsencode(os.path.basename(beside))))
    if sheet and os.path.exists(beside) and not os.path.exists(output):
        raise BspforgeError(f"{printable(beside)}: the art would replace this picture")
    return ({beside: sheet} if sheet else {}) | {output: encode(document) + b"\n"}


def _site(output: str, loadout: Loadout, names: list[str], gallery: Gallery) -> Contents:
    with located(printable(index := os.path.join(output, "index.html"))):
        if os.path.isfile(index) and b"bspforge play" not in files.read_file(index, 2**31)[0]:
            raise BspforgeError("this page is no earlier export, so it is not replaced")
    contents = {}
    for name in names:
        document, stem = loadout.read(name, map_document), site.stem_of(name)
        if sheet := gallery.illustrate(document, f"{stem}.png"):
            contents[f"{stem}.png"] = sheet
        contents[f"{stem}.js"] = site.map_script(document)
    contents["index.html"] = site.page(loadout.title, names, names[0], live=False)
    return {os.path.join(output, name): data for name, data in contents.items()}


MAKERS = {"": _site, ".json": _json}


def _make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise BspforgeError(
            f"{printable(path)}: cannot make the folder: {error.strerror}"
        ) from None


def export_maps(
    paths: list[str], target: str, ending: str, map: str | None, compat: Path | None
) -> ExportReport:
    loadout = Loadout(paths, compat)
    names = loadout.latest if map is None else [loadout.find(map)]
    with Resources(paths) as resources:
        gallery = Gallery(resources)
        contents = MAKERS[ending](target, loadout, names, gallery)
    if not ending:
        _make_folder(os.path.join(target, "maps"))
    files.write_all(contents, paths if compat is None else [*paths, os.fspath(compat)])
    notices = (*loadout.notices, *gallery.notices)
    return ExportReport(maps=tuple(names), files=tuple(contents), notices=notices)
