"""One map's tree: from the first one found to the lumps of the one that is kept."""

import struct
from collections.abc import Callable, Mapping

from bspforge import _core
from bspforge._base.files import Buffer
from bspforge._base.findings import warning
from bspforge._base.machine import use_avx2
from bspforge._base.record import Record, changed
from bspforge._base.tasks import wait_for
from bspforge._doom.bsp.node_formats import SEG, VANILLA, NodeFormat
from bspforge._doom.bsp.tree import count_splits
from bspforge._doom.bsp.tree_lumps import encode_tree
from bspforge._doom.build import job_spec
from bspforge._doom.build.effects.tags import SEG_SPECIALS
from bspforge._doom.build.format_policy import why_too_large, wider_format
from bspforge._doom.build.geometry_pass import effects_apply
from bspforge._doom.build.map_job import MapJob
from bspforge._doom.build.old_sectors import old_sectors
from bspforge._doom.build.old_tree import old_tree_unless_worse, tree_score
from bspforge._doom.games.limits import VANILLA_RECORDS
from bspforge._doom.map.table import Table


class BestTree(Record):
    """The best tree that a map has so far.

    Attributes:
        for_fewest_segs: Depth was given up for segs, to fit vanilla's limit.
        rival: If `tree` was adapted, the fresh one. Under the goal "vanilla" it may yet win.
        seconds: The time spent on it after the first tree was built.
    """

    tree: _core.JobResult
    for_fewest_segs: bool = False
    rival: _core.JobResult | None = None
    seconds: float = 0.0


def _why_too_large(tree: _core.JobResult, job: MapJob) -> str | None:
    return why_too_large(tree, job.prepared.level, job.node_format)


def first_tree(job: MapJob, meanwhile: Callable[[], object] | None = None) -> BestTree:
    """Wait for the core's first tree: a fresh one, or the adapted old one if that is better.

    If its splits alone take it past vanilla's limit on segs, build another for the fewest segs.
    """
    tree = fresh = wait_for(job.job, meanwhile)
    if adapted := fresh.adapted:
        # On a tie the first wins. Views tie until the search has counted them.
        first, second = (adapted, fresh) if job.options.goal == "vanilla" else (fresh, adapted)
        tree = better_tree(job, BestTree(tree=second), first, job.options.goal).tree
    if job.node_format is not VANILLA or not _why_too_large(tree, job):
        return BestTree(tree=tree, rival=None if tree is fresh else fresh)
    if tree.seg_count - count_splits(Table("", SEG, tree.segs)) > VANILLA_RECORDS:
        return BestTree(tree=tree)
    strategies = job_spec.strategies(job.options, fewest_segs=True)
    spec = _core.JobSpec(strategies, job_spec.node_output(VANILLA, job.options), None, None, None)
    tree = wait_for(job.pool.start(job.core_map, spec, use_avx2()), meanwhile)
    return BestTree(tree=tree, for_fewest_segs=True, seconds=tree.nodes_seconds)


def better_tree(job: MapJob, best: BestTree, found: _core.JobResult, goal: str) -> BestTree:
    """The better of two finished trees. Rounding and hidden sides alter a search's own counts."""
    trees = found, best.tree
    fitting = [tree for tree in trees if not _why_too_large(tree, job)] or trees
    winner = min(fitting, key=lambda tree: tree_score(job, tree, goal))
    return changed(best, tree=winner)


def _in_fitting_format(job: MapJob, best: BestTree) -> tuple[_core.JobResult, NodeFormat]:
    if reason := _why_too_large(best.tree, job):
        form = wider_format(job.prepared, job.options.format, job.storage, reason)
        # A wider format has room for the shallower first tree.
        tree = job.job.result() if best.for_fewest_segs else best.tree
        refiner = _core.make_refiner(job.core_map, tree)
        return wait_for(refiner.emit(job.pool, job_spec.node_output(form, job.options))), form
    if best.for_fewest_segs:
        job.prepared.warn_map(
            "deep-tree", "only a tree built for the fewest segs fits vanilla's limit"
        )
    return best.tree, job.node_format


def tree_lumps(job: MapJob, best: BestTree, old: Mapping[str, Buffer]) -> dict[str, bytes]:
    prepared, level = job.prepared, job.prepared.level
    tree, form = _in_fitting_format(job, best)
    has_seg_effects = effects_apply(prepared, job.options) and not SEG_SPECIALS.isdisjoint(
        level.linedefs.values("special")
    )
    # Stored segs already have their effects, and nothing tests whether they clear the polyobjects.
    may_keep = job.options.nodes == "improve" and not has_seg_effects and not prepared.polyobjects
    if may_keep and job.options.goal != "vanilla":  # views are compared only by the search
        tree = old_tree_unless_worse(job, tree, form)
    if pins := old_sectors(tree.undecided_things, level, old):
        pinned = _core.pin_things(job.core_map, tree, form.closed, pins)
        tree = tree if why_too_large(pinned, level, form) else pinned
    cut = {sector: (x, y) for sector, x, y in struct.iter_unpack("3i", tree.cut_guards)}
    for sector, at in cut.items():
        text = f"a polyobject in sector {sector} rests across a line, so its subsector is cut"
        prepared.faults.append(warning("polyobject-cut", text, at))
    segs = tree.segs
    if has_seg_effects:
        from bspforge._doom.build.effects import seg_effects  # noqa: PLC0415 - seldom needed

        own_angles = job.options.seg_angles == "seg"
        segs = seg_effects.apply_seg_effects(prepared, form, segs, tree.subsectors, own_angles)
    lumps = encode_tree(form, level.vertices, tree.vertices, segs, tree.subsectors, tree.nodes)
    return {"ZNODES": lumps["SSECTORS"]} if level.format.is_text else lumps
