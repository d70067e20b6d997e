"""Checking a release's maps. Each result is cached until something that it depends on changes."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from bspforge import _core
from bspforge._base.check_report import Limit, MapCheck, View
from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._base.findings import Change, Culprit, Finding, Fix, Notice
from bspforge._base.record import Record, changed
from bspforge._doom.map.texture_lists import patch_names
from bspforge._project import textures
from bspforge._project.assets import Asset
from bspforge._project.digests import digest, file_digest, map_digest
from bspforge._project.kept_trees import file_name, write_own_files
from bspforge._project.project import Project
from bspforge._project.updating import CurrentMap

_DEFINITIONS = *textures.NAMES, "ANIMATED", "SWITCHES"
_HEAD_BYTES = 256
_SOUNDS = "D_", "MUS_", "DS", "DP", "DEMO"  # how the names of music, sounds and demos start


class CheckedMap(Record):
    """What a check found in a map, before any verdict.

    Attributes:
        key: A hash of all that it depends on.
        hashes: Those by which a baseline knows the map.
        notices: What the check said of the project as a whole.
        page_file: Where the page's data for this map is cached.
    """

    key: str
    result: MapCheck
    hashes: tuple[str, str]
    notices: Sequence[Notice]
    page_file: str
    is_new: bool = False

    def fingerprints(self) -> tuple[str, str]:
        return self.hashes


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


# No two of these have the same fields.
_RECORDS = {
    tuple(kind.__annotations__): kind
    for kind in (MapCheck, Limit, View, Finding, Culprit, Fix, Change, Notice)
}


def _record(fields: dict[str, Any]) -> object:
    values = {name: _frozen(v) if type(v) is list else v for name, v in fields.items()}
    return _RECORDS.get(tuple(fields), dict)(**values)


def _cached(stem: str, keys: Sequence[str]) -> CheckedMap | None:
    """The file's first line is its key, and the second a hash of the rest."""
    with suppress(OSError, ValueError), open(f"{stem}.check", encoding="utf-8") as file:
        key, written, text = file.read().split("\n")
        if (
            key in keys
            and written == digest([text])
            and os.path.exists(page := f"{stem}.{key[:12]}.page")
        ):
            return CheckedMap(key=key, page_file=page, **json.loads(text, object_hook=_record))
    return None


def _store(stem: str, checked: CheckedMap, page: object) -> None:
    fields = {name: getattr(checked, name) for name in ("result", "hashes", "notices")}
    text = json.dumps(fields, default=vars)
    folder, name = os.path.split(stem)
    with suppress(OSError):
        for old in os.listdir(folder):
            if old.startswith(f"{name}.") and old.endswith(".page"):
                os.remove(os.path.join(folder, old))
    write_own_files(
        {
            checked.page_file: json.dumps(page).encode(),
            f"{stem}.check": f"{checked.key}\n{digest([text])}\n{text}".encode(),
            os.path.join(os.path.dirname(folder), ".gitignore"): b"*\n",
        }
    )


def _what_a_check_reads(assets: Sequence[Asset], iwad: Sequence[Asset]) -> Iterator[Buffer | str]:
    """It reads definitions and patches, and knows other art by name. Music it ignores."""
    patches = set()
    for asset in (each for each in (*iwad, *assets) if each.name == "PNAMES"):
        with suppress(BspforgeError):
            patches |= set(patch_names(bytes(asset.data)))
    for asset in assets:
        is_plain = not asset.folder and asset.name not in patches
        if is_plain and asset.name.startswith(_SOUNDS):
            continue
        is_text = is_plain and b"\0" not in bytes(asset.data[:_HEAD_BYTES])
        if is_text or asset.name in patches or asset.name in _DEFINITIONS:
            yield asset.data
        yield f"{asset.folder} {asset.name} {asset.path}"


class Checker:
    def __init__(self, project: Project, assets: Sequence[Asset], iwad: Sequence[Asset]) -> None:
        self._project, options = project, project.check
        files = filter(None, [options.iwad, *options.data])
        installed = os.stat(_core.__file__)  # two states of the code may have one version
        self._key = digest(
            [
                repr(
                    (installed.st_size, installed.st_mtime_ns, project.is_pk3, project.standalone)
                ),
                repr(changed(options, iwad=None, data=(), ignore=(), fail_on=())),
                *(file_digest(os.fspath(path)) for path in files),
                *_what_a_check_reads(assets, iwad),
            ]
        )

    def _keys(self, current: CurrentMap) -> list[str]:
        """With the sweep, and without."""
        parts = self._key, current.source.slot.name, map_digest(current.lumps)
        return [digest([*parts, word]) for word in ("swept", "unswept")]

    def _stem(self, current: CurrentMap) -> str:
        return os.path.join(self._project.cache, file_name(current.source.slot.name))

    def check(
        self,
        maps: Sequence[CurrentMap],
        release: bytes,
        progress: Callable[[float], object],
        *,
        sweeps: bool,
    ) -> list[CheckedMap]:
        keys = [self._keys(each)[: 1 if sweeps else 2] for each in maps]
        found = {
            i: known for i, each in enumerate(maps) if (known := _cached(self._stem(each), keys[i]))
        }
        if stale := [i for i in range(len(maps)) if i not in found]:
            from bspforge._project.examining import examine  # noqa: PLC0415 - numpy: 100 ms

            examined = examine(
                self._project, [maps[i] for i in stale], release, progress, sweeps=sweeps
            )
            for i, (result, hashes, notices, page) in zip(stale, examined, strict=True):
                stem, key = self._stem(maps[i]), keys[i][-1]
                found[i] = CheckedMap(
                    key=key,
                    result=result,
                    hashes=hashes,
                    notices=notices,
                    page_file=f"{stem}.{key[:12]}.page",
                    is_new=True,
                )
                _store(stem, found[i], page)
        return [found[i] for i in range(len(maps))]
