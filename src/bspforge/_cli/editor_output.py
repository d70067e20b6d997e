"""Printing for the editors that read a build's output.

Ultimate Doom Builder joins each stream's lines, and fails a build if it finds "error" in them, in
any letter case. SLADE logs standard output alone.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from bspforge._base.errors import BspforgeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

_LAST_LETTER = "(?i)(?<=erro)r"
_DROPPED = dict.fromkeys(b"\r\n\b")  # Ultimate Doom Builder removes these before it searches


class _ErrorWordMask:
    """A stream that prints "error" as "erro*", even if the word spans several writes."""

    def __init__(self, stream: "TextIO") -> None:
        self._stream, self._latest = stream, ""

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        # The escape for a letter that the encoding lacks, such as \xee, can begin the word.
        encoding = self._stream.encoding or "utf-8"
        shown = text.encode(encoding, "backslashreplace").decode(encoding)
        recent = self._latest + shown.translate(_DROPPED)
        letters = list(shown) if "error" in recent.lower() else []
        for i, letter in enumerate(letters):
            if letter in "rR" and self._latest.lower() == "erro":
                letters[i] = "*"
            self._latest = (self._latest + letters[i].translate(_DROPPED))[-4:]
        if not letters:
            self._latest = recent[-4:]
        self._stream.write("".join(letters) or shown)
        return len(text)


@contextmanager
def hiding_error_word() -> Iterator[None]:
    """Masks "error" in what a build prints, unless to a terminal.

    A real failure is printed after this block, so that the editor still sees it.
    """
    out, err = (s if s.isatty() else _ErrorWordMask(s) for s in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):  # type: ignore[type-var]
        yield


def escaped_json(text: str) -> str:
    """Equal JSON in which the last letter of each "error" is an escape."""
    return re.sub(_LAST_LETTER, lambda found: f"\\u{ord(found[0]):04x}", text)


def escaped_html(page: bytes) -> bytes:
    return re.sub(_LAST_LETTER.encode(), lambda found: b"&#%d;" % ord(found[0]), page)


def is_from_slade(arguments: list[str]) -> bool:
    return any(os.path.basename(word) == "sladetemp.wad" for word in arguments)


def on_standard_output(
    program: str, command: Callable[[list[str]], int], arguments: list[str]
) -> int:
    """Run a command with its warnings and errors sent to standard output."""
    with redirect_stderr(sys.stdout):
        try:
            return command(arguments)
        except BspforgeError as error:
            print(f"{program}: error: {error}")
            return 1
