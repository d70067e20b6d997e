"""Exits, keys and secrets that a single player cannot get to."""

from collections.abc import Iterator

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.actions import place, sector_places
from bspforge._doom.check.deaths import has_custom_deaths
from bspforge._doom.check.subject import Subject, rounded
from bspforge._doom.games.things import EASY, HARD, MEDIUM
from bspforge._doom.progress.course import ALL_SKILLS, Course, Rules, can_be_followed
from bspforge._doom.progress.goals import Goal, Missed, missed_goals

_SKILL_NUMBERS = {EASY: (1, 2), MEDIUM: (3,), HARD: (4, 5)}

Places = dict[int, tuple[int, int]]


def rules_of(subject: Subject) -> Rules:
    return Rules(
        game=subject.game,
        ports=subject.ports,
        types=subject.thing_types,
        jumps=subject.target == "zdoom",
        modded=has_custom_deaths(subject),
        custom_code=subject.has_custom_code,
    )


def _in_skills(skills: int) -> str:
    if skills == ALL_SKILLS:
        return ""
    *others, last = (n for bit, numbers in _SKILL_NUMBERS.items() if skills & bit for n in numbers)
    return f" in skills {', '.join(map(str, others))} and {last}" if others else f" in skill {last}"


def _place(subject: Subject, goal: Goal, of_sectors: Places) -> tuple[int, int] | None:
    if goal.owner == "thing":
        return place(subject.level, goal.record)
    if goal.owner == "linedef":
        return rounded(subject.ends[goal.record].mean(0))
    return of_sectors.get(goal.record)


def _fault(subject: Subject, missed: Missed, at: tuple[int, int] | None) -> Fault:
    goal, barrier = missed.goal, missed.barrier
    name = goal.kind
    if goal.kind == "key":
        name = subject.thing_types[subject.level.things.get(goal.record, "type")].name
    text = f"{barrier.text}; so{_in_skills(missed.skills)} the player cannot get to the {name}"
    records = {"linedefs": barrier.linedefs, "sectors": barrier.sectors, "things": ()}
    records[f"{goal.owner}s"] = tuple(dict.fromkeys([goal.record, *records[f"{goal.owner}s"]]))
    kind = f"unreachable-{goal.kind.split()[-1]}"
    return warning(kind, f"{text}, {goal.owner} {goal.record},", at, **records)


def faults(subject: Subject) -> Iterator[Fault]:
    rules = rules_of(subject)
    if not can_be_followed(subject.level, rules, bytes(subject.entry.data("TEXTMAP"))):
        return
    missed = missed_goals(Course(subject.level, rules))
    places = sector_places(subject) if missed else {}
    for each in missed:
        yield _fault(subject, each, _place(subject, each.goal, places))
