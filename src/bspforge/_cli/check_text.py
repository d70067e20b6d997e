"""The words and figures of a check's report."""

from collections import Counter

from bspforge._check.report import CheckReport, Limit, MapCheck, View
from bspforge._cli.display import Display, load_style
from bspforge._cli.rows import duration
from bspforge._doom.games import VIEW_LIMITS

_MOST_SHOWN = 5  # findings of each kind in a map
_SEVERITIES = {"error": "bold red", "warning": "yellow"}


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _place(view: View, doors: str = "doors ") -> str:
    return f"({view.x}, {view.y}) facing {view.angle:.1f}, {doors}{view.doors}"


def _limit_row(limit: Limit, checked: MapCheck) -> str:
    label = limit.name.replace("_", " ").capitalize()
    where = "".join(f"  {_place(view, '')}" for view in checked.worst.get(limit.name, ())[:1])
    return f"  {label:<18}{limit.used:>7,}{limit.limit:>8,}{limit.percent:>7.1f}%{where}"


def _show_map(checked: MapCheck, display: Display) -> None:
    headings = f"{'Used':>7}{'Limit':>8}{'%Limit':>8}" * bool(checked.limits)
    display.heading(
        f"{checked.name:<20}{headings}{'  Worst view, and doors' * bool(checked.views)}"
    )
    for limit in checked.limits:
        display.line((_limit_row(limit, checked), load_style(limit.percent / 100)))
    if checked.views:
        display.line((f"  {checked.overflowing:,} of {checked.views:,} swept views overflow", ""))
    for view in checked.asked:
        used = ", ".join(
            f"{getattr(view, name):,} {name.replace('_', ' ')}" for name in VIEW_LIMITS
        )
        display.line((f"  {_place(view)}: {used}", ""))
    totals = Counter(finding.kind for finding in checked.findings)
    shown: Counter[str] = Counter()
    for finding in sorted(checked.findings, key=lambda f: f.severity):
        shown[finding.kind] += 1
        if shown[finding.kind] <= _MOST_SHOWN:
            display.line(
                (f"  {finding.severity}: ", _SEVERITIES[finding.severity]), (finding.message, "")
            )
        elif shown[finding.kind] == _MOST_SHOWN + 1:
            rest = totals[finding.kind] - _MOST_SHOWN
            display.line(
                (f"  and {rest:,} more of the kind {finding.kind}; see --json or --html", "dim")
            )
    if not checked.limits and not checked.findings:
        display.line(("  no faults", ""))
    if not checked.worst:
        display.line(("  views are counted only with vanilla's nodes and limits", "dim"))


def show_check(report: CheckReport, display: Display) -> None:
    for checked in report.maps:
        _show_map(checked, display)
    for notice in report.notices:
        (print if notice.kind == "suggested" else display.warning)(notice.message)
    failed = [checked.name for checked in report.maps if not checked.passed]
    verdict = f"failed: {', '.join(failed)}" if failed else "passed"
    done = f"Checked {_count(len(report.maps), 'map')} in {duration(report.seconds)}; "
    display.line((done, ""), (verdict, "bold red" if failed else "green"))
