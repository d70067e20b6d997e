"""How the page sends a mapper to `bspforge play`."""

import os
import shlex
import subprocess
from urllib.parse import urlencode

from bspforge._base.errors import printable
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.map.dehacked import is_loose_patch
from bspforge._doom.map.entries import MapEntry
from bspforge._web.ports import PLAY_PORT


def ways_to_play(entry: MapEntry, options: CheckOptions) -> dict[str, str]:
    """A link to a game that is running, and the command that starts one. The page adds a place."""
    # `play` takes only WADs and PK3s.
    archives = [os.fspath(path) for path in options.data if not is_loose_patch(os.fspath(path))]
    words = ["bspforge", "play", *([os.fspath(options.iwad)] if options.iwad else []), *archives]
    words += [entry.path, "--map", entry.name]
    words += ["--compat", os.fspath(options.compat)] if options.compat else []
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    fields = urlencode({"map": entry.name, "file": printable(os.path.basename(entry.path))})
    return {"link": f"http://127.0.0.1:{PLAY_PORT}/#{fields}", "command": printable(join(words))}
