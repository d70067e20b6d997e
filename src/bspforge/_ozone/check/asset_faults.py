"""Files that are missing, misspelt or damaged, and faults in the world's .ozls files."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bspforge._base.errors import BspforgeError
from bspforge._base.files import MAX_TEXT_BYTES, decode_text, split_lines
from bspforge._base.findings import Fault
from bspforge._ozone.art import Art
from bspforge._ozone.assets import paths_in
from bspforge._ozone.check.subject import Subject
from bspforge._ozone.faults import in_file, make_fault, quoted
from bspforge._ozone.statement import Statement

_GAME_PATH = re.compile(r"""GameData[/\\][^\s"']*\.\w+""")


def _named_files(subject: Subject) -> Iterator[Fault]:
    assets, art = subject.assets, Art(subject.assets)
    users: dict[tuple[str, bool], list[Statement]] = defaultdict(list)
    for statement in subject.statements:
        for named in paths_in(statement).items():
            users[named].append(statement)
    for (name, is_image), statements in users.items():
        if fault := assets.path_fault(name) or (is_image and art.inspect(name)):
            yield subject.locate_first(statements, fault)
    for fault in filter(None, map(art.inspect, assets.tileset)):
        yield in_file(fault, subject.path)


def _scripts(subject: Subject) -> Iterator[Fault]:
    for path, script in subject.assets.scripts.items():
        if isinstance(script, Fault):
            yield in_file(script, path)
            continue
        first_lines = dict(sorted(script.paths, reverse=True))
        path_faults = [
            (line, subject.assets.path_fault(name)) for name, line in first_lines.items()
        ]
        yield from (in_file(f, path, line) for line, f in script.faults + path_faults if f)


def _configs(subject: Subject) -> Iterator[Fault]:
    assets = subject.assets
    for path, _ in filter(None, map(assets.find, assets.names_in("", ".cfg"))):
        try:
            lines = split_lines(decode_text(assets.read(path, MAX_TEXT_BYTES)))
        except BspforgeError as error:
            yield in_file(make_fault("bad-script", str(error), "Save it as UTF-8."), path)
            continue
        for number, line in enumerate(lines, 1):
            names = _GAME_PATH.findall(re.split("#|//|;", line)[0])
            yield from (in_file(f, path, number) for f in map(assets.path_fault, names) if f)


def _portals(subject: Subject) -> Iterator[Fault]:
    assets = subject.assets
    for portal in subject.all("portal") if assets.root else ():
        if not assets.find(f"GameData/Worlds/{portal['world']}/World.ozone"):
            text = (
                f"this portal leads to {quoted(portal['world'])}, which is not in GameData/Worlds"
            )
            yield subject.locate(
                portal, make_fault("unknown-world", text, "Name the world's folder.")
            )


def asset_faults(subject: Subject) -> Iterator[Fault]:
    for check in _named_files, _scripts, _configs, _portals:
        yield from check(subject)
