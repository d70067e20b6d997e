"""Frames of Debian's OpenArena, which is ioquake3, with only the level in them."""

import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from bspforge._scene.camera import Camera

EYE = 26  # above a player's origin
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
    "r_drawentities": 0,
    "r_flares": 0,
    "con_notifytime": -1,
    "cg_fov": 90,
    "r_textureMode": "GL_LINEAR_MIPMAP_NEAREST",  # as ours
    "sv_floodProtect": 0,
}


@dataclass
class LevelAxes:
    camera: Camera
    rate: float
    image: Image.Image


def _script(cameras: list[Camera], frames: int) -> str:
    # The engine counts a wait down twice a frame. A fixed 50 ms a frame lets each teleport's
    # push die away within the wait, however fast the frames are.
    lines = [f"set {name} {value}" for name, value in LOOKS.items()]
    lines += ["devmap compared", "wait 100", "noclip", "wait 10"]
    for number, camera in enumerate(cameras):
        x, y, z = camera.position
        lines += [
            f"fixedtime 50; setviewpos {x:.0f} {y:.0f} {z - EYE:.0f} {camera.yaw:.0f}; wait 30",
            f"fixedtime 0; wait 4; viewpos; screenshot view{number}; wait 4",
            f"com_speeds 1; wait {2 * frames}; com_speeds 0",
        ]
    return "\n".join([*lines, "quit", ""])


def peer_frames(
    level: bytes, cameras: list[Camera], size: tuple[int, int], frames: int
) -> list[LevelAxes]:
    """The engine may move a player on from where it is put, so each frame has its own camera."""
    with tempfile.TemporaryDirectory() as home:
        game = Path(home, "baseoa")
        (game / "maps").mkdir(parents=True)
        (game / "maps/compared.bsp").write_bytes(level)  # the game's patches replace some maps
        (game / "compare.cfg").write_text(_script(cameras, frames))
        settings = SETTINGS | {"fs_homepath": home}
        settings |= {"r_customwidth": size[0], "r_customheight": size[1]}
        command = ["timeout", "90", "/usr/games/openarena"]
        command += [word for pair in settings.items() for word in ("+set", *map(str, pair))]
        views: list[tuple[Camera, list[float]]] = []
        log = []
        with subprocess.Popen(
            [*command, "+exec", "compare.cfg"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as engine:
            for line in engine.stdout:
                log.append(line)
                if found := re.search(r"\((-?\d+) (-?\d+) (-?\d+)\) : (-?\d+)", line):
                    x, y, z, yaw = map(int, found.groups())
                    views.append((Camera((x, y, z), yaw), []))
                elif line.startswith("frame:"):
                    views[-1][1].append(time.perf_counter())
        if engine.returncode or len(views) != len(cameras):
            raise SystemExit("".join(["OpenArena failed:\n", *log[-20:]]))
        return [
            LevelAxes(
                camera,
                (len(ends) - 1) / (ends[-1] - ends[0]),
                Image.open(game / f"screenshots/view{number}.tga").convert("RGB"),
            )
            for number, (camera, ends) in enumerate(views)
        ]
