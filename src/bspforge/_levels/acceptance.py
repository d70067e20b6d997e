"""Which of a map's findings a baseline accepts: those that are neither new nor worse."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from posixpath import basename

from bspforge._base.record import changed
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
    """A file may have been moved or renamed, so less than its path is enough if one map fits."""
    named = [known for known in baseline if known.name.upper() == name.upper()]
    own = [known for known in named if known.file.casefold() == file.casefold()]
    moved = [k for k in named if basename(k.file).casefold() == basename(file).casefold()]
    return next((each[0] for each in (own[:1], moved, named) if len(each) == 1), None)


def _is_no_worse(new: Known, old: Known, slack: float = 1) -> bool:
    if new.severity == "error" and old.severity != "error":
        return False
    return new.amount is None or old.amount is None or new.amount <= old.amount * slack


def _limit_of(finding: Known) -> str:
    return finding.kind.removesuffix("-overflow").replace("-", "_")


def _touch(first: Known, second: Known) -> bool:
    one, other = (each.area or 2 * (each.at or (0, 0)) for each in (first, second))
    gaps = (max(one[i], other[i]) - min(one[i + 2], other[i + 2]) for i in (0, 1))
    return max(gaps) <= _AREA_MARGIN


def _accepts_view(old: KnownMap, alike: list[Known], now: KnownMap, new: Known, limit: int) -> bool:
    """Areas merge and part from one tree to the next, so one old area may accept several."""
    if now.tree == old.tree:
        return any(_is_no_worse(new, known) and _touch(new, known) for known in alike)
    amount, peak = new.amount or 0, old.peaks.get(_limit_of(new), 0)
    return (
        (now.drawing == old.drawing and amount <= peak * _SAME_DRAWING_SLACK)
        # A place that was just within the limit has no line of its own.
        or (bool(alike) and amount <= limit * _TREE_SLACK)
        or any(_is_no_worse(new, known, _TREE_SLACK) and _touch(new, known) for known in alike)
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


def _by_kind(known: KnownMap) -> dict[str, list[Known]]:
    found = defaultdict(list)
    for finding in known.findings:
        found[finding.kind].append(finding)
    return found


def accepted(old: KnownMap, now: KnownMap, limits: Mapping[str, int]) -> set[int]:
    """The places in `now.findings` of those that `old` accepts. `limits` are the renderer's."""
    by_kind = _by_kind(old)
    found, placed = set(), {}
    for i, new in enumerate(now.findings):
        alike = by_kind[new.kind]
        if (limit := limits.get(_limit_of(new))) is not None:
            found |= {i} if _accepts_view(old, alike, now, new, limit) else set()
        elif new.kind in _BUILDERS_KINDS:
            found |= {i} if alike and _is_no_worse(new, alike[0]) else set()
        else:
            placed[i] = new
    return found | _pair_by_place(old.findings, placed)


def mended(old: KnownMap, now: KnownMap) -> list[Known]:
    """The findings of `old` that are gone. What moves with the tree counts once its kind is."""
    by_kind = _by_kind(now)
    moving = {k.kind for k in old.findings if k.kind in _BUILDERS_KINDS or k.area}
    placed = {
        i: changed(known, severity="warning", amount=None)
        for i, known in enumerate(old.findings)
        if known.kind not in moving
    }
    gone = placed.keys() - _pair_by_place(now.findings, placed)
    return [k for i, k in enumerate(old.findings) if i in gone or not by_kind[k.kind]]
