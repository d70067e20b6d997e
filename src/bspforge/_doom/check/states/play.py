"""The states of a map as it is played: each move when it first can be made, and all in turn."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice

from bspforge._base.record import Record, changed
from bspforge._doom.check.states.triggers import Trigger, find_triggers
from bspforge._doom.check.states.walk import Paths, Walk
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.things import PLAYER_STARTS, thing_types
from bspforge._doom.map.motion import Changes, Layout, SectorState, stops

_MOST_SECTOR_STATES = 500_000  # a map's states times its sectors and triggers


class Step(Record):
    """A trigger that has acted, and the sectors that it changed."""

    trigger: Trigger
    sectors: frozenset[int]


class State(Record):
    """Attributes:
    steps: What leads to it, in order.
    changes: The sectors that differ from the start.
    doors: Those that the player can open for a while, as they then are.
    reached: The sectors in which the player can be.
    """

    steps: tuple[Step, ...]
    changes: Changes
    doors: Changes
    reached: Collection[int]


class _Moment(Record):
    """A state at rest, with what it takes to play on."""

    state: State
    walk: Walk
    visited: frozenset[int]


class _Player:
    def __init__(self, paths: Paths, anywhere: bool) -> None:
        self.paths, self.layout, self.anywhere = paths, paths.layout, anywhere

    def sectors(self, changes: Changes) -> list[SectorState]:
        now = self.layout.start.copy()
        for i, state in changes.items():
            now[i] = state
        return now

    def moment(
        self,
        steps: tuple[Step, ...],
        changes: Changes,
        places: Collection[int],
        visited: frozenset[int],
    ) -> _Moment:
        now, used = self.sectors(changes), frozenset(step.trigger.group for step in steps)
        walk = Walk(self.paths, now, range(len(now)) if self.anywhere else places, used, visited)
        state = State(steps=steps, changes=changes, doors=walk.doors, reached=walk.reached)
        return _Moment(state=state, walk=walk, visited=visited.union(walk.reached))

    def ends(self, state: State, trigger: Trigger) -> Iterator[tuple[tuple[Step, ...], Changes]]:
        for end in stops(trigger.move, self.layout, self.sectors(state.changes)):
            yield (*state.steps, Step(trigger=trigger, sectors=frozenset(end))), state.changes | end

    def after(self, before: _Moment, group: int) -> _Moment:
        trigger, place = before.walk.found[group]
        places = trigger.crossing or (place,)
        return self.moment(*next(self.ends(before.state, trigger)), places, before.visited)

    def play(self, start: int) -> Iterator[State]:
        """Makes each lasting move once, and goes back to an earlier moment at a dead end."""
        history = [self.moment((), {}, (start,), frozenset())]
        tried: set[int] = set()
        played: set[int] = set()
        while history:
            moment = history[-1]
            state, found = moment.state, moment.walk.found
            left = [g for g, (t, _) in found.items() if t.move.lasts and g not in played]
            chosen = min(left, key=lambda group: _urgency(found[group][0]), default=None)
            untried = [group for group in found if group not in tried and group != chosen]
            # A line across the middle of a sector may lie on the way to any of the others.
            sides = found[chosen][0].crossing if chosen is not None else None
            for group in () if sides and sides[0] == sides[1] else untried:
                tried.add(group)
                if group in left:
                    yield self.after(moment, group).state
                    continue
                for steps, changes in self.ends(state, found[group][0]):
                    doors = {i: s for i, s in state.doors.items() if i not in steps[-1].sectors}
                    yield changed(state, steps=steps, changes=changes, doors=doors)
            if chosen is None:
                history.pop()
                continue
            tried.add(chosen)
            played.add(chosen)
            history.append(self.after(moment, chosen))
            yield history[-1].state


def _urgency(trigger: Trigger) -> tuple[bool, bool]:
    """What shuts a way comes last. Of the rest, lines that are walked over are hardest to avoid."""
    return trigger.move.special.way == "close", not trigger.crossing


def _texture_heights(subject: Subject) -> dict[bytes, int]:
    """Vanilla takes a missing texture for the first one."""
    art = subject.project.art
    if not art or not art.textures:
        return {}
    textures = art.textures | {"-": art.textures[art.blank]}
    return {name.encode("latin-1"): texture.height for name, texture in textures.items()}


def play_states(subject: Subject, *, everywhere: bool = False) -> list[State]:
    """For a binary map. With `everywhere`, or without a start, the player can be in any sector."""
    level, game = subject.level, subject.game
    triggers = find_triggers(subject)
    if not triggers:
        return []
    keys: dict[str, set[int]] = defaultdict(set)
    for kind, thing in thing_types(game.name, "key").items():
        for _, sector in subject.things_of(kind) if thing.key else ():
            keys[thing.key.split()[0]].add(sector)
    paths = Paths(level, game, Layout(level, _texture_heights(subject)), triggers, keys)
    # All starts but the last are voodoo dolls.
    starts = [sector for _, sector in subject.things_of(PLAYER_STARTS[0])]
    states = _Player(paths, everywhere or not starts).play(starts[-1] if starts else 0)
    most = _MOST_SECTOR_STATES // (len(level.sectors) + len(triggers))
    return [state for state in islice(states, most) if state.changes]
