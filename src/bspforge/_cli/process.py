"""How a command ends: messages, signals and exit statuses."""

import io
import os
import signal
import sys
from collections.abc import Callable

from bspforge._errors import BspforgeError


def run(program: str, command: Callable[[list[str]], int]) -> int:
    # Unwinding removes a half-written scratch file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = command(sys.argv[1:])
        print(end="", flush=True)
    except BspforgeError as error:
        print(f"{program}: error: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print(f"{program}: error: out of memory", file=sys.stderr)
        return 1
    except OSError as error:
        # Only the report is lost. Python would try to flush it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        print(f"{program}: error: cannot print the report: {error.strerror}", file=sys.stderr)
        return 1
    return status
