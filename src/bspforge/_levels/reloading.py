"""Noticing that a level's files have been saved."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from bspforge._base.files import Stamp, stamp_of

_POLL_SECONDS = 0.25


class SaveWatcher:
    """Make it before the files are read, so that no save is missed."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = [path for path in paths if not os.path.isdir(path)]
        self._taken = self._last = self._stamps()
        self._polled = time.monotonic()

    def take_save(self) -> bool:
        """Whether they have changed and have come to rest. It is cheap enough for every frame."""
        if time.monotonic() - self._polled < _POLL_SECONDS:
            return False
        before, self._last, self._polled = self._last, self._stamps(), time.monotonic()
        if is_saved := self._taken != self._last == before:
            self._taken = self._last
        return is_saved

    def _stamps(self) -> dict[str, Stamp]:
        stamps = {}
        for path in self._paths:
            with suppress(OSError):
                stamps[path] = stamp_of(os.stat(path))
        return stamps
