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

# A tree is clearly worse if it has this many more of what its goal counts, and this share more.
_CLEAR_COUNT, _CLEAR_SHARE = 10, 0.02
_CLEAR_SHARE_OF_SPLITS = 0.15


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


def old_tree_if_better(job: MapJob, new: _core.JobResult, form: NodeFormat) -> _core.JobResult:
    """Following another builder's partitions exactly can cost splits that its rounding saved."""
    goal = job.options.goal
    for source in dict.fromkeys([job.start or job.entry, job.entry]):
        with suppress(BspforgeError):  # it has no nodes, or damaged ones
            stored = read_tree(source.contents())
            if _precision(stored.format) != _precision(form):
                continue
            walls = len(stored.segs) - stored.count_minisegs()
            # Its depth is known only once it has proved sound; until then, 0 stands for that.
            if score(goal, walls, len(stored.subsectors), 0) >= tree_score(job, new, goal):
                continue
            if not (old := _sound_tree(job, source, stored)):
                continue
            _core.place_things(job.pool, job.core_map, job_spec.node_output(form, job.options), old)
            if not why_too_large(old, job.prepared.level, form):
                new = min(new, old, key=lambda tree: tree_score(job, tree, goal))
    return new


def _is_clearly_more(new: float, old: float, share: float) -> bool:
    return new - old >= max(_CLEAR_COUNT, share * old)


def warn_if_worse(job: MapJob, old: Figures, new: Figures) -> None:
    """For a build that did not start from the old tree, which may be a long search's result."""
    goal = job.options.goal
    if goal in ("depth", "vanilla") or not old.subsectors or not new.subsectors:
        return
    old_splits, new_splits = old.splits or 0, new.splits or 0
    old_score = score(goal, old_splits, old.subsectors, 0)
    new_score = score(goal, new_splits, new.subsectors, 0)
    flags = "--nodes improve"
    if not _is_clearly_more(new_score, old_score, _CLEAR_SHARE):
        # A search for the fewest segs trades them for subsectors, and so may score no better.
        if goal != "balanced" or not _is_clearly_more(
            new_splits, old_splits, _CLEAR_SHARE_OF_SPLITS
        ):
            return
        flags += " --goal segs" * (new_score <= old_score)
    with suppress(BspforgeError):
        if _sound_tree(job, job.entry, read_tree(job.entry.contents())):
            job.prepared.warn_map(
                "worse-tree",
                f"its old tree was better, with {old_splits:,} splits and {old.subsectors:,} "
                f"subsectors against {new_splits:,} and {new.subsectors:,}; "
                f"`bspforge build {flags}` keeps such a tree",
            )
