"""How a rebuilt map differs from the old one for a player. Each measure lists what it finds."""

from collections import Counter

import numpy as np

from engine_files import BINARY_LUMPS
from engine_map import NONE, EngineMap, records

BUILT_LUMPS = {"SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP", "ZNODES"}
RAYS = 2000
SCROLL_LEFT, TRANSLUCENT = 48, 260
VANILLA_RECORDS = 32768
RECORD_SIZES = {"LINEDEFS": 14, "SIDEDEFS": 30, "VERTEXES": 4, "SEGS": 12, "SSECTORS": 4}


def _cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _nearest_line(level: EngineMap, point: np.ndarray) -> dict:
    start, along = level.lines[:, 0], level.lines[:, 1] - level.lines[:, 0]
    share = (((point - start) * along).sum(1) / (along**2).sum(1).clip(1e-9)).clip(0, 1)
    distances = np.hypot(*(start + share[:, None] * along - point).T)
    return {"nearest_line": int(distances.argmin()), "distance": round(distances.min(), 3)}


def _moved_things(old: EngineMap, new: EngineMap, *, other_height: bool) -> list[dict]:
    if not old.tree or not new.tree:
        return []
    before, after = old.tree.sectors_at(old.things), new.tree.sectors_at(old.things)
    floors = np.stack([old.heights[before, 0], new.heights[after, 0]], 1)
    changed = floors[:, 0] != floors[:, 1]
    return [
        {
            "thing": int(i),
            "type": int(old.thing_types[i]),
            "at": old.things[i].tolist(),
            "sectors": [int(before[i]), int(after[i])],
            "floors": floors[i].tolist(),
            **_nearest_line(old, old.things[i]),
        }
        for i in np.flatnonzero(changed if other_height else (before != after) & ~changed)
    ]


def floors(old: EngineMap, new: EngineMap) -> list[dict]:
    """Things that start on a floor of another height."""
    return _moved_things(old, new, other_height=True)


def sectors(old: EngineMap, new: EngineMap) -> list[dict]:
    """Things that start in another sector of the same floor height."""
    return _moved_things(old, new, other_height=False)


def _can_stop_or_trigger(level: EngineMap) -> np.ndarray:
    front, back = level.line_sectors.T
    may_move = level.sector_tags != 0
    doors = ~np.isin(level.specials, (0, SCROLL_LEFT, TRANSLUCENT)) & (level.tags == 0)
    may_move[back[doors & (back != NONE)]] = True
    step = (level.heights[front] != level.heights[back]).any(1)
    may_step = (front != back) & (may_move[front] | may_move[back])
    shut = (level.heights[front, 0] == level.heights[front, 1]) & ~may_move[front]
    return (level.specials != 0) | np.where(back == NONE, ~shut, level.blocking | step | may_step)


def collisions(old: EngineMap, new: EngineMap) -> list[dict]:
    """Lines that can stop or trigger, and are missing from a block where they were listed."""
    if old.is_empty:
        return []
    along = old.lines[:, 1] - old.lines[:, 0]
    counts = np.ceil(np.hypot(*along.T) / 16).astype(int) * _can_stop_or_trigger(old)
    lines = np.repeat(np.arange(len(counts)), counts)
    steps = np.arange(len(lines)) - (counts.cumsum() - counts)[lines]
    # Not a half: that would often be the corner of a block, which a line only touches.
    points = old.lines[lines, 0] + along[lines] * ((steps + 0.4871) / counts[lines])[:, None]
    numbers = np.arange(len(counts))
    if not np.array_equal(old.lines, new.lines[: len(old.lines)]):  # a builder dropped some
        known = {line.tobytes(): i for i, line in enumerate(new.lines)}
        numbers = np.array([known.get(line.tobytes(), NONE) for line in old.lines])
    lost = np.flatnonzero(old.listed(lines, points) & ~new.listed(numbers[lines], points))
    places = {int(lines[i]): points[i].round(1).tolist() for i in lost}
    return [{"line": line, "at": at} for line, at in places.items()]


def _clear_lines(level: EngineMap):
    """Yields points in a row with no wall between them, one in each sector on the way."""
    random = np.random.default_rng(0)
    start, along = level.lines[:, 0], level.lines[:, 1] - level.lines[:, 0]
    walls = (level.sides == NONE).any(1)  # Heretic and Hexen ignore the two-sided flag
    if walls.all():
        return
    through = random.choice(np.flatnonzero(~walls), RAYS)
    origins = start[through] + along[through] * random.random((RAYS, 1))
    angles = random.random(RAYS) * np.pi
    for origin, angle in zip(origins, angles, strict=True):
        way = np.array([np.cos(angle), np.sin(angle)])
        left = (level.lines.reshape(-1, 2) @ [-way[1], way[0]] > _cross(way, origin)).reshape(-1, 2)
        met = np.flatnonzero(left[:, 0] != left[:, 1])
        distances = _cross(start[met] - origin, along[met]) / _cross(way, along[met])
        # A wall seen from behind, or none at all, means that the ray is in the void.
        ahead = np.where(walls[met] & (distances > 0), distances, np.inf)
        behind = np.where(walls[met] & (distances <= 0), distances, -np.inf)
        if not len(met) or np.isinf(ahead.min()) or np.isinf(behind.max()):
            continue
        if not left[met[ahead.argmin()], 0] or left[met[behind.argmax()], 0]:
            continue
        stops = np.sort(distances[(distances >= behind.max()) & (distances <= ahead.min())])
        middles = ((stops[1:] + stops[:-1]) / 2)[np.diff(stops) > 4]
        yield origin + middles[:, None] * way


