"""Everything that steers a build."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

Effort = Literal["fast", "normal"]
Reject = Literal["auto", "exact", "zero", "keep"]

MAX_THREADS = 256


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    """How to build. A value that is not allowed raises ValueError.

    Attributes:
        maps: The names of the maps to build, in any letter case. None builds them all.
        effort: How hard to search for a good tree and a small blockmap.
        reject: "exact" computes lines of sight, "zero" hides nothing, "keep" leaves the lump.
            "auto" is "exact", but like "zero" it keeps a lump that holds deliberate effects.
        threads: None uses every core. The output does not depend on it.
        dry_run: Build and report, but write nothing.
    """

    maps: Sequence[str] | None = None
    effort: Effort = "normal"
    reject: Reject = "auto"
    threads: int | None = None
    dry_run: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("effort", Effort), ("reject", Reject)):
            if (value := getattr(self, name)) not in get_args(choices):
                raise ValueError(f"{name} must be one of {get_args(choices)}, not {value!r}")
        if self.threads is not None and self.threads not in range(1, MAX_THREADS + 1):
            raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {self.threads!r}")
        if self.maps is not None and (isinstance(self.maps, str) or not self.maps):
            raise ValueError(f"maps must list one or more names, not {self.maps!r}")
