"""What a check found. `--json` prints a CheckReport field by field."""

from collections.abc import Mapping

from bspforge._base.findings import Finding, Notice
from bspforge._base.record import Record


class Limit(Record):
    """How much of something the map needs, and how much the engine has."""

    name: str
    used: int
    limit: int
    percent: float


def limit(name: str, used: int, most: int) -> Limit:
    return Limit(name=name, used=used, limit=most, percent=100 * used / most)


class View(Record):
    """What the renderer uses for one frame.

    Attributes:
        eye: Its height above zero.
        angle: Degrees anticlockwise from east.
        doors: "shut" as the map starts, or all "open". In a later state, that is said of the doors
            that close again.
        state: Empty as the map starts; otherwise such as "after linedef 12 moves a floor".
    """

    x: int
    y: int
    eye: int
    angle: float
    doors: str
    visplanes: int
    drawsegs: int
    solid_segs: int
    openings: int
    state: str = ""


class MapCheck(Record):
    """One map, or an OZONE world.

    Attributes:
        file: The path that it was read from.
        passed: No finding fails it: by default, it has no error that a baseline does not accept.
        limits: The renderer's, with the peak over all views, and then the static ones.
        views, overflowing: How many views were swept, and how many of those pass a limit.
        worst: For each of the renderer's limits, the worst views in different places, worst first.
        asked: The views that were asked for.
    """

    name: str
    game: str
    passed: bool
    limits: tuple[Limit, ...]
    views: int
    overflowing: int
    worst: Mapping[str, tuple[View, ...]]
    asked: tuple[View, ...]
    findings: tuple[Finding, ...]
    file: str = ""


class CheckReport(Record):
    """A whole check. `source` is its first file, and `notices` are about no one map."""

    source: str
    passed: bool
    maps: tuple[MapCheck, ...]
    seconds: float
    notices: tuple[Notice, ...] = ()
