"""Reading bspforge.toml."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any, TypeVar

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import find_file, read_text
from bspforge._base.record import Record
from bspforge._doom.build.options import CHOICES, RANGES, BuildOptions
from bspforge._doom.check.options import TARGETS, CheckOptions
from bspforge._doom.games.engines import GAMES, VIEW_LIMITS
from bspforge._doom.map.entries import is_reserved_name
from bspforge._project.paths import iwad_folders, resolved
from bspforge._project.project import BASELINE, FILE_NAME, TREES, VERSION, Flags, Project, Slot
from bspforge._project.toml_table import BACKSLASH_HINT, Table, nearest, parse_table

Options = TypeVar("Options", bound=Record)

MAX_MAPS = 1000
LUMP_NAME = re.compile(r"[!-~]{1,8}")

_ENDINGS = ".wad", ".pk3", ".ipk3", ".pke"
_NOT_IN_A_PROJECT = {
    "maps": "[maps] says which maps are built",
    "extract": "only the maps are taken from the files of [maps] anyway",
    "dry_run": "`bspforge check` looks at a map without writing",
    "blockmap_html": "the project's page shows the blockmaps",
}
_FOR_ALL_MAPS = "threads", "time", "share_lumps"
_FLAGS = [
    name.rstrip("_") for name in BuildOptions.__annotations__ if name not in _NOT_IN_A_PROJECT
]
_TOP = "before the first [table]"
_KEYS = {
    _TOP: [
        *("version", "output", "iwad", "game", "target", "resources", "trees"),
        *("standalone", "fill_sprites", "compress", "build", "check", "maps", "lumps"),
    ],
    "under [build]": _FLAGS,
    "under [check]": [
        *("baseline", "page", "data", "ignore", "fail_on"),
        *("limits", "no_limits", "step", "everywhere", "fixes"),
    ],
}


def _refuse_unknown(table: Table, known: Collection[str]) -> None:
    for key in (key for key in table if key not in known):
        typed = table.spelling(key)
        if home := next((place for place, keys in _KEYS.items() if key in keys), None):
            raise table.error(key, f"{typed} belongs {home}")
        if key in _NOT_IN_A_PROJECT:
            raise table.error(key, f"{typed} has no use here: {_NOT_IN_A_PROJECT[key]}")
        raise table.error(key, f"unknown key {typed}{nearest(key, known)}")


def _options(kind: type[Options], table: Table, fields: Flags) -> Options:
    try:
        return kind(**fields)
    except ValueError as error:  # its text starts with the field
        key, _, rest = str(error).partition(" ")
        raise table.error(key.rstrip("_"), f"{key.rstrip('_')} {rest}") from None


def _limits(table: Table) -> dict[str, int] | None:
    _refuse_unknown(limits := table.table("limits"), VIEW_LIMITS)
    return {name: limits.get(name, int) for name in limits} or None


def _lump_name(table: Table, key: str) -> str:
    name = table.spelling(key).upper()
    if key in _KEYS[_TOP] and key not in ("compress", "maps"):
        raise table.error(key, f"{table.spelling(key)} belongs {_TOP}")
    if not LUMP_NAME.fullmatch(name) or is_reserved_name(name):
        text = "a name has 1 to 8 ASCII characters, and is none of a map's own lumps"
        raise table.error(key, f"{name} cannot name a map or a lump: {text}")
    return name


class _Reader:
    def __init__(self, path: str, top: Table) -> None:
        self._path, self._folder, self._top = path, os.path.dirname(path), top

    def _place(self, table: Table, key: str, typed: str) -> str:
        """A path that need not exist."""
        if not typed.isprintable():
            raise table.error(key, f"{printable(typed)} is no path; {BACKSLASH_HINT}")
        if not typed.strip():
            raise table.error(key, f"{table.spelling(key)} needs a path")
        if os.name != "nt" and key != "iwad" and re.match(r"[A-Za-z]:[/\\]", typed):
            raise table.error(
                key, f"{typed} is a path of Windows; give one from this file's folder"
            )
        return resolved(self._folder, typed)

    def _existing(self, table: Table, key: str, typed: str | None = None) -> str:
        typed = table.get(key, str) if typed is None else typed
        if os.path.exists(path := self._place(table, key, typed)):
            return path
        missing, hint = path, ""
        while (parent := os.path.dirname(missing)) not in ("", missing) and not os.path.exists(
            parent
        ):
            missing = parent
        with suppress(OSError):
            hint = nearest(os.path.basename(missing), os.listdir(parent or "."))
        raise table.error(key, f"there is no {printable(path)}{hint * hint.endswith('?')}", typed)

    def _iwad(self) -> str | None:
        if (typed := self._top.get("iwad", str)) is None:
            return None
        if os.path.exists(path := self._place(self._top, "iwad", typed)):
            return path
        if found := find_file(os.path.basename(path), iwad_folders()):
            return found
        text = f"there is no {printable(path)}, nor is it in DOOMWADDIR or DOOMWADPATH"
        raise self._top.error("iwad", text)

    def _flag(self, table: Table, key: str) -> object:
        if key in CHOICES:
            return table.choice(key, CHOICES[key])
        if key in RANGES:
            return table.get(key, int)
        if key in ("compat", "from") or (key in ("zen", "rej") and table.is_a(key, str)):
            return self._existing(table, key)
        if key == "blockmap_origin":
            origin = table.get(key, str, list)
            if isinstance(origin, list):
                origin = ",".join(map(str, origin))
            pair = re.fullmatch(r"([0-9]{1,9}), *([0-9]{1,9})", origin)
            return tuple(map(int, pair.groups())) if pair else origin.lower()
        if key == "game":
            return table.choice(key, GAMES)
        if key == "limits":
            return _limits(table)
        return table.get(key, float, int) if key == "time" else table.get(key, bool)

    def _flags(self, table: Table) -> dict[str, Any]:
        given = (key for key in table if key in _FLAGS)
        return {key + "_" * (key == "from"): self._flag(table, key) for key in given}

    def _slot(self, maps: Table, key: str, shared: Flags) -> Slot:
        name = _lump_name(maps, key)
        if isinstance(maps.get(key, str, dict), str):
            return Slot(name=name, path=self._existing(maps, key), marker=None, flags=shared)
        table = maps.table(key)
        _refuse_unknown(table, ["file", "map", *(f for f in _FLAGS if f not in _FOR_ALL_MAPS)])
        if "file" not in table:
            raise maps.error(key, f'{name} needs a file, as in file = "maps/{name.lower()}.wad"')
        flags = dict(shared)
        if (own := self._flags(table)).get("goal", "vanilla") != "vanilla":
            flags |= {"game": None, "limits": None}
        _options(BuildOptions, table, flags := flags | own)
        path, marker = self._existing(table, "file"), table.get("map", str)
        return Slot(name=name, path=path, marker=marker, flags=flags)

    def _check(self, table: Table) -> CheckOptions:
        _refuse_unknown(table, _KEYS["under [check]"])
        fields = {
            key: table.get(key, bool, default=False) for key in ("no_limits", "everywhere", "fixes")
        }
        for key in ("ignore", "fail_on"):
            fields[key] = " ".join(table.texts(key)).replace(",", " ").split()
        fields["fail_on"].append("map-format")  # the target could not load the release's map
        fields |= {
            "iwad": self._iwad(),
            "game": self._top.choice("game", GAMES),
            "target": self._top.choice("target", TARGETS),
            "data": [self._existing(table, "data", typed) for typed in table.texts("data")],
            "limits": _limits(table),
            "step": table.get("step", int, default=CheckOptions.step),
        }
        return _options(CheckOptions, table, fields)

    def _output(self) -> str:
        top = self._top
        if "output" not in top:
            raise BspforgeError(f'it names no output; put output = "build/mywad.wad" {_TOP}')
        if (
            not (path := self._place(top, "output", top.get("output", str)))
            .lower()
            .endswith(_ENDINGS)
        ):
            raise top.error("output", "output must end in .wad or .pk3")
        return path

    def project(self) -> Project:
        top = self._top
        if (version := top.get("version", int, default=VERSION)) != VERSION:
            raise top.error(
                "version", f"it has version {version}, but this release reads only {VERSION}"
            )
        _refuse_unknown(top, _KEYS[_TOP])
        build, check, maps, lumps = map(top.table, ("build", "check", "maps", "lumps"))
        _refuse_unknown(build, _FLAGS)
        flags = self._flags(build)
        whole = {key: flags.pop(key) for key in _FOR_ALL_MAPS if key in flags}
        _options(BuildOptions, build, flags)
        _options(BuildOptions, build, whole | {"effort": "best"})  # some map may search
        if len(list(maps)) > MAX_MAPS:
            raise top.error("maps", f"a project may have {MAX_MAPS:,} maps")
        slots = [self._slot(maps, key, flags) for key in maps]
        named = {_lump_name(lumps, key): self._existing(lumps, key) for key in lumps}
        checking, output = self._check(check), self._output()
        if not slots:
            raise BspforgeError('it names no map; put lines like MAP01 = "hangar.wad" under [maps]')
        if top.get("standalone", bool) and checking.iwad:
            raise top.error("standalone", "a standalone game has no iwad")
        if top.get("fill_sprites", bool) and not checking.iwad:
            raise top.error("fill_sprites", "fill_sprites needs an iwad to take them from")
        resources = [self._existing(top, "resources", typed) for typed in top.texts("resources")]
        for folder in filter(os.path.isdir, resources):
            if os.path.realpath(output).startswith(os.path.join(os.path.realpath(folder), "")):
                raise top.error(
                    "output", f"output lies among the resources, in {printable(folder)}"
                )
        page = check.get("page", str)
        return Project(
            path=self._path,
            output=output,
            page=self._place(check, "page", page)
            if page
            else f"{os.path.splitext(output)[0]}.html",
            trees=self._place(top, "trees", top.get("trees", str, default=TREES)),
            baseline=self._place(check, "baseline", check.get("baseline", str, default=BASELINE)),
            slots=slots,
            resources=resources,
            lumps=named,
            check=checking,
            standalone=top.get("standalone", bool, default=False),
            fill_sprites=top.get("fill_sprites", bool, default=False),
            compress=top.get("compress", bool, default=False),
            share_lumps=whole.get("share_lumps", True),
            time=whole.get("time"),
            threads=whole.get("threads"),
        )


def _file_in(folder: str) -> str:
    if found := find_file(FILE_NAME, [folder * (folder != ".")]):
        return found
    hint = "`bspforge init` writes one"
    if hidden := find_file(f"{FILE_NAME}.txt", [folder]):  # as Notepad names it
        hint = f"take .txt off the name of {printable(os.path.basename(hidden))}"
    raise BspforgeError(f"{printable(os.path.abspath(folder))} has no {FILE_NAME}; {hint}")


def read_project(path: str) -> Project:
    """From its file, or from the folder that has it."""
    path = _file_in(path) if os.path.isdir(path or ".") else path
    with located(printable(path)):
        if path.lower().endswith(_ENDINGS):
            raise BspforgeError(f"make takes a project's folder or its {FILE_NAME}")
        return _Reader(path, parse_table(read_text(path))).project()
