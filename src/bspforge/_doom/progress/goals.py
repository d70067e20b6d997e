"""The exits, keys and secrets that a player cannot get to."""

from collections.abc import Iterator
from typing import NamedTuple

from bspforge._doom.games.things import SKILLS
from bspforge._doom.map.exits import find_exits
from bspforge._doom.progress.barriers import Barrier, Barriers
from bspforge._doom.progress.course import ALL_SKILLS, Course, Thing
from bspforge._doom.progress.playthrough import Playthrough


class Goal(NamedTuple):
    """Attributes:
    kind: "exit", "secret exit", "key" or "secret".
    owner, record: "linedef", "sector" or "thing", and its number.
    """

    kind: str
    owner: str
    record: int


class Missed(NamedTuple):
    goal: Goal
    skills: int
    barrier: Barrier


def _exits(course: Course) -> list[Goal]:
    exits = find_exits(course.level, course.rules.game.name, course.ports)
    listed = set(exits.linedefs)
    secret = {each.linedef for each in course.triggers if each.special.secret}
    kills = {i: special.kills for i, special in course.specials.items() if "exit" in special.kills}
    lines = [each.linedef for each in course.triggers if each.linedef in listed]
    return [
        *(Goal("secret exit" if i in secret else "exit", "linedef", i) for i in lines),
        *(Goal(kills.get(i, "exit"), "sector", i) for i in exits.sectors),
        *(Goal("exit", "thing", i) for i in exits.things),
    ]


def _is_key(thing: Thing) -> bool:
    return bool(thing.type.key) and not thing.type.patched


def _goals(course: Course, things: list[Thing]) -> list[Goal]:
    present = {thing.number for thing in things}
    return [
        *(goal for goal in _exits(course) if goal.owner != "thing" or goal.record in present),
        *(Goal("key", "thing", thing.number) for thing in things if _is_key(thing)),
        *(Goal("secret", "sector", i) for i, special in course.specials.items() if special.secret),
    ]


def _unmet(
    course: Course, things: list[Thing], goals: list[Goal]
) -> tuple[Playthrough, list[Goal]]:
    """One exit or key of a kind is enough."""
    play = Playthrough(course, things)
    keys = {thing.number: thing.type.key for thing in course.things}

    def is_met(goal: Goal) -> bool:
        if goal.kind == "secret":
            return play.visits(goal.record)
        return keys[goal.record] in play.keys if goal.kind == "key" else goal.kind in play.ends

    pending = list(goals)

    def is_done() -> bool:
        while pending and is_met(pending[-1]):
            pending.pop()
        return not pending

    play.run(is_done)
    return play, [goal for goal in pending if not is_met(goal)]


def _explained(play: Playthrough, goals: list[Goal]) -> Iterator[tuple[Goal, Barrier]]:
    course, barriers = play.course, Barriers(play)
    lines = {trigger.linedef: trigger for trigger in course.triggers}
    places = {thing.number: thing.region for thing in course.things}
    exits: dict[str, tuple[Goal, Barrier]] = {}
    for goal in goals:
        if goal.owner == "linedef":
            barrier = barriers.before_line(lines[goal.record])
        elif goal.owner == "sector":
            barrier = barriers.before(course.regions.of_sector[goal.record])
        else:
            barrier = barriers.before([places[goal.record]])
        if "exit" not in goal.kind:
            yield goal, barrier
        elif course.rules.modded and not barrier.movable:
            continue  # no way there was meant, so a death may end the map instead
        elif goal.kind not in exits or (barrier.linedefs and not exits[goal.kind][1].linedefs):
            exits[goal.kind] = goal, barrier
    yield from exits.values()


def missed_goals(course: Course) -> list[Missed]:
    """One exit stands for all those of its kind."""
    starts = [thing for thing in course.things if thing.type.number == 1]
    if not starts or not course.regions.sectors[starts[-1].region]:
        return []
    # More things never hinder, so what can be done with those of every skill can be done in each.
    common = [thing for thing in course.things if thing.skills == ALL_SKILLS]
    every = [thing for thing in course.things if thing.skills]
    least, unmet = _unmet(course, common, _goals(course, every))
    if not unmet:
        return []
    # Mostly the skills differ only in monsters that make no difference.
    if all(thing.skills == ALL_SKILLS for thing in every if thing.type.key):
        most, still_unmet = _unmet(course, every, unmet)
        if still_unmet == unmet and most.player.reached == least.player.reached:
            return [Missed(goal, ALL_SKILLS, barrier) for goal, barrier in _explained(most, unmet)]
    found: dict[Goal, Missed] = {}
    for skill in SKILLS:
        things = [thing for thing in course.things if thing.skills & skill]
        play, unmet = _unmet(course, things, _goals(course, things))
        for goal, barrier in _explained(play, unmet) if unmet else ():
            earlier = found.get(goal, Missed(goal, 0, barrier))
            found[goal] = earlier._replace(skills=earlier.skills | skill)
    return list(found.values())
