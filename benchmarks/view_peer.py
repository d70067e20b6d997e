"""Frames of Debian's OpenArena, which is ioquake3, with the level and its items in them."""

import math
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from bspforge._scene.camera import Camera

EYE = 27  # above the place that a player is teleported to
PUSH = 21.455  # how far a teleport's push carries a player without collision, at 50 ms a frame
SETTINGS = {
    "net_enabled": 0,
    "sv_master1": '""',
    "cl_motd": 0,
    "sv_pure": 0,
    "bot_enable": 0,
    "cl_renderer": "opengl1",
    "r_fullscreen": 0,
    "r_mode": -1,
    "r_swapInterval": 0,
    "r_picmip": 0,
    "s_initsound": 0,
    "in_nograb": 1,
    "ttycon": 0,
    "com_maxfps": 0,
}
LOOKS = {
    "cg_draw2D": 0,
    "cg_drawGun": 0,
    "cg_shadows": 0,
    "r_flares": 1,
    "con_notifytime": -1,
    "cg_fov": 90,
    "r_textureMode": "GL_LINEAR_MIPMAP_NEAREST",  # as ours
    "sv_floodProtect": 0,
}


@dataclass
class Frame:
    """`seconds` is the game's time; `rate` is frames a second, if any were timed."""

    camera: Camera
    seconds: float
    rate: float
    image: Image.Image


def _script(cameras: list[Camera], frames: int) -> str:
    # The engine counts a wait down twice a frame. Power-ups appear within the first minute, which
    # passes undrawn. Then each teleport's push and flash die away, and flares fade in.
    lines = [f"set {name} {value}" for name, value in LOOKS.items()]
    lines += ["devmap compared", "r_norefresh 1; fixedtime 50; wait 400; noclip; wait 10"]
    lines += ["fixedtime 200; wait 536"]
    for number, camera in enumerate(cameras):
        (x, y, z), yaw = camera.position, math.radians(camera.yaw)
        place = f"{x - PUSH * math.cos(yaw):.3f} {y - PUSH * math.sin(yaw):.3f} {z - EYE:.3f}"
        lines += [
            f"r_norefresh 1; fixedtime 50; wait 20; setviewpos {place} {camera.yaw:.3f}; wait 50",
            "r_norefresh 0; wait 10; fixedtime 1; cg_showmiss 2; wait 2",
            f"screenshot view{number}; wait 2; cg_showmiss 0; viewpos",
        ]
        if frames:
            lines += [f"fixedtime 0; wait 4; com_speeds 1; wait {2 * frames}; com_speeds 0"]
    return "\n".join([*lines, "quit", ""])


def peer_frames(
    level: bytes, cameras: list[Camera], size: tuple[int, int], frames: int = 0
) -> list[Frame]:
    """A frame from each camera. One that the engine has moved the player from has its own."""
    with tempfile.TemporaryDirectory() as home:
        game = Path(home, "baseoa")
        (game / "maps").mkdir(parents=True)
        (game / "maps/compared.bsp").write_bytes(level)  # the game's patches replace some maps
        (game / "compare.cfg").write_text(_script(cameras, frames))
        settings = SETTINGS | {"fs_homepath": home}
        settings |= {"r_customwidth": size[0], "r_customheight": size[1]}
        command = ["timeout", "180", "/usr/games/openarena"]
        command += [word for pair in settings.items() for word in ("+set", *map(str, pair))]
        views: list[tuple[Camera, float, list[float]]] = []
        log, seconds = [], 0.0
        with subprocess.Popen(
            [*command, "+exec", "compare.cfg"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as engine:
            for line in engine.stdout:
                log.append(line)
                if times := re.findall(r"\[\d+ : (\d+)\]", line):  # from cg_showmiss
                    seconds = int(times[-1]) / 1000
                if found := re.search(r"\((-?\d+) (-?\d+) (-?\d+)\) : (-?\d+)", line):
                    x, y, z, yaw = map(int, found.groups())  # cut off to whole numbers
                    asked = cameras[len(views)]
                    is_there = math.dist(asked.position, (x, y, z)) < 2
                    views.append((asked if is_there else Camera((x, y, z), yaw), seconds, []))
                elif line.startswith("frame:"):
                    views[-1][2].append(time.perf_counter())
        if engine.returncode or len(views) != len(cameras):
            raise SystemExit("".join(["OpenArena failed:\n", *log[-20:]]))
        return [
            Frame(
                camera,
                seconds,
                (len(ends) - 1) / (ends[-1] - ends[0]) if ends else 0,
                Image.open(game / f"screenshots/view{number}.tga").convert("RGB"),
            )
            for number, (camera, seconds, ends) in enumerate(views)
        ]
