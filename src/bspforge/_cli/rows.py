"""The words and figures of a build's report, apart from how they are laid out."""

from bspforge._build.report import BuildReport, MapReport
from bspforge._doom.vanilla import MAX_BLOCKMAP_BYTES, MAX_RECORDS
from bspforge._errors import printable

HEADINGS = ("Old", "New", "%Change", "%Limit", "Time")

# Label, field of Figures, vanilla's limit, and the stage whose time the row shows.
_ENTRIES = (
    ("Segs", "segs", MAX_RECORDS, "nodes"),
    ("Splits", "splits", None, None),
    ("Subsectors", "subsectors", MAX_RECORDS, None),
    ("Vertices", "vertices", MAX_RECORDS, None),
    ("Blockmap", "blockmap_bytes", MAX_BLOCKMAP_BYTES, "blockmap"),
    ("Reject", "reject_percent", None, "reject"),
)


def _figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}%" if isinstance(value, float) else f"{value:,}"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


class Row:
    """One line of a map's table. The loads are shares of the limit, or 0 without one."""

    def __init__(
        self, report: MapReport, label: str, field: str, limit: int | None, stage: str | None
    ) -> None:
        old, new = getattr(report.old, field), getattr(report.new, field)
        self.label = label
        self.old, self.new = _figure(old), _figure(new)
        self.change = f"{(new - old) / old:+.1%}" if old and new is not None else "-"
        self.old_load = old / limit if old and limit else 0.0
        self.load = new / limit if new and limit else 0.0
        self.limit = f"{self.load:.1%}" if limit else "-"
        self.time = duration(report.seconds[stage]) if stage else ""
        if stage == "reject" and report.reject != "exact":
            self.time = report.reject


def rows_of(report: MapReport) -> list[Row]:
    return [Row(report, *entry) for entry in _ENTRIES]


def summary(report: BuildReport) -> str:
    maps = f"{len(report.maps)} map{'s' * (len(report.maps) != 1)}"
    result = f"wrote {printable(report.output)}" if report.output else "dry run, nothing written"
    return f"Built {maps} in {duration(report.seconds)}; {result}"
