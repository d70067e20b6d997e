"""The exceptions for bad input, and helpers for their messages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

NO_THREAD = "cannot start a thread: the system's limit on processes or memory is reached"


class BspforgeError(Exception):
    """The input is at fault or over a limit, or a file cannot be read or written.

    The text names the file, and the map and record where there is one. Nothing has been written.
    """


class UsageError(Exception):
    """Another builder's command line cannot be read."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file's or map's name before the text of any error raised inside."""
    try:
        yield
    except BspforgeError as error:
        raise BspforgeError(f"{place}: {error}") from error.__cause__


def first_few(items: Sequence[object], most: int, between: str = ", ") -> str:
    """As in "1, 2 and 7 more"."""
    rest = len(items) - most
    return between.join(map(str, items[:most])) + f" and {rest:,} more" * (rest > 0)


def printable(text: str) -> str:
    """Spell out control characters, so that a name from a file cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
