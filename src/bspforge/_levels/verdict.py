"""Whether a map passes: by --ignore, --fail-on and the baseline."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bspforge._base.check_report import MapCheck
from bspforge._base.errors import printable
from bspforge._base.findings import Notice
from bspforge._base.outputs import Outputs
from bspforge._base.record import changed
from bspforge._doom.check.options import CheckOptions
from bspforge._levels import acceptance
from bspforge._levels.baseline import BASELINE, KnownMap, encode_baseline, known_from, read_baseline


def _relative(path: str, baseline: str | os.PathLike[str]) -> str:
    """A file's path from the baseline's folder, or its name if they share only the root."""
    file, folder = Path(os.path.abspath(path)), Path(os.path.abspath(baseline)).parent
    shared = [each for each in (folder, *folder.parents[:-1]) if file.is_relative_to(each)]
    return Path(os.path.relpath(file, folder)).as_posix() if shared else file.name


class Judge:
    """Gives each map its verdict, and gathers what a new baseline would hold."""

    def __init__(self, options: CheckOptions, baseline: list[KnownMap]) -> None:
        self._options, self._baseline = options, baseline
        self._seen: list[KnownMap] = []
        self._mended = 0

    def __call__(
        self, path: str, checked: MapCheck, hashes: Callable[[], tuple[str, str]] = lambda: ("", "")
    ) -> MapCheck:
        """`hashes` gives KnownMap's `drawing` and `tree`."""
        options = self._options
        findings = [finding for finding in checked.findings if finding.kind not in options.ignore]
        if baseline_path := options.write_baseline or options.baseline:
            drawing, tree = hashes()
            view_limits = [each for each in checked.limits if each.name in checked.worst]
            now = KnownMap(
                file=_relative(path, baseline_path),
                name=checked.name,
                drawing=drawing,
                tree=tree,
                peaks={each.name: each.used for each in view_limits},
                findings=list(map(known_from, findings)),
            )
            self._seen.append(now)
            if options.write_baseline:
                known = set(range(len(findings)))
            else:
                known = self._accepted(now, {each.name: each.limit for each in view_limits})
            findings = [changed(f, accepted=i in known) for i, f in enumerate(findings)]
        findings.sort(key=lambda finding: finding.severity != "error")
        failing = {"error", *options.fail_on}
        passed = not any({f.severity, f.kind} & failing and not f.accepted for f in findings)
        return changed(checked, file=path, findings=tuple(findings), passed=passed)

    def follow_renames(self, maps: Sequence[tuple[str, str]]) -> None:
        """What is known of a file's only map holds under any name. `maps` are files and names."""
        if not (path := self._options.baseline):
            return
        names = [(_relative(file, path).casefold(), name) for file, name in maps]
        counts = Counter(
            [*(file for file, _ in names), *(k.file.casefold() for k in self._baseline)]
        )
        only = {file: name for file, name in names if counts[file] == 2}
        self._baseline = [
            changed(k, name=only.get(k.file.casefold(), k.name)) for k in self._baseline
        ]

    def _accepted(self, now: KnownMap, limits: Mapping[str, int]) -> set[int]:
        if not (old := acceptance.find_known(self._baseline, now.file, now.name)):
            return set()
        mended = acceptance.mended(old, now)
        self._mended += sum(known.kind not in self._options.ignore for known in mended)
        return acceptance.accepted(old, now, limits)

    @property
    def notices(self) -> list[Notice]:
        text = f"Findings in the baseline that no longer occur: {self._mended:,}"
        notice = Notice(kind="baseline-outdated", message=f"{text}; --write-baseline drops them")
        return [notice] if self._mended else []

    def new_baseline(self, earlier: list[KnownMap], folder: str) -> list[KnownMap]:
        """What `earlier` says of other maps stays, unless their file has been renamed."""
        seen = {(known.file.casefold(), known.name.upper()) for known in self._seen}
        whole_files = {file for file, _ in seen if not self._options.maps}
        gone = [k for k in earlier if not os.path.exists(os.path.join(folder, k.file))]
        renamed = [acceptance.find_known(gone, known.file, known.name) for known in self._seen]
        return self._seen + [
            known
            for known in earlier
            if known not in renamed
            and known.file.casefold() not in whole_files
            and (known.file.casefold(), known.name.upper()) not in seen
        ]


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
    maps = judge.new_baseline(earlier, os.path.dirname(path))
    now, before = (sum(len(known.findings) for known in each) for each in (maps, earlier))
    text = f"Wrote {printable(path)}; accepted findings: {now:,}"
    text += f", where it had {before:,}" * bool(earlier)
    return [
        *outputs.write({path: [encode_baseline(maps)]}),
        Notice(kind="baseline-written", message=text),
    ]
