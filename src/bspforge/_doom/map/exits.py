"""The ways in which a map can end."""

from bspforge._base.record import Record
from bspforge._doom.games.bosses import boss_deaths
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import line_meanings
from bspforge._doom.map.model import Map
from bspforge._doom.map.table import Table


class Exits(Record):
    """Attributes:
    linedefs: Those whose special ends the map, whether or not they can be triggered.
    sectors: Those that end it for a player who stands in them.
    things: Those whose death ends it, or whose own special does.
    uncertain: It may also end in a way that the map does not show, as by a script.
    """

    linedefs: tuple[int, ...]
    sectors: tuple[int, ...]
    things: tuple[int, ...]
    uncertain: bool


def _having(table: Table, field: str, values: set[int]) -> tuple[int, ...]:
    return tuple(i for i, value in enumerate(table.column(field)) if value in values)


def _ends_in_sector(number: int, ports: tuple[str, ...]) -> bool:
    specials = (sector_special(port, number) for port in ports if port != "others")
    return any(each.exit_below or "exit" in each.kills for each in specials if each)


def find_exits(level: Map, game: str, ports: tuple[str, ...], *, modded: bool = False) -> Exits:
    """`ports` are the tables of specials. In a `modded` map, any thing may end it."""
    tables = [level.linedefs, level.things] if level.has_hexen_specials else [level.linedefs]
    present = {n for table in tables for n in table.values("special")} - {0}
    actions = {n: {each.action for each in line_meanings(n, ports)} for n in present}
    ending = {n for n in present if actions[n] & {"exit", "finale"}}
    deadly = {n for n in level.sectors.values("special") if _ends_in_sector(n, ports)}
    bosses = {each.thing for each in boss_deaths(game, level.name) if not each.special}
    things = set(_having(level.things, "type", bosses))
    if level.has_hexen_specials:
        things.update(_having(level.things, "special", ending))
    is_open_ended = not {"zdoom", "others"}.isdisjoint(ports)  # their tables are incomplete
    return Exits(
        linedefs=_having(level.linedefs, "special", ending),
        sectors=_having(level.sectors, "special", deadly),
        things=tuple(sorted(things)),
        uncertain=modded
        or level.has_scripts
        or not (level.has_doom_specials or level.has_hexen_specials)
        or any("script" in found or (is_open_ended and not found) for found in actions.values()),
    )
