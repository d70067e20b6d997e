"""More special lines in one place than vanilla can touch or press at once."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault, warning
from bspforge._base.record import changed
from bspforge._doom.check.actions import Action, actions
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.things import PLAYER_RADIUS
from bspforge._doom.map.model import IMPASSABLE

_MOST_TOUCHED = 8  # MAXSPECIALCROSS
_MOST_BUTTONS = 16  # MAXBUTTONS
_VOLLEY = 512  # the side of a square in which one shotgun blast may pass all lines
_STEPS = 4  # squares are tried at this many offsets along each axis


def _crowds(subject: Subject, lines: list[Action], side: int, most: int) -> Iterator[list[Action]]:
    """Groups of over `most` lines that have an end or their middle in one square, largest first."""
    if len(lines) <= most:
        return
    ends = subject.ends[[line.record for line in lines]]
    cells = np.concatenate([ends, ends.mean(1, keepdims=True)], 1) // (side / _STEPS)
    squares = cells.astype(np.int64)[:, :, None] - np.array(list(np.ndindex(_STEPS, _STEPS)))
    keys = (squares @ (1 << 20, 1)).reshape(len(lines), -1)
    pairs = np.unique(keys * len(lines) + np.arange(len(lines))[:, None])
    keys, members = np.divmod(pairs, len(lines))
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    told = np.zeros(len(lines), bool)
    for i in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > most)]:
        group = members[firsts[i] : firsts[i] + counts[i]]
        if not told[group].any():
            told[group] = True
            yield [lines[n] for n in group]


def _fault(kind: str, group: list[Action], text: str) -> Fault:
    text = f"linedef {group[0].record} and {len(group) - 1:,} more {text},"
    fault = warning(kind, text, min(line.at for line in group), linedefs=[n.record for n in group])
    return changed(fault, amount=len(group))


def _is_button(subject: Subject, line: Action) -> bool:
    level = subject.level
    if not (line.special and line.special.again and "shoot" in line.triggers) or line.front < 0:
        return False
    side = level.linedefs.get(line.record, "front")
    textures = (level.sidedefs.get_bytes(side, part) for part in ("upper", "middle", "lower"))
    return any(name.upper().startswith((b"SW1", b"SW2")) for name in textures)


def faults(subject: Subject) -> Iterator[Fault]:
    if not subject.for_vanilla:
        return
    lines = [action for action in actions(subject) if action.owner == "linedef"]
    blocks = subject.level.flagged(IMPASSABLE)
    passable = [line for line in lines if line.back >= 0 and not blocks[line.record]]
    for group in _crowds(subject, passable, 2 * PLAYER_RADIUS, _MOST_TOUCHED):
        text = (
            f"have specials and can be touched at once; past {_MOST_TOUCHED}, collisions go wrong"
        )
        yield _fault("spechit-overflow", group, text)
    buttons = [line for line in lines if _is_button(subject, line)]
    for group in _crowds(subject, buttons, _VOLLEY, _MOST_BUTTONS):
        text = f"are buttons; the game exits if over {_MOST_BUTTONS} are shot within a second"
        yield _fault("buttons-overflow", group, text)
