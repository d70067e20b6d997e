"""bspforge beside ZDBSP, in one run. Prints the tables of docs/benchmarks.md."""

import argparse
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import bspforge
from bspforge import _core
from bspforge._doom.build.map_job import start_map
from bspforge._doom.build.option_files import OptionFiles
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import load_maps
from mapkit import maps_in, pack_wad, read_wad
from measure import FORGE, Run, figures, peer_command, print_table, race


def whole_wad(wad: Path, peers: list[str], folder: Path, rounds: int) -> None:
    ours = "--effort fast --reject zero", "--reject zero", "", "--threads 1"
    commands = [["zdbsp", "-R", "-o", "{out}", "{in}"]]
    commands += [[*FORGE, "{in}", "-o", "{out}", *flags.split()] for flags in ours]
    runs = []
    for i, words in enumerate(commands + [shlex.split(peer) for peer in peers]):
        label, command = peer_command(words, wad, output := folder / f"{i}.wad")
        runs.append(Run(f"`{label}`", command, output))
    race(runs, rounds)
    print_table(
        [
            {"run": run.label, "seconds": run.seconds, "to ZDBSP": run.seconds / runs[0].seconds}
            | {"peak MB": round(run.peak_megabytes), **figures(run.output)}
            for run in runs
        ]
    )


def extract(wad: Path, folder: Path, key) -> tuple[Path, str]:
    """The map whose number of linedefs has the lowest key, as a WAD of its own."""
    maps = maps_in(read_wad(wad))
    name = min(maps, key=lambda name: key(len(maps[name]["LINEDEFS"]) // 14))
    path = folder / f"{name}.wad"
    path.write_bytes(pack_wad([(name, b""), *maps[name].items()]))
    return path, f"{name}, {len(maps[name]['LINEDEFS']) // 14:,} linedefs"


def core_seconds(path: Path, options: bspforge.BuildOptions) -> float:
    """The time of the core alone: every map is read and prepared before the clock starts."""
    recorder = Mock()
    for entry in load_maps(path, None):
        start_map(entry, options, OptionFiles(zen={}), Storage(), recorder)
    with closing(_core.Pool(options.threads)) as pool:
        started = time.perf_counter()
        for job in [pool.start(*call.args) for call in recorder.start.call_args_list]:
            job.result()
        return time.perf_counter() - started


def threads(wad: Path, folder: Path, rounds: int) -> None:
    rows = []
    for path, label in ((wad, "every map"), extract(wad, folder, lambda lines: -lines)):
        for reject in ("exact", "zero"):
            times = {1: [], 2: []}
            for _ in range(3 * rounds):
                for count, seconds in times.items():
                    options = bspforge.BuildOptions(threads=count, reject=reject)
                    seconds.append(core_seconds(path, options))
            one, two = (statistics.median(seconds) for seconds in times.values())
            row = {"input": label, "reject": reject, "1 thread, ms": round(1000 * one)}
            rows.append(row | {"2 threads, ms": round(1000 * two), "speed-up": one / two})
    print_table(rows)


def largest_map(wad: Path, folder: Path, rounds: int) -> None:
    path, label = extract(wad, folder, lambda lines: -lines)
    peer = Run(f"`zdbsp -R` ({label})", ["zdbsp", "-R", path, "-o", folder / "large.wad"])
    compare(peer, Run("`bspforge build`", [*FORGE, path, "-o", folder / "large.wad"]), 3 * rounds)


def start_up(wad: Path, folder: Path, rounds: int) -> None:
    path, label = extract(wad, folder, lambda lines: abs(lines - 1000))
    bare = Run("`python -c pass`", [sys.executable, "-c", "pass"])
    small = Run(f"`bspforge build` ({label})", [*FORGE, path, "-o", folder / "small.wad"])
    compare(bare, small, 10 * rounds)


def compare(base: Run, ours: Run, rounds: int) -> None:
    race([base, ours], rounds)
    print_table(
        [
            {"run": run.label, "ms": round(1000 * run.seconds), "ratio": run.seconds / base.seconds}
            for run in (base, ours)
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wad", type=Path, default="/usr/share/games/doom/freedoom2.wad")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument(
        "--peer", action="append", default=[], help="another builder: 'PROGRAM {in} -o {out}'"
    )
    arguments = parser.parse_args()
    if not shutil.which("zdbsp") or not arguments.wad.exists():
        sys.exit("This needs zdbsp and a WAD. On Debian: apt-get install zdbsp freedoom")
    with tempfile.TemporaryDirectory() as folder:
        whole_wad(arguments.wad, arguments.peer, Path(folder), arguments.rounds)
        threads(arguments.wad, Path(folder), arguments.rounds)
        largest_map(arguments.wad, Path(folder), arguments.rounds)
        start_up(arguments.wad, Path(folder), arguments.rounds)


if __name__ == "__main__":
    main()
