"""A whole check of a world."""

from collections.abc import Iterator

from bspforge._base.check_report import MapCheck, limit
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.findings import Finding
from bspforge._doom.check.options import CheckOptions
from bspforge._ozone.check.asset_faults import asset_faults
from bspforge._ozone.check.entity_faults import entity_faults
from bspforge._ozone.check.fights import fighting_floors
from bspforge._ozone.check.floor_faults import high_treads, low_headroom
from bspforge._ozone.check.placement_faults import placement_faults
from bspforge._ozone.check.solid_faults import solid_faults
from bspforge._ozone.check.subject import Subject
from bspforge._ozone.check.surface_faults import surface_faults
from bspforge._ozone.collision import BUDGET
from bspforge._ozone.kind import world_name
from bspforge._ozone.world import faults_of, load_world


def _text_faults(subject: Subject) -> Iterator[Finding]:
    return (subject.finding(line, fault) for line, fault in faults_of(subject.world))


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


def check_world(path: str, options: CheckOptions) -> tuple[MapCheck, Iterator[bytes] | None]:
    """With its page, if that is asked for."""
    world, defaults = load_world(path), vars(CheckOptions())
    with located(printable(path)):
        for name, value in vars(options).items():
            if value and value != defaults[name] and name not in ("html", "threads"):
                flag = name.replace("_", "-").replace("views", "view")
                raise BspforgeError(f"--{flag} is only for Doom's maps")
        subject = Subject(path, world)
        findings = [finding for check in _CHECKS for finding in check(subject)]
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
    if options.html is None:
        return checked, None
    from bspforge._doom.check.page.document import encode_page
    from bspforge._ozone.check.plan import pack_plan

    plan = pack_plan(subject, checked)
    return checked, encode_page(path, "world.html", checks=[checked], plan=plan)
