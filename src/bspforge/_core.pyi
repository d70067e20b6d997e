# Generated from core/python/ by tools/make_stub.py. Do not edit.
# ruff: noqa
# fmt: off
"""The C++ core: the loops that are too slow in Python."""

import array
from collections.abc import Sequence
from typing import Annotated

import numpy
from numpy.typing import NDArray


def move_fields(records: bytes | bytearray | memoryview, step: int, fields: Sequence[tuple[int, int, int]], new_step: int) -> bytes:
    """
    The records in another layout. Each field is its old offset, its new offset and its size.
    """

def distinct_values(column: array.array[int]) -> list[int]:
    """In ascending order."""

def value_range(column: array.array[int], ignored: int | None = None) -> tuple[int, int]:
    """The lowest value, but at most 0, and the highest, but at least -1."""

def count_repeated_sides(linedefs: array.array[int], backs: array.array[int], miniseg: int | None) -> int:
    """How many segs lie along a side that an earlier one does."""

def odd_sided_linedefs(fronts: array.array[int], backs: array.array[int], two_sided: bytes, absent: int) -> list[int]:
    """
    Those without a front, with one sidedef twice, or whose two-sided flag is wrong.
    """

class UnbuildableError(Exception):
    pass

class Map:
    """A map's linedefs, with every reference followed."""

def make_map(*, x: array.array[int], y: array.array[int], start: array.array[int], end: array.array[int], front: array.array[int], back: array.array[int], traits: bytes | bytearray, sector: array.array[int], mixable: bytes | bytearray, polyobjects: Sequence[Sequence[tuple[int, int]]], thing_x: array.array[int], thing_y: array.array[int]) -> Map:
    """Takes columns as lumps store them; see core/make_map.hpp."""

class PartitionWeights:
    """How partitions are ranked; see core/nodes/ranker.hpp."""

    def __init__(self, candidates: int, balance: float, depth: float, imbalance_bonus: float, collinear_bonus: float, off_linedef_penalty: float, soft_depth_limit: int) -> None: ...

class TreeCosts:
    """How finished subtrees are compared; see core/nodes/search.hpp."""

    def __init__(self, split: int, subsector: int, fractional_split: int, tiny_split: int, visit: int) -> None: ...

class Strategy:
    """One way to plan a tree; see core/nodes/search.hpp."""

    def __init__(self, weights: PartitionWeights, costs: TreeCosts, lookahead_edges: int, lookahead_width: int, lookahead_pairs: int) -> None: ...

class NodeOutput:
    """What the node format can hold; see core/nodes/emit.hpp."""

    def __init__(self, fractional: bool, closed: bool, own_angles: bool) -> None: ...

class Shifts:
    """Offsets of the blockmap's origin, of which every pair is tried."""

    def __init__(self, west: Sequence[int], south: Sequence[int]) -> None: ...

class BlockmapSpec:
    """See core/blockmap/blockmap.hpp."""

    def __init__(self, shifts: Shifts, zero_first: bool, zero_last: bool, share_equal: bool, share_subsets: bool, fallback_shifts: Shifts, offset_limit: int) -> None: ...

class SightRules:
    """RMB's options on what sight crosses; see core/reject/rules.hpp."""

    def __init__(self, closed: Sequence[int], sequences: Sequence[tuple[int, int]], doors: Sequence[int], most_doors: int) -> None: ...

class JobSpec:
    """What to build. A stage whose argument is empty or None is skipped."""

    def __init__(self, strategies: Sequence[Strategy], output: NodeOutput, blockmap: BlockmapSpec | None, reject: SightRules | None, distance: int | None) -> None: ...

    def start_from(self, nodes: bytes) -> None:
        """Asks for a second tree, adapted from these well-formed nodes."""

class JobResult:
    """
    Records are rows of int32 (core/nodes/tree.hpp). Tables of sectors are as in REJECT.
    """

    @property
    def vertices(self) -> bytes: ...

    @property
    def segs(self) -> bytes: ...

    @property
    def subsectors(self) -> bytes: ...

    @property
    def nodes(self) -> bytes: ...

    @property
    def cut_guards(self) -> bytes: ...

    @property
    def undecided_things(self) -> bytes: ...

    @property
    def blockmap(self) -> bytes: ...

    @property
    def reject(self) -> bytes: ...

    @property
    def barred(self) -> bytes: ...

    @property
    def far_apart(self) -> bytes: ...

    @property
    def faults(self) -> bytes: ...

    @property
    def added_vertex_count(self) -> int: ...

    @property
    def seg_count(self) -> int: ...

    @property
    def wall_seg_count(self) -> int: ...

    @property
    def subsector_count(self) -> int: ...

    @property
    def adapted(self) -> JobResult: ...

    @property
    def nodes_seconds(self) -> float: ...

    @property
    def blockmap_seconds(self) -> float: ...

    @property
    def reject_seconds(self) -> float: ...

