"""Showing a build on a terminal: a progress bar, then a table for each map."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from bspforge._build.report import MapReport
from bspforge._cli.display import Display
from bspforge._cli.rows import HEADINGS, rows_of

NEAR_LIMIT = 0.9


def _colour(load: float) -> str:
    return "bold red" if load > 1 else "yellow" if load >= NEAR_LIMIT else ""


def _line(label: str, *cells: tuple[str, str]) -> Text:
    # Fixed widths line the maps' tables up with each other.
    return Text.assemble(f"{label:<12}", *((f"{text:>10}", style) for text, style in cells))


class TerminalDisplay(Display):
    def __init__(self) -> None:
        colours = None if os.environ.get("NO_COLOR") else "auto"
        self._out = Console(color_system=colours, soft_wrap=True)  # type: ignore[arg-type]
        self._errors = Console(color_system=colours, soft_wrap=True, stderr=True)  # type: ignore[arg-type]

    @contextmanager
    def progress(self) -> Iterator[Callable[[float], object]]:
        from rich.progress import Progress

        with Progress(console=self._out, transient=True, auto_refresh=False) as bar:
            task = bar.add_task("Building", total=1)
            yield lambda done: bar.update(task, completed=done, refresh=True)

    def map(self, report: MapReport) -> None:
        heading = _line(report.name, *((text, "") for text in HEADINGS))
        heading.stylize("bold underline")
        lines = [
            _line(
                f"  {row.label}",
                (row.old, _colour(row.old_load)),
                (row.new, _colour(row.load)),
                (row.change, ""),
                (row.limit, _colour(row.load)),
                (row.time, "dim"),
            )
            for row in rows_of(report)
        ]
        self._out.print(Text("\n").join([heading, *lines]))

    def warning(self, text: str) -> None:
        self._errors.print(Text.assemble(("warning: ", "yellow"), text))
