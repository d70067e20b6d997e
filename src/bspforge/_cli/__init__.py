"""The command line: it parses, calls and prints."""

import gc
import importlib
import sys


def _start(program: str, module: str) -> int:
    try:
        # Imported here so that Ctrl-C during start-up is answered like any other.
        from bspforge._cli import process

        command = importlib.import_module(f"{__name__}.{module}").dispatch
        gc.freeze()  # spares the collector the modules, now and on exit
        return process.run(program, command)
    except KeyboardInterrupt:
        print(f"{program}: interrupted", file=sys.stderr)
        return 130


def main() -> int:
    return _start("bspforge", "verbs")


def zennode_main() -> int:
    return _start("bspforge-zennode", "zennode")


def zdbsp_main() -> int:
    return _start("bspforge-zdbsp", "zdbsp")