def pin_things(map: Map, built: JobResult, closed: bool, things: bytes) -> JobResult:
    """
    A copy of the tree alone, in which each row of x, y and sector is found in that sector.
    """

def has_avx2() -> bool: ...

class Job:
    """One map being built."""

    def wait(self, seconds: float) -> bool:
        """Whether the work has ended, after waiting at most so long."""

    def progress(self) -> float: ...

    def result(self) -> JobResult: ...

class Pool:
    """The worker threads."""

    def __init__(self, threads: int) -> None: ...

    def start(self, map: Map, spec: JobSpec, avx2: bool) -> Job: ...

    def close(self) -> None:
        """Cancels all work and joins the threads."""

def is_well_formed(nodes: bytes, subsectors: int) -> bool:
    """Whether the nodes form a tree over so many subsectors."""

def sound_tree(pool: Pool, map: Map, output: NodeOutput, vertices: bytes, segs: bytes, subsectors: bytes, nodes: bytes, miniseg: int) -> JobResult | None:
    """A stored tree, or None unless it is right for this map."""

def place_things(pool: Pool, map: Map, output: NodeOutput, stored: JobResult) -> None:
    """
    Does for a sound tree what a build does for its own; see core/nodes/things.hpp.
    """

def mean_depth(map: Map, built: JobResult, closed: bool) -> float: ...

class SearchBreadth:
    """See core/search/deepening.hpp."""

    def __init__(self, width: int, pairs: int, greedy_pairs: int, takes_free_cuts: bool = False) -> None: ...

class Round:
    """One round of search; see core/search/refiner.hpp."""

    def __init__(self, strategy: Strategy, breadth: SearchBreadth, part_edges: int, work_per_edge: int, seed: int, split_free: bool) -> None: ...

class TreeStats:
    """Of a plan's tree. Its mean depth is visits / traffic."""

    @property
    def splits(self) -> int: ...

    @property
    def subsectors(self) -> int: ...

    @property
    def visits(self) -> int: ...

    @property
    def traffic(self) -> int: ...

class Refiner:
    """Holds a map's best plan, and improves it a round at a time."""

    def wait(self, seconds: float) -> bool:
        """Whether the work has ended, after waiting at most so long."""

    def start(self, pool: Pool, round: Round, avx2: bool) -> None: ...

    def halt(self) -> None:
        """Ends the round soon, keeping what it has found."""

    def stats(self) -> TreeStats: ...

    def emit(self, pool: Pool, output: NodeOutput) -> Job:
        """Starts a job that turns the plan into a tree."""

def make_refiner(map: Map, built: JobResult) -> Refiner: ...

class BytesTask:
    """Work whose result is packed rows."""

    def wait(self, seconds: float) -> bool:
        """Whether the work has ended, after waiting at most so long."""

    def result(self) -> bytes: ...

def list_faults(pool: Pool, map: Map, most: int) -> BytesTask:
    """Rows as in JobResult.faults, with at most `most` of each kind."""

def certain_sight(pool: Pool, map: Map, most_work: int) -> BytesTask:
    """
    A table of the sectors that certainly see each other, then a byte: 1 if it is complete.
    """

def certain_sectors(pool: Pool, map: Map, squares: bytes) -> BytesTask:
    """
    For each row of x, y and radius, the sector that certainly holds that square, or -1.
    """

def find_leaks(pool: Pool, map: Map, segs: bytes, subsectors: bytes, nodes: bytes) -> BytesTask:
    """
    Rows of a subsector, the sector that its floor leaks into or -1, and x and y there.
    """

def lines_through(pool: Pool, map: Map, squares: bytes, wanted: bytes) -> BytesTask:
    """
    For each row of x, y and radius, a wanted linedef that crosses that square, or -1.
    """

def linedefs_on_mixed_faces(pool: Pool, map: Map) -> list[int]:
    """
    The linedefs beside a face whose sidedefs disagree, as around a self-referencing sector.
    """

def sectors_at(map: Map, points: Sequence[tuple[int, int]]) -> list[int]:
    """
    Each point's sector according to the linedefs around it, or -1 in the void.
    """

