"""What becomes of a map's REJECT."""

from bspforge import _core
from bspforge._base.record import Record
from bspforge._doom.bsp.reject import blinds_a_sector, one_way_pairs, reject_size
from bspforge._doom.build.effects.sight import mark_doubtful_walls
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.portals import has_linked_portals
from bspforge._doom.map.prepared import PreparedMap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._doom.build.option_files.rej import RejFile
    from bspforge._doom.build.option_files.rmb import Rmb

_MOST_SECTORS = 32_768  # where the lump has 128 MB


class RejectPlan(Record):
    """What a build is going to do with a map's REJECT.

    Attributes:
        outcome: "exact", "zero", "kept" or "none". RMB's options act on the first three.
        one_way: The old lump's pairs that are hidden in one direction only, as bits. If the map
            does not hide them too, they are a mapper's effects, and the old lump is kept after all.
    """

    outcome: str
    rmb: "Rmb | None" = None
    one_way: int = 0
    has_portals: bool = False

    @property
    def needs_sight(self) -> bool:
        return self.outcome == "exact" or bool(self.one_way)


def _keep_effects(prepared: PreparedMap) -> RejectPlan:
    text = "REJECT holds deliberate effects, so it is kept; --force-reject (-rf) replaces it"
    prepared.warn_map("reject-effects", text)
    return RejectPlan(outcome="kept")


def _outcome_of_keeping(entry: MapEntry, prepared: PreparedMap) -> str:
    size, sectors = len(entry.data("REJECT")), len(prepared.level.sectors)
    if not size and (entry.format.is_text or sectors > _MOST_SECTORS):
        return "none"
    if "REJECT" not in entry.lumps:
        prepared.warn_map("reject-missing", "there is no REJECT to keep, so it gets a zero one")
        return "zero"
    if size != (needed := reject_size(sectors)):
        prepared.warn_map(
            "reject-size", f"the kept REJECT has {size:,} bytes, but needs {needed:,}"
        )
    return "kept"


def plan_reject(
    entry: MapEntry, prepared: PreparedMap, options: BuildOptions, rej: "RejFile | None"
) -> RejectPlan:
    if options.reject == "keep":
        return RejectPlan(outcome=_outcome_of_keeping(entry, prepared))
    level, old = prepared.level, entry.data("REJECT")
    has_options = rej and rej.options_for(entry.name)
    is_wanted = options.reject == "exact" or (options.reject == "auto" and old)
    if level.format.is_text and not has_options and not is_wanted:
        return RejectPlan(outcome="none")  # ports take that for a zero one
    if len(level.sectors) > _MOST_SECTORS:
        text = f"REJECT is left empty, as the map has more than {_MOST_SECTORS:,} sectors"
        prepared.warn_map("empty-reject", text)
        return RejectPlan(outcome="none")
    rmb, one_way = None, 0
    if rej and has_options:
        from bspforge._doom.build.option_files.rmb import Rmb  # noqa: PLC0415 - seldom needed

        rmb = Rmb(rej, prepared, old)
        if rmb.start is not None:
            return RejectPlan(outcome="kept", rmb=rmb)
    if options.reject != "exact" and not options.force_reject:
        if blinds_a_sector(old, level):
            return _keep_effects(prepared)
        one_way = one_way_pairs(old, level)
    has_portals = has_linked_portals(level)
    outcome = "zero" if options.reject == "zero" or (has_portals and not rmb) else "exact"
    plan = RejectPlan(outcome=outcome, rmb=rmb, one_way=one_way, has_portals=has_portals)
    if plan.needs_sight:
        mark_doubtful_walls(prepared)
    return plan


def sight_rules(plan: RejectPlan) -> _core.SightRules | None:
    """The rules by which the core computes sight; None if it need not."""
    if plan.outcome == "exact" and plan.rmb:
        return plan.rmb.sight_rules()
    return _core.SightRules([], [], [], 0) if plan.needs_sight else None


def finish_reject(
    plan: RejectPlan, prepared: PreparedMap, built: _core.JobResult
) -> tuple[RejectPlan, dict[str, bytes | None]]:
    """The plan that was followed in the end, and the lump if it changes."""
    hidden = b"" if plan.has_portals else built.reject
    if plan.one_way and plan.one_way & ~int.from_bytes(hidden, "little"):
        plan = _keep_effects(prepared)
    if plan.outcome != "exact":
        hidden = b""
    if rmb := plan.rmb:
        return plan, {"REJECT": rmb.apply(rmb.start or hidden, built.barred, built.far_apart)}
    if plan.outcome == "kept":
        return plan, {}
    if plan.outcome == "none":
        return plan, {"REJECT": None if prepared.level.format.is_text else b""}
    return plan, {"REJECT": hidden or bytes(reject_size(len(prepared.level.sectors)))}
