"""Checking Doom's maps or an OZONE world."""

import os
import time
from collections.abc import Callable, Sequence

from bspforge._base.check_report import CheckReport, MapCheck
from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import identity
from bspforge._base.findings import Notice
from bspforge._base.outputs import PAGE, Outputs
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.pipeline import Fixer, check_maps
from bspforge._levels.sources import DOOM, OZONE, QUAKE3, identify
from bspforge._levels.verdict import Judge, make_judge, write_baseline

Path = str | os.PathLike[str]

_WORLD_OPTIONS = "html", "fixes", "threads", "ignore", "fail_on", "baseline", "write_baseline"


def _refuse_unsuitable(games: dict[str, str], options: CheckOptions) -> None:
    defaults = vars(CheckOptions())
    given = [name for name, value in vars(options).items() if value and value != defaults[name]]
    for path, game in games.items():
        place = printable(path)
        if game == QUAKE3:
            raise BspforgeError(
                f"{place}: check does not check Quake 3 levels; `bspforge info` describes them"
            )
        if game == OZONE and options.html is not None and len(games) > 1:
            raise BspforgeError(f"{place}: an OZONE world has a page of its own, so check it alone")
        unsuitable = [name for name in given if name not in _WORLD_OPTIONS]
        if game == OZONE and unsuitable and DOOM not in games.values():
            flag = unsuitable[0].replace("_", "-").replace("views", "view")
            raise BspforgeError(f"{place}: --{flag} is only for Doom's maps")
    if options.suggest is not None and len(games) > 1:
        raise BspforgeError("--suggest writes a patch for one file, so give only one")


def _check_world(
    path: str, options: CheckOptions, outputs: Outputs, judge: Judge
) -> tuple[MapCheck, list[Notice]]:
    from bspforge._ozone.check.pipeline import check_world  # noqa: PLC0415 - numpy: 100 ms

    checked, page = check_world(path, judge, with_page=options.html is not None)
    return checked, outputs.write({os.fspath(options.html): page} if options.html else {})


def fixer_for(options: CheckOptions) -> Fixer | None:
    if not options.seeks_fixes:
        return None
    from bspforge._doom.fixes.offers import with_fixes  # noqa: PLC0415 - seldom needed

    return with_fixes


def check(
    source: Path | Sequence[Path],
    options: CheckOptions | None = None,
    *,
    progress: Callable[[float], object] | None = None,
) -> CheckReport:
    """Check maps against the engine's limits, and find their faults.

    Args:
        source: A WAD, a PK3 or an OZONE world; or several, each of which is checked by itself.
        options: None means the defaults.
        progress: Called now and then, on the calling thread, with the share done from 0 to 1.
            An exception from it cancels the check.

    Raises:
        BspforgeError: A file or a map cannot be read, or an output cannot be written.
        ValueError: The list of files is empty.
    """
    started, options = time.perf_counter(), options or CheckOptions()
    sources = [source] if isinstance(source, str | os.PathLike) else source
    given = [os.fspath(path) for path in sources]
    if not (paths := list({identity(path): path for path in given}.values())):
        raise ValueError("there is no file to check")
    maps: list[MapCheck] = []
    notices: list[Notice] = []
    with Outputs(*paths, options.compat) as outputs:
        if options.html is not None:
            outputs.claim(os.fspath(options.html), PAGE)
        games = {path: identify([path]).game for path in paths}
        _refuse_unsuitable(games, options)
        judge = make_judge(options, outputs)
        if wads := [path for path in paths if games[path] == DOOM]:
            maps, notices = check_maps(wads, options, outputs, judge, fixer_for(options), progress)
        for path in (path for path in paths if games[path] == OZONE):
            world, more = _check_world(path, options, outputs, judge)
            maps.append(world)
            notices += more
        if options.write_baseline is not None:
            notices += write_baseline(os.fspath(options.write_baseline), judge, outputs)
    notices += judge.notices
    if progress:
        progress(1.0)
    return CheckReport(
        source=paths[0],
        passed=all(checked.passed for checked in maps),
        maps=tuple(maps),
        seconds=time.perf_counter() - started,
        notices=tuple(notices),
    )
