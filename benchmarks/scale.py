"""bspforge beside ZDBSP on large generated maps, in one run, with the limits that it must keep."""

import argparse
import json
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import large_maps
import mapkit
from measure import FORGE, Run, print_table, race

CACHE = Path(__file__).resolve().parent.parent / "build" / "large-maps"
PATIENCE = 300  # seconds for one build


@dataclass
class Build(Run):
    """GNU time reads the peak memory: that of our own child would be at least this process's."""

    node_times: list[float] = field(default_factory=list)

    def once(self, limit: float = PATIENCE) -> None:
        command = ["time", "-f", "%M", "timeout", str(limit), *map(str, self.command)]
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        self.times.append(time.perf_counter() - started)
        if done.returncode:
            why = (
                f"it took over {limit} s" if self.times[-1] >= limit else done.stderr or done.stdout
            )
            sys.exit(f"{self.label} failed: {' '.join(map(str, self.command))}\n{why[-500:]}")
        self.peak_megabytes = max(self.peak_megabytes, int(done.stderr.split()[-1]) * 1024 / 1e6)
        if "--json" in self.command:
            self.node_times.append(json.loads(done.stdout)["maps"][0]["seconds"]["nodes"])

    @property
    def seconds(self) -> float:
        return min(self.times)


def ours(wad: Path, output: Path, *flags: str) -> Build:
    return Build("bspforge", [*FORGE, wad, "-o", output, "--json", *flags], output)


def peer(wad: Path, output: Path) -> Build:
    return Build("ZDBSP", ["zdbsp", "-R", "-X", "-o", output, wad], output)


def generated(kind: str, lines: int, *flags: str) -> Path:
    """The map, kept under build/ until its generator changes."""
    source = b"".join(Path(module.__file__).read_bytes() for module in (large_maps, mapkit))
    name = "".join([f"{kind}-{lines}", *flags]).replace("--", "-")
    path = CACHE / f"{name}-{zlib.crc32(source):08x}.wad"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        command = [sys.executable, large_maps.__file__, kind, str(lines), draft, *flags]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            sys.exit(1)
        draft.replace(path)
    return path


def read_tree(lumps: dict[str, bytes]) -> tuple[list[tuple], list[tuple]]:
    """Each seg's linedef and side, and each node's children, from XNOD, DeePBSP or vanilla."""
    segs, nodes, layouts = lumps["SEGS"], lumps["NODES"], ("<6x2H2x", "<24x2H")
    if nodes.startswith(b"XNOD"):
        at, tables = 8, []
        for size in (8, 4, 11, 32):  # new vertices, subsectors, segs, nodes
            end = at + 4 + size * struct.unpack_from("<I", nodes, at)[0]
            tables.append(nodes[at + 4 : end])
            at = end
        segs, nodes, layouts = *tables[2:], ("<8xHB", "<24x2I")
    elif nodes.startswith(b"xNd4"):
        nodes, layouts = nodes[8:], ("<10x2H2x", "<24x2I")
    return list(struct.iter_unpack(layouts[0], segs)), list(struct.iter_unpack(layouts[1], nodes))


def splits_and_depth(path: Path) -> tuple[int, int]:
    (lumps,) = mapkit.maps_in(mapkit.read_wad(path)).values()
    segs, nodes = read_tree(lumps)
    depth, level = 0, [len(nodes) - 1]
    while level:  # a subsector's flag puts its number past every node's
        level = [child for node in level for child in nodes[node] if child < len(nodes)]
        depth += 1
    return len(segs) - len(set(segs)), depth


def row(kind: str, figure: str, mine: float, theirs: float | None, limit="", met=None) -> dict:
    return {
        "map": kind,
        "figure": figure,
        "bspforge": mine,
        "ZDBSP": "" if theirs is None else theirs,
        "ratio": mine / theirs if theirs else "",
        "limit": limit,
        "met": {None: "", True: "yes", False: "NO"}[met],
    }


def at_size(kind: str, lines: int, folder: Path, rounds: int) -> list[dict]:
    wad = generated(kind, lines)
    forge = ours(wad, folder / "forge.wad", "--reject", "zero", "--big-blockmap")
    zdbsp = peer(wad, folder / "zdbsp.wad")
    exact = ours(wad, folder / "exact.wad", "--reject", "exact", "--big-blockmap")
    race([forge, zdbsp, exact], rounds)
    splits, depths = zip(*(splits_and_depth(run.output) for run in (forge, zdbsp)), strict=True)
    times, megabytes = (forge.seconds, zdbsp.seconds), round(exact.peak_megabytes)
    return [
        row(kind, "nodes and blockmap, s", *times, "ratio 1", times[0] <= times[1]),
        row(kind, "splits", *splits, "ratio under 1", splits[0] < splits[1]),
        row(kind, "tree depth", *depths),
        row(kind, "with exact reject, s", exact.seconds, None, "30", exact.seconds <= 30),
        row(kind, "with exact reject, MB", megabytes, None, "1,000", megabytes <= 1000),
    ]


def growth(kind: str, sizes: list[int], turn: float, folder: Path, rounds: int) -> list[dict]:
    wads = [generated(kind, lines, "--udmf", f"--turn={turn:g}") for lines in sizes]
    forge = [ours(wad, folder / "forge.wad", "--reject", "zero") for wad in wads]
    zdbsp = [peer(wad, folder / "zdbsp.wad") for wad in wads]
    race(forge + zdbsp, rounds)
    nodes = min(forge[1].node_times) / min(forge[0].node_times)
    wall = [large.seconds / small.seconds for small, large in (forge, zdbsp)]
    memory = [large.peak_megabytes / small.peak_megabytes for small, large in (forge, zdbsp)]
    return [
        row(kind, "growth of node time", nodes, None, "15", nodes <= 15),
        row(kind, "growth of wall time", *wall),
        row(kind, "growth of peak memory", *memory, "12", memory[0] <= 12),
        row(kind, "the larger, s", forge[1].seconds, zdbsp[1].seconds),
        row(kind, "the larger, MB", round(forge[1].peak_megabytes), round(zdbsp[1].peak_megabytes)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--kinds", nargs="+", choices=large_maps.KINDS, default=list(large_maps.KINDS))
    add("--only", choices=("binary", "udmf"), help="print one of the two tables")
    add("--rounds", type=int, default=3, help="the best time of this many counts")
    add("--lines", type=int, default=65_000, help="of the binary maps; the limits suit the default")
    add("--udmf-lines", type=int, default=200_000, help="of the larger map; the other has a tenth")
    add("--turn", type=float, default=0, metavar="DEGREES", help="makes the UDMF maps fractional")
    given = parser.parse_args()
    if not shutil.which("zdbsp") or not shutil.which("time"):
        sys.exit("This needs zdbsp and GNU time. On Debian: apt-get install zdbsp time freedoom")
    with tempfile.TemporaryDirectory() as folder:
        common = Path(folder), given.rounds
        if given.only != "udmf":
            print(f"Binary maps of {given.lines:,} linedefs:\n", flush=True)
            print_table([r for kind in given.kinds for r in at_size(kind, given.lines, *common)])
        if given.only != "binary":
            sizes = [given.udmf_lines // 10, given.udmf_lines]
            print(f"UDMF maps, from {sizes[0]:,} to {sizes[1]:,} linedefs:\n", flush=True)
            print_table([r for k in given.kinds for r in growth(k, sizes, given.turn, *common)])


if __name__ == "__main__":
    main()
