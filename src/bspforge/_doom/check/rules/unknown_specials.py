"""Specials and scripts that the target does not have."""

from collections.abc import Callable, Iterator

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.actions import (
    actions,
    known_actions,
    sector_places,
    with_crashes,
)
from bspforge._doom.check.options import TARGETS
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import line_special, line_specials
from bspforge._doom.map.behavior import script_numbers
from bspforge._doom.map.udmf_keys import unread_key

# The table of each target that adds to Doom's specials.
_PORTS = {"boom": "boom", "mbf21": "mbf21", "zdoom": "id24"}
_PORTS_OWN = range(270, 512)  # where ZDoom, Legacy and Eternity extend Doom's format
_PHASED = range(21, 25)  # the sector specials that ZDoom adds there
_UNLISTED_NAMESPACES = "eternity", "vavoom", "edge-classic"  # the tables lack their specials


def _lack(subject: Subject, has_it: Callable[[str], object]) -> str | None:
    """Words on a number that `subject.ports` lack; None if the target has it after all."""
    if subject.level.has_hexen_specials:
        ports = {"zdoom": "zdoom"}
    else:  # only ZDoom brings Boom's specials to the other games
        ports = _PORTS if subject.game.name == "doom" else {"zdoom": _PORTS["zdoom"]}
    first = next((target for target, port in ports.items() if has_it(port)), None)
    if first is None:
        return "is unknown"
    is_later = TARGETS.index(first) > TARGETS.index(subject.target)
    return f"needs --target {first}" if is_later else None


def _line_specials(subject: Subject) -> Iterator[Fault]:
    builders = line_specials("others", "node builder")

    def lack(number: int) -> str | None:
        is_ports = number in _PORTS_OWN and subject.level.has_doom_specials
        return _lack(
            subject, lambda port: line_special(port, number) or (is_ports and port == "id24")
        )

    for action in actions(subject):
        if not action.special and action.number not in builders and (why := lack(action.number)):
            yield action.fault("unknown-special", f"does nothing: the special {why},")


def _sector_specials(subject: Subject) -> Iterator[tuple[Fault, int]]:
    def lack(number: int) -> str | None:
        if not number or sector_special(subject.ports[0], number):
            return None
        return _lack(
            subject,
            lambda port: sector_special(port, number) or (port == "id24" and number in _PHASED),
        )

    sectors = subject.level.sectors
    lacks = {n: why for n in sectors.values("special") if (why := lack(n))}
    places = sector_places(subject) if lacks else {}
    result = "the game exits when a player stands in it" if subject.for_vanilla else "it is ignored"
    for i, number in enumerate(sectors.column("special")):
        if number in lacks and i in places:
            text = f"sector {i} has special {number}, which {lacks[number]}; {result},"
            yield warning("unknown-sector-special", text, places[i], sectors=[i]), i


def _scripts(subject: Subject) -> Iterator[Fault]:
    level = subject.level
    if not level.has_hexen_specials or subject.project.resources.find("LOADACS"):
        return
    if (numbers := script_numbers(bytes(subject.entry.data("BEHAVIOR")))) is None:
        return
    for action, special in known_actions(subject):
        args = dict(zip(special.args, action.args, strict=False))
        # ZDoom's own specials are outlined without the argument that names another map.
        is_own = "script" in args and special.port == "hexen" and not args.get("map")
        is_missing = is_own and args["script"] not in numbers
        if is_missing and not unread_key(level.tables[action.owner], action.record, "arg0str"):
            text = f"names script {args['script']}, which BEHAVIOR lacks,"
            yield action.fault("unknown-script", text)


def faults(subject: Subject) -> Iterator[Fault]:
    level = subject.level
    is_known = level.has_doom_specials or level.has_hexen_specials
    if is_known and level.namespace not in _UNLISTED_NAMESPACES:
        yield from _line_specials(subject)
        yield from with_crashes(subject, _sector_specials(subject))
        yield from _scripts(subject)
