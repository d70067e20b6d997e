"""Rebuilds every WAD and PK3 in a folder, and compares old and new as a player would meet them.

    python tools/compare_rebuild.py FOLDER [--peer] [--flags="--goal depth"] [--json FILE]

It prints each map that differs, then totals. The folder is only read.
"""

import argparse
import hashlib
import json
import shlex
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from engine_files import Contents, contents_of, is_wad, unpack
from engine_map import EngineMap
from rebuild_measures import MEASURES

# ZDBSP must keep unused sectors, or their numbers could not be compared.
PEER = "zdbsp --no-prune --zero-reject"
COLUMNS = {
    "refused": "The builder failed on the map's file.",
    **{measure.__name__: measure.__doc__ for measure in MEASURES},
    "others": "Lumps outside the maps that changed; listed with the file's first map.",
}
UNREADABLE = ValueError, struct.error, zipfile.BadZipFile


class RefusedError(Exception):
    pass


def run(command: list[str], source: Path, output: Path, seconds: float) -> None:
    try:
        result = subprocess.run(
            [*command, str(source), "-o", str(output)], capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise RefusedError(f"no result in {seconds} s") from None
    if result.returncode:
        said = (result.stderr or result.stdout).decode(errors="replace").strip()
        raise RefusedError(f"exit {result.returncode}: {said.splitlines()[-1] if said else ''}")


def with_bspforge(path: Path, scratch: Path, options: argparse.Namespace) -> dict[str, bytes]:
    command = [*options.command, "build", *options.flags]
    run(command, path, scratch / path.name, options.timeout)
    return unpack(scratch / path.name)


def with_peer(path: Path, scratch: Path, options: argparse.Namespace) -> dict[str, bytes]:
    """Peers take only WADs, so those of a PK3 are built one by one."""
    files = unpack(path)
    for entry, data in files.items():
        if not entry or is_wad(entry, data):
            (scratch / "in.wad").write_bytes(data)
            run(options.peer, scratch / "in.wad", scratch / "peer.wad", options.timeout)
            files[entry] = (scratch / "peer.wad").read_bytes()
    return files


def differences(old: Contents, build) -> dict[str, dict[str, list]]:
    """For each map, what each measure found."""
    try:
        new = contents_of(build())
    except (RefusedError, *UNREADABLE) as error:
        return {name: {"refused": [{"why": str(error)}]} for name in old.maps}
    found = {}
    for name, lumps in old.maps.items():
        pair = EngineMap(lumps), EngineMap(new.maps.get(name, {}))
        found[name] = {m.__name__: items for m in MEASURES if (items := m(*pair))}
    before, after = Counter(old.others), Counter(new.others)
    if changed := sorted({name for name, _ in (before - after) + (after - before)}):
        found[next(iter(found))]["others"] = [{"lump": name} for name in changed]
    return found


def peer_differences(old: Contents, path: Path, scratch: Path, options: argparse.Namespace):
    """Kept in the scratch folder until the file, the peer's command or this tool changes."""
    tool = [Path(sys.modules[part.__module__].__file__) for part in (run, unpack, EngineMap)]
    tool.append(Path(MEASURES[0].__code__.co_filename))
    key = hashlib.sha256(b"".join(map(Path.read_bytes, [path, *tool])) + str(options.peer).encode())
    kept = scratch / f"{key.hexdigest()[:16]}.json"
    if not kept.exists():
        kept.write_text(json.dumps(differences(old, partial(with_peer, path, scratch, options))))
    return json.loads(kept.read_text())


def compare_file(options: argparse.Namespace, path: Path) -> list[dict]:
    name = path.relative_to(options.folder)
    try:
        old = contents_of(unpack(path))
    except UNREADABLE as error:
        print(f"{name}: passed over: {error}", file=sys.stderr)
        return []
    if not old.maps:
        return []
    scratch = options.scratch / name
    scratch.mkdir(parents=True, exist_ok=True)
    found = {"bspforge": differences(old, partial(with_bspforge, path, scratch, options))}
    if options.peer:
        found["peer"] = peer_differences(old, path, scratch, options)
    return [
        {"file": name.as_posix(), "map": map_name} | {who: found[who][map_name] for who in found}
        for map_name in old.maps
    ]


def totals(rows: list[dict], builder: str) -> dict[str, dict[str, int]]:
    found = {column: [len(row[builder].get(column, ())) for row in rows] for column in COLUMNS}
    return {name: {"count": sum(n), "maps": sum(map(bool, n))} for name, n in found.items()}


def print_table(rows: list[dict], sums: dict[str, dict]) -> None:
    """With a peer, each cell is bspforge's count and the peer's."""

    def line(label: str, cells) -> None:
        print(*(f"{cell:>10}" for cell in cells), "", label)

    line(" / ".join(sums), COLUMNS)
    for row in rows:
        if any(row[who] for who in sums):
            counts = ([len(row[who].get(name, ())) for who in sums] for name in COLUMNS)
            cells = ("/".join(map(str, n)) if any(n) else "." for n in counts)
            line(f"{row['file']} {row['map']}", cells)
    for key, label in ("count", "in all"), ("maps", f"maps, of {len(rows)}"):
        line(label, ("/".join(str(sums[who][name][key]) for who in sums) for name in COLUMNS))


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:12}{text}" for name, text in COLUMNS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("folder", type=Path)
    add("--command", type=shlex.split, default=[sys.executable, "-m", "bspforge"], help="bspforge")
    add("--flags", type=shlex.split, default=[], help="more flags for bspforge build")
    add("--peer", type=shlex.split, nargs="?", const=PEER, help=f"also build with this ({PEER})")
    add("--match", default="*", help="only the files whose path ends like this pattern")
    add("--scratch", type=Path, help="keep the built files and the peer's results here")
    add("--json", type=Path, help="write every difference to this file")
    add("--jobs", type=int, default=1, help="files at a time (1)")
    add("--timeout", type=float, default=300, help="seconds for one build (300)")
    options = parser.parse_args(arguments)
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is no folder")
    if options.scratch and options.scratch.resolve().is_relative_to(options.folder.resolve()):
        parser.error("the scratch folder must lie outside the folder of maps")
    return options


def main(arguments: list[str] | None = None) -> None:
    options = parse(arguments)
    paths = [
        path
        for path in sorted(options.folder.rglob("*"))
        if path.suffix.lower() in (".wad", ".pk3") and path.is_file() and path.match(options.match)
    ]
    with tempfile.TemporaryDirectory() as temporary, ProcessPoolExecutor(options.jobs) as pool:
        options.scratch = options.scratch or Path(temporary)
        rows = [row for rows in pool.map(partial(compare_file, options), paths) for row in rows]
    sums = {who: totals(rows, who) for who in ["bspforge", "peer"][: 1 + bool(options.peer)]}
    print_table(rows, sums)
    if options.json:
        options.json.write_text(json.dumps({"totals": sums, "maps": rows}, indent=1))


if __name__ == "__main__":
    main()
