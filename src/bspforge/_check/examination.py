"""All the checks of one map."""

from bspforge._check.heat import Heat
from bspforge._check.options import CheckOptions
from bspforge._check.report import Finding, Limit, MapCheck, error
from bspforge._check.subject import Subject
from bspforge._check.sweep import ViewSweep
from bspforge._doom.node_formats import VANILLA


class Examination:
    """The sweep starts when it is made, and runs on while the rest is checked."""

    def __init__(self, subject: Subject, options: CheckOptions) -> None:
        self.subject, tree = subject, subject.tree
        for_vanilla = not options.no_limits and subject.level.format != "udmf"
        walkable = for_vanilla and tree is not None and tree.format is VANILLA
        self.sweep = ViewSweep(subject, options) if walkable else None
        self._limits: list[Limit] = []
        self._findings: list[Finding] = []
        if tree is None:
            self._findings.append(error("broken-nodes", subject.tree_fault))

    def heat(self) -> Heat | None:
        return self.sweep.heat() if self.sweep else None

    def result(self) -> MapCheck:
        sweep = self.sweep
        limits = (*(sweep.limits() if sweep else ()), *self._limits)
        findings = (*(sweep.findings() if sweep else ()), *self._findings)
        return MapCheck(
            name=self.subject.entry.name,
            game=self.subject.game.name,
            passed=all(f.severity != "error" for f in findings)
            and all(n.used <= n.limit for n in limits),
            limits=limits,
            views=sweep.task.result().views if sweep else 0,
            overflowing=sweep.task.result().overflowing if sweep else 0,
            worst=sweep.worst() if sweep else {},
            asked=sweep.asked if sweep else (),
            findings=findings,
        )
