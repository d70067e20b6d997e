"""Writes examples/Cistern: its World.ozone, and the art that goes with it.

python3 tools/run.py python tools/make_sample_world.py
"""

from pathlib import Path

import bspforge
from sample_world_art import cypress, pictures

FOLDER = Path(__file__).resolve().parent.parent / "examples" / "Cistern"
PAVING, WALL, COLUMN, TIMBER = 1, 2, 3, 4
TILE = 4  # units to a repeat of a texture


def block(world, xs, ys, zs, slot):
    """A box between limits, whose texture has one size on every face."""
    (x, y, z), (wide, deep, high) = zip(
        *(((low + high) / 2, high - low) for low, high in (xs, ys, zs)), strict=True
    )
    box = world.add(f"add box {x:g} {y:g} {z:g} {wide:g} {high:g} {deep:g} 0 texSlot={slot}")
    usual = TILE * (8 if high < 1 else 16)
    for prefix, u, v in (
        ("", wide, high),
        ("facepy_", wide, deep),
        ("faceny_", wide, deep),
        ("facepx_", deep, high),
        ("facenx_", deep, high),
    ):
        for key, scale in (f"{prefix}uvScaleU", u / usual), (f"{prefix}uvScaleV", v / usual):
            if box[key] != round(scale, 4):
                box[key] = round(scale, 4)
    return box


def say(world, text):
    for line in text.split("\n"):
        world.add(" ".join(line.split()))


def court(world):
    say(world, "\n# The court is four slabs around the pool. Floors meet edge to edge.")
    for xs, ys in (
        ((-24, 24), (-24, -6)),
        ((-24, 24), (10, 36)),
        ((-24, -7), (-6, 10)),
        ((7, 24), (-6, 10)),
    ):
        block(world, xs, ys, (-5, 0), PAVING)
    say(world, "# Its walls.")
    for xs, ys in (
        ((-25, 25), (-25, -24)),
        ((-25, 25), (36, 37)),
        ((-25, -24), (-24, 36)),
        ((24, 25), (-24, 36)),
    ):
        block(world, xs, ys, (-5, 5), WALL)
    say(
        world,
        "\n# The pool, with steps that each rise by one. Water needs its flags and its values.",
    )
    block(world, (-7, 7), (-6, 10), (-6, -4), PAVING)
    for step in range(3):
        block(world, (-3, 3), (-6 + 2 * step, -4 + 2 * step), (-4, -1 - step), COLUMN)
    say(
        world,
        """\
        add box 0 2 -0.45 14 0.1 16 0 tex=oztex/water.png flags=268698752 alpha=0.7 panU=0.04 \
            uvScaleU=0.4 uvScaleV=0.4
        zone water -7 -6 -4 7 10 -0.4 1 20 70 110 0.2 0 20 120 200 255 1.5 name=cistern_pool \
            swim_up=6
        # The fall is a sheet without collision.
        add box 0 9.6 3.75 4 8.5 0.2 0 tex=oztex/water.png flags=268962944 alpha=0.75 panV=-0.9 \
            uvScaleU=0.2 uvScaleV=0.08
        ParticleEmitter mist 0 9.2 -0.2 40 1.4 1.6 40 0.8 2.2 220 235 255 200 220 255 -1 0.8 0 \
            0 1""",
    )


def hall(world):
    say(world, "\n# The hall. Its doorways are piers and lintels, since a sub would not show.")
    for xs in (-16, -12), (-6, 6), (12, 16):
        block(world, xs, (10, 12), (0, 6), WALL)
    block(world, (-16, 16), (10, 12), (6, 8), WALL)
    for xs in (-16, -14), (14, 16):
        block(world, xs, (12, 30), (0, 8), WALL)
    block(world, (-16, 16), (30, 32), (0, 8), WALL)
    roof = block(world, (-16, 16), (10, 32), (8, 9), PAVING)
    roof["faceny_texSlot"] = TIMBER
    say(
        world,
        """\
        # A sky portal makes a skylight in the solid roof.
        add box 0 22 7.95 8 0.1 8 0 flags=268468224
        add cyl 0 22 1 2.5 2.5 1 12 0 texSlot=3
        add sph 0 22 1.5 1.2 12 flags=16384 glow=(0.01,0.06,0.1) tex=oztex/water.png
        light spot 0 22 7.5 0 22 0 170 200 255 5 20 0.85 0.6
        light point 0 18 3 60 170 255 1.2 14 effect=1
        zone reverb -14 12 0 14 30 8 name=cistern_hall
        # Alpha in its image makes a grille.
        add box 9 11 3 6 6 0.2 0 tex=oztex/grille.png flags=1088 cutoff=0.5 uvScaleU=0.25 \
            uvScaleV=0.25
        # A ladder to the roof.
        add box 16.1 20 4.5 0.2 9 2 0 tex=oztex/grille.png flags=64 cutoff=0.5 uvScaleU=0.037 \
            uvScaleV=0.3
        zone ladder 16 19 0 17 21 9.5 name=cistern_ladder ladder_speed=5""",
    )


def furniture(world):
    say(
        world,
        "\n# Braziers. A cylinder's z is its top, and `brazier.ozls` makes the lights flicker.",
    )
    for x, y in (-10, -8), (10, -8), (-14, 7), (14, 7):
        say(
            world,
            f"""\
            add cyl {x} {y} 2.5 0.9 0.5 2.5 8 0 texSlot=3
            ParticleEmitter fire {x} {y} 2.7 70 0.8 2.5 12 1.3 0.2 255 200 90 255 60 10 \
                radius=0.25 dirY=0 dirZ=1
            light point {x} {y} 3.8 255 190 120 1.6 22 name=brazier""",
        )
    say(
        world,
        "\n# A mesh has no collision, so each tree has a proxy.\n"
        "WindZone -24 -24 0 24 36 12 1 0.3 0 0.6 1.5",
    )
    for x, y in (-20, -12), (20, -12), (-20, 2), (20, 2):
        say(
            world,
            f"Mesh.Static Models/cypress.obj {x} {y} 0 0 wind=1\n"
            f"add box {x} {y} 4.5 1 9 1 0 flags=16",
        )
    say(world, "\n# Far hills are backdrops.")
    for x, y, width, height in (
        (-90, 170, 220, 48),
        (60, 190, 260, 66),
        (190, 40, 200, 40),
        (-190, -30, 240, 52),
        (20, -200, 300, 44),
    ):
        shape = f"pyr {x} {y} {height - 6} {width} {width} {height}"
        world.add(f"add {shape} tex=oztex/hill.png flags=268435464")


def make_world():
    world = bspforge.World()
    say(
        world,
        """\
        # Cistern, bspforge's sample world.
        levelinfo 0 8 5 0 10 50 0 oztex/dusk.png
        zone sky -100 -100 -20 100 100 80 name=cistern_sky
        light directional -60 -70 45 255 190 150 0.45
        playerstart 0 -18 0 180""",
    )
    for part in court, hall, furniture:
        part(world)
    say(
        world,
        """
        pickup Medkit 0 2 -3 30
        pickup Key 0 28 10
        npc Walker -9 24 0
        PathNode west -9 24 0 next=east
        PathNode east 9 24 0 next=west loop
        emitter sound 0 9 1""",
    )
    return world


if __name__ == "__main__":
    for name, art in (pictures() | cypress()).items():
        (path := FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(art) if isinstance(art, str) else art.save(path, optimize=True)
    make_world().save(FOLDER / "World.ozone")
