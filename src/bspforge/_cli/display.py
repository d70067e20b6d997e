"""Showing a build to a pipe or a script, and choosing the way to show it."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from bspforge._build.report import BuildReport, MapReport
from bspforge._cli.rows import rows_of, summary


class Display:
    """Plain lines: one a map on standard output, and warnings on standard error."""

    def progress(self) -> AbstractContextManager[Callable[[float], object] | None]:
        return nullcontext()

    def report(self, report: BuildReport) -> None:
        for built in report.maps:
            self.map(built)
            for notice in built.notices:
                self.warning(f"{built.name}: {notice.message}")
        for notice in report.notices:
            self.warning(notice.message)
        print(summary(report))

    def map(self, report: MapReport) -> None:
        parts = (f"{row.label.lower()} {row.old} -> {row.new}" for row in rows_of(report))
        print(f"{report.name}: {'; '.join(parts)} ({report.reject})")

    def warning(self, text: str) -> None:
        print(end="", flush=True)  # keeps the order where both streams go to one log
        print(f"warning: {text}", file=sys.stderr)


class JsonDisplay(Display):
    def report(self, report: BuildReport) -> None:
        import json

        print(json.dumps(report, default=vars, indent=2))


def choose_display(*, as_json: bool) -> Display:
    if as_json:
        return JsonDisplay()
    if sys.stdout and sys.stdout.isatty():
        from bspforge._cli.terminal import TerminalDisplay  # rich takes long to import

        return TerminalDisplay()
    return Display()
