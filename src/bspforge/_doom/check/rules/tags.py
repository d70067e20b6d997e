"""Specials whose tag finds nothing, or far too much."""

from collections import defaultdict
from collections.abc import Iterator

from bspforge._base.findings import Fault
from bspforge._doom.check.actions import Action, known_actions
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.specials import SECTOR_ACTIONS, LineSpecial
from bspforge._doom.map.tags import by_tag


def _names_sectors(subject: Subject, special: LineSpecial) -> bool:
    if special.tag != "sector" or special.way == "slide":  # Strife's sliding doors are lines
        return False
    # The later tables are outlines, in which only these actions surely take a sector's tag.
    is_outlined = special.port not in ("doom", "boom", "mbf", "heretic", "strife", "hexen")
    return not is_outlined or special.action in (*SECTOR_ACTIONS, "light")


def _without_tag(subject: Subject, action: Action, special: LineSpecial) -> str | None:
    """What a special does with tag 0; None if that is a way to use it."""
    if special.trigger == "always" or special.action == "teleport":
        return None
    if subject.level.has_hexen_specials:
        if special.action == "door" and action.owner == "linedef":
            return None
        if subject.target == "zdoom" and special.action != "light":  # it takes the sector behind
            return None if action.back >= 0 else "it does nothing"
    elif subject.target == "zdoom" and action.back >= 0 and special.action != "light":
        return "ports differ on what it does"
    elif subject.target not in ("vanilla", "limit-removing") and special.action != "light":
        return "it does nothing"
    return "it acts on every sector without one"


def _line_tags(subject: Subject) -> dict[int, list[int]]:
    level = subject.level
    tagged = defaultdict(list, {} if level.has_args else by_tag(level.linedefs))
    if level.has_hexen_specials:  # a special's first argument may name its own line
        for action, special in known_actions(subject):
            if special.tag == "line" and action.owner == "linedef":
                tagged[action.tag].append(action.record)
    return tagged


def _lacks_line(action: Action, special: LineSpecial, lines: dict[int, list[int]]) -> int:
    """The tag that it needs another line to have, if none has it; otherwise 0."""
    if special.args:
        tag = dict(zip(special.args, action.args, strict=False)).get("destination", 0)
    else:
        tag = action.tag if special.tag == "line" and special.action != "translucency" else 0
    return 0 if any(i != action.record for i in lines.get(tag, ())) else tag


def faults(subject: Subject) -> Iterator[Fault]:
    level = subject.level
    sectors, lines = by_tag(level.sectors), _line_tags(subject)
    ids = level.things.values("id") if level.has_hexen_specials else frozenset()
    for action, special in known_actions(subject):
        tag, lacking = action.tag, ""
        if _names_sectors(subject, special):
            if not tag and (result := _without_tag(subject, action, special)):
                yield action.fault("missing-tag", f"has no tag, so {result},")
            lacking = "sector" if tag and tag not in sectors else ""
        elif special.tag == "thing" and special.port == "hexen" and special.action != "teleport":
            # A script may make the thing.
            lacking = "thing" if tag and tag not in ids and not level.has_scripts else ""
        elif tag := _lacks_line(action, special, lines):
            lacking = "other line"
        if lacking:
            yield action.fault("unmatched-tag", f"does nothing: no {lacking} has its tag {tag},")
