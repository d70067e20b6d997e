"""Showing a report as plain text, as a pipe or a file gets it."""

import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext

from bspforge._base.record import Record
from bspforge._cli.rows import (
    HEADINGS,
    USUAL_ROWS,
    Row,
    applied,
    format_line,
    rows_of,
    summary,
    total_rows,
)
from bspforge._doom.build.report import BestSoFar, BuildReport


class Style(Record):
    """What a report shows, and how.

    Attributes:
        colours: One of rich's colour systems. "auto" suits the terminal; any other is forced.
        limit_scale: A factor for vanilla's limits in the %Limit column.
        table: Print tables even to a pipe, which otherwise gets one line for each map.
        task: The progress bar's label.
    """

    rows: Collection[str] = USUAL_ROWS
    totals: bool = False
    limit_scale: int = 1
    colours: str | None = "auto"
    progress: bool = True
    table: bool = False
    task: str = "Building"


def load_style(load: float) -> str:
    """The colour for a figure that uses this share of its limit."""
    return "bold red" if load > 1 else "yellow" if load >= 0.9 else ""


def columns(label: str, cells: Sequence[str]) -> list[str]:
    # Fixed widths line the maps' tables up with each other.
    return [f"{label:<12}", *(f"{cell:>10}" for cell in cells)]


class Display:
    """Plain text on standard output, and warnings on standard error."""

    def __init__(self, style: Style) -> None:
        self.style = style

    def progress(self) -> AbstractContextManager[Callable[[float], object] | None]:
        return nullcontext()

    def best_so_far(self, best: BestSoFar) -> None:
        pass

    def report(self, report: BuildReport) -> None:
        for built in report.maps:
            self.table(built.name, rows_of(built, self.style.rows, self.style.limit_scale))
            if line := format_line(built):
                print(f"{built.name}: {line}")
            if built.effects:
                print(f"{built.name}: {applied(built.effects)}")
            for notice in built.notices:
                self.warning(f"{built.name}: {notice.message}")
        if self.style.totals and report.maps:
            self.table("Total", total_rows(report.maps, self.style.rows))
        for notice in report.notices:
            self.warning(notice.message)
        print(summary(report))

    def table(self, title: str, rows: list[Row]) -> None:
        if not self.style.table:
            print(
                f"{title}:",
                "; ".join(f"{row.label.lower()} {row.old} -> {row.new}" for row in rows),
            )
            return
        print("".join(columns(title, HEADINGS)))
        for row in rows:
            print("".join(columns(f"  {row.label}", row.cells())).rstrip())

    def heading(self, text: str) -> None:
        print(text.rstrip())

    def line(self, *parts: tuple[str, str]) -> None:
        """Each part is a text and its style."""
        print("".join(text for text, _ in parts))

    def warning(self, text: str) -> None:
        print(end="", flush=True)  # keeps the order where both streams go to one log
        print(f"warning: {text}", file=sys.stderr)
