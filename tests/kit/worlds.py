"""Small OZONE worlds, their files, and random brushes with a judge of their own."""

import math
import struct
from pathlib import Path

import numpy as np
from PIL import Image

SAMPLE = Path(__file__).parents[2] / "examples" / "Cistern"
GROUND = "add box 0 0 -0.5 100 1 100 0\nplayerstart -40 -40 0 0\n"
TETRAHEDRON = "v 0 0 0\nv 4 0 0\nv 0 8 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def write_world(folder, text, files=None):
    """A file is text, bytes, an image, or a colour for one."""
    for name, content in ({"World.ozone": text} | (files or {})).items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, tuple):
            content = Image.new("RGBA"[: len(content)], (4, 4), content)
        if isinstance(content, Image.Image):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(Path(folder, "World.ozone"))


def package(files, magic=b"OZWN"):
    data, index = b"", b""
    for name, content in files.items():
        index += struct.pack("<128sQQQI", name.encode(), 28 + len(data), *[len(content)] * 2, 0)
        data += content
    return (
        struct.pack("<4sHHIII8x", magic, 1, 0, len(files), 28 + len(data), len(index))
        + data
        + index
    )


class Brush:
    """Knows its own points, sharing nothing with the product."""

    def __init__(self, rng, kinds=("box", "box", "cyl", "sph", "pyr"), turns=(0, 0, 90, 30, -55)):
        self.operator = rng.choice(["add"] * 6 + ["sub"] * 4 + ["intersect"])
        self.kind, large = rng.choice(kinds), 8 * (self.operator == "intersect")
        self.at = np.array([rng.randrange(-8, 9) / 2 for _ in "xyz"])
        self.sizes = [rng.randrange(2, 14) / 2 + large for _ in "abc"]
        self.rot = rng.choice(turns) * (self.kind in ("box", "cyl"))
        self.is_out = rng.random() < 0.1

    def __str__(self):
        a, b, c = self.sizes
        numbers = {
            "box": (a, c, b, self.rot),
            "cyl": (a / 2, b / 2, c, 6, self.rot),
            "sph": (a / 2, 4),
            "pyr": (a, b, c),
        }[self.kind]
        words = self.operator, self.kind, *self.at, *numbers, f"flags={self.is_out << 28}"
        return " ".join(map(str, words))

    def _rings(self):
        """It is the hull of level polygons: each one's height and corners."""
        a, b, c = self.sizes
        square = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (a / 2, b / 2)
        if self.kind == "box":
            return [(-c / 2, square), (c / 2, square)]
        if self.kind == "pyr":
            return [(-c, square), (0, square * 1e-9)]
        angles = np.linspace(0, 2 * math.pi, 6 if self.kind == "cyl" else 4, endpoint=False)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        if self.kind == "cyl":
            return [(-c, circle * b / 2), (0, circle * a / 2)]
        turns = np.linspace(0, math.pi, 5)
        return [(-a / 2 * math.cos(t), circle * max(a / 2 * math.sin(t), 1e-9)) for t in turns]

    def _turned(self, points, degrees):
        angle = math.radians(degrees)  # clockwise
        spun = (points[:, 0] + 1j * points[:, 1]) * np.exp(-1j * angle)
        return np.column_stack([spun.real, spun.imag])

    def holds(self, points):
        z, flat = points[:, 2] - self.at[2], self._turned(points - self.at, -self.rot)
        heights, rings = map(np.array, zip(*self._rings(), strict=True))
        inside = (heights[0] < z) & (z < heights[-1])
        for side in range(rings.shape[1]):
            edge = (rings[:, side] - rings[:, side - 1]).sum(0)
            normal = np.array([edge[1], -edge[0]])
            inside &= flat @ normal < np.interp(z, heights, rings[:, side] @ normal)
        return inside

    def box_holds(self, points):
        corners = np.array(
            [(*c, z) for z, ring in self._rings() for c in self._turned(ring, self.rot)]
        )
        local = points - self.at
        return ((corners.min(0) < local) & (local < corners.max(0))).all(1)


def solid_at(brushes, points, holds):
    solid = np.zeros(len(points), bool)
    for brush in (each for each in brushes if not each.is_out):
        inside = holds(brush, points)
        solid = {"add": solid | inside, "sub": solid & ~inside, "intersect": solid & inside}[
            brush.operator
        ]
    return solid


def mutated(rng, text):
    lines = [line.split(" ") for line in text.split("\n")]
    words = [word for line in lines for word in line]
    odd = [
        "#",
        "0",
        "-1",
        "1e6",
        "1e-9",
        "nan",
        '"',
        "=",
        "\t",
        "é",
        "sub",
        "intersect",
        "a=",
        "0#",
    ]
    for _ in range(rng.randrange(1, 40)):
        line = rng.choice(lines)
        at = rng.randrange(len(line) + 1)
        line[at : at + rng.randrange(2)] = [rng.choice(rng.choice([words, odd]))] * rng.randrange(2)
    return "\n".join(map(" ".join, lines))
