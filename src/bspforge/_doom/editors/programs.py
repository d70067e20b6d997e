"""Where our programs are."""

import os
import sys
import sysconfig

from bspforge._base.errors import BspforgeError, printable


def _folders() -> list[str]:
    if getattr(sys, "frozen", False):
        return [os.path.dirname(os.path.realpath(sys.executable))]
    return [
        os.path.dirname(os.path.abspath(sys.argv[0])),
        os.path.dirname(os.path.realpath(sys.argv[0])),
        # For `python -m bspforge`.
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
    ]


def program_path(name: str) -> str:
    file, folders = name + ".exe" * (sys.platform == "win32"), _folders()
    for folder in folders:
        if os.path.isfile(path := os.path.join(folder, file)):
            if printable(path) != path:
                raise BspforgeError(f"{printable(path)}: an editor cannot store this path")
            return path
    raise BspforgeError(f"{file} is not in {printable(folders[0])}; install bspforge again")
