"""Running Windows programs on Linux, in a Wine prefix inside the checkout."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PREFIX = Path(__file__).resolve().parent.parent / "build" / "package" / "wine"


def windows_path(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


@contextmanager
def session(*search_path: Path) -> Iterator[dict[str, str]]:
    """The environment for `wine`. Makes the prefix the first time.

    Give a Windows Python pipes for its streams: under Wine 8 it does not start with a file.
    """
    variables = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
    variables |= {
        "WINEPREFIX": str(PREFIX),
        "WINEPATH": ";".join(map(windows_path, search_path)),
        "WINEDEBUG": "-all",
        # No offers to download .NET and a browser, no entries in the user's menus, and no
        # debugger that waits after a crash.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
        "LC_ALL": "C.UTF-8",  # the encoding of file names
    }
    quiet = {"env": variables, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    if not PREFIX.exists():
        PREFIX.mkdir(parents=True)
        for command in ["wineboot", "--init"], ["winecfg", "-v", "win10"]:
            subprocess.run(["wine", *command], check=True, **quiet)
    # An idle shell keeps Wine's services up, which take seconds to start and to stop.
    with subprocess.Popen(["wine", "cmd"], stdin=subprocess.PIPE, **quiet):
        subprocess.run(["wine", "cmd", "/c", "exit"], check=True, **quiet)
        yield variables


def install_c_runtime(ucrtbase: Path) -> None:
    """Microsoft's, which is part of Windows. Wine 8's lacks functions that numpy calls."""
    system = PREFIX / "drive_c" / "windows" / "system32"
    (system / ucrtbase.name).unlink(missing_ok=True)
    shutil.copy(ucrtbase, system)
