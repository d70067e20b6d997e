"""Play maps from above in the browser. The page reloads the map whenever a file is saved."""

import argparse
import ctypes
import os
import sys
import threading
import webbrowser
from contextlib import suppress

from bspforge._cli.arguments import add_load_order
from bspforge._cli.display import warn
from bspforge._doom.play.live import open_site
from bspforge._doom.play.server import Server


def port(text: str) -> int:
    if not 0 <= (number := int(text)) <= 65535:
        raise argparse.ArgumentTypeError("it must be from 0 to 65535")
    return number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_load_order(parser, "start here (default: the first map of the last file that has maps)")
    parser.add_argument("--port", type=port, default=0, metavar="N", help="default: a free one")
    parser.add_argument("--no-open", action="store_true", help="do not open the browser")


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
    with Server(site, arguments.port) as server, suppress(KeyboardInterrupt):
        print(f"Playing at {server.url} (Ctrl-C ends it)", flush=True)
        if not arguments.no_open:  # some browsers return only when they are closed
            with suppress(RuntimeError):  # no thread can start, but the address is shown
                threading.Thread(target=_open_browser, args=[server.url], daemon=True).start()
        server.serve_forever()
    return 0
