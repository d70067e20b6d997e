"""Runs Debian's engines without a screen."""

import os
import subprocess

from conftest import program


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
