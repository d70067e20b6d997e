"""Which of a map's findings a baseline accepts: those that are neither new nor worse."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from bspforge._levels.baseline import Known, KnownMap

# Where and how often these occur depends on the builder, so one in the baseline accepts them all.
_BUILDERS_KINDS = frozenset(
    {"drifted-segs", "bad-angle", "mixed-subsector", "unreached-subsector", "leaked-floor"}
    | {"wrongly-hidden", "wrong-sector", "missing-seg", "bad-box", "unlisted-line"}
)
# Limits whose counts another tree changes.
_BUILDERS_LIMITS = "vertices", "segs", "subsectors", "nodes", "blockmap"

_NEAR = 16  # map units that a finding may move
_AREA_MARGIN = 64
# By how much a count may rise. An edit brings a new tree, which alone moves it by up to a tenth.
# If only the tree has changed, it may be another builder's.
_TREE_SLACK, _SAME_DRAWING_SLACK = 1.1, 1.25


def find_known(baseline: Sequence[KnownMap], file: str, name: str) -> KnownMap | None:
    """A file may have been renamed, so the map's name is enough if only one map has it."""
    named = [known for known in baseline if known.name.upper() == name.upper()]
    own = [known for known in named if known.file.casefold() == file.casefold()]
    return own[0] if own else named[0] if len(named) == 1 else None


def _is_no_worse(new: Known, old: Known, slack: float = 1) -> bool:
    if new.severity == "error" and old.severity != "error":
        return False
    return new.amount is None or old.amount is None or new.amount <= old.amount * slack


def _overlap(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    gaps = (max(first[i], second[i]) - min(first[i + 2], second[i + 2]) for i in (0, 1))
    return max(gaps) <= _AREA_MARGIN


def _limit_of(finding: Known) -> str:
    return finding.kind.removesuffix("-overflow").replace("-", "_")


def _accepts_view(old: KnownMap, alike: list[Known], now: KnownMap, new: Known) -> bool:
    """Areas merge and part from one tree to the next, so one old area may accept several."""
    if now.drawing == old.drawing and new.amount is not None:
        peak = old.peaks.get(_limit_of(new), 0)
        if now.tree != old.tree and new.amount <= peak * _SAME_DRAWING_SLACK:
            return True
    slack = 1 if now.tree == old.tree else _TREE_SLACK
    area = new.area or 2 * (new.at or (0, 0))
    return any(
        _is_no_worse(new, known, slack) and _overlap(area, known.area or 2 * (known.at or (0, 0)))
        for known in alike
    )


def _pair_by_place(old: Sequence[Known], new: dict[int, Known]) -> set[int]:
    """Each old finding accepts one new one: in its own place if there is one, or else close by."""
    cells: dict[tuple[object, ...], list[Known]] = defaultdict(list)

    def cell_of(finding: Known, dx: int = 0, dy: int = 0) -> tuple[object, ...]:
        x, y = finding.at or (0, 0)
        return finding.kind, finding.at is None, x // _NEAR + dx, y // _NEAR + dy

    def distance(first: Known, second: Known) -> int:
        return max(
            (abs(a - b) for a, b in zip(first.at or (), second.at or (), strict=True)), default=0
        )

    for known in old:
        cells[cell_of(known)].append(known)
    paired: set[int] = set()
    for reach, (i, finding) in product((0, _NEAR), new.items()):
        slack = _TREE_SLACK if _limit_of(finding) in _BUILDERS_LIMITS else 1
        around = (cells[cell_of(finding, dx, dy)] for dx, dy in product((0, -1, 1), repeat=2))
        fitting = (
            (cell, known)
            for cell in around
            for known in cell
            if distance(finding, known) <= reach and _is_no_worse(finding, known, slack)
        )
        if i not in paired and (found := next(fitting, None)):
            found[0].remove(found[1])
            paired.add(i)
    return paired


def accepted(old: KnownMap, now: KnownMap) -> set[int]:
    """The places in `now.findings` of those that `old` accepts."""
    by_kind: dict[str, list[Known]] = defaultdict(list)
    for known in old.findings:
        by_kind[known.kind].append(known)
    found, placed = set(), {}
    for i, new in enumerate(now.findings):
        alike = by_kind[new.kind]
        if _limit_of(new) in now.peaks:
            found |= {i} if _accepts_view(old, alike, now, new) else set()
        elif new.kind in _BUILDERS_KINDS:
            found |= {i} if alike and _is_no_worse(new, alike[0]) else set()
        else:
            placed[i] = new
    return found | _pair_by_place(old.findings, placed)