def one_way_pairs(bits: bytes | memoryview, size: int) -> bytes | None:
    """
    A table like REJECT of where (a, b) differs from (b, a), or None if it is symmetric.
    """

class TextKey:
    """A key of a block; see core/text/scanner.hpp."""

    def __init__(self, name: str, kind: int, need: int, word: int, value: int) -> None: ...

class TextBlock:
    """A kind of block, with the keys to read from it."""

    def __init__(self, name: str, keys: Sequence[TextKey]) -> None: ...

class TextFault:
    """`subject` and `found` are ranges of bytes in the text."""

    @property
    def kind(self) -> int: ...

    @property
    def subject(self) -> tuple[int, int]: ...

    @property
    def found(self) -> tuple[int, int]: ...

    @property
    def block(self) -> int: ...

    @property
    def record(self) -> int: ...

    @property
    def key(self) -> int: ...

def scan_text(text: bytes | memoryview, schema: Sequence[TextBlock], most_records: int, most_warnings: int) -> tuple[list[tuple[bytes, bytes]], list[bytes], list[TextFault], TextFault | None]:
    """
    Each kind of block's rows and spans, the strings, the warnings, and any fatal fault.
    """

class Surfaces:
    """What the renderer knows of a map, apart from its tree."""

def make_surfaces(map: Map, vertices: bytes, sidedefs: bytes, states: Sequence[tuple[bytes, bytes]], eye: int, height: int, stored_drawsegs: int) -> Surfaces:
    """Takes rows of int32; see core/render_limits/surfaces.hpp."""

class RenderTree:
    """A tree as the renderer walks it."""

def make_render_tree(surfaces: Surfaces, segs: bytes, subsectors: bytes, nodes: bytes) -> RenderTree: ...

def look(surfaces: Surfaces, tree: RenderTree, x: int, y: int, angle: int, open: bool) -> tuple[int, int, int, int, int, int, list[int]]:
    """
    One view: x, y, eye height, angle in 256ths, whether doors are open, the state, and the four counts.
    """

def look_later(surfaces: Surfaces, tree: RenderTree, x: int, y: int, angle: int) -> list[tuple[int, int, int, int, int, int, list[int]]]:
    """
    That view in the states after the first, wherever a player can stand there.
    """

def movers_in_view(surfaces: Surfaces, tree: RenderTree, view: tuple[int, int, int, int, int, int, Sequence[int]]) -> list[int]:
    """
    The sectors that move and have a part in its counts; some more than once.
    """

def sketch_view(surfaces: Surfaces, tree: RenderTree, view: tuple[int, int, int, int, int, int, Sequence[int]]) -> tuple[bytes, bytes, bytes]:
    """
    Its visplanes, drawsegs and pixels, as the rows of core/render_limits/sketch.hpp.
    """

class Sweep:
    """The counts of views from all over a map."""

    @property
    def grid(self) -> tuple[int, int, int, int]:
        """The origin's x and y, and the numbers of columns and rows."""

    @property
    def heat(self) -> bytes:
        """Each cell's four highest counts, as uint16."""

    @property
    def views(self) -> int: ...

    @property
    def overflowing(self) -> int: ...

    @property
    def worst(self) -> list[list[tuple[int, int, int, int, int, int, list[int]]]]:
        """For each count, the worst views, in the form that `look` returns."""

    @property
    def areas(self) -> list[list[tuple[tuple[int, int, int, int, int, int, list[int]], tuple[int, int, int, int]]]]:
        """
        For each count, the areas that overflow: the worst view, and the box's corners.
        """

    def area_cells(self, resource: int, area: int) -> list[int]: ...

    @property
    def climbed(self) -> bytes:
        """The samples at which its climbs ended."""

    def near_limit(self) -> bytes:
        """
        In a detailed sweep, the grid's samples that are near a limit or past one.
        """

class SweepTask:
    """A sweep in progress."""

    def wait(self, seconds: float) -> bool:
        """Whether the work has ended, after waiting at most so long."""

    def progress(self) -> float: ...

    def result(self) -> Sweep: ...

def start_sweep(pool: Pool, surfaces: Surfaces, tree: RenderTree, step: int, limits: Sequence[int], detailed: bool) -> SweepTask: ...

class OverflowStats:
    """Totals over the views near a limit or a peak."""

    @property
    def score(self) -> float: ...

    @property
    def views(self) -> int: ...

    @property
    def overflowing(self) -> int: ...

    @property
    def peaks(self) -> list[int]: ...

