"""The C++ core (core/module.cpp). Columns are as lumps store them; results are rows of int32."""

from array import array
from collections.abc import Sequence
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

class UnbuildableError(Exception): ...

def has_avx2() -> bool: ...
def one_way_pairs(bits: bytes | memoryview, size: int) -> bytes | None:
    """A table like REJECT of where (a, b) differs from (b, a); None if it nowhere does."""

@final
class Map: ...

def make_map(
    *,
    x: array[int],
    y: array[int],
    start: array[int],
    end: array[int],
    front: array[int],
    back: array[int],
    traits: bytes | bytearray,
    sector: array[int],
    mixable: bytes | bytearray,
    polyobjects: Sequence[Sequence[tuple[int, int]]],
    thing_x: array[int],
    thing_y: array[int],
) -> Map: ...

@final
class Taste:
    def __init__(
        self,
        candidates: int,
        balance: float,
        level: float,
        peel: float,
        along: float,
        detour: float,
        deep: int,
    ) -> None: ...

@final
class Prices:
    def __init__(self, split: int, subsector: int, rough: int, crumb: int, visit: int) -> None: ...

@final
class Strategy:
    def __init__(
        self, taste: Taste, prices: Prices, pilot_edges: int, pilot_width: int, pilot_pairs: int
    ) -> None: ...

@final
class Shifts:
    def __init__(self, west: Sequence[int], south: Sequence[int]) -> None: ...

@final
class BlockmapRecipe:
    def __init__(
        self,
        shifts: Shifts,
        zero_first: bool,
        zero_last: bool,
        share_equal: bool,
        share_subsets: bool,
        squeeze: Shifts,
        reach: int,
    ) -> None: ...

@final
class SightRules:
    def __init__(
        self,
        closed: Sequence[int],
        sequences: Sequence[tuple[int, int]],
        doors: Sequence[int],
        most_doors: int,
    ) -> None: ...

@final
class Finish:
    def __init__(self, fractional: bool, closed: bool, own_angles: bool) -> None: ...

@final
class Recipe:
    def __init__(
        self,
        strategies: Sequence[Strategy],
        finish: Finish,
        blockmap: BlockmapRecipe | None,
        reject: SightRules | None,
        distance: int | None,
    ) -> None: ...

@final
class Built:
    vertices: bytes
    segs: bytes
    subsectors: bytes
    nodes: bytes
    cut_guards: bytes
    undecided_things: bytes
    blockmap: bytes
    reject: bytes
    barred: bytes
    far_apart: bytes
    faults: bytes
    added_vertex_count: int
    seg_count: int
    subsector_count: int
    nodes_seconds: float
    blockmap_seconds: float
    reject_seconds: float

def pin_things(map: Map, built: Built, closed: bool, things: bytes) -> Built:
    """The tree alone, with each row of x, y and sector found in that sector."""

@final
class Job:
    def wait(self, seconds: float) -> bool: ...
    def progress(self) -> float: ...
    def result(self) -> Built: ...

@final
class Breadth:
    def __init__(self, width: int, pairs: int, greedy_pairs: int) -> None: ...

@final
class Round:
    def __init__(
        self,
        strategy: Strategy,
        breadth: Breadth,
        part_edges: int,
        work_per_edge: int,
        seed: int,
        split_free: bool,
    ) -> None: ...

@final
class Shape:
    splits: int
    subsectors: int
    visits: int
    traffic: int

@final
class Refiner:
    def wait(self, seconds: float) -> bool: ...
    def halt(self) -> None: ...
    def shape(self) -> Shape: ...

def make_refiner(map: Map, built: Built) -> Refiner: ...

@final
class Pool:
    def __init__(self, threads: int) -> None: ...
    def start(self, map: Map, recipe: Recipe, avx2: bool) -> Job: ...
    def doubtful_linedefs(self, map: Map) -> list[int]: ...
    def refine(self, refiner: Refiner, round: Round, avx2: bool) -> None: ...
    def regrow(self, refiner: Refiner, finish: Finish) -> Job: ...
    def close(self) -> None: ...

@final
class TextKey:
    def __init__(self, name: str, kind: int, need: int, word: int, value: int) -> None: ...

@final
class TextBlock:
    def __init__(self, name: str, keys: Sequence[TextKey]) -> None: ...

@final
class TextFault:
    kind: int
    subject: tuple[int, int]
    found: tuple[int, int]
    block: int
    record: int
    key: int

