"""The text files beside a WAD that steer its build: ZenNode's .zen and RMB's .rej."""

import os

from bspforge._base.files import find_file
from bspforge._base.findings import Notice
from bspforge._base.record import Record
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.map.entries import MapEntry, MapFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._doom.build.option_files.rej import RejFile
    from bspforge._doom.build.option_files.zen import ZenFile


class OptionFiles(Record):
    """The option files that were found for a build.

    Attributes:
        zen: The .zen file of each WAD, by the WAD's path.
        start_maps: The maps of `--from`.
    """

    zen: "dict[str, ZenFile]"
    rej: "RejFile | None" = None
    start_maps: list[MapEntry] | None = None


def _beside(wad: str, extension: str, option: bool | str | os.PathLike[str]) -> str | None:
    if not isinstance(option, bool):
        return os.fspath(option)
    folder, name = os.path.split(wad)
    return find_file(os.path.splitext(name)[0] + extension, ["", folder]) if option else None


def option_file_paths(wad: str, options: BuildOptions) -> list[str]:
    """Those that a build of this WAD may read."""
    return list(
        filter(None, (_beside(wad, ".zen", options.zen), _beside(wad, ".rej", options.rej)))
    )


def read_option_files(file: MapFile, options: BuildOptions) -> tuple[OptionFiles, list[Notice]]:
    if options.zen is False and options.rej is False:
        return OptionFiles(zen={}), []
    names, zen_files, rej_file = set(file.names), {}, None
    for wad in file.paths:
        if options.nodes != "keep" and (path := _beside(wad, ".zen", options.zen)):
            from bspforge._doom.build.option_files import zen  # noqa: PLC0415 - 2 ms

            zen_files[wad] = zen.ZenFile(path, names)
        if options.reject != "keep" and (path := _beside(wad, ".rej", options.rej)):
            from bspforge._doom.build.option_files import rej  # noqa: PLC0415 - 2 ms

            rej_file = rej.RejFile(path, names) or rej_file
    notices = [notice for each in zen_files.values() for notice in each.notices]
    if options.rej and options.reject != "keep" and not rej_file:
        notices.append(Notice(kind="option-ignored", message="no .rej file with options was found"))
    return OptionFiles(zen=zen_files, rej=rej_file), notices
