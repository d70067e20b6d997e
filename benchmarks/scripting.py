"""Setting the light of every sector, beside omgifol, in one run. It needs `pip install omgifol`."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from measure import Run, print_table, race

SCRIPTS = {
    "omgifol": """
import sys, omg
wad = omg.WAD(sys.argv[1])
for name in wad.maps:
    level = omg.MapEditor(wad.maps[name])
    for sector in level.sectors:
        sector.light = 160
    wad.maps[name] = level.to_lumps()
wad.to_file(sys.argv[2])
""",
    "bspforge": """
import sys, bspforge
wad = bspforge.load_wad(sys.argv[1])
for level in wad.maps.values():
    for sector in level.sectors:
        sector.light = 160
wad.save(sys.argv[2])
""",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wad", type=Path, default="/usr/share/games/doom/freedoom2.wad")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runs = [
            Run(name, [sys.executable, "-c", script, arguments.wad, Path(folder, f"{name}.wad")])
            for name, script in SCRIPTS.items()
        ]
        race(runs, arguments.rounds)
    print_table(
        [
            {"library": run.label, "seconds": run.seconds, "ratio": run.seconds / runs[0].seconds}
            | {"peak MB": round(run.peak_megabytes)}
            for run in runs
        ]
    )


if __name__ == "__main__":
    main()
