"""Walks a body at random from every spawn point, and counts the ticks in or beyond a solid."""

import argparse
import random
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from bspforge._quake3.load import load_scene
from bspforge._scene.body import Body
from measure import print_table
from walker import Judge, wander

MAPS = Path("/usr/share/games/openarena/baseoa/pak1-maps.pk3")


class Rider(Body):
    """It runs the level's movers, which the Judge does not know, and counts its ticks in one."""

    def __init__(self, scene, mode):
        self.actions, self.stuck = [start() for start in scene.actions], 0
        super().__init__(scene, mode, [one for each in self.actions for one in each.obstacles])

    def advance(self, seconds, wish):
        for action in self.actions:
            action.advance(seconds, self)
        super().advance(seconds, wish)
        self.stuck += self.is_stuck()


def walk(options: argparse.Namespace, name: str) -> dict:
    scene = load_scene(options.pk3, name, [])
    body, judge = Rider(scene, options.mode), Judge(scene)
    ticks = faults = seconds = 0
    for number, spawn in enumerate(scene.spawns):
        body.place(spawn)
        rng = random.Random(f"{options.seed} {name} {number}")
        feet, placed, spent = wander(body, rng, options.seconds)
        if found := judge.faults(feet, placed):
            print(f"{name}, spawn {number}: tick {found[0]} at {feet[found[0]]}", file=sys.stderr)
        ticks, faults, seconds = ticks + len(feet), faults + len(found), seconds + spent
    return {
        "map": name,
        "spawns": len(scene.spawns),
        "ticks": ticks,
        "faults": faults + body.stuck,
        "µs a frame": round(1e6 * seconds / ticks),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pk3", nargs="?", type=Path, default=MAPS)
    parser.add_argument("--maps", nargs="+", help="default: all")
    parser.add_argument("--mode", choices=["walk", "fly"], default="walk")
    parser.add_argument("--seconds", type=float, default=60, help="simulated, from each spawn")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with zipfile.ZipFile(options.pk3) as archive:
        names = sorted(Path(n).stem for n in archive.namelist() if n.lower().endswith(".bsp"))
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(partial(walk, options), options.maps or names))
    print_table(rows)
    spawns, ticks, faults = (sum(row[k] for row in rows) for k in ("spawns", "ticks", "faults"))
    print(f"{len(rows)} maps, {spawns} spawns, {ticks} ticks, {faults} faults")
    return faults > 0


if __name__ == "__main__":
    sys.exit(main())
