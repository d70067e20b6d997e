"""Everything that steers a build."""

from collections.abc import Sequence

from bspforge._record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

CHOICES = {
    "effort": ("fast", "normal"),
    "reject": ("auto", "exact", "zero", "keep"),
}
MAX_THREADS = 256


class BuildOptions(Record):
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
    effort: "Literal['fast', 'normal']" = "normal"
    reject: "Literal['auto', 'exact', 'zero', 'keep']" = "auto"
    threads: int | None = None
    dry_run: bool = False

    def _validate(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} must be one of {choices}, not {value!r}")
        if self.threads is not None and self.threads not in range(1, MAX_THREADS + 1):
            raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {self.threads!r}")
        if self.maps is not None and (isinstance(self.maps, str) or not self.maps):
            raise ValueError(f"maps must list one or more names, not {self.maps!r}")