class OverflowTask:
    """A round of an OverflowSearch."""

    def wait(self, seconds: float) -> bool:
        """Whether the work has ended, after waiting at most so long."""

    def result(self) -> OverflowStats: ...

class OverflowSearch:
    """Holds the plan whose views overflow least."""

    def start(self, pool: Pool, strategy: Strategy, part_edges: int, snapshots: int, width: int, work_per_edge: int, seed: int, avx2: bool) -> OverflowTask:
        """Starts a round; see core/overflow/search.hpp."""

    def halt(self) -> None:
        """Ends the round soon, keeping what it has found."""

    def refiner(self) -> Refiner:
        """A Refiner with a copy of the plan."""

def make_overflow_search(surfaces: Surfaces, first: JobResult, rival: JobResult | None, own_angles: bool, step: int, limits: Sequence[int]) -> OverflowSearch: ...

class SamplesTask:
    """A sweep of some cells in progress."""

    def wait(self, seconds: float) -> bool:
        """Whether the work has ended, after waiting at most so long."""

    def result(self) -> bytes: ...

class Trials:
    """A swept map to edit; see core/fixes/trials.hpp."""

    def edit(self, rows: bytes) -> None: ...

    def recount(self, pool: Pool, samples: bytes) -> bytes: ...

    def samples_by_sector(self, pool: Pool, samples: bytes) -> list[bytes]: ...

    def drawn_segs(self, pool: Pool, samples: bytes) -> list[int]: ...

    def start_sweep(self, pool: Pool) -> SweepTask: ...

    def start_cells(self, pool: Pool, cells: bytes, resource: int) -> SamplesTask: ...

    def changes_sight(self, pool: Pool, watchers: bytes, box: Sequence[int], from_places: bool) -> bool:
        """See core/fixes/sight.hpp."""

def make_trials(surfaces: Surfaces, tree: RenderTree, sweep: Sweep) -> Trials:
    """The sweep must be detailed."""

class Collider:
    """Convex solids and triangles. `half` is half a box's size."""

    def trace(self, start: Sequence[float], end: Sequence[float], half: Sequence[float]) -> tuple[float, list[float]] | None:
        """The free fraction of a move and the normal of what stops it, or None."""

    def touched(self, centre: Sequence[float], half: Sequence[float]) -> int | None:
        """
        The first shape that a box touches. Triangles are numbered after solids.
        """

    def bottom(self) -> float | None:
        """The lowest z of any shape."""

def make_collider(planes: Annotated[NDArray[numpy.float32], dict(shape=(None, 4), order='C', device='cpu', writable=False)], starts: Annotated[NDArray[numpy.int32], dict(shape=(None,), order='C', device='cpu', writable=False)], triangles: Annotated[NDArray[numpy.float32], dict(shape=(None, 3, 3), order='C', device='cpu', writable=False)]) -> Collider: ...

class TooComplexError(Exception):
    pass

def carve_boxes(brushes: Annotated[NDArray[numpy.float64], dict(shape=(None, 6), order='C', device='cpu', writable=False)], operations: Annotated[NDArray[numpy.int8], dict(shape=(None,), order='C', device='cpu', writable=False)], drawn: Annotated[NDArray[numpy.bool_], dict(shape=(None,), order='C', device='cpu', writable=False)], budget: int) -> tuple[Annotated[NDArray[numpy.float64], dict(writable=False)], Annotated[NDArray[numpy.int32], dict(writable=False)], Annotated[NDArray[numpy.int32], dict(writable=False)]]:
    """
    The boxes left, the brush of each, and what each brush did; see core/boxes/carve.hpp.
    """

def spaces_over_boxes(solids: Annotated[NDArray[numpy.float64], dict(shape=(None, 6), order='C', device='cpu', writable=False)], least: float, most: float) -> tuple[Annotated[NDArray[numpy.float64], dict(writable=False)], Annotated[NDArray[numpy.int32], dict(writable=False)]]:
    """
    The free boxes that stand on solids, and the solids under and over each, or -1.
    """

def overlapping_boxes(first: Annotated[NDArray[numpy.float64], dict(shape=(None, 6), order='C', device='cpu', writable=False)], second: Annotated[NDArray[numpy.float64], dict(shape=(None, 6), order='C', device='cpu', writable=False)], most: int) -> Annotated[NDArray[numpy.int32], dict(writable=False)]:
    """
    Pairs of indices of boxes that overlap, with at most `most` for each box of `first`.
    """
