"""The command line: it parses, calls and prints."""

import atexit
import gc
import importlib
import os
import sys


def _start(program: str, module: str) -> int:
    # Reading modules and a WAD makes many objects and no garbage, so collect seldom.
    gc.set_threshold(100_000)
    status = None

    @atexit.register  # first, so that it runs last
    def skip_teardown() -> None:
        """Freeing every module takes 3 ms, and the system does it at once."""
        if status == 0:
            sys.stdout.flush()
            os._exit(0)

    try:
        from bspforge._cli import process  # noqa: PLC0415 - so that Ctrl-C here is caught too

        status = process.run(program, importlib.import_module(f"{__name__}.{module}").dispatch)
        return status
    except KeyboardInterrupt:
        print(f"{program}: interrupted", file=sys.stderr)
        return 130


def main() -> int:
    return _start("bspforge", "verbs")


def zennode_main() -> int:
    return _start("bspforge-zennode", "zennode")


def zdbsp_main() -> int:
    return _start("bspforge-zdbsp", "zdbsp")
