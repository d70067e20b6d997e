"""Finding the programs and games that tests run."""

import os
import shutil
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "bspforge"]


def require(found, what):
    """Real levels and engines are optional on a developer's machine, but not in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def program(name):
    return require(shutil.which(name) or shutil.which(name, path="/usr/games"), name)


def iwad(name):
    path = Path(os.environ.get("DOOMWADDIR", "/usr/share/games/doom"), f"{name}.wad")
    require(path.exists(), path.name)
    return path