def sight(old: EngineMap, new: EngineMap) -> list[dict]:
    """Pairs of sectors that a clear line joins, and that only the new REJECT hides. It samples."""
    if not new.tree or not any(new.lumps.get("REJECT", b"")):
        return []
    rows = list(_clear_lines(old))
    if not rows:
        return []
    points, sizes = np.vstack(rows), np.array([len(row) for row in rows])
    counts, firsts = np.repeat(sizes, sizes), np.repeat(sizes.cumsum() - sizes, sizes)
    a = np.repeat(np.arange(len(points)), counts)
    b = firsts[a] + np.arange(len(a)) - (counts.cumsum() - counts)[a]
    after = new.tree.sectors_at(points)
    before = old.tree.sectors_at(points) if old.tree else after
    lost = np.flatnonzero(new.hidden(after[a], after[b]) & ~old.hidden(before[a], before[b]))
    pairs = {tuple(sorted(after[[a[i], b[i]]].tolist())): points[[a[i], b[i]]] for i in lost}
    return [{"sectors": list(pair), "line": ends.round(2).tolist()} for pair, ends in pairs.items()]


def scrollers(old: EngineMap, new: EngineMap) -> list[dict]:
    """Sidedefs that scroll at another speed."""
    if not old.is_doom_format:
        return []
    before, after = (Counter(m.sides[m.specials == SCROLL_LEFT, 0].tolist()) for m in (old, new))
    return [
        {"sidedef": side, "speeds": [before[side], after[side]]}
        for side in sorted(before | after)
        if before[side] != after[side]
    ]


def sources(old: EngineMap, new: EngineMap) -> list[dict]:
    """Lumps of the map that no builder makes, and that changed."""

    def drawn(level: EngineMap, name: str) -> bytes | None:
        data = level.lumps.get(name)
        return data[: 4 * (old.ends.max(initial=-1) + 1)] if data and name == "VERTEXES" else data

    names = sorted((old.lumps.keys() | new.lumps.keys()) - BUILT_LUMPS)
    return [{"lump": name} for name in names if drawn(old, name) != drawn(new, name)]


def _vanilla_faults(level: EngineMap) -> dict[str, str]:
    """Why vanilla cannot read a lump, by its name."""
    faults = {}
    for name, size in (RECORD_SIZES | {"NODES": 28}).items():
        size += 2 * (name == "LINEDEFS" and not level.is_doom_format)
        if len(level.lumps.get(name, b"")) // size > VANILLA_RECORDS:
            faults[name] = "too many records"
    if not level.tree or level.tree.format != "vanilla":
        faults["NODES"] = f"format {level.tree.format}" if level.tree else "no tree"
    words = records(level.lumps.get("BLOCKMAP", b""), 2)[:, 0]
    if len(words) < 5:
        faults["BLOCKMAP"] = "empty"
    elif level.lumps["BLOCKMAP"].startswith(b"XBM1") or len(words) > 0x10000:
        faults["BLOCKMAP"] = "too big"
    elif words[4 : 4 + words[2] * words[3]].max(initial=0) >= 0x8000:
        faults["BLOCKMAP"] = "a list is out of reach"
    if len(level.lumps.get("REJECT", b"")) * 8 < len(level.heights) ** 2:
        faults["REJECT"] = "too short"
    if tuple(level.lumps)[:10] != BINARY_LUMPS[:10]:
        faults["order"] = "a lump is missing or out of place"
    return faults


def vanilla(old: EngineMap, new: EngineMap) -> list[dict]:
    """Lumps that vanilla could read and no longer can."""
    if old.is_text or not old.tree:
        return []
    before, after = _vanilla_faults(old), _vanilla_faults(new)
    return [
        {"lump": name, "why": why, "map_was_vanilla": not before}
        for name, why in after.items()
        if name not in before
    ]


def unbuilt(old: EngineMap, new: EngineMap) -> list[dict]:
    """A map with something to draw that is left without a usable tree."""
    return [] if new.tree or old.is_empty else [{"had_tree": bool(old.tree)}]


MEASURES = unbuilt, floors, sectors, collisions, sight, scrollers, sources, vanilla
