"""Polyobjects whose lines, anchor and start spot do not fit together."""

from collections import defaultdict
from collections.abc import Iterator

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.actions import Action, known_actions, place
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.things import thing_types

_KIND = "broken-polyobject"


def _placing_things(subject: Subject) -> dict[str, dict[int, list[int]]]:
    """The anchors and the start spots of each polyobject, whose number is their angle."""
    names = {"polyobject anchor": "anchor", "polyobject spot": "start spot"}
    types = thing_types("zdoom", *names)
    level, ports = subject.level, ("zdoom", subject.game.name)  # Hexen's spots are Doom's monsters
    placing: dict[str, dict[int, list[int]]] = {name: {} for name in names.values()}
    for i, kind in enumerate(level.things.column("type")):
        if kind in types and types[kind].port in ports:
            placing[names[types[kind].role]].setdefault(level.things.get(i, "angle"), []).append(i)
    return placing


def _things(
    subject: Subject, placing: dict[str, dict[int, list[int]]], drawn: set[int]
) -> Iterator[Fault]:
    anchors, spots = placing["anchor"], placing["start spot"]
    for number in sorted(anchors.keys() | spots.keys()):
        counts = {name: len(things.get(number, ())) for name, things in placing.items()}
        wrong = [f"{n} {name}s" if n else f"no {name}" for name, n in counts.items() if n != 1]
        if wrong := wrong + ["no lines"] * (number not in drawn):
            things = anchors.get(number, []) + spots.get(number, [])
            at = min(place(subject.level, i) for i in things)
            text = f"polyobject {number} has {' and '.join(wrong)},"
            yield warning(_KIND, text, at, things=things)


def faults(subject: Subject) -> Iterator[Fault]:
    if not subject.level.has_hexen_specials:
        return
    placing = _placing_things(subject)
    placed = placing["anchor"].keys() | placing["start spot"].keys()
    outlines: dict[int, list[Action]] = defaultdict(list)
    for action, special in known_actions(subject):
        if special.tag != "polyobject" or (action.owner == "thing" and special.trigger == "always"):
            continue
        args = dict(zip(special.args, action.args, strict=False))
        mirror = args.get("mirror")
        if action.tag not in placed:
            yield action.fault(
                _KIND, f"names polyobject {action.tag}, which no anchor and start spot place,"
            )
        elif mirror and (mirror == action.tag or mirror not in placed):
            yield action.fault(
                _KIND, f"names {mirror} as its mirror, which is no other polyobject,"
            )
        elif args.get("order") == 0:
            yield action.fault(_KIND, f"has no place in the order of polyobject {action.tag},")
        elif special.action == "polyobject start" and outlines.get(action.tag):
            yield action.fault(_KIND, f"starts polyobject {action.tag} a second time,")
        if special.action != "polyobject":
            outlines[action.tag] += [action] * (special.action == "polyobject start")
    yield from _things(subject, placing, set(outlines))
