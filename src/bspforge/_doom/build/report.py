"""What a build did. `--json` prints a BuildReport field by field."""

from collections.abc import Mapping

from bspforge._base.findings import Notice
from bspforge._base.record import Record


class Figures(Record):
    """The size of a map. None means that the lump was absent or unreadable."""

    segs: int | None
    splits: int | None
    subsectors: int | None
    nodes: int | None
    vertices: int
    blockmap_bytes: int | None
    reject_percent: float | None
    linedefs: int
    sidedefs: int
    sectors: int
    things: int
    node_format: str | None = None


class MapReport(Record):
    """One map before and after.

    Attributes:
        format: "doom", "hexen" or "udmf".
        reject: What became of the lump: "exact", "zero" or "kept"; or "none" if there is none.
        seconds: The time of "nodes", "blockmap" and "reject". Stages and maps run side by side.
        effects: Each effect or change that was applied, and how many times.
    """

    name: str
    format: str
    old: Figures
    new: Figures
    reject: str
    seconds: Mapping[str, float]
    notices: tuple[Notice, ...]
    effects: Mapping[str, int]


class BestSoFar(Record):
    """How far a search has come: totals over the maps, and the mean of their depths.

    Attributes:
        overflowing: Under the goal "vanilla", how many of the views that it samples overflow.
    """

    splits: int
    subsectors: int
    mean_depth: float
    overflowing: int | None = None


class BuildReport(Record):
    """A whole build.

    Attributes:
        source: The file read; the first, if there were several.
        output: The file written; None after a dry run.
        notices: The notices about the whole file. Each map has its own.
        core: The code that ran: "avx2" or "portable".
    """

    source: str
    output: str | None
    maps: tuple[MapReport, ...]
    notices: tuple[Notice, ...]
    core: str
    threads: int
    seconds: float
