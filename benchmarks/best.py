"""`--effort best` beside the peers. Prints tables for docs/benchmarks.md, and draws its plot."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from mapkit import maps_in, pack_wad, read_wad
from measure import FORGE, Run, figures, peer_command, print_table

SMALL_LINEDEFS, PEER_SECONDS = 800, 60
Points = dict[str, list[tuple[float, int]]]  # for each label: seconds and splits


def forge(wad: Path, output: Path, *flags: object) -> dict:
    run = Run("bspforge", [*FORGE, wad, "-o", output, "--reject", "zero", *map(str, flags)])
    run.once()
    found = figures(output)
    columns = "splits", "subsectors", "mean depth", "drifted"
    return {"seconds": run.seconds, "peak MB": round(run.peak_megabytes)} | {
        k: found[k] for k in columns
    }


def goals(wad: Path, folder: Path, seconds: float) -> dict[str, dict]:
    rows = {}
    for goal in ("balanced", "segs", "depth"):
        output = folder / f"{wad.stem}-{goal}.wad"
        rows[goal] = forge(wad, output, "--effort", "best", "--goal", goal, "--time", seconds)
    print_table([{wad.name: f"`--goal {goal}`"} | row for goal, row in rows.items()])
    return rows


def curves(wad: Path, folder: Path, times: list[float]) -> Points:
    points = {}
    for goal in ("balanced", "segs"):
        flags = [[]] + [["--effort", "best", "--time", seconds] for seconds in times]
        rows = [forge(wad, folder / "curve.wad", "--goal", goal, *more) for more in flags]
        points[f"bspforge --goal {goal}"] = [(row["seconds"], row["splits"]) for row in rows]
    return points


def peers_on(wads: list[Path], peers: list[str], folder: Path) -> Points:
    """Each peer's totals. One that does not finish a file in time is left out."""
    points = {}
    for peer in peers:
        seconds = splits = 0
        for wad in wads:
            label, command = peer_command(shlex.split(peer), wad, output := folder / "peer.wad")
            try:
                (run := Run(label, command)).once(PEER_SECONDS)
            except subprocess.TimeoutExpired:
                print(f"`{label}` does not finish {wad.stem} in {PEER_SECONDS} s.\n")
                break
            seconds, splits = seconds + run.seconds, splits + figures(output)["splits"]
        else:
            points[label] = [(seconds, splits)]
    return points


def small_maps(wad: Path, folder: Path) -> tuple[list[Path], Path]:
    """Each as a file, smallest first, and all in one."""
    maps = sorted(maps_in(read_wad(wad)).items(), key=lambda item: len(item[1]["LINEDEFS"]))
    small = {
        name: [(name, b""), *lumps.items()]
        for name, lumps in maps
        if len(lumps["LINEDEFS"]) <= 14 * SMALL_LINEDEFS
    }
    for name, lumps in small.items():
        (folder / f"{name}.wad").write_bytes(pack_wad(lumps))
    (folder / "small.wad").write_bytes(
        pack_wad([lump for lumps in small.values() for lump in lumps])
    )
    return [folder / f"{name}.wad" for name in small], folder / "small.wad"


def plot(panels: dict[str, Points], path: Path) -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(1, len(panels), figsize=(11, 5.4), layout="constrained")
    for plane, (title, points) in zip(axes, panels.items(), strict=True):
        markers = iter("s^vDPX*" * 3)
        for label, series in points.items():
            plane.plot(
                *zip(*series, strict=True), "o-" if len(series) > 1 else next(markers), label=label
            )
        plane.set(title=title, xscale="log", xlabel="seconds", ylabel="splits", ylim=(0, None))
        plane.grid(alpha=0.3)
        plane.legend(
            fontsize=8, loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2, frameon=False
        )
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--wads", type=Path, default="/usr/share/games/doom", help="where Freedoom is")
    add("--seconds", type=float, default=60)
    add("--peer", action="append", default=[], help="another builder: 'PROGRAM {in} -o {out}'")
    add("--slow-peer", action="append", default=[], help="one that is run on the small maps only")
    add("--keep", type=Path, help="a folder for the built WADs")
    add("--plot", type=Path, default=Path(__file__).parent.parent / "docs" / "splits.png")
    arguments = parser.parse_args()
    wad, peers = arguments.wads / "freedoom2.wad", ["zdbsp -R -o {out} {in}", *arguments.peer]
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        rows = goals(wad, folder, arguments.seconds)
        goals(arguments.wads / "freedm.wad", folder, arguments.seconds)
        whole = curves(wad, folder, [2, 8])
        for label, series in whole.items():
            row = rows[label.split()[-1]]
            series.append((row["seconds"], row["splits"]))
        files, together = small_maps(wad, folder)
        panels = {
            f"All of {wad.name}": whole | peers_on([wad], peers, folder),
            f"Its {len(files)} maps of up to {SMALL_LINEDEFS:,} linedefs": curves(
                together, folder, [0.5, 2, 8]
            )
            | peers_on(files, peers + arguments.slow_peer, folder),
        }
    for title, points in panels.items():
        print_table(
            [
                {title: f"`{label}`", "seconds": series[-1][0], "splits": series[-1][1]}
                for label, series in points.items()
            ]
        )
    plot(panels, arguments.plot)


if __name__ == "__main__":
    main()
