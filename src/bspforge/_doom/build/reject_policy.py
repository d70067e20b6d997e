"""What becomes of a map's REJECT."""

from bspforge import _core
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


class RejectPolicy:
    """`outcome` is "exact", "zero", "kept" or "none"; RMB's options act on the first three.

    It is final only after `change`, since telling effects from stray bits takes the new table.
    """

    def __init__(
        self,
        entry: MapEntry,
        prepared: PreparedMap,
        options: BuildOptions,
        rej: "RejFile | None",
        *,
        empty: bool,
    ) -> None:
        self._prepared = prepared
        self._size = reject_size(len(prepared.level.sectors))
        self._is_text = entry.format.is_text
        self.rmb: Rmb | None = None
        self._one_way = 0  # the old lump's pairs that may be effects
        self._has_portals = False
        if empty:
            self.outcome = "none"
            return
        if options.reject == "keep":
            self.outcome = self._keep(entry)
            return
        old = entry.data("REJECT")
        self.outcome = "zero" if options.reject == "zero" else "exact"
        has_options = rej and rej.options_for(entry.name)
        if (
            self._is_text
            and not has_options
            and options.reject != "exact"
            and (options.reject == "zero" or not old)
        ):
            self.outcome = "none"  # ports take that for a zero one
            return
        if len(prepared.level.sectors) > _MOST_SECTORS:
            text = f"REJECT is left empty, as the map has more than {_MOST_SECTORS:,} sectors"
            prepared.note("empty-reject", text)
            self.outcome = "none"
            return
        if rej and has_options:
            from bspforge._doom.build.option_files import rmb

            self.rmb = rmb.Rmb(rej, prepared, old)
        if self.rmb and self.rmb.start is not None:
            self.outcome = "kept"
            return
        if options.reject != "exact" and not options.force_reject:
            if blinds_a_sector(old, prepared.level):
                self._keep_effects()
                return
            self._one_way = one_way_pairs(old, prepared.level)
        self._has_portals = has_linked_portals(prepared.level)
        if self._has_portals and not self.rmb:
            self.outcome = "zero"
        if self._needs_sight():
            mark_doubtful_walls(prepared)

    def _needs_sight(self) -> bool:
        return self.outcome == "exact" or bool(self._one_way)

    def _keep_effects(self) -> None:
        text = "REJECT holds deliberate effects, so it is kept; --force-reject (-rf) replaces it"
        self._prepared.note("reject-effects", text)
        self.outcome, self.rmb, self._one_way = "kept", None, 0

    def _keep(self, entry: MapEntry) -> str:
        if not entry.data("REJECT") and (
            self._is_text or len(self._prepared.level.sectors) > _MOST_SECTORS
        ):
            return "none"
        if "REJECT" not in entry.lumps:
            self._prepared.note(
                "reject-missing", "there is no REJECT to keep, so it gets a zero one"
            )
            return "zero"
        if (size := len(entry.data("REJECT"))) != self._size:
            self._prepared.note(
                "reject-size", f"the kept REJECT has {size:,} bytes, but needs {self._size:,}"
            )
        return "kept"

    def sight_rules(self) -> _core.SightRules | None:
        """None if no sight is to be computed."""
        if self.outcome == "exact" and self.rmb:
            return self.rmb.sight_rules()
        return _core.SightRules([], [], [], 0) if self._needs_sight() else None

    def change(self, built: _core.JobResult) -> dict[str, bytes | None]:
        hidden = b"" if self._has_portals else built.reject
        if self._one_way and self._one_way & ~int.from_bytes(hidden, "little"):
            self._keep_effects()
        if self.outcome != "exact":
            hidden = b""
        if self.rmb:
            start = self.rmb.start or hidden
            return {"REJECT": self.rmb.apply(start, built.barred, built.far_apart)}
        if self.outcome == "kept":
            return {}
        if self.outcome == "none":
            return {"REJECT": None if self._is_text else b""}
        return {"REJECT": hidden or bytes(self._size)}
