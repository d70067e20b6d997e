"""Counting a search's rounds, to know when one map has had enough."""

import zlib

from bspforge._doom.build.tree_build import BestTree

FIXED_ROUNDS = 4  # without a time limit


def first_seed(first: BestTree) -> int:
    """A search that goes on from an earlier one must not repeat that one's choices."""
    return zlib.crc32(first.tree.nodes) if first.rival else 0


class Rounds:
    """With a time limit, a map is done after `patience` rounds in a row without gain."""

    def __init__(self, time_limit: float | None, patience: int) -> None:
        self._is_timed, self._patience = time_limit is not None, patience
        self.count = self._idle = 0

    @property
    def are_over(self) -> bool:
        return self._idle >= self._patience if self._is_timed else self.count >= FIXED_ROUNDS

    def add(self, has_gained: bool) -> None:
        self._idle = 0 if has_gained else self._idle + 1
        self.count += 1
