"""Plane geometry on whole arrays. Segments are rows of a start and an end, each an x and a y."""

import numpy as np

from bspforge._doom.map.arrays import Bools, Floats, Ints, runs

_CELL = 128
_MOST_PAIRS = 4_000_000  # that are held at once


def components(count: int, first: Ints, second: Ints) -> Ints:
    """For each of `count` nodes, the lowest node that the pairs join it to."""
    labels = np.arange(count)
    while len(first):
        np.minimum.at(labels, np.maximum(first, second), np.minimum(first, second))
        while (labels != (above := labels[labels])).any():
            labels = above
        first, second = labels[first], labels[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return labels


def cross(a: Floats, b: Floats) -> Floats:
    product: Floats = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
    return product


def firsts(groups: Ints, ranks: Floats) -> Ints:
    """The index of the lowest rank in each group."""
    order = np.lexsort((ranks, groups))
    found: Ints = order[np.diff(groups[order], prepend=-1) != 0]
    return found


def equal_pairs(wanted: Ints, keys: Ints) -> tuple[Ints, Ints] | None:
    """The indices of each wanted value and each key that equals it; None if there are too many."""
    order = np.argsort(keys, kind="stable")
    first, stop = (np.searchsorted(keys[order], wanted, side) for side in ("left", "right"))
    if (stop - first).sum() > _MOST_PAIRS:
        return None
    owners, places = runs(stop - first)
    return owners, order[first[owners] + places]


def near_pairs(points: Floats, segments: Floats, reach: float) -> tuple[Ints, Ints] | None:
    """Indices of points and segments, with every pair that is within `reach` along both axes.

    None if there are too many. `reach` must be less than half a cell.
    """
    start, along = segments[:, 0], segments[:, 1] - segments[:, 0]
    # Each part, with its margin, lies in the cells of its box's four corners.
    counts = (np.abs(along).max(1) // (_CELL - 2 * reach)).astype(np.int64) + 1
    if counts.sum() > _MOST_PAIRS:
        return None
    owners, places = runs(counts)
    step = (along / counts[:, None])[owners]
    middles, halves = start[owners] + step * (places[:, None] + 0.5), np.abs(step) / 2 + reach
    (west, south), (east, north) = (_cells(middles + sign * halves).T for sign in (-1, 1))
    cells = np.concatenate([x << 10 | y for x in (west, east) for y in (south, north)])
    asked = _cells(points) @ (1 << 10, 1)
    wanted = np.isin(cells, asked, kind="table" if len(asked) else None)
    listed = np.unique(cells[wanted] << 32 | np.tile(owners, 4)[wanted])
    pairs = equal_pairs(asked, listed >> 32)
    return pairs and (pairs[0], listed[pairs[1]] & 0xFFFFFFFF)


def _cells(points: Floats) -> Ints:
    return np.floor(points / _CELL).astype(np.int64) + 512


def touching(a: Floats, b: Floats) -> Bools:
    """Whether each segment of `a` meets its fellow in `b`."""
    found: Bools = ((a.min(1) <= b.max(1)) & (b.min(1) <= a.max(1))).all(1)
    for one, other in ((a, b), (b, a)):
        start, end = (cross(one[:, 1] - one[:, 0], other[:, i] - one[:, 0]) for i in (0, 1))
        found &= start * end <= 1e-9
    return found


def first_to_the_west(points: Floats, segments: Floats) -> Ints:
    """For each point, the nearest segment due west of it, or -1."""
    found = np.full(len(points), -1)
    low, high = np.sort(segments[:, :, 1], axis=1).T
    # Bands are so high that a segment lies in a few of them on average.
    band = max(16.0, (high - low).sum() / (4 * len(segments) + 1))
    first, last = ((y // band).astype(np.int64) for y in (low, high))
    listed, places = runs(np.where(low < high, last - first + 1, 0))
    bands = first[listed] + places
    pending = [np.arange(len(points))]
    while pending:
        batch = pending.pop()
        pairs = equal_pairs((points[batch, 1] // band).astype(np.int64), bands)
        if pairs is None:
            pending += np.array_split(batch, 2)
            continue
        asked, met = batch[pairs[0]], listed[pairs[1]]
        level = (low[met] <= points[asked, 1]) & (points[asked, 1] < high[met])
        asked, met = asked[level], met[level]
        (x, y), (x0, y0, x1, y1) = points[asked].T, segments[met].reshape(-1, 4).T
        distances = x - x0 - (y - y0) * (x1 - x0) / (y1 - y0)
        asked, met, distances = (each[distances > 0] for each in (asked, met, distances))
        nearest = firsts(asked, distances)
        found[asked[nearest]] = met[nearest]
    return found
