"""The rows and sentences of a build's report, which plain.py and terminal.py print."""

from collections.abc import Collection, Mapping, Sequence

from bspforge._base.errors import printable
from bspforge._doom.bsp.node_formats import FORMATS
from bspforge._doom.build.report import BuildReport, MapReport
from bspforge._doom.games.limits import VANILLA_BLOCKMAP_BYTES, VANILLA_RECORDS

HEADINGS = ("Old", "New", "%Change", "%Limit", "Time")

# For each field of Figures: its label, vanilla's limit, and the stage whose time its row shows.
ROWS = {
    "segs": ("Segs", VANILLA_RECORDS, "nodes"),
    "splits": ("Splits", None, None),
    "subsectors": ("Subsectors", VANILLA_RECORDS, None),
    "nodes": ("Nodes", VANILLA_RECORDS, None),
    "vertices": ("Vertices", VANILLA_RECORDS, None),
    "linedefs": ("Linedefs", VANILLA_RECORDS, None),
    "sidedefs": ("Sidedefs", VANILLA_RECORDS, None),
    "sectors": ("Sectors", VANILLA_RECORDS, None),
    "things": ("Things", None, None),
    "blockmap_bytes": ("Blockmap", VANILLA_BLOCKMAP_BYTES, "blockmap"),
    "reject_percent": ("Reject", None, "reject"),
}
USUAL_ROWS = ("segs", "splits", "subsectors", "vertices", "blockmap_bytes", "reject_percent")


def _figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}%" if isinstance(value, float) else f"{value:,}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def written(output: str | None) -> str:
    return f"wrote {printable(output)}" if output else "dry run, nothing written"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


class Row:
    """One line of a table. `load` and `old_load` are shares of the limit, or 0 if there is none."""

    def __init__(
        self,
        label: str,
        old: float | None,
        new: float | None,
        limit: int | None = None,
        time: str = "",
    ) -> None:
        self.label, self.time = label, time
        self.old, self.new = _figure(old), _figure(new)
        self.change = f"{(new - old) / old:+z.1%}" if old and new is not None else "-"
        self.old_load = old / limit if old and limit else 0.0
        self.load = new / limit if new and limit else 0.0
        self.limit = f"{self.load:.1%}" if limit else "-"

    def cells(self) -> tuple[str, ...]:
        return self.old, self.new, self.change, self.limit, self.time


def rows_of(report: MapReport, fields: Collection[str], limit_scale: int) -> list[Row]:
    rows = []
    if report.new.node_format not in ("vanilla", None):
        limit_scale = 0  # vanilla cannot load it anyway
    for field, (label, limit, stage) in ROWS.items():
        old, new = getattr(report.old, field), getattr(report.new, field)
        time = duration(report.seconds[stage]) if stage else ""
        if stage == "reject" and report.reject != "exact":
            time = report.reject
        if field in fields or (field in ("linedefs", "sidedefs") and old != new):
            rows.append(Row(label, old, new, limit and limit * limit_scale, time))
    return rows


def total_rows(reports: Sequence[MapReport], fields: Collection[str]) -> list[Row]:
    """Each figure summed over the maps, except the reject's percentage, which is averaged."""

    def total(field: str, when: str) -> float | None:
        values = [getattr(getattr(report, when), field) for report in reports]
        if None in values:
            return None
        result: float = sum(values)
        return result / len(values) if field == "reject_percent" else result

    return [
        Row(ROWS[field][0], total(field, "old"), total(field, "new"))
        for field in ROWS
        if field in fields
    ]


def applied(effects: Mapping[str, int]) -> str:
    return "applied: " + ", ".join(f"{name} ({count:,})" for name, count in effects.items())


def format_line(report: MapReport) -> str | None:
    """A sentence on the nodes' format, or None if it is vanilla's or a warning names it."""
    name = report.new.node_format
    if name is None or name == "vanilla" or any(n.kind == "node-format" for n in report.notices):
        return None
    return f"nodes in {FORMATS[name].title} format, which {FORMATS[name].readers} read"


def summary(report: BuildReport) -> str:
    maps = counted(len(report.maps), "map")
    return f"Built {maps} in {duration(report.seconds)}; {written(report.output)}"
