"""The report of `make` as text: one table of all maps, and then what fails."""

import os
from collections.abc import Iterator

from bspforge._base.errors import printable
from bspforge._cli.check_text import show_findings, show_notices
from bspforge._cli.plain import Display, load_style
from bspforge._cli.rows import counted, duration
from bspforge._project.report import MadeMap, MakeReport

_LIMITS = {"segs": 7, "visplanes": 10, "drawsegs": 9}  # with their columns' widths
_COUNTS = {"Errors": 7, "Warnings": 9, "Accepted": 9}
_FILE_WIDTH = 14


def _cells(made: MadeMap) -> Iterator[tuple[str, str]]:
    checked = made.check
    file = printable(os.path.splitext(os.path.basename(checked.file))[0])
    file = file if len(file) <= _FILE_WIDTH else f"{file[: _FILE_WIDTH - 2]}.."
    yield f"{made.name:<9}{file:<{_FILE_WIDTH + 1}}", ""
    yield ("built ", "") if made.built else ("kept  ", "dim")
    limits = {limit.name: limit for limit in checked.limits}
    for name, width in _LIMITS.items():
        limit = limits.get(name)
        yield (
            (f"{limit.used:>{width},}", load_style(limit.percent / 100))
            if limit
            else (f"{'-':>{width}}", "dim")
        )
    new = [finding.severity for finding in checked.findings if not finding.accepted]
    counts = new.count("error"), new.count("warning"), len(checked.findings) - len(new)
    for count, width, style in zip(
        counts, _COUNTS.values(), ("bold red", "yellow", ""), strict=True
    ):
        yield f"{count:>{width},}", style if count else "dim"
    yield ("  ok", "green") if checked.passed else ("  FAILS", "bold red")


def _outcome(report: MakeReport) -> str:
    if not report.output:
        return "the release is not written"
    return (
        f"wrote {printable(report.output)}"
        if report.written
        else f"{printable(report.output)} is up to date"
    )


def show_make(report: MakeReport, display: Display, *, is_quick: bool) -> None:
    headings = (f"{name.capitalize():>{width}}" for name, width in (_LIMITS | _COUNTS).items())
    display.heading(f"{'Map':<9}{'File':<{_FILE_WIDTH + 1}}Tree  {''.join(headings)}       ")
    for made in report.maps:
        display.line(*_cells(made))
    failed = [made.check for made in report.maps if not made.check.passed]
    for checked in failed:
        display.line((f"{checked.name} ({printable(checked.file)}):", "bold"))
        errors = [f for f in checked.findings if f.severity == "error" and not f.accepted]
        show_findings(errors or checked.findings, display)
    for made in report.maps:
        for notice in made.notices:
            display.warning(f"{made.name}: {notice.message}")
    show_notices(report.notices, display)
    built, checked_now = (
        sum(getattr(m, field) for m in report.maps) for field in ("built", "checked")
    )
    done = f"Built {built:,} and checked {checked_now:,} of {counted(len(report.maps), 'map')}"
    done += f" in {duration(report.seconds)}" + ", without search or sweep" * is_quick
    display.line((f"{done}; {_outcome(report)}", ""))
    if failed:
        display.line((f"Failed: {', '.join(each.name for each in failed)}", "bold red"))
        display.line(("Mend them, or accept today's findings with --write-baseline.", "dim"))
    display.line((f"Every finding is in {printable(report.page)}", "dim"))
