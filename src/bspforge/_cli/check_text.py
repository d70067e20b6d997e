"""A check's report as text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, zip_longest
from textwrap import shorten

from bspforge._base.check_report import CheckReport, Limit, MapCheck, View
from bspforge._base.errors import printable
from bspforge._base.findings import Finding, Notice
from bspforge._cli.plain import Display, load_style
from bspforge._cli.rows import counted, duration
from bspforge._doom.games.engines import VIEW_LIMITS

_MOST_SHOWN = 5  # findings of each kind in a map
_CULPRITS_SHOWN = 3  # for the worst of those
_FIXES_SHOWN = 4
_NEWS = "suggested", "baseline-written", "baseline-outdated"  # notices that are no warnings
_SEVERITIES = {"error": "bold red", "warning": "yellow"}


def _place(view: View, doors: str = "doors ") -> str:
    later = ", after a move" * bool(view.state)
    return f"({view.x}, {view.y}) facing {view.angle:.1f}, {doors}{view.doors}{later}"


def _limit_row(limit: Limit, checked: MapCheck) -> str:
    label = limit.name.replace("_", " ").capitalize()
    where = "".join(f"  {_place(view, '')}" for view in checked.worst.get(limit.name, ())[:1])
    return f"  {label:<18}{limit.used:>7,}{limit.limit:>8,}{limit.percent:>7.1f}%{where}"


def _show_fixes(finding: Finding, earlier: Sequence[Finding], display: Display) -> None:
    if not (fixes := finding.fixes):
        display.line(("    No small edit lowers it without changing play.", ""))
        return
    within = "within the limit" if finding.fixes_suffice else "still past the limit: the best found"
    outcome = f"take the peak there to {fixes[-1].after:,}, {within}"
    if earlier and [fix.text for fix in earlier[-1].fixes] == [fix.text for fix in fixes]:
        display.line((f"    The same fixes {outcome}.", ""))
        return
    display.line((f"    Fixes, which {outcome}:", ""))
    for fix in fixes[:_FIXES_SHOWN]:
        display.line((f"    {fix.after:>7,}  ", "green"), (shorten(fix.text, 400), ""))
    if rest := len(fixes[_FIXES_SHOWN:]):
        display.line((f"             and {rest:,} more; see --json or --html", "dim"))


def show_findings(findings: Sequence[Finding], display: Display) -> None:
    kinds = defaultdict(list)
    for finding in findings:
        if not finding.accepted:
            kinds[finding.severity, finding.kind].append(finding)
    for (_, kind), alike in kinds.items():
        shown = alike[:_MOST_SHOWN]
        worst = max(shown, key=lambda finding: finding.amount or 0)
        for i, (finding, following) in enumerate(zip_longest(shown, shown[1:])):
            place = "".join(f"{part}:" for part in (finding.file, finding.line) if part)
            display.line(
                (f"  {printable(place)}{' ' * bool(place)}", ""),
                (f"{finding.severity}: ", _SEVERITIES[finding.severity]),
                (finding.message, ""),
                (f" [{kind}]", "dim"),
            )
            for each in finding.culprits[: _CULPRITS_SHOWN * (finding is worst)]:
                text = f"{each.share:>7,} from {each.record} {each.index}, which {each.reason}"
                display.line((text, ""))
            if finding.fixes_suffice is not None:
                _show_fixes(finding, shown[:i], display)
            if finding.fixes_suffice:
                continue
            if finding.remedy and not (following and following.remedy == finding.remedy):
                display.line((f"    {finding.remedy}", "dim"))
        if rest := len(alike[_MOST_SHOWN:]):
            display.line((f"  and {rest:,} more of the kind {kind}; see --json or --html", "dim"))
    if accepted := sum(finding.accepted for finding in findings):
        display.line((f"  {counted(accepted, 'finding')} accepted by the baseline", "dim"))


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
    show_findings(checked.findings, display)
    if not checked.limits and not checked.findings:
        display.line(("  no faults", ""))
    if not checked.worst and checked.game != "ozone":
        display.line(("  views are counted only with vanilla's nodes and limits", "dim"))


def show_notices(notices: Sequence[Notice], display: Display) -> None:
    for notice in notices:
        (print if notice.kind in _NEWS else display.warning)(notice.message)


def show_check(report: CheckReport, display: Display) -> None:
    has_several_files = len({checked.file for checked in report.maps}) > 1
    for file, maps in groupby(report.maps, lambda checked: checked.file):
        if has_several_files:
            display.line((f"{printable(file)}:", "bold"))
        for checked in maps:
            _show_map(checked, display)
    show_notices(report.notices, display)
    failed = [
        f"{printable(checked.file)}: " * has_several_files + checked.name
        for checked in report.maps
        if not checked.passed
    ]
    verdict = f"failed: {', '.join(failed)}" if failed else "passed"
    what = "world" if all(checked.game == "ozone" for checked in report.maps) else "map"
    done = f"Checked {counted(len(report.maps), what)} in {duration(report.seconds)}; "
    display.line((done, ""), (verdict, "bold red" if failed else "green"))
