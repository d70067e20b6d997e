"""Which sectors see which."""

from bspforge import _core
from bspforge._base.files import Buffer
from bspforge._base.machine import use_avx2
from bspforge._base.tasks import wait_for
from bspforge._doom.bsp.reject import hidden_percent, reject_size
from bspforge._doom.build.effects.sight import mark_doubtful_walls
from bspforge._doom.check.subject import Subject
from bspforge._doom.map.portals import has_linked_portals
from bspforge._doom.map.prepared import PreparedMap

_MOST_SECTORS = 16_384  # whose table takes 32 MB in the browser


def find_sight(subject: Subject) -> tuple[str, Buffer]:
    """Words for where the table comes from, and the table as in REJECT; or why there is none."""
    count, stored = len(subject.level.sectors), subject.entry.data("REJECT")
    if count > _MOST_SECTORS:
        return f"the map has more than {_MOST_SECTORS:,} sectors", b""
    if hidden := hidden_percent(stored, count):
        return "by the map's REJECT", stored[: reject_size(count)]
    if has_linked_portals(subject.level):
        return "the map has linked portals", b""
    prepared = PreparedMap(subject.level)
    mark_doubtful_walls(prepared)
    output = _core.NodeOutput(fractional=False, closed=False, own_angles=False)
    spec = _core.JobSpec([], output, None, _core.SightRules([], [], [], 0), None)
    job = subject.pool.start(prepared.core_map(), spec, use_avx2())
    try:
        table = wait_for(job).reject
    except _core.UnbuildableError as error:
        return str(error), b""
    reason = "hides nothing" if hidden == 0 else "is too short" if stored else "is absent"
    return f"by exact line of sight, as REJECT {reason}", table
