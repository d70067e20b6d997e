"""The C++ core (core/module.cpp). Columns are as lumps store them; results are rows of int32."""

from array import array
from typing import final

class UnbuildableError(Exception): ...

def has_avx2() -> bool: ...
def is_symmetric(bits: bytes | memoryview, size: int) -> bool: ...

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
    see_through: bytes,
    sector: array[int],
    sector_count: int,
) -> Map: ...

@final
class Strategy: ...

FAST: Strategy
NORMAL: Strategy

@final
class Recipe:
    strategy: Strategy
    west_tries: int
    reject: bool

@final
class Built:
    vertices: bytes
    segs: bytes
    subsectors: bytes
    nodes: bytes
    blockmap: bytes
    reject: bytes
    faults: bytes
    fault_counts: list[int]
    nodes_seconds: float
    blockmap_seconds: float
    reject_seconds: float

@final
class Job:
    def wait(self, seconds: float) -> bool: ...
    def progress(self) -> float: ...
    def result(self) -> Built: ...

@final
class Pool:
    def __init__(self, threads: int) -> None: ...
    def start(self, map: Map, recipe: Recipe, avx2: bool) -> Job: ...
    def close(self) -> None: ...
