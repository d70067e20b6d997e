"""One map's way through the core."""

from bspforge import _core
from bspforge._archive.files import Buffer
from bspforge._build.figures import measure
from bspforge._build.machine import use_avx2
from bspforge._build.mistakes import geometry_mistakes, sidedef_mistakes
from bspforge._build.options import BuildOptions
from bspforge._build.report import MapReport, Notice
from bspforge._doom import vanilla
from bspforge._doom.level import TWO_SIDED, Level
from bspforge._doom.maps import MapEntry
from bspforge._doom.reject import has_effects, reject_size
from bspforge._errors import BspforgeError

# The tree's search, and how many of the 128 blockmap origins from west to east are tried.
_EFFORTS = {"fast": (_core.FAST, 1), "normal": (_core.NORMAL, 8)}


def _core_map(level: Level) -> _core.Map:
    linedefs = level.linedefs
    return _core.make_map(
        x=level.vertices.column("x"),
        y=level.vertices.column("y"),
        start=linedefs.column("start"),
        end=linedefs.column("end"),
        front=linedefs.column("front"),
        back=linedefs.column("back"),
        see_through=level.flagged(TWO_SIDED),
        sector=level.sidedefs.column("sector"),
        sector_count=len(level.sectors),
    )


class MapBuild:
    """Starts when it is made; `finish` collects the result."""

    def __init__(self, entry: MapEntry, options: BuildOptions, pool: _core.Pool) -> None:
        self.entry = entry
        self._level = level = Level(entry)
        vanilla.check_count("linedefs", len(level.linedefs))
        vanilla.check_count("sidedefs", len(level.sidedefs))
        vanilla.check_count("sectors", len(level.sectors))
        vanilla.check_count("vertices", len(level.vertices))
        self._notices = list(sidedef_mistakes(level))
        self._reject = self._decide_reject(options.reject)

        recipe = _core.Recipe()
        recipe.strategy, recipe.west_tries = _EFFORTS[options.effort]
        recipe.reject = self._reject == "exact"
        self.job = pool.start(_core_map(level), recipe, use_avx2())
        self.weight = len(level.linedefs)

    def _decide_reject(self, asked: str) -> str:
        old, size = self.entry.data("REJECT"), reject_size(len(self._level.sectors))
        if asked == "keep":
            if "REJECT" not in self.entry.lumps:
                self._note("reject-missing", "there is no REJECT to keep, so it gets a zero one")
                return "zero"
            if len(old) != size:
                self._note(
                    "reject-size", f"the kept REJECT has {len(old):,} bytes, but needs {size:,}"
                )
            return "kept"
        if asked != "exact" and has_effects(old, self._level):
            self._note(
                "reject-effects",
                "REJECT holds deliberate effects, so it is kept; --reject exact would replace it",
            )
            return "kept"
        return "zero" if asked == "zero" else "exact"

    def _note(self, kind: str, message: str) -> None:
        self._notices.append(Notice(kind=kind, message=message))

    def finish(self) -> tuple[dict[str, Buffer], MapReport]:
        """The new lumps, and the report on them."""
        try:
            built = self.job.result()
        except _core.UnbuildableError as error:
            raise BspforgeError(str(error)) from None
        sectors = len(self._level.sectors)
        lumps: dict[str, Buffer] = {
            **vanilla.encode_tree(
                self._level.vertices.data, built.vertices, built.segs, built.subsectors, built.nodes
            ),
            "BLOCKMAP": vanilla.encode_blockmap(built.blockmap),
        }
        if self._reject != "kept":
            lumps["REJECT"] = built.reject if self._reject == "exact" else bytes(reject_size(sectors))
        old = {name: lump.data for name, lump in self.entry.lumps.items()}
        return lumps, MapReport(
            name=self.entry.name,
            format=self.entry.format,
            old=measure(old, sectors),
            new=measure(old | lumps, sectors),
            reject=self._reject,
            seconds={
                "nodes": built.nodes_seconds,
                "blockmap": built.blockmap_seconds,
                "reject": built.reject_seconds,
            },
            notices=(*geometry_mistakes(built), *self._notices),
        )
