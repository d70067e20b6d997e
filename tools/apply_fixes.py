"""Applies a finding's fixes as a user's script would, and checks the map afresh after each."""

from collections.abc import Iterator
from contextlib import closing
from itertools import product
from pathlib import Path

import bspforge
from bspforge._base.machine import start_pool
from bspforge._doom.check.examination import start_examining
from bspforge._doom.check.project.files import open_project
from bspforge._doom.check.subject import read_subject
from bspforge._doom.map.entries import load_maps

TABLES = {"sector": "sectors", "linedef": "linedefs", "sidedef": "sidedefs", "vertex": "vertices"}


def apply_fix(source: Path, name: str, fix: bspforge.Fix, output: Path, limits=None) -> None:
    wad = bspforge.load_wad(source)
    for change in fix.changes:
        record = getattr(wad.maps[name], TABLES[change.record])[change.index]
        setattr(record, change.field, change.value)
    flags = {"maps": name, "effects": "none" if "--no-effects" in fix.text else "safe"}
    if "--goal vanilla" in fix.text:
        flags |= {"goal": "vanilla", "nodes": "improve", "limits": limits}
    wad.save(output, bspforge.BuildOptions(**flags) if "Build the map" in fix.text else None)


def _peaks(path: Path, name: str, limit: str, options: bspforge.CheckOptions):
    """The heat map of a plain check, which no report holds, and each of its cells' count."""
    with closing(start_pool(None)[0]) as pool, open_project(str(path), options) as project:
        subject = read_subject(load_maps(str(path), [name])[0], pool, options, project)
        heat = start_examining(subject, options)(lambda _: None).heat
    rows = enumerate(heat.peaks[limit].tolist())
    return heat, {(x, y): count for y, row in rows for x, count in enumerate(row)}


def peaks_after(source: Path, name: str, finding, folder: Path, **options) -> Iterator[int]:
    """After each fix, the highest count in the cells that overflowed and those beside them."""
    limit = finding.kind.removesuffix("-overflow").replace("-", "_")
    checking, edited = bspforge.CheckOptions(**options), folder / "edited.wad"
    heat, counts = _peaks(source, name, limit, checking)
    x, y = finding.position
    area, pending = set(), [((x - heat.x) // heat.step, (y - heat.y) // heat.step)]
    while pending:
        if (cell := pending.pop()) not in area and cell in counts:
            area.add(cell)
            if counts[cell] > heat.limits[limit]:
                pending += product(*(range(each - 1, each + 2) for each in cell))
    for fix in finding.fixes:
        apply_fix(source, name, fix, edited, checking.limits)
        source, (_, counts) = edited, _peaks(edited, name, limit, checking)
        yield max(counts[cell] for cell in area)
