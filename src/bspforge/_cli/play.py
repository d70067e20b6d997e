"""Play maps from above in the browser. The page reloads the map whenever a file is saved."""

import argparse
import ctypes
import os
import re
import sys
import threading
import webbrowser
from contextlib import suppress
from urllib.parse import urlencode

from bspforge._base.errors import BspforgeError
from bspforge._cli.arguments import add_load_order
from bspforge._cli.display import warn
from bspforge._doom.play.live import LiveSite, open_site
from bspforge._doom.play.server import Server
from bspforge._web.ports import PLAY_PORT

_WIDEST = 32768
# Each has the same name in the page's address.
_SWITCHES = {
    "no-monsters": "leave the monsters out",
    "no-collision": "walk through walls and things",
    "all-keys": "start with every key",
}


def port(text: str) -> int:
    if not 0 <= (number := int(text)) <= 65535:
        raise argparse.ArgumentTypeError("it must be from 0 to 65535")
    return number


def place(text: str) -> str:
    """As the page's address has it."""
    with suppress(ValueError):
        numbers = [float(part) for part in text.split(",")]
        if len(numbers) in (2, 3) and all(abs(number) <= _WIDEST for number in numbers):
            return ",".join(f"{number:.9g}" for number in numbers)
    raise argparse.ArgumentTypeError(f"it takes X,Y or X,Y,DEGREES, each at most {_WIDEST} from 0")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # -64,0 is a value
    add_load_order(parser, "start here (default: the first map of the last file that has maps)")
    add = parser.add_argument
    add("--at", type=place, metavar="X,Y[,DEGREES]", help="start here, or as near as there is room")
    for name, text in _SWITCHES.items():
        add(f"--{name}", dest=name, action="store_true", help=text)
    add("--port", type=port, metavar="N", help=f"default: {PLAY_PORT}, or else a free one")
    add("--no-open", action="store_true", help="do not open the browser")


def _listen(site: LiveSite, port: int | None) -> Server:
    if port is None:
        with suppress(BspforgeError):
            return Server(site, PLAY_PORT)
    return Server(site, port or 0)


def _fragment(arguments: argparse.Namespace, first: str) -> str:
    fields = {"map": first, "at": arguments.at} if arguments.at else {}
    fields |= {name: 1 for name in _SWITCHES if getattr(arguments, name)}
    return f"#{urlencode(fields, safe=',')}" if fields else ""


def _open_browser(url: str) -> None:
    # PyInstaller puts its own libraries first in the search path, which a browser would inherit.
    if bundle := getattr(sys, "_MEIPASS", None):
        if sys.platform == "win32":
            os.add_dll_directory(bundle)  # for this process alone
            ctypes.windll.kernel32.SetDllDirectoryW(None)
        elif sys.platform == "linux":
            os.environ.pop("LD_LIBRARY_PATH", None)
            if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
                os.environ["LD_LIBRARY_PATH"] = original
    webbrowser.open(url)


def run(arguments: argparse.Namespace) -> int:
    site = open_site(arguments.sources, arguments.map, arguments.compat, warn)
    with _listen(site, arguments.port) as server, suppress(KeyboardInterrupt):
        url = server.url + _fragment(arguments, site.first)
        print(f"Playing at {url} (Ctrl-C ends it)", flush=True)
        if arguments.port is None and server.server_address[1] != PLAY_PORT:
            warn(f"port {PLAY_PORT} is in use, so the links on a page of check do not lead here")
        if not arguments.no_open:  # some browsers return only when they are closed
            with suppress(RuntimeError):  # no thread can start, but the address is shown
                threading.Thread(target=_open_browser, args=[url], daemon=True).start()
        site.prepare()
        server.serve_forever()
    return 0
