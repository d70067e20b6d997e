"""How fast `bspforge check` counts views, and how many overflows `--goal vanilla` removes."""

import argparse
import shlex
import statistics
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import bspforge
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle
from measure import Run, peer_command, print_table

# Three quarters of vanilla's, for the maps that stay within those.
LOWERED = {"visplanes": 96, "drawsegs": 192}


def speed(wad: Path) -> None:
    sizes = {name: len(lumps["LINEDEFS"]) // 14 for name, lumps in maps_in(read_wad(wad)).items()}
    middle = statistics.median_low(sizes.values())
    name = next(name for name, size in sizes.items() if size == middle)
    rows = []
    for label, options in (
        (f"{name}, {middle:,} linedefs, `--step 8`", bspforge.CheckOptions(maps=[name], step=8)),
        ("every map, by default", None),
    ):
        report = bspforge.check(wad, options)
        views = sum(checked.views for checked in report.maps)
        rows.append(
            {
                "check": label,
                "views": views,
                "seconds": report.seconds,
                "views a second": round(views / report.seconds),
            }
        )
    print_table(rows)


def pillars(count: int) -> Drawing:
    """A hall with pillars in rows, so that some lines of sight cross all of it."""
    drawing, side = Drawing(), round(count**0.5)
    hall = drawing.room(rectangle(0, 0, 160 * side + 100, 160 * side + 100))
    for x, y in product(range(100, 160 * side, 160), repeat=2):
        drawing.loop(rectangle(x, y, x + 32, y + 32)[::-1], hall)
    drawing.things.append((50, 50, 0, 1))
    return drawing


def growth(folder: Path) -> None:
    rows, wad = [], folder / "pillars.wad"
    for count in 500, 1000, 2000, 4000:
        wad.write_bytes(pack_wad(pillars(count).lumps()))
        bspforge.build(wad)
        started = time.process_time()
        report = bspforge.check(wad)
        rows.append(
            {"pillars": count, "views": report.maps[0].views, "seconds": report.seconds}
            | {"CPU seconds": time.process_time() - started}
        )
    print_table(rows)


def overflows(wad: Path, maps: list[str] | None, limits: dict | None) -> dict[str, int]:
    report = bspforge.check(wad, bspforge.CheckOptions(maps=maps, limits=limits, step=48))
    return {checked.name: checked.overflowing for checked in report.maps}


def relief(wad: Path, peer: list[str], folder: Path) -> None:
    label, command = peer_command(peer, wad, theirs := folder / "peer.wad")
    Run(label, command).once()
    real = overflows(theirs, None, None)
    lowered = overflows(theirs, [name for name, count in real.items() if not count], LOWERED)
    for counts, limits in ((real, None), (lowered, LOWERED)):
        maps = [name for name, count in counts.items() if count]
        started = time.perf_counter()
        options = bspforge.BuildOptions(maps=maps, goal="vanilla", limits=limits, reject="zero")
        bspforge.build(wad, folder / "ours.wad", options)
        print(f"Limits: {limits or 'vanilla'}; built in {time.perf_counter() - started:.0f} s\n")
        ours = overflows(folder / "ours.wad", maps, limits)
        pairs = {name: (counts[name], ours[name]) for name in maps}
        pairs["all"] = tuple(map(sum, zip(*pairs.values(), strict=True)))
        print_table(
            [
                {"map": name, label: a, "--goal vanilla": b, "ratio": b / a}
                for name, (a, b) in pairs.items()
            ]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wad", type=Path, default="/usr/share/games/doom/freedoom2.wad")
    parser.add_argument("--peer", type=shlex.split, help="a command with {in} and {out}")
    arguments = parser.parse_args()
    speed(arguments.wad)
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))
        if arguments.peer:
            relief(arguments.wad, arguments.peer, Path(folder))


if __name__ == "__main__":
    main()
