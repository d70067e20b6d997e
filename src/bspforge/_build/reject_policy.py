"""What becomes of a map's REJECT."""

from bspforge import _core
from bspforge._build.options import BuildOptions
from bspforge._doom.maps import MapEntry
from bspforge._doom.reject import has_effects, reject_size
from bspforge._edit.draft import Draft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._sidecar.rej import RejFile
    from bspforge._sidecar.rmb import Rmb


class RejectPolicy:
    """`outcome` is "exact", "zero" or "kept"; RMB's options then act on any of them."""

    def __init__(
        self, entry: MapEntry, draft: Draft, options: BuildOptions, rej: "RejFile | None"
    ) -> None:
        self._draft = draft
        self._size = reject_size(len(draft.level.sectors))
        self.rmb: Rmb | None = None
        if options.reject == "keep":
            self.outcome = self._keep(entry)
            return
        old = entry.data("REJECT")
        self.outcome = "zero" if options.reject == "zero" else "exact"
        if rej and rej.options_for(entry.name):
            from bspforge._sidecar import rmb

            self.rmb = rmb.Rmb(rej, draft, old)
        if self.rmb and self.rmb.start is not None:
            self.outcome = "kept"
        elif (
            options.reject != "exact" and not options.force_reject and has_effects(old, draft.level)
        ):
            text = (
                "REJECT holds deliberate effects, so it is kept; --force-reject (-rf) replaces it"
            )
            draft.note("reject-effects", text)
            self.outcome, self.rmb = "kept", None

    def _keep(self, entry: MapEntry) -> str:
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
        if self.outcome != "exact":
            return None
        return self.rmb.sight_rules() if self.rmb else _core.SightRules([], [], [], 0)

    def lump(self, built: _core.Built) -> bytes | None:
        """None if the old one stays."""
        if self.rmb:
            return self.rmb.apply(self.rmb.start or built.reject, built.barred, built.far_apart)
        if self.outcome == "kept":
            return None
        return built.reject if self.outcome == "exact" else bytes(self._size)
