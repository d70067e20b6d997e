"""The second half of one map's build: from the core's results to lumps and a report."""

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._base.findings import abridged
from bspforge._base.record import Record
from bspforge._doom.bsp.blockmap import encode_blockmap
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.bsp.tree_lumps import find_tree, read_tree
from bspforge._doom.build.figures import measure
from bspforge._doom.build.map_job import MapJob
from bspforge._doom.build.mistakes import read_mistakes
from bspforge._doom.build.old_tree import warn_if_worse
from bspforge._doom.build.reject_policy import finish_reject
from bspforge._doom.build.report import MapReport
from bspforge._doom.build.tree_build import BestTree, tree_lumps
from bspforge._doom.map.entries import BUILT_LUMPS, MapEntry
from bspforge._doom.map.prepared import PreparedMap


class BuiltMap(Record):
    """One finished map.

    Attributes:
        lumps: The lumps that change. None means that a lump is removed.
        sight_report: The lines that RMB's option REPORT asks for; None without it.
    """

    entry: MapEntry
    prepared: PreparedMap
    lumps: dict[str, bytes | None]
    report: MapReport
    sight_report: list[str] | None


def _updated_lumps(old: dict[str, Buffer], lumps: dict[str, bytes | None]) -> dict[str, Buffer]:
    return old | {name: data or b"" for name, data in lumps.items()}


def _blockmap(job: MapJob, rows: bytes, lumps: dict[str, Buffer]) -> bytes:
    """The BLOCKMAP lump from the core's rows. `lumps` has the new nodes and the old blockmap."""
    lump, readers = encode_blockmap(rows, job.linedef_count) if rows else (b"", "")
    if lump and not readers:
        return lump
    from bspforge._doom.build import large_blockmap  # noqa: PLC0415 - seldom needed

    found = find_tree(lumps)
    return large_blockmap.choose_blockmap(
        job,
        lump,
        readers,
        lumps.get("BLOCKMAP", b""),
        vanilla_nodes=not found or found[0] is VANILLA,
    )


def _check_kept_tree(job: MapJob, old: dict[str, Buffer]) -> None:
    try:
        kept = read_tree(old).format
    except BspforgeError as error:
        job.prepared.warn_map("lump-missing", f"the nodes are kept, but {error}")
        return
    if job.options.format not in ("auto", kept.name):
        job.prepared.warn_map("node-format", f"the kept nodes are in {kept.title} format")


def _new_lumps(
    job: MapJob, best: BestTree, built: _core.JobResult, old: dict[str, Buffer]
) -> dict[str, bytes | None]:
    is_text = job.entry.format.is_text
    lumps: dict[str, bytes | None] = {}
    if not is_text:  # engines count on every lump being there, even where a stage is off
        lumps |= {name: b"" for name in BUILT_LUMPS if name not in old}
        lumps |= job.prepared.level.edited_lumps()
    if job.options.nodes == "keep":
        _check_kept_tree(job, old)
    else:
        lumps |= tree_lumps(job, best, old)
    if job.storage.empties_blockmap():
        lumps["BLOCKMAP"] = None if is_text else b""
    elif job.options.blockmap == "build":
        lumps["BLOCKMAP"] = (
            None if is_text else _blockmap(job, built.blockmap, _updated_lumps(old, lumps))
        )
    elif not is_text and not old.get("BLOCKMAP"):
        job.prepared.warn_map("lump-missing", "BLOCKMAP is empty and was not to be built")
    return lumps


def finish_map(job: MapJob, best: BestTree) -> BuiltMap:
    entry, prepared, built = job.entry, job.prepared, job.job.result()
    old = entry.contents()
    lumps = _new_lumps(job, best, built, old)
    reject, reject_lump = finish_reject(job.reject, prepared, built)
    lumps |= reject_lump
    before, after = (
        measure(old, prepared.level),
        measure(_updated_lumps(old, lumps), prepared.level),
    )
    if job.options.nodes != "keep":
        warn_if_worse(job, before, after)
    faults = *read_mistakes(built.faults, prepared), *prepared.faults
    report = MapReport(
        name=entry.name,
        format=entry.format.name,
        old=before,
        new=after,
        reject=reject.outcome,
        seconds={
            "nodes": built.nodes_seconds + best.seconds,
            "blockmap": built.blockmap_seconds,
            "reject": built.reject_seconds,
        },
        notices=tuple(abridged([fault.notice() for fault in faults])),
        effects=prepared.applied,
    )
    sight_report = reject.rmb.report if reject.rmb and reject.rmb.has_report else None
    return BuiltMap(
        entry=entry, prepared=prepared, lumps=lumps, report=report, sight_report=sight_report
    )
