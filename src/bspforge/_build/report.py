"""What a build did. `--json` prints a BuildReport field by field."""

from collections.abc import Mapping

from bspforge._record import Record


class Notice(Record):
    """Something that the mapper should know, but that did not stop the build.

    Attributes:
        kind: A fixed word for scripts, such as "crossing-lines".
        message: A sentence for people, which includes the position.
        position: Map coordinates, where the matter has a place.
    """

    kind: str
    message: str
    position: tuple[int, int] | None = None


class Figures(Record):
    """The size of a map's built lumps. None means that the lump was absent or unreadable."""

    segs: int | None
    splits: int | None
    subsectors: int | None
    nodes: int | None
    vertices: int
    blockmap_bytes: int | None
    reject_percent: float | None


class MapReport(Record):
    """One map before and after.

    Attributes:
        format: "doom" or "hexen".
        reject: What became of the lump: "exact", "zero" or "kept".
        seconds: The time of "nodes", "blockmap" and "reject". Stages and maps run side by side.
    """

    name: str
    format: str
    old: Figures
    new: Figures
    reject: str
    seconds: Mapping[str, float]
    notices: tuple[Notice, ...]


class BuildReport(Record):
    """A whole build.

    Attributes:
        output: The file written; None after a dry run.
        notices: Those about the file rather than about a built map.
        core: The code that ran: "avx2" or "portable".
    """

    source: str
    output: str | None
    maps: tuple[MapReport, ...]
    notices: tuple[Notice, ...]
    core: str
    threads: int
    seconds: float
