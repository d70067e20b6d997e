"""Showing a build on a terminal: a progress bar, then a table for each map."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress
from rich.text import Text

from bspforge._cli.plain import Display, Style, columns, load_style
from bspforge._cli.rows import HEADINGS, Row
from bspforge._doom.build.report import BestSoFar


class TerminalDisplay(Display):
    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._label = style.task
        colours = None if style.colours == "auto" and os.environ.get("NO_COLOR") else style.colours
        self._out, self._errors = (
            Console(color_system=colours, no_color=False, soft_wrap=True, stderr=stderr)  # type: ignore[arg-type]
            for stderr in (False, True)
        )

    @contextmanager
    def progress(self) -> Iterator[Callable[[float], object] | None]:
        if not self.style.progress or not sys.stdout.isatty():
            yield None
            return
        with Progress(console=self._out, transient=True, auto_refresh=False) as bar:
            task = bar.add_task(self._label, total=1)
            yield lambda done: bar.update(
                task, completed=done, description=self._label, refresh=True
            )

    def best_so_far(self, best: BestSoFar) -> None:
        counts = f"{best.splits:,} splits, {best.subsectors:,} subsectors"
        self._label = f"Best: {counts}, depth {best.mean_depth:.2f}"
        if best.overflowing is not None:
            self._label = f"Best: {counts}, {best.overflowing:,} sampled views overflow"

    def heading(self, text: str) -> None:
        blue = "#1d3fa8" if self._out.color_system == "truecolor" else "blue"
        self._out.print(Text(text, f"bold white on {blue}"))

    def line(self, *parts: tuple[str, str]) -> None:
        self._out.print(Text.assemble(*parts))

    def table(self, title: str, rows: list[Row]) -> None:
        self.heading("".join(columns(title, HEADINGS)))
        lines = []
        for row in rows:
            styles = (
                "",
                load_style(row.old_load),
                load_style(row.load),
                "",
                load_style(row.load),
                "dim",
            )
            lines.append(
                Text.assemble(*zip(columns(f"  {row.label}", row.cells()), styles, strict=True))
            )
        self._out.print(Text("\n").join(lines))

    def warning(self, text: str) -> None:
        self._errors.print(Text.assemble(("warning: ", "yellow"), text))
