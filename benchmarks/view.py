"""How fast OpenArena's maps load, cull and draw. --peer needs a screen: run it under xvfb-run."""

import argparse
import random
import sys
import time
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import numpy as np
from PIL import Image

from bspforge._levels.opening import open_level
from bspforge._levels.pictures import eye_at
from bspforge._levels.sources import identify
from bspforge._scene.body import Body, Wish
from bspforge._scene.camera import Camera
from bspforge._scene.model import Scene
from bspforge._viewer.culling import Culler
from bspforge._viewer.display import open_display
from bspforge._viewer.shot import take_shots
from bspforge._viewer.window import WindowRenderer
from measure import print_table
from view_peer import peer_frames

DATA = Path("/usr/share/games/openarena/baseoa")
MAPS = DATA / "pak1-maps.pk3"
LOAD_SECONDS, EQUAL_PERCENT, FRAME_MS = 3, 99.9, 2
SIZE, SMALL = (640, 480), (320, 240)
VIEWS, WALKED_FRAMES, TIMED_FRAMES = 3, 300, 30


def equal_percent(scene: Scene, cameras: list[Camera]) -> float:
    """Of the pixels with and without culling, in the worst view."""
    culled, whole = (np.stack(take_shots(scene, cameras, SMALL, on)) for on in (True, False))
    return 100 * float((culled == whole).all(3).mean((1, 2)).min())


def frame_ms(scene: Scene) -> float:
    """Movement and culling, on a random walk at 60 frames a second."""
    body, culler, chance = Body(scene), Culler(scene), random.Random(0)
    started = time.perf_counter()
    for frame in range(WALKED_FRAMES):
        if frame % 100 == 0:
            body.place(chance.choice(scene.spawns))
        body.yaw += chance.uniform(-10, 10)
        body.advance(1 / 60, Wish(1, 0, chance.random() < 0.05))
        culler.visible(body.camera(), SIZE[0] / SIZE[1])
    return 1000 * (time.perf_counter() - started) / WALKED_FRAMES


def race(scene: Scene, level: bytes, cameras: list[Camera], pairs: Path) -> dict[str, float]:
    """Frames a second over all the views. The picture has ours on the left."""
    theirs = peer_frames(level, cameras, SIZE, TIMED_FRAMES)
    seconds, rows = 0.0, []
    with open_display(SIZE, vsync=False) as display:
        renderer = WindowRenderer(scene, display)
        for frame in theirs:
            for _ in range(3):  # the driver compiles on first use
                renderer.draw(frame.camera, frame.camera, 0)
            started = time.perf_counter()
            for _ in range(TIMED_FRAMES):
                renderer.draw(frame.camera, frame.camera, time.perf_counter() - started)
                display.flip()
            seconds += (time.perf_counter() - started) / TIMED_FRAMES
            renderer.draw(frame.camera, frame.camera, 0)
            data = renderer.screen.read((0, 0, *SIZE))
            ours = Image.frombytes("RGB", SIZE, data, "raw", "RGB", 0, -1)
            rows.append(np.hstack([ours, frame.image]))
    pairs.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.vstack(rows)).save(pairs)
    return {
        "fps": len(theirs) / seconds,
        "ioquake3 fps": len(theirs) / sum(1 / frame.rate for frame in theirs),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", metavar="A,B", help="default: all; with --peer, every tenth")
    parser.add_argument("--peer", action="store_true", help="also race ioquake3")
    parser.add_argument("--pairs", type=Path, default=Path("build/view"), help="for screenshots")
    arguments = parser.parse_args()
    archive = zipfile.ZipFile(MAPS)
    levels = {Path(name).stem: name for name in sorted(archive.namelist()) if name.endswith(".bsp")}
    usual = list(levels)[:: 10 if arguments.peer else 1]
    rows, missed = [], []
    for name in arguments.maps.split(",") if arguments.maps else usual:
        started = time.perf_counter()
        scene = open_level(identify([str(MAPS)]), name, [str(DATA)])
        row = {"map": name, "load s": time.perf_counter() - started}
        cameras = [eye_at(scene, pose) for pose in scene.spawns[:VIEWS]]
        row |= {"equal %": equal_percent(scene, cameras), "cull and move ms": frame_ms(scene)}
        met = {
            "load time": row["load s"] <= LOAD_SECONDS,
            "equal pixels": row["equal %"] >= EQUAL_PERCENT,
            "culling and movement": row["cull and move ms"] <= FRAME_MS,
        }
        if arguments.peer:
            row |= race(scene, archive.read(levels[name]), cameras, arguments.pairs / f"{name}.png")
            met["frame rate"] = row["fps"] >= row["ioquake3 fps"]
        missed += [f"{name}: {goal}" for goal, holds in met.items() if not holds]
        rows.append(row)
    print_table(rows)
    print("Missed: " + "; ".join(missed) if missed else "Every goal is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
