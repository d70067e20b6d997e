"""Times whole commands on OZONE worlds: made ones of 10,000 brushes, and any that are named."""

import argparse
import random
import sys
import tempfile
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import bspforge
from measure import FORGE, Run, print_table, race


def town(rng: random.Random):
    """Huts with a carved door, a crate, a turned beam and columns."""
    yield "add box 0 0 -0.5 4000 1 4000 0"
    for number in count():
        x, y, high = number % 40 * 30, number // 40 * 30, rng.choice((4, 5, 6))
        yield f"add box {x} {y} {high / 2 + 0.25} 20 {high + 0.5} 20 0"
        yield f"sub box {x} {y} {high / 2} 18 {high} 18 0"
        yield f"sub box {x} {y - 9.5} 2 4 4 2 0"
        yield f"add box {x + 3} {y} 0.6 3 1.2 3 0 facepy_flags=2048"
        yield f"add box {x} {y + 13} 1 9 2 2 {rng.randrange(90)}"
        yield f"add cyl {x - 4} {y} {high} {rng.uniform(0.5, 1):.3f} 1 {high} 12 0"
        yield f"add pyr {x} {y} {high + 4} 22 22 {rng.uniform(3, 3.5):.2f}"
        yield f"add sph {x + 13} {y} 1 1 8"


def rubble(rng: random.Random):
    """Boxes added and subtracted at random, each overlapping about ten."""
    while True:
        place = rng.uniform(0, 300), rng.uniform(0, 300), rng.uniform(0, 40)
        numbers = " ".join(f"{n:.2f}" for n in (*place, *(rng.uniform(2, 14) for _ in "xyz")))
        yield f"{rng.choice(('add', 'add', 'sub'))} box {numbers} 0"


def sieve(rng: random.Random):
    """One floor under one low roof, and holes in both."""
    yield from ("add box 0 0 -0.5 4000 1 4000 0", "add box 0 0 5 4000 1 4000 0")
    for number in count():
        x, y = (10 * each + rng.randrange(4) for each in divmod(number, 100))
        yield f"sub box {x} {y} 0 3 20 3 0"


def heap(rng: random.Random):
    """All in nearly one place."""
    while True:
        x, y, z = rng.uniform(0, 4), rng.uniform(0, 4), rng.choice((0, 5))
        yield f"add box {x:.3f} {y:.3f} {z} 20 1 20 0"


def write(folder: Path, recipe, brushes: int) -> Path:
    lines, path = recipe(random.Random(0)), folder / f"{recipe.__name__}.ozone"
    path.write_text("\n".join(["playerstart -50 -50 0", *(next(lines) for _ in range(brushes))]))
    return path


def measure(path: Path, folder: Path, rounds: int) -> dict:
    verbs = {
        "check": ["check", path],
        "check --html": ["check", path, "--html", folder / "page.html"],
        "view --shot": ["view", path, "--shot", folder / "shot.png"],
        "export --carve": ["export", path, "--carve", "-o", folder / "carved.glb"],
    }
    runs = [
        Run(label, [FORGE[0], *words], worst_status=int(words[0] == "check"))
        for label, words in verbs.items()
    ]
    race(runs, rounds)
    return {
        "World": (checked := bspforge.check(path).maps[0]).name,
        "Brushes": sum(bool(each.operator) for each in bspforge.load_world(path).statements),
        "Findings": len(checked.findings),
        **{f"`{run.label}`, s": run.seconds for run in runs},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", type=Path, help="instead of the made ones")
    parser.add_argument("--brushes", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        made = (write(folder, recipe, options.brushes) for recipe in (town, rubble, sieve, heap))
        print_table([measure(path, folder, options.rounds) for path in options.worlds or made])


if __name__ == "__main__":
    main()
