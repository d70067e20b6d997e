"""How fast OpenArena's maps load, cull and draw, and how like ioquake3's our frames are.

--peer and --pictures need a screen: run them under xvfb-run.
"""

import argparse
import json
import random
import statistics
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
from bspforge._scene.simulation import changed_vertices
from bspforge._viewer.culling import Culler
from bspforge._viewer.display import open_display
from bspforge._viewer.shot import take_shots
from bspforge._viewer.window import WindowRenderer
from measure import print_table
from view_peer import Frame, peer_frames

DATA = Path("/usr/share/games/openarena/baseoa")
MAPS = DATA / "pak1-maps.pk3"
LOAD_SECONDS, EQUAL_PERCENT, FRAME_MS, LEAST_RATIO = 1, 99.9, 2, 0.9
SIZE, SMALL = (640, 480), (320, 240)
VIEWS, WALKED_FRAMES, TIMED_FRAMES, ROUNDS = 3, 300, 20, 2
WARM_FRAMES = 5  # the driver compiles on first use; ioquake3 has drawn nine by then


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


def our_seconds(scene: Scene, theirs: list[Frame]) -> tuple[float, list[float]]:
    """For sending the level to OpenGL; and for a frame of each view, with the movers in motion."""
    actions, now, seconds = [start() for start in scene.actions], 0.0, []
    with open_display(SIZE, vsync=False) as display:
        started = time.perf_counter()
        renderer = WindowRenderer(scene, display)
        upload = time.perf_counter() - started
        for frame in theirs:
            ends = [time.perf_counter()]
            for _ in range(WARM_FRAMES + TIMED_FRAMES):
                before, now = now, frame.seconds + ends[-1] - ends[0]
                for action in actions:
                    action.advance(now - before, None)
                for change in changed_vertices(actions, frame.camera):
                    renderer.update_vertices(*change)
                renderer.draw(frame.camera, frame.camera, now)
                display.flip()
                ends.append(time.perf_counter())
            seconds.append((ends[-1] - ends[WARM_FRAMES]) / TIMED_FRAMES)
    return upload, seconds


def race(scene: Scene, level: bytes, cameras: list[Camera]) -> dict[str, float]:
    """Frames a second over all the views. The two take turns, and each view's best round counts."""
    rounds, uploads = [], []
    for _ in range(ROUNDS):
        theirs = peer_frames(level, cameras, SIZE, TIMED_FRAMES)
        upload, seconds = our_seconds(scene, theirs)
        rounds.append([seconds, [1 / frame.rate for frame in theirs]])
        uploads.append(upload)
    ours, peer = (1 / np.min(rounds, axis=0).mean(1)).tolist()
    return {"upload s": uploads[0], "fps": ours, "ioquake3 fps": peer, "ratio": ours / peer}


def kept_frames(name: str, level: bytes, cameras: list[Camera], folder: Path) -> list[Frame]:
    """ioquake3's frames, which are taken only if the folder lacks them."""
    notes = folder / f"{name}.json"
    if not notes.exists():
        folder.mkdir(parents=True, exist_ok=True)
        frames = peer_frames(level, cameras, SMALL)
        for i, frame in enumerate(frames):
            frame.image.save(folder / f"{name}-{i}.png")
        notes.write_text(
            json.dumps([[*f.camera.position, f.camera.yaw, f.seconds] for f in frames])
        )
    return [
        Frame(Camera((x, y, z), yaw), seconds, 0, Image.open(folder / f"{name}-{i}.png"))
        for i, (x, y, z, yaw, seconds) in enumerate(json.loads(notes.read_text()))
    ]


def differences(scene: Scene, theirs: list[Frame], pairs: Path) -> list[float]:
    """The mean absolute difference of each view, from 0 to 255. The picture has ours at left."""
    rows = [
        [*take_shots(scene, [frame.camera], SMALL, seconds=frame.seconds), frame.image]
        for frame in theirs
    ]
    pairs.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.vstack([np.hstack(row) for row in rows])).save(pairs)
    return [float(abs(np.subtract(*row, dtype=float)).mean()) for row in rows]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", metavar="A,B", help="default: all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--peer", action="store_true", help="race ioquake3")
    mode.add_argument("--pictures", action="store_true", help="compare frames with ioquake3's")
    parser.add_argument("--pairs", type=Path, default=Path("build/view"), help="for screenshots")
    arguments = parser.parse_args()
    archive = zipfile.ZipFile(MAPS)
    levels = {Path(name).stem: name for name in sorted(archive.namelist()) if name.endswith(".bsp")}
    rows, missed, views = [], [], []
    for name in arguments.maps.split(",") if arguments.maps else levels:
        started = time.perf_counter()
        scene = open_level(identify([str(MAPS)]), name, [str(DATA)])
        row = {"map": name, "load s": time.perf_counter() - started}
        met = {"load time": row["load s"] <= LOAD_SECONDS}
        cameras = [eye_at(scene, pose) for pose in scene.spawns[:VIEWS]]
        level = archive.read(levels[name])
        if arguments.peer:
            row |= race(scene, level, cameras)
            met["load time"] = row["load s"] + row["upload s"] <= LOAD_SECONDS
            met["frame rate"] = row["ratio"] >= LEAST_RATIO
        elif arguments.pictures:
            theirs = kept_frames(name, level, cameras, arguments.pairs / "ioquake3")
            views += (found := differences(scene, theirs, arguments.pairs / f"{name}.png"))
            row["worst difference"] = max(found)
        else:
            row |= {"equal %": equal_percent(scene, cameras), "cull and move ms": frame_ms(scene)}
            met["equal pixels"] = row["equal %"] >= EQUAL_PERCENT
            met["culling and movement"] = row["cull and move ms"] <= FRAME_MS
        missed += [f"{name}: {goal}" for goal, holds in met.items() if not holds]
        rows.append(row)
    print_table(rows)
    if arguments.peer:
        mean = statistics.geometric_mean(row["ratio"] for row in rows)
        print(f"The geometric mean of the ratios is {mean:.2f}.")
        missed += ["the mean frame rate"] * (mean < 1)
    if views:
        print(
            f"The median difference is {statistics.median(views):.2f}, the worst {max(views):.2f}."
        )
    print("Missed: " + "; ".join(missed) if missed else "Every goal is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
