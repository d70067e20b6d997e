"""`bspforge make` on an IWAD that is taken apart: its times, and its size beside wadptr's."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import bspforge
from mapkit import maps_in, pack_wad, read_wad, take_apart
from measure import FORGE, Run, print_table


def times(folder: Path) -> None:
    def make(label: str, *flags: str) -> Run:
        return Run(label, [FORGE[0], "make", folder, *flags])

    sizes = {path: len(dict(read_wad(path))["LINEDEFS"]) for path in folder.glob("maps/*.wad")}
    middle = next(p for p, size in sizes.items() if size == statistics.median_low(sizes.values()))

    def edit() -> None:
        """A new pillar beside the start."""
        wad = bspforge.load_wad(middle)
        (level,) = wad.maps.values()
        start = next(thing for thing in level.things if thing.type == 1)
        x, y = start.x + 20 + len(level.linedefs) % 64, start.y + 20
        sector = level.sector_at(start.x, start.y)
        corners = [
            level.vertices.add(x + dx, y + dy) for dx, dy in ((0, 0), (2, 0), (2, 2), (0, 2))
        ]
        for ends in zip(corners, corners[1:] + corners[:1], strict=True):
            level.linedefs.add(*ends, level.sidedefs.add(sector, middle="STARTAN3"))
        wad.save(options=bspforge.BuildOptions(effort="fast"))

    first, same = make("the first time", "--write-baseline"), make("nothing changed")
    edited = make(f"{middle.stem} edited, {sizes[middle] // 14:,} linedefs", "--force")
    quick = make("the same with `--quick`", "--quick", "--force")
    edited.worst_status = quick.worst_status = 1
    first.once()
    for _ in range(9):
        same.once()
    for _ in range(3):
        edit()
        quick.once()
        edited.once()
    print_table(
        [
            {"make": run.label, "seconds": run.seconds, "peak MB": round(run.peak_megabytes)}
            for run in (first, same, edited, quick)
        ]
    )


def sizes(wad: Path, wadptr: str, folder: Path) -> None:
    """Of WADs that hold only the maps."""
    plain, packed, theirs = (folder / f"{name}.wad" for name in ("plain", "packed", "theirs"))
    maps = maps_in(read_wad(wad)).items()
    plain.write_bytes(
        pack_wad([each for name, lumps in maps for each in [(name, b""), *lumps.items()]])
    )
    bspforge.build(plain, packed, bspforge.BuildOptions(pack_sidedefs=True, share_lumps=True))
    rows = {"`pack_sidedefs` and `share_lumps`": os.path.getsize(packed)}
    for label in "wadptr, with the IWAD's nodes", "wadptr, with bspforge's":
        subprocess.run([wadptr, "-q", "-o", theirs, "-c", plain], check=True)
        rows[label] = os.path.getsize(theirs)
        bspforge.build(plain)
    rows["neither"] = os.path.getsize(plain)
    print_table(
        [{"maps": k, "bytes": v, "to wadptr": v / os.path.getsize(theirs)} for k, v in rows.items()]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wad", type=Path, default="/usr/share/games/doom/freedoom2.wad")
    parser.add_argument("--effort", default="best")
    parser.add_argument("--wadptr", help="its program; then only the sizes are measured")
    parser.add_argument("--keep", type=Path, help="a folder for the project")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        if arguments.wadptr:
            sizes(arguments.wad, arguments.wadptr, folder)
        else:
            take_apart(arguments.wad, folder, f'effort = "{arguments.effort}"')
            times(folder)


if __name__ == "__main__":
    main()
