"""The command line: it parses, calls and prints."""

import gc
import importlib
import sys


def _start(program: str, module: str) -> int:
    try:
        from bspforge._cli import process  # noqa: PLC0415 - so that Ctrl-C here is caught too

        status = process.run(program, importlib.import_module(f"{__name__}.{module}").dispatch)
        gc.freeze()  # saves a garbage collection of every module on exit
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
