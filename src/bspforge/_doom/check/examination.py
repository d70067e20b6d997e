"""All the checks of one map."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from bspforge._base.check_report import MapCheck
from bspforge._base.findings import Finding
from bspforge._base.record import changed
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.check.blockmap_faults import blockmap_faults
from bspforge._doom.check.geometry_faults import geometry_faults
from bspforge._doom.check.heat import Heat
from bspforge._doom.check.node_faults import node_faults
from bspforge._doom.check.omissions import Omissions
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.reject_faults import reject_faults
from bspforge._doom.check.static_limits import passed_limits, static_limits
from bspforge._doom.check.subject import MOST_FINDINGS, Subject
from bspforge._doom.check.sweep import ViewSweep
from bspforge._doom.check.thing_faults import thing_faults


def _abridged(findings: Iterable[Finding]) -> Iterator[Finding]:
    """A check may stop at one more of a kind than is listed."""
    counts: Counter[str] = Counter()
    for finding in findings:
        counts[finding.kind] += 1
        if counts[finding.kind] <= MOST_FINDINGS:
            yield finding
        elif counts[finding.kind] == MOST_FINDINGS + 1:
            text = f"only the first {MOST_FINDINGS:,} of the kind {finding.kind} are listed"
            yield changed(finding, message=text, position=None)


class Examination:
    """The sweep starts when it is made, and runs on while the rest is checked."""

    def __init__(self, subject: Subject, options: CheckOptions) -> None:
        self.subject, tree = subject, subject.tree
        for_vanilla = not options.no_limits and not subject.level.format.is_text
        walkable = for_vanilla and tree is not None and tree.stored.format is VANILLA
        self.sweep = ViewSweep(subject, options) if walkable else None
        self._limits = list(static_limits(subject)) if for_vanilla else []
        omissions = Omissions(subject)
        checks = (
            passed_limits(self._limits),
            geometry_faults(subject),
            thing_faults(subject),
            node_faults(subject, omissions, for_vanilla),
            blockmap_faults(subject, omissions, for_vanilla),
            reject_faults(subject, omissions, for_vanilla),
        )
        self._findings = list(_abridged(chain(*checks)))

    def heat(self) -> Heat | None:
        return self.sweep.heat() if self.sweep else None

    def result(self) -> MapCheck:
        sweep = self.sweep
        limits = (*(sweep.limits() if sweep else ()), *self._limits)
        findings = (*(sweep.findings() if sweep else ()), *self._findings)
        return MapCheck(
            name=self.subject.entry.name,
            game=self.subject.game.name,
            passed=all(f.severity != "error" for f in findings),
            limits=limits,
            views=sweep.task.result().views if sweep else 0,
            overflowing=sweep.task.result().overflowing if sweep else 0,
            worst=sweep.worst() if sweep else {},
            asked=sweep.asked if sweep else (),
            findings=findings,
        )
