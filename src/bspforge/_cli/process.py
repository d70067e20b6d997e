"""How a command ends: messages, signals and exit statuses."""

import os
import signal
import sys
from collections.abc import Callable

from bspforge._base.errors import BspforgeError
from bspforge._cli.streams import prepare_streams

_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


def _exit_on_signals() -> None:
    """Turn signals into SystemExit, so that cleanup removes a half-written temporary file."""
    is_ending = False

    def end(number: int, _: object) -> None:
        nonlocal is_ending
        if (
            not is_ending
        ):  # a closing terminal sends two, and the second would cut the cleanup short
            is_ending = True
            sys.exit(128 + number)

    for name in _ENDING_SIGNALS:
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, end)


def run(program: str, command: Callable[[list[str]], int]) -> int:
    _exit_on_signals()
    prepare_streams()
    # numpy's OpenBLAS starts threads that nothing here needs, and ends the process if it cannot.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = command(sys.argv[1:])
        print(end="", flush=True)
    except BspforgeError as error:
        print(f"{program}: error: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print(f"{program}: error: out of memory", file=sys.stderr)
        return 1
    except ImportError as error:  # as when a library does not fit under a limit on memory
        reason = str(error).strip().rpartition("\n")[2]
        print(f"{program}: error: cannot load a library: {reason}", file=sys.stderr)
        return 1
    except OSError as error:
        # Only the report is lost. Python would try to flush it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        print(f"{program}: error: cannot print the report: {error.strerror}", file=sys.stderr)
        return 1
    return status
