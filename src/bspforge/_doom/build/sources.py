"""A build's input: one or more WADs or a PK3, and the text files beside them."""

import os
from collections.abc import Collection, Sequence

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import find_file, reopen_file
from bspforge._base.findings import Notice
from bspforge._base.wad import Lump, Wad
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.map.entries import MapEntry, MapFile, MapWad

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._doom.build.option_files.rej import RejFile
    from bspforge._doom.build.option_files.zen import ZenFile


class Sources:
    """`file` is the first of them, with the others merged into it."""

    def __init__(self, paths: Sequence[str], wanted: Collection[str] | None) -> None:
        self.paths = paths
        self._homes: dict[Lump, str] = {}
        files = []
        for path in paths:
            with located(printable(path)):
                files.append(file := MapFile(path, wanted))
                if file.pk3 and len(paths) > 1:
                    raise BspforgeError(
                        "a PK3 cannot be merged; --extract turns its maps into a WAD that can"
                    )
            self._homes |= {entry.marker: path for part in file.wads for entry in part.maps}
        self.file = files[0]
        for file in files[1:]:
            from bspforge._doom.map.combine import merge_wads

            earlier, later = self.file.wads[0].wad, file.wads[0].wad
            with located(printable("+".join(paths))):
                self.file.wads = [MapWad(Wad(earlier.kind, merge_wads(earlier.lumps, later.lumps)))]

        for part in self.file.wads:
            for entry in part.maps:
                entry.path = self.path_of(entry)

    def path_of(self, entry: MapEntry) -> str:
        return self._homes.get(entry.marker, self.paths[0])

    def settings(self) -> tuple[list[Lump], list[Notice]]:
        """The lumps that say how the maps play, and a word on any that cannot be had."""
        from bspforge._base.pk3 import Pk3
        from bspforge._doom.map.settings import pk3_settings, wad_settings

        if not self.file.pk3:
            return wad_settings(self.file.wads[0].wad.lumps), []
        with reopen_file(self.paths[0], self.file.stamp) as file, located(printable(self.paths[0])):
            return pk3_settings(Pk3(file))


def _beside(wad: str, extension: str, option: bool | str | os.PathLike[str]) -> str | None:
    if not isinstance(option, bool):
        return os.fspath(option)
    folder, name = os.path.split(wad)
    return find_file(os.path.splitext(name)[0] + extension, ["", folder]) if option else None


class Sidecars:
    def __init__(self, sources: Sources, options: BuildOptions) -> None:
        self._sources = sources
        self._zen: dict[str, ZenFile] = {}
        self.rej: RejFile | None = None
        self.notices: list[Notice] = []
        names = set(sources.file.names)
        for wad in sources.paths:
            if options.nodes == "build" and (path := _beside(wad, ".zen", options.zen)):
                from bspforge._doom.build.option_files import zen

                self._zen[wad] = zen.ZenFile(path, names)
                self.notices += self._zen[wad].notices
            if options.reject != "keep" and (path := _beside(wad, ".rej", options.rej)):
                from bspforge._doom.build.option_files import rej

                self.rej = rej.RejFile(path, names) or self.rej
        if options.rej and options.reject != "keep" and not self.rej:
            self.notices.append(
                Notice(kind="option-ignored", message="no .rej file with options was found")
            )

    def zen_for(self, entry: MapEntry) -> "ZenFile | None":
        return self._zen.get(self._sources.path_of(entry))
