"""How fast `bspforge check` counts views, and how many overflows `--goal vanilla` removes."""

import argparse
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import bspforge
from mapkit import maps_in, read_wad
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
    if arguments.peer:
        with tempfile.TemporaryDirectory() as folder:
            relief(arguments.wad, arguments.peer, Path(folder))


if __name__ == "__main__":
    main()
