"""Everything that steers a check."""

import os
from collections.abc import Mapping, Sequence

from bspforge._base.finding_kinds import checked_kinds
from bspforge._base.machine import MAX_THREADS
from bspforge._base.record import Record
from bspforge._doom.build.options import checked_maps
from bspforge._doom.check.remedies import REMEDIES
from bspforge._doom.games.engines import check_game

STEPS = range(4, 1025)
SEVERITIES = "error", "warning"
TARGETS = "vanilla", "limit-removing", "boom", "mbf21", "zdoom"


class CheckOptions(Record):
    """How to check. Each field is a flag of `bspforge check`; see docs/check.md.

    A value that is not allowed raises ValueError.
    """

    maps: Sequence[str] | None = None
    iwad: str | os.PathLike[str] | None = None
    data: Sequence[str | os.PathLike[str]] = ()
    game: str | None = None
    target: str | None = None
    limits: Mapping[str, int] | None = None
    no_limits: bool = False
    step: int = 32
    everywhere: bool = False
    views: Sequence[tuple[int, int, float]] = ()
    ignore: Sequence[str] = ()
    fail_on: str | Sequence[str] = "error"
    baseline: str | os.PathLike[str] | None = None
    write_baseline: str | os.PathLike[str] | None = None
    html: str | os.PathLike[str] | None = None
    compat: str | os.PathLike[str] | None = None
    suggest: str | os.PathLike[str] | None = None
    threads: int | None = None
    fixes: bool = False

    @property
    def seeks_fixes(self) -> bool:
        return self.fixes or self.html is not None

    def _validate(self) -> None:
        check_game(self.game, self.limits)
        vars(self)["maps"] = checked_maps(self.maps)
        if self.compat is not None and self.suggest is not None:
            raise ValueError(
                "suggest needs the numbers of an unpatched map, so it cannot go with a patch"
            )
        if self.target not in (None, *TARGETS):
            raise ValueError(f"target must be one of {TARGETS}, not {self.target!r}")
        if isinstance(self.data, str | os.PathLike):
            vars(self)["data"] = [self.data]
        for option, others in ("ignore", ()), ("fail_on", SEVERITIES):
            words = vars(self)[option]
            listed = [words] if isinstance(words, str) else words
            vars(self)[option] = checked_kinds(option, listed, [*REMEDIES, *others])
        if self.step not in STEPS:
            raise ValueError(f"step must be from {STEPS[0]} to {STEPS[-1]}, not {self.step!r}")
        if self.threads not in (None, *range(1, MAX_THREADS + 1)):
            raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {self.threads!r}")
        for x, y, angle in self.views:
            if not (x in range(-32768, 32768) and y in range(-32768, 32768) and abs(angle) <= 3600):
                raise ValueError(
                    f"views must be whole map coordinates and degrees, not {x},{y},{angle}"
                )
