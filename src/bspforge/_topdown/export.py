"""Exporting maps. The output's ending says as what."""

import os
from collections.abc import Sequence
from urllib.parse import quote

from bspforge._archive import files
from bspforge._doom.resources import Resources
from bspforge._errors import BspforgeError, located, printable
from bspforge._notice import Notice
from bspforge._record import Record
from bspforge._topdown import site
from bspforge._topdown.art import Gallery
from bspforge._topdown.document import encode
from bspforge._topdown.loadout import Loadout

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
    document, beside = loadout.document(names[0]), os.path.splitext(output)[0] + ".png"
    sheet = gallery.illustrate(document, quote(os.fsencode(os.path.basename(beside))))
    return ({beside: sheet} if sheet else {}) | {output: encode(document) + b"\n"}


def _site(output: str, loadout: Loadout, names: list[str], gallery: Gallery) -> Contents:
    contents = {}
    for name in names:
        document, stem = loadout.document(name), site.stem_of(name)
        if sheet := gallery.illustrate(document, f"{stem}.png"):
            contents[f"{stem}.png"] = sheet
        contents[f"{stem}.js"] = site.map_script(document)
    contents["index.html"] = site.page(loadout.title, names, names[0], live=False)
    return {os.path.join(output, name): data for name, data in contents.items()}


_MAKERS = {"": _site, ".json": _json}


def _make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise BspforgeError(
            f"{printable(path)}: cannot make the folder: {error.strerror}"
        ) from None


def _write(contents: Contents, sources: list[str]) -> None:
    for path in contents:
        with located(printable(path)):
            files.check_writable(path)
            if any(files.same_file(path, source) for source in sources):
                raise BspforgeError("this would replace a file that is read")
    for path, data in contents.items():
        with located(printable(path)):
            files.replace_file(path, [data])


def export(
    sources: Path | Sequence[Path],
    output: Path,
    *,
    map: str | None = None,
    compat: Path | None = None,
) -> ExportReport:
    """Write a map as JSON, or maps as a site on which they can be played.

    Args:
        sources: WADs or PK3s. Later ones override earlier ones, so the IWAD comes first.
        output: A file that ends in .json, or a folder.
        map: None means every map of the last file that has maps.
        compat: A Compatibility file to apply first.

    Raises:
        BspforgeError: A file or map cannot be read, or the output cannot be written.
    """
    listed = [sources] if isinstance(sources, str | os.PathLike) else sources
    paths, target = [os.fspath(path) for path in listed], os.fspath(output)
    if not paths:
        raise ValueError("sources must list one or more files")
    ending = "" if os.path.isdir(target) else os.path.splitext(target)[1].lower()
    if ending not in _MAKERS or not target:
        raise BspforgeError(
            f"{printable(target)}: the output must end in .json, or in / for a site"
        )
    loadout = Loadout(paths, compat)
    names = loadout.latest if map is None else [loadout.find(map)]
    with Resources(paths) as resources:
        gallery = Gallery(resources)
        contents = _MAKERS[ending](target, loadout, names, gallery)
    if not ending:
        _make_folder(os.path.join(target, "maps"))
    _write(contents, paths if compat is None else [*paths, os.fspath(compat)])
    notices = (*loadout.notices, *gallery.notices)
    return ExportReport(maps=tuple(names), files=tuple(contents), notices=notices)
