"""How much of a search `--nodes improve` keeps after an edit, and whether searches add up."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import bspforge
from measure import FORGE, Run, figures, print_table, race

_PILLAR = (-12, -8), (8, -12), (12, 8), (-8, 12)  # anticlockwise, so that its walls face out


def add_pillars(source: Path, output: Path) -> None:
    """One in each map, beside the first thing that has room. The stale nodes stay."""
    wad = bspforge.load_wad(source)
    for level in wad.maps.values():
        around = [(dx, dy) for dx in range(-16, 17, 4) for dy in range(-16, 17, 4)]
        for thing in level.things:
            x, y = thing.x + 40, thing.y + 40
            room = level.sector_at(x, y)
            if room and all(level.sector_at(x + dx, y + dy) == room for dx, dy in around):
                break
        corners = [level.vertices.add(x + dx, y + dy) for dx, dy in _PILLAR]
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            level.linedefs.add(start, end, level.sidedefs.add(room, middle="STARTAN3"))
    wad.save(output, bspforge.BuildOptions(nodes="keep", blockmap="keep", reject="keep"))


def counts(path: Path) -> dict[str, float]:
    return {
        name: value for name, value in figures(path).items() if name in ("splits", "subsectors")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wad", type=Path, default="/usr/share/games/doom/freedoom2.wad")
    parser.add_argument("--time", default="60", help="of each search")
    parser.add_argument("--searches", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        plain, best, edited = (Path(name, f"{each}.wad") for each in ("plain", "best", "edited"))
        search = ["--effort", "best", "--time", arguments.time]
        Run("build", [*FORGE, arguments.wad, "-o", plain]).once()
        Run("search", [*FORGE, arguments.wad, "-o", best, *search]).once()
        add_pillars(best, edited)
        runs = [
            Run(flag, [*FORGE, edited, "-o", path, *flag.split()], path)
            for flag, path in (
                ("--nodes build", Path(name, "a")),
                ("--nodes improve", Path(name, "b")),
            )
        ]
        race(runs, 7)
        fresh, gain = counts(runs[0].output), counts(plain)["splits"] - counts(best)["splits"]
        print_table(
            [
                {"with a pillar": f"`{run.label}`", "time": run.seconds / runs[0].seconds}
                | (found := counts(run.output))
                | {"% of the gain": 100 * (fresh["splits"] - found["splits"]) / gain}
                for run in runs
            ]
        )
        rows = [{"searches": 0} | counts(plain), {"searches": 1} | counts(best)]
        for number in range(2, arguments.searches + 1):
            Run("search", [*FORGE, best, "--nodes", "improve", *search]).once()
            rows.append({"searches": number} | counts(best))
        print_table([row | {"searches": str(row["searches"])} for row in rows])


if __name__ == "__main__":
    main()
