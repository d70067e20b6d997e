"""Timing whole processes side by side, and counting what they built."""

import os
import shutil
import statistics
import struct
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mapkit import maps_in, read_wad

FORGE = [shutil.which("bspforge", path=Path(sys.executable).parent), "build"]


def peer_command(words: list[str], wad: Path, output: Path) -> tuple[str, list]:
    """A label, and the command with its {in} and {out} filled in."""
    files = {"{in}": wad, "{out}": output}
    flags = [word for word in words[1:] if word not in ("-o", *files)]
    return " ".join([Path(words[0]).name, *flags]), [files.get(word, word) for word in words]


@dataclass
class Run:
    label: str
    command: list
    output: Path | None = None
    times: list[float] = field(default_factory=list)
    peak_megabytes: float = 0
    worst_status: int = 0

    def once(self, limit: float = 600) -> None:
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        started = time.perf_counter()
        process = subprocess.Popen(self.command, **quiet)
        (timer := threading.Timer(limit, process.kill)).start()
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            self.peak_megabytes = max(self.peak_megabytes, megabytes)
        process.wait()
        timer.cancel()
        if time.perf_counter() - started >= limit:
            raise subprocess.TimeoutExpired(self.command, limit)
        if not 0 <= process.returncode <= self.worst_status:
            sys.exit(f"{self.label} failed: {' '.join(map(str, self.command))}")
        self.times.append(time.perf_counter() - started)

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


def race(runs: list[Run], rounds: int) -> None:
    """Take turns, so that a change in the machine's speed hits all alike."""
    for _ in range(rounds):
        for run in runs:
            run.once()


def _mean_depth(lumps: dict[str, bytes], segs: np.ndarray, vertices: np.ndarray) -> float:
    """Nodes visited to find the point 8 units in front of the middle of each side."""
    nodes = np.frombuffer(lumps["NODES"], "<i2").reshape(-1, 14).astype(int)
    lines = np.frombuffer(lumps["LINEDEFS"], "<u2").reshape(-1, 7)
    line, back = np.unique(segs[:, 3:5], axis=0).T
    a, b = vertices[lines[line, back]], vertices[lines[line, 1 - back]]
    points = (a + b) / 2 + 8 * (b - a)[:, ::-1] * [1, -1] / np.hypot(*(b - a).T)[:, None]
    at, steps = np.full(len(points), len(nodes) - 1), 0
    while (inner := np.flatnonzero(at >= 0)).size:
        x, y, dx, dy = nodes[at[inner], :4].T
        behind = dx * (points[inner, 1] - y) >= dy * (points[inner, 0] - x)
        at[inner] = nodes[at[inner], 12 + behind]
        steps += len(inner)
    return steps / len(points)


def _drifted(lumps: dict[str, bytes], segs: np.ndarray, vertices: np.ndarray) -> int:
    """Segs with an end more than half a unit off their linedef."""
    a, b = vertices[np.frombuffer(lumps["LINEDEFS"], "<u2").reshape(-1, 7)[segs[:, 3], :2].T]
    off = [np.linalg.det(np.stack([b - a, vertices[segs[:, k]] - a], 1)) for k in (0, 1)]
    return int((np.abs(off).max(0) > np.hypot(*(b - a).T) / 2 + 1e-6).sum())


def figures(path: Path) -> dict[str, float]:
    """Totals over a WAD of Doom-format maps; depth and reject are means."""
    rows = []
    for lumps in maps_in(read_wad(path)).values():
        segs = np.frombuffer(lumps["SEGS"], "<u2").reshape(-1, 6).astype(int)
        vertices = np.array(list(struct.iter_unpack("<2h", lumps["VERTEXES"])), float)
        sectors = len(lumps["SECTORS"]) // 26
        rows.append(
            {
                "splits": len(segs) - len(np.unique(segs[:, 3:5], axis=0)),
                "subsectors": len(lumps["SSECTORS"]) // 4,
                "mean depth": _mean_depth(lumps, segs, vertices),
                "drifted": _drifted(lumps, segs, vertices),
                "blockmap bytes": len(lumps["BLOCKMAP"]),
                "reject %": 100 * int.from_bytes(lumps["REJECT"]).bit_count() / sectors**2,
            }
        )
    means = ("mean depth", "reject %")
    return {k: (statistics.mean if k in means else sum)(row[k] for row in rows) for k in rows[0]}


def print_table(rows: list[dict]) -> None:
    """As Markdown, for the docs."""

    def cell(value) -> str:
        return value if isinstance(value, str) else f"{value:,.{2 * isinstance(value, float)}f}"

    print("| " + " | ".join(rows[0]) + " |\n|---" + "|--:" * (len(rows[0]) - 1) + "|")
    for row in rows:
        print("| " + " | ".join(map(cell, row.values())) + " |")
    print(flush=True)
