"""Runs Debian's engines and ViZDoom without a screen."""

import contextlib
import importlib.util
import os
import struct
import subprocess
from collections import namedtuple

import numpy as np

from kit.programs import iwad, program, require
from mapkit import pack_wad

Film = namedtuple("Film", "frames log")  # a frame for each tic: 240 rows of 320 RGB pixels

DSDA_SETTINGS = """
cap_videocommand "cat > frames"
cap_soundcommand "cat > sound"
cap_muxcommand "true"
cap_fps 35
videomode "Software"
screen_resolution "640x480"
use_fullscreen 0
screenblocks 11
hud_displayed 0
dsda_hide_weapon 1
render_wipescreen 0
"""


def demo(episode, level, tics):
    """A vanilla demo on Ultra-Violence. A tic is (forward, sideways, turn, buttons)."""
    header = bytes([109, 3, episode, level, 0, 0, 0, 0, 0, 1, 0, 0, 0])
    return header + bytes(value & 0xFF for tic in tics for value in tic) + b"\x80"


def run_engine(name, folder, *arguments):
    """Returns all that it printed. It reads and writes its settings in `folder`."""
    environment = {"HOME": str(folder), "XDG_DATA_HOME": str(folder), "PATH": os.defpath}
    environment |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    result = subprocess.run(
        [program(name), "-nosound", *map(str, arguments)],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=120,
    )
    return result.stdout.decode(errors="replace")


def play_view(folder, lumps, view):
    """The player starts facing east and turns in the first tic, before anything is drawn."""
    tics = [(0, 0, round(view.angle * 256 / 360), 0)] + [(0, 0, 0, 0)] * 3
    return play_tics(folder, lumps, view.x, view.y, tics)


def play_tics(folder, lumps, x, y, tics):
    """Chocolate Doom's log, with the player alone in the map."""
    folder.mkdir()
    lumps = lumps | {"THINGS": struct.pack("<5h", x, y, 0, 1, 7)}
    (folder / "view.wad").write_bytes(pack_wad([("MAP01", b""), *lumps.items()]))
    (folder / "view.lmp").write_bytes(demo(1, 1, tics))
    (folder / "full.cfg").write_text("screenblocks 11\n")
    (folder / "small.cfg").write_text("fullscreen 0\nwindow_width 320\nwindow_height 240\n")
    arguments = "-iwad", iwad("freedoom2"), "-file", "view.wad", "-timedemo", "view.lmp"
    arguments += "-config", "full.cfg", "-extraconfig", "small.cfg", "-nogui", "-noblit"
    arguments += ("-testcontrols",)  # skips the screen's melt, which takes over a second
    return run_engine("chocolate-doom", folder, *arguments)


def film_dsda(wad, tour):
    """What dsda-doom draws in MAP01. A tic of the tour is (forward, turn in 256ths of a circle)."""
    folder = wad.parent
    (folder / "tour.lmp").write_bytes(demo(1, 1, [(ahead, 0, turn, 0) for ahead, turn in tour]))
    (folder / "film.cfg").write_text(DSDA_SETTINGS)
    arguments = "-iwad", iwad("freedoom2"), "-file", wad, "-config", "film.cfg"
    arguments += "-complevel", 21  # it takes Hexen-format maps at no other
    arguments += "-timedemo", "tour.lmp", "-viddump", "film"
    log = run_engine("dsda-doom", folder, *arguments)
    assert f"Timed {len(tour)} gametics" in log, log
    frames = np.fromfile(folder / "frames", "u1").reshape(len(tour), 480, 640, 3)
    (folder / "frames").unlink()
    return Film(frames[:, ::2, ::2].copy(), log)


def film_vizdoom(wad, tour):
    """The same for ViZDoom, whose log has the messages meant for developers."""
    require(importlib.util.find_spec("vizdoom"), "vizdoom")
    import vizdoom

    game = vizdoom.DoomGame()
    game.set_doom_game_path(str(iwad("freedoom2")))
    game.set_doom_scenario_path(str(wad))
    game.set_window_visible(False)
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_320X240)
    game.set_screen_format(vizdoom.ScreenFormat.RGB24)
    game.set_render_weapon(False)
    game.set_automap_render_textures(False)  # or it draws with GL nodes that it builds itself
    game.set_available_buttons(
        [vizdoom.Button.MOVE_FORWARD_BACKWARD_DELTA, vizdoom.Button.TURN_LEFT_RIGHT_DELTA]
    )
    game.set_episode_start_time(15)  # the player cannot turn at first
    game.set_seed(0)
    game.add_game_args("+logfile zdoom.log +developer 1 +gl_cachenodes 0")
    frames = []
    with contextlib.chdir(wad.parent), contextlib.closing(game):
        game.init()
        for ahead, turn in tour:
            game.make_action([ahead, -turn * 360 / 256])
            frames.append(game.get_state().screen_buffer.copy())
    return Film(np.array(frames), (wad.parent / "zdoom.log").read_text(errors="replace"))
