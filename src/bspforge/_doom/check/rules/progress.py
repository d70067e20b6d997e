"""Exits, keys and secrets that a single player cannot get to."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.subject import Subject, rounded
from bspforge._doom.games.things import EASY, HARD, MEDIUM
from bspforge._doom.progress.course import ALL_SKILLS, Course, Rules, can_be_followed
from bspforge._doom.progress.goals import Goal, Missed, missed_goals

_SKILL_NUMBERS = {EASY: (1, 2), MEDIUM: (3,), HARD: (4, 5)}


def rules_of(subject: Subject) -> Rules:
    return Rules(
        game=subject.game,
        ports=subject.ports,
        types=subject.thing_types,
        jumps=subject.target == "zdoom",
    )


def _in_skills(skills: int) -> str:
    if skills == ALL_SKILLS:
        return ""
    *others, last = (n for bit, numbers in _SKILL_NUMBERS.items() if skills & bit for n in numbers)
    return f" in skills {', '.join(map(str, others))} and {last}" if others else f" in skill {last}"


def _place(subject: Subject, goal: Goal) -> tuple[int, int] | None:
    if goal.owner == "thing":
        things = subject.level.things
        return things.get(goal.record, "x"), things.get(goal.record, "y")
    if goal.owner == "linedef":
        return rounded(subject.ends[goal.record].mean(0))
    middles = subject.ends[np.any(subject.sectors == goal.record, axis=1)].mean(1)
    return min(map(rounded, middles), default=None)


def _fault(subject: Subject, missed: Missed) -> Fault:
    goal, barrier = missed.goal, missed.barrier
    name = goal.kind
    if goal.kind == "key":
        name = subject.thing_types[subject.level.things.get(goal.record, "type")].name
    text = f"{barrier.text}; so{_in_skills(missed.skills)} the player cannot get to the {name}"
    records = {"linedefs": barrier.linedefs, "sectors": barrier.sectors, "things": ()}
    records[f"{goal.owner}s"] = tuple(dict.fromkeys([goal.record, *records[f"{goal.owner}s"]]))
    kind = f"unreachable-{goal.kind.split()[-1]}"
    return warning(kind, f"{text}, {goal.owner} {goal.record},", _place(subject, goal), **records)


def faults(subject: Subject) -> Iterator[Fault]:
    rules = rules_of(subject)
    if can_be_followed(subject.level, rules, bytes(subject.entry.data("TEXTMAP"))):
        for missed in missed_goals(Course(subject.level, rules)):
            yield _fault(subject, missed)
