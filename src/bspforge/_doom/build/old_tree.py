"""Comparing a new tree with a stored one that is still right for the map."""

from contextlib import suppress

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.node_formats import VERTEX, WHOLE_VERTEX, NodeFormat
from bspforge._doom.bsp.tree import Tree
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.build import job_spec
from bspforge._doom.build.format_policy import why_too_large
from bspforge._doom.build.map_job import MapJob
from bspforge._doom.build.report import Figures
from bspforge._doom.build.weights import score
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.table import Table

# A tree is clearly worse if it has this many more, and these shares more: of what its goal counts,
# or of splits. `--effort fast` is expected to lose to an everyday tree.
_CLEAR_COUNT = 10
_CLEAR_SHARES, _CLEAR_SHARES_IF_FAST = (0.02, 0.15), (0.08, 0.6)


def tree_score(job: MapJob, tree: _core.JobResult, goal: str) -> float:
    depth = _core.mean_depth(job.core_map, tree, job.node_format.closed) if goal == "depth" else 0
    # Minisegs would swamp the splits, so GL nodes count only the segs along linedefs.
    return score(goal, tree.wall_seg_count, tree.subsector_count, depth)


def _sound_tree(job: MapJob, source: MapEntry, stored: Tree) -> _core.JobResult | None:
    form, own = stored.format, len(job.prepared.level.vertices)
    if form.extended and stored.own_vertices != own:
        return None
    added = bytes(stored.added.data)
    if not form.extended:
        whole = Table("VERTEXES", WHOLE_VERTEX, source.data("VERTEXES")[own * WHOLE_VERTEX.size :])
        added = bytes(whole.repacked(VERTEX))
    output = job_spec.node_output(form, job.options)
    return _core.sound_tree(
        job.pool, job.core_map, output, added, *stored.core_rows(), form.miniseg
    )


def _precision(form: NodeFormat) -> tuple[bool, bool, bool]:
    return form.extended, form.closed, form.has_fractional_partitions


def old_tree_unless_worse(job: MapJob, new: _core.JobResult, form: NodeFormat) -> _core.JobResult:
    """The stored tree, if it is sound and no worse than `new`; otherwise `new`.

    Following another builder's partitions exactly can cost splits that its rounding saved. And on
    a tie, a second run should change no byte.
    """
    goal = job.options.goal
    for source in dict.fromkeys([job.start or job.entry, job.entry]):
        with suppress(BspforgeError):  # it has no nodes, or damaged ones
            stored = read_tree(source.contents())
            if _precision(stored.format) != _precision(form):
                continue
            walls = len(stored.segs) - stored.count_minisegs()
            # Its depth is known only once it has proved sound; until then, 0 stands for that.
            if score(goal, walls, len(stored.subsectors), 0) > tree_score(job, new, goal):
                continue
            if not (old := _sound_tree(job, source, stored)):
                continue
            _core.place_things(job.pool, job.core_map, job_spec.node_output(form, job.options), old)
            if not why_too_large(old, job.prepared.level, form):
                new = min(old, new, key=lambda tree: tree_score(job, tree, goal))
    return new


def _is_clearly_more(new: float, old: float, share: float) -> bool:
    return new - old >= max(_CLEAR_COUNT, share * old)


def warn_if_worse(job: MapJob, old: Figures, new: Figures) -> None:
    """The old tree may be the result of a long search, for this goal or another."""
    goal, old_splits, new_splits = job.options.goal, old.splits or 0, new.splits or 0
    if goal in ("depth", "vanilla") or not (old.subsectors and new.subsectors):
        return
    old_score = score(goal, old_splits, old.subsectors, 0)
    new_score = score(goal, new_splits, new.subsectors, 0)
    shares = _CLEAR_SHARES_IF_FAST if job.options.effort == "fast" else _CLEAR_SHARES
    # A search for the fewest segs trades them for subsectors, and so may score no better.
    has_more_splits = goal == "balanced" and _is_clearly_more(new_splits, old_splits, shares[1])
    if not has_more_splits and not _is_clearly_more(new_score, old_score, shares[0]):
        return
    with suppress(BspforgeError):
        stored = read_tree(job.entry.contents())
        # GL nodes cut more segs, so their counts cannot be compared with those of others.
        if stored.format.closed == job.node_format.closed and _sound_tree(job, job.entry, stored):
            other_goal = " and the --goal that it was made for" * (new_score <= old_score)
            job.prepared.warn_map(
                "worse-tree",
                f"its old tree had {old_splits:,} splits and {old.subsectors:,} subsectors, and "
                f"the new one has {new_splits:,} and {new.subsectors:,}; to keep such a tree, "
                f"give `bspforge build` the flag --nodes improve{other_goal}",
            )
