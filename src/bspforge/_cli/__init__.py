"""The command line: it parses, calls and prints."""

import gc
import sys


def main() -> int:
    """The `bspforge` command."""
    try:
        # Imported here so that Ctrl-C during start-up is answered like any other.
        from bspforge._cli import process, verbs

        gc.freeze()  # spares the collector the modules, now and on exit
        return process.run("bspforge", verbs.dispatch)
    except KeyboardInterrupt:
        print("bspforge: interrupted", file=sys.stderr)
        return 130
