"""Hashes by which a baseline tells an edited map from one that only has another tree."""

import hashlib

from bspforge._base.check_report import MapCheck
from bspforge._doom.check.subject import Subject


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _drawing_hash(subject: Subject, checked: MapCheck) -> str:
    """Of what decides the renderer's counts, but for the tree and the records' order."""
    level, table = subject.level, subject.level.sectors
    numbers = map(table.column, ("floor", "ceiling", "light", "special", "tag"))
    sectors = list(zip(*numbers, *map(table.texts, ("floor_flat", "ceiling_flat")), strict=True))
    textures = map(level.sidedefs.texts, ("upper", "lower", "middle"))
    sides = {
        i: (sectors[sector : sector + 1], [name == b"-" for name in names])
        for i, (sector, *names) in enumerate(
            zip(level.sidedefs.column("sector"), *textures, strict=True)
        )
    }
    fields = map(level.linedefs.column, ("front", "back", "flags", "special"))
    lines = [
        repr((ends, sides.get(front), sides.get(back), *action))
        for ends, front, back, *action in zip(
            subject.ends.tolist(), *fields, level.tags(), strict=True
        )
    ]
    limits = [limit.limit for limit in checked.limits if limit.name in checked.worst]
    return _digest(repr((sorted(lines), limits)).encode())


def fingerprints(subject: Subject, checked: MapCheck) -> tuple[str, str]:
    """The hash of the drawing, and that of the nodes and of how many views were swept."""
    swept = bytes(subject.entry.data("NODES")) + b"%d" % checked.views
    return _drawing_hash(subject, checked), _digest(swept)
