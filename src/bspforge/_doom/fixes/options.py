"""Everything that steers `fix`."""

import os
from collections.abc import Mapping, Sequence

from bspforge._base.record import Record
from bspforge._doom.check.options import CheckOptions

PERMISSIONS = "light", "flats", "heights"


class FixOptions(Record):
    """How to fix. Each field is a flag of `bspforge fix`; see docs/fixes.md.

    A value that is not allowed raises ValueError.
    """

    maps: Sequence[str] | None = None
    allow: Sequence[str] = ()
    iwad: str | os.PathLike[str] | None = None
    data: Sequence[str | os.PathLike[str]] = ()
    game: str | None = None
    limits: Mapping[str, int] | None = None
    step: int = 32
    everywhere: bool = False
    dry_run: bool = False
    threads: int | None = None

    def _validate(self) -> None:
        if isinstance(self.allow, str):
            vars(self)["allow"] = [self.allow]
        if unknown := [word for word in self.allow if word not in PERMISSIONS]:
            raise ValueError(f"allow takes light, flats and heights, not {unknown[0]!r}")
        check_options(self)


def check_options(options: FixOptions) -> CheckOptions:
    """Those of the sweeps that prove the fixes."""
    shared = {k: value for k, value in vars(options).items() if k in CheckOptions.__annotations__}
    return CheckOptions(fixes=True, **shared)
