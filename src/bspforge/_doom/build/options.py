"""Everything that steers a build."""

import os
from collections.abc import Mapping, Sequence

from bspforge._base.machine import MAX_THREADS
from bspforge._base.record import Literal, Record
from bspforge._doom.bsp.node_formats import FORMATS
from bspforge._doom.games.engines import check_game

CHOICES = {
    "effects": ("safe", "all", "none"),
    "merge_lines": ("none", "same-sector", "walls"),
    "nodes": ("build", "improve", "keep"),
    "format": ("auto", *FORMATS),
    "udmf_format": ("auto", *(name for name, form in FORMATS.items() if form.closed)),
    "effort": ("normal", "fast", "best"),
    "goal": ("balanced", "segs", "subsectors", "depth", "vanilla"),
    "seg_angles": ("linedef", "seg"),
    "blockmap": ("build", "keep"),
    "blockmap_sharing": ("equal", "subsets", "none"),
    "blockmap_zero": ("first", "last", "none"),
    "reject": ("auto", "exact", "zero", "keep"),
}
ORIGIN_SEARCHES = ("auto", "coarse", "all")
RANGES = {
    "threads": range(1, MAX_THREADS + 1),
    "tries": range(1, 17),
    "width": range(2, 65),
    "lookahead": range(65_536),
}


def checked_maps(maps: Sequence[str] | None) -> Sequence[str] | None:
    """The names as a sequence, in which a single string counts as one name."""
    if maps is not None and not maps:
        raise ValueError(f"maps must list one or more names, not {maps!r}")
    return [maps] if isinstance(maps, str) else maps


class BuildOptions(Record):
    """How to build. Each field is a flag of `bspforge build`; see docs/build.md.

    A value that is not allowed raises ValueError.
    """

    maps: Sequence[str] | None = None
    extract: bool = False
    threads: int | None = None
    dry_run: bool = False
    share_lumps: bool = False

    compat: str | os.PathLike[str] | None = None
    effects: "Literal['safe', 'all', 'none']" = "safe"
    merge_lines: "Literal['none', 'same-sector', 'walls']" = "none"
    pack_sidedefs: bool = False

    nodes: "Literal['build', 'improve', 'keep']" = "build"
    from_: str | os.PathLike[str] | None = None
    format: str = "auto"
    udmf_format: str | None = None
    effort: "Literal['fast', 'normal', 'best']" = "normal"
    goal: "Literal['balanced', 'segs', 'subsectors', 'depth', 'vanilla']" = "balanced"
    game: str | None = None
    limits: Mapping[str, int] | None = None
    time: float | None = None
    width: int = 8
    lookahead: int = 64
    tries: int = 1
    ignore_rounding: bool = False
    seg_angles: "Literal['linedef', 'seg']" = "linedef"
    mix_sectors: bool = False
    skip_invisible: bool = False
    skip_shut_backs: bool = False
    zen: bool | str | os.PathLike[str] = False

    blockmap: "Literal['build', 'keep']" = "build"
    blockmap_origin: "Literal['auto', 'coarse', 'all'] | tuple[int, int]" = "auto"
    blockmap_sharing: "Literal['equal', 'subsets', 'none']" = "equal"
    blockmap_zero: "Literal['first', 'last', 'none']" = "first"
    prune_blockmap: bool = False
    big_blockmap: bool = False
    blockmap_html: str | os.PathLike[str] | None = None

    reject: "Literal['auto', 'exact', 'zero', 'keep']" = "auto"
    force_reject: bool = False
    rej: bool | str | os.PathLike[str] = False

    def _validate(self) -> None:
        check_game(self.game, self.limits)
        for name in ("game", "limits"):
            if getattr(self, name) and self.goal != "vanilla":
                raise ValueError(f"{name} needs the goal 'vanilla'")
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if value not in choices and (name, value) != ("udmf_format", None):
                raise ValueError(f"{name} must be one of {choices}, not {value!r}")
        for name, allowed in RANGES.items():
            if (value := getattr(self, name)) not in allowed and (name, value) != ("threads", None):
                raise ValueError(
                    f"{name} must be from {allowed[0]} to {allowed[-1]}, not {value!r}"
                )
        vars(self)["maps"] = checked_maps(self.maps)
        if self.from_ is not None:
            if self.nodes == "keep":
                raise ValueError("from_ gives trees to improve, so nodes cannot be kept")
            vars(self)["nodes"] = "improve"
        if self.compat is not None and "keep" in (self.nodes, self.blockmap):
            raise ValueError("compat changes lines, so nodes and blockmap cannot be kept")
        if self.blockmap_html is not None and self.blockmap == "keep":
            raise ValueError("blockmap_html shows a blockmap that is built, not one that is kept")
        if self.time is not None and self.effort != "best" and self.goal != "vanilla":
            raise ValueError("time needs the effort 'best' or the goal 'vanilla'")
        if self.time is not None and not 0 < self.time < float("inf"):
            raise ValueError(f"time must be a positive number of seconds, not {self.time!r}")
        origin = self.blockmap_origin
        fixed = isinstance(origin, tuple) and len(origin) == 2 and set(origin) <= set(range(128))
        if not fixed and origin not in ORIGIN_SEARCHES:
            raise ValueError(
                f"blockmap_origin must be auto, coarse, all or X,Y from 0 to 127, not {origin!r}"
            )


def searches(options: BuildOptions) -> bool:
    return options.nodes != "keep" and (options.effort == "best" or options.goal == "vanilla")