def scan_text(
    text: bytes | memoryview, schema: Sequence[TextBlock], most_records: int, most_lapses: int
) -> tuple[list[tuple[bytes, bytes]], list[bytes], list[TextFault], TextFault | None]:
    """Each kind of block's rows and spans, the strings and the lapses; or a fault."""

# core/survey/bind.cpp

@final
class Answer:
    def wait(self, seconds: float) -> bool: ...
    def result(self) -> bytes: ...

def list_faults(pool: Pool, map: Map, most: int) -> Answer:
    """As in Built, with at most so many of a kind."""

def certain_sight(pool: Pool, map: Map, most_work: int) -> Answer:
    """A table of the sectors that a line joins beyond doubt, then a byte: whether it is whole."""

def certain_sectors(pool: Pool, map: Map, squares: bytes) -> Answer:
    """For each row of x, y and radius, the sector that holds it all beyond doubt, or -1."""

def find_leaks(pool: Pool, map: Map, segs: bytes, subsectors: bytes, nodes: bytes) -> Answer:
    """Rows of a subsector, the sector that its floor leaks into or -1, and x and y there."""

def lines_through(pool: Pool, map: Map, squares: bytes, wanted: bytes) -> Answer:
    """For each row of x, y and radius, a wanted linedef that passes through it, or -1."""

# core/views/bind.cpp

# x, y, eye, angle in 256ths of a turn, whether doors are open, and the four counts
ViewRow: TypeAlias = tuple[int, int, int, int, int, list[int]]

def sectors_at(map: Map, points: Sequence[tuple[int, int]]) -> list[int]:
    """By the lines around each point, whatever the tree says; -1 in the void."""

@final
class Surfaces: ...

def make_surfaces(
    map: Map,
    vertices: bytes,
    faces: bytes,
    shut: bytes,
    open: bytes,
    eye: int,
    height: int,
    stored_drawsegs: int,
) -> Surfaces: ...

@final
class Scene: ...

def make_scene(surfaces: Surfaces, segs: bytes, subsectors: bytes, nodes: bytes) -> Scene: ...
def look(surfaces: Surfaces, scene: Scene, x: int, y: int, angle: int, open: bool) -> ViewRow: ...

@final
class Sweep:
    grid: tuple[int, int, int, int]
    heat: bytes
    views: int
    overflowing: int
    worst: list[list[ViewRow]]

@final
class Sweeping:
    def wait(self, seconds: float) -> bool: ...
    def progress(self) -> float: ...
    def result(self) -> Sweep: ...

def start_sweep(
    pool: Pool, surfaces: Surfaces, scene: Scene, step: int, limits: Sequence[int]
) -> Sweeping: ...

# core/relief/bind.cpp

@final
class Standing:
    strain: float
    views: int
    overflowing: int
    peaks: list[int]

@final
class Relieving:
    def wait(self, seconds: float) -> bool: ...
    def result(self) -> Standing: ...

@final
class Reliever:
    def start(
        self,
        pool: Pool,
        strategy: Strategy,
        part_edges: int,
        glimpses: int,
        width: int,
        work_per_edge: int,
        seed: int,
        avx2: bool,
    ) -> Relieving: ...
    def halt(self) -> None: ...
    def refiner(self) -> Refiner: ...

def make_reliever(
    surfaces: Surfaces, refiner: Refiner, own_angles: bool, step: int, limits: Sequence[int]
) -> Reliever: ...

@final
class Collider:
    def trace(
        self, start: Sequence[float], end: Sequence[float], half: Sequence[float]
    ) -> tuple[float, list[float]] | None: ...
    def touched(self, centre: Sequence[float], half: Sequence[float]) -> int | None: ...
    def bottom(self) -> float | None: ...

def make_collider(
    planes: NDArray[np.float32], starts: NDArray[np.int32], triangles: NDArray[np.float32]
) -> Collider: ...

class TangledError(Exception): ...

def carve_boxes(
    brushes: NDArray[np.float64],
    operations: NDArray[np.int8],
    drawn: NDArray[np.bool_],
    budget: int,
) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.int32]]: ...
def spaces_over_boxes(
    solids: NDArray[np.float64], least: float, most: float
) -> tuple[NDArray[np.float64], NDArray[np.int32]]: ...
def overlapping_boxes(
    first: NDArray[np.float64], second: NDArray[np.float64], most: int
) -> NDArray[np.int32]: ...
