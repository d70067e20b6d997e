"""A whole check of a world."""

from collections.abc import Callable, Iterable, Iterator

from bspforge._base.check_report import MapCheck, limit
from bspforge._base.errors import located, printable
from bspforge._base.findings import Fault
from bspforge._ozone.check.asset_faults import asset_faults
from bspforge._ozone.check.entity_faults import entity_faults
from bspforge._ozone.check.floor_faults import high_treads, low_headroom
from bspforge._ozone.check.placement_faults import placement_faults
from bspforge._ozone.check.plan import pack_plan
from bspforge._ozone.check.solid_faults import solid_faults
from bspforge._ozone.check.subject import Subject
from bspforge._ozone.check.surface_faults import surface_faults
from bspforge._ozone.check.z_fighting import fighting_floors
from bspforge._ozone.collision import BUDGET
from bspforge._ozone.world import faults_of, load_world, world_name


def _text_faults(subject: Subject) -> Iterator[Fault]:
    return (subject.locate(line, fault) for line, fault in faults_of(subject.world))


_CHECKS = (
    _text_faults,
    asset_faults,
    surface_faults,
    solid_faults,
    fighting_floors,
    low_headroom,
    high_treads,
    placement_faults,
    entity_faults,
)


def check_world(
    path: str, verdict: Callable[[str, MapCheck], MapCheck], *, with_page: bool
) -> tuple[MapCheck, Iterable[bytes]]:
    """The result, and the HTML page, which is empty unless it is asked for."""
    world = load_world(path)
    with located(printable(path)):
        subject = Subject(path, world)
        findings = [fault.finding() for check in _CHECKS for fault in check(subject)]
    findings.sort(key=lambda finding: (finding.file != path, finding.file, finding.line or 0))
    growths = subject.collision.growth[[brush.operator == "sub" for brush in subject.brushes]]
    checked = MapCheck(
        name=printable(world_name(path)),
        game="ozone",
        passed=all(finding.severity != "error" for finding in findings),
        limits=(limit("boxes_per_sub", int(growths.max(initial=0)), BUDGET),) * bool(len(growths)),
        views=0,
        overflowing=0,
        worst={},
        asked=(),
        findings=tuple(findings),
    )
    checked = verdict(path, checked)
    if not with_page:
        return checked, ()
    from bspforge._web.pages import render_report  # noqa: PLC0415 - jinja2: 60 ms

    plan = pack_plan(subject, checked)
    return checked, render_report("_ozone/check/page", path, checks=[checked], plan=plan)
