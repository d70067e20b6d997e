"""Marking the walls that the reject cannot rely on."""

from bspforge._doom.build.effects.tags import TAG_NO_COLLISION
from bspforge._doom.map.polyobjects import moving_linedefs
from bspforge._doom.map.prepared import MOVES, NO_COLLISION, SEE_THROUGH, PreparedMap


def mark_doubtful_walls(prepared: PreparedMap) -> None:
    level = prepared.level
    prepared.mark(moving_linedefs(level), MOVES)
    # Heretic, Doom 1.2, Eternity and GZDoom find what blocks sight through the blockmap. A pruned
    # or merged line does not count: a shut sector or another line blocks in its place.
    if level.has_doom_specials and TAG_NO_COLLISION in level.linedefs.values("tag"):
        backs = level.linedefs.column("back")
        walls = (
            i
            for i, tag in enumerate(level.tags())
            if tag == TAG_NO_COLLISION and backs[i] == level.no_sidedef
        )
        prepared.mark([i for i in walls if prepared.traits[i] & NO_COLLISION], SEE_THROUGH)
