"""Whether a map passes: by --ignore, --fail-on and the baseline."""

import os
from collections.abc import Callable

from bspforge._base.check_report import MapCheck
from bspforge._base.errors import printable
from bspforge._base.findings import Notice
from bspforge._base.outputs import Outputs
from bspforge._base.record import changed
from bspforge._doom.check.options import CheckOptions
from bspforge._levels import acceptance
from bspforge._levels.baseline import BASELINE, KnownMap, encode_baseline, known_from, read_baseline


class Judge:
    """Gives each map its verdict, and gathers what a new baseline would hold."""

    def __init__(self, options: CheckOptions, baseline: list[KnownMap]) -> None:
        self._options, self._baseline = options, baseline
        self._seen: list[KnownMap] = []

    def __call__(
        self, path: str, checked: MapCheck, hashes: Callable[[], tuple[str, str]] = lambda: ("", "")
    ) -> MapCheck:
        """`hashes` gives KnownMap's `drawing` and `tree`."""
        options = self._options
        findings = [finding for finding in checked.findings if finding.kind not in options.ignore]
        if options.baseline is not None or options.write_baseline is not None:
            drawing, tree = hashes()
            now = KnownMap(
                file=os.path.basename(path),
                name=checked.name,
                drawing=drawing,
                tree=tree,
                peaks={
                    each.name: each.used for each in checked.limits if each.name in checked.worst
                },
                findings=list(map(known_from, findings)),
            )
            self._seen.append(now)
            old = acceptance.find_known(self._baseline, now.file, now.name)
            known = acceptance.accepted(old, now) if old else set()
            is_written = options.write_baseline is not None
            findings = [
                changed(f, accepted=is_written or i in known) for i, f in enumerate(findings)
            ]
        findings.sort(key=lambda finding: finding.severity != "error")
        failing = ("error", options.fail_on)
        passed = not any(f.severity in failing and not f.accepted for f in findings)
        return changed(checked, file=path, findings=tuple(findings), passed=passed)

    def new_baseline(self, earlier: list[KnownMap]) -> list[KnownMap]:
        """What `earlier` says of maps that were not checked this time stays."""
        replaced = [acceptance.find_known(earlier, known.file, known.name) for known in self._seen]
        whole_files = {known.file.casefold() for known in self._seen if not self._options.maps}
        kept = [k for k in earlier if k not in replaced and k.file.casefold() not in whole_files]
        return kept + self._seen


def make_judge(options: CheckOptions, outputs: Outputs) -> Judge:
    """The file of `--write-baseline` is claimed. It may be that of `--baseline`."""
    with outputs.unguarded():
        baseline = [] if options.baseline is None else read_baseline(os.fspath(options.baseline))
    if options.write_baseline is not None:
        outputs.claim(os.fspath(options.write_baseline), BASELINE)
    return Judge(options, baseline)


def write_baseline(path: str, judge: Judge, outputs: Outputs) -> list[Notice]:
    with outputs.unguarded():
        earlier = read_baseline(path) if os.path.exists(path) and os.path.getsize(path) else []
    maps = judge.new_baseline(earlier)
    text = f"Wrote {printable(path)}; accepted findings: {sum(len(m.findings) for m in maps):,}"
    return [
        *outputs.write({path: [encode_baseline(maps)]}),
        Notice(kind="baseline-written", message=text),
    ]
