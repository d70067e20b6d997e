"""How the page sends a mapper to `bspforge play`."""

import os
import shlex
import subprocess
from urllib.parse import urlencode

from bspforge._base.errors import printable
from bspforge._doom.check.options import CheckOptions
from bspforge._web.ports import PLAY_PORT


def ways_to_play(path: str, name: str, options: CheckOptions) -> dict[str, str]:
    """A link to a game that is running, and the command that starts one. The page adds a place."""
    files = [os.fspath(each) for each in (options.iwad, *options.data, path) if each]
    words = ["bspforge", "play", *files, "--map", name]
    words += ["--compat", os.fspath(options.compat)] if options.compat else []
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    fields = urlencode({"map": name, "file": printable(os.path.basename(path))})
    return {"link": f"http://127.0.0.1:{PLAY_PORT}/#{fields}", "command": printable(join(words))}
