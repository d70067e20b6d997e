"""What becomes of a map's REJECT."""

from bspforge import _core
from bspforge._build.options import BuildOptions
from bspforge._doom.maps import MapEntry
from bspforge._doom.reject import blinds_a_sector, one_way_pairs, reject_size
from bspforge._doom.sight import has_linked_portals
from bspforge._edit.draft import Draft
from bspforge._edit.sight import mark_doubtful_walls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._sidecar.rej import RejFile
    from bspforge._sidecar.rmb import Rmb

_MOST_SECTORS = 32_768  # where the lump has 128 MB


class RejectPolicy:
    """`outcome` is "exact", "zero", "kept" or "none"; RMB's options act on the first three.

    It is final only after `change`, since telling effects from stray bits takes the new table.
    """

    def __init__(
        self,
        entry: MapEntry,
        draft: Draft,
        options: BuildOptions,
        rej: "RejFile | None",
        *,
        empty: bool,
    ) -> None:
        self._draft = draft
        self._size = reject_size(len(draft.level.sectors))
        self._is_text = entry.format == "udmf"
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
        if len(draft.level.sectors) > _MOST_SECTORS:
            text = f"REJECT is left empty, as the map has more than {_MOST_SECTORS:,} sectors"
            draft.note("empty-reject", text)
            self.outcome = "none"
            return
        if rej and has_options:
            from bspforge._sidecar import rmb

            self.rmb = rmb.Rmb(rej, draft, old)
        if self.rmb and self.rmb.start is not None:
            self.outcome = "kept"
            return
        if options.reject != "exact" and not options.force_reject:
            if blinds_a_sector(old, draft.level):
                self._keep_effects()
                return
            self._one_way = one_way_pairs(old, draft.level)
        self._has_portals = has_linked_portals(draft.level)
        if self._has_portals and not self.rmb:
            self.outcome = "zero"
        if self._needs_sight():
            mark_doubtful_walls(draft)

    def _needs_sight(self) -> bool:
        return self.outcome == "exact" or bool(self._one_way)

    def _keep_effects(self) -> None:
        text = "REJECT holds deliberate effects, so it is kept; --force-reject (-rf) replaces it"
        self._draft.note("reject-effects", text)
        self.outcome, self.rmb, self._one_way = "kept", None, 0

    def _keep(self, entry: MapEntry) -> str:
        if not entry.data("REJECT") and (
            self._is_text or len(self._draft.level.sectors) > _MOST_SECTORS
        ):
            return "none"
        if "REJECT" not in entry.lumps:
            self._draft.note("reject-missing", "there is no REJECT to keep, so it gets a zero one")
            return "zero"
        if (size := len(entry.data("REJECT"))) != self._size:
            self._draft.note(
                "reject-size", f"the kept REJECT has {size:,} bytes, but needs {self._size:,}"
            )
        return "kept"

    def sight_rules(self) -> _core.SightRules | None:
        """None if no sight is to be computed."""
        if self.outcome == "exact" and self.rmb:
            return self.rmb.sight_rules()
        return _core.SightRules([], [], [], 0) if self._needs_sight() else None

    def change(self, built: _core.Built) -> dict[str, bytes | None]:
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
