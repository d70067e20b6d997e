"""The first half of one map's build: prepare it, and start the core on it."""

from collections.abc import Iterator
from contextlib import contextmanager

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.machine import use_avx2
from bspforge._base.record import Record, changed
from bspforge._doom.bsp.node_formats import VANILLA, NodeFormat
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.build import job_spec
from bspforge._doom.build.format_policy import first_format, wanted_format
from bspforge._doom.build.geometry_pass import run_geometry_pass
from bspforge._doom.build.mistakes import sidedef_mistakes
from bspforge._doom.build.option_files import OptionFiles
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.reject_policy import RejectPlan, plan_reject, sight_rules
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import PreparedMap


class MapJob(Record):
    """A map that the core is working on.

    Attributes:
        options: The build's options, as they apply to this map.
        start: The map whose stored tree it improves, if any.
        job: The core's work on the map's first tree, its blockmap and its reject.
    """

    entry: MapEntry
    prepared: PreparedMap
    options: BuildOptions
    storage: Storage
    node_format: NodeFormat
    reject: RejectPlan
    start: MapEntry | None
    core_map: _core.Map
    pool: _core.Pool
    job: _core.Job

    @property
    def linedef_count(self) -> int:
        return len(self.prepared.traits)


@contextmanager
def unbuildable_as_error() -> Iterator[None]:
    try:
        yield
    except _core.UnbuildableError as error:
        raise BspforgeError(str(error)) from None


def _suited_to(form: NodeFormat, options: BuildOptions, prepared: PreparedMap) -> BuildOptions:
    """Drop the options that make no sense for this node format."""
    if form.extended:
        options = changed(options, ignore_rounding=True)
    if options.goal == "vanilla" and form is not VANILLA:
        prepared.warn_map("option-ignored", "--goal vanilla needs nodes in vanilla's format")
        time = options.time if options.effort == "best" else None
        options = changed(options, goal="balanced", game=None, limits=None, time=time)
    return options


def start_map(
    entry: MapEntry, options: BuildOptions, files: OptionFiles, storage: Storage, pool: _core.Pool
) -> MapJob:
    if (wanted := wanted_format(entry.format, options)) != options.format:
        options = changed(options, format=wanted)
    storage = storage.for_map(entry)
    if storage.empties_blockmap():
        options = changed(options, blockmap="keep")

    prepared = PreparedMap(Map(entry))
    if options.mix_sectors:
        prepared.mixable = bytearray([True]) * len(prepared.mixable)
    if zen := files.zen.get(entry.path):
        zen.apply(prepared)
    run_geometry_pass(prepared, options, pool)
    prepared.faults += sidedef_mistakes(prepared)

    if storage.empties_reject(entry):
        reject = RejectPlan(outcome="none")
    else:
        reject = plan_reject(entry, prepared, options, files.rej)
    form = first_format(prepared, options, storage)
    options = _suited_to(form, options, prepared)

    core_map = prepared.core_map()
    spec = _core.JobSpec(
        job_spec.strategies(options),
        job_spec.node_output(form, options),
        blockmap=None if entry.format.is_text else job_spec.blockmap_spec(options),
        reject=sight_rules(reject),
        distance=reject.rmb.distance if reject.rmb else None,
    )
    start = None
    if options.nodes == "improve":
        from bspforge._doom.build.start_tree import choose_start  # noqa: PLC0415 - seldom needed

        if start := choose_start(entry, prepared, files.start_maps):
            spec.start_from(bytes(read_tree(start.contents()).wide_nodes.data))
    return MapJob(
        start=start,
        entry=entry,
        prepared=prepared,
        options=options,
        storage=storage,
        node_format=form,
        reject=reject,
        core_map=core_map,
        pool=pool,
        job=pool.start(core_map, spec, use_avx2()),
    )
