"""A map that never ends, and bosses whose death or attack lacks what it needs."""

from collections.abc import Iterator

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.actions import actions, place, sector_places
from bspforge._doom.check.deaths import has_custom_deaths
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.bosses import BOSS_DEATHS, boss_deaths
from bspforge._doom.games.things import DEATHMATCH_START, PLAYER_STARTS
from bspforge._doom.map.exits import find_exits
from bspforge._doom.map.tags import by_tag

_BOSS_TAG = 666


def _is_for_deathmatch(subject: Subject) -> bool:
    """Most such maps have a start for player 1 too, so that they can be looked at alone."""
    present = subject.level.thing_types()
    has_monsters = any(subject.thing_types[n].monster for n in present & subject.thing_types.keys())
    return PLAYER_STARTS[0] not in present or (DEATHMATCH_START in present and not has_monsters)


def _boss_tags(subject: Subject) -> Iterator[Fault]:
    level, game = subject.level, subject.game.name
    tagged, types = by_tag(level.sectors), level.things.column("type")
    deaths = [each for each in boss_deaths(game, level.name) if each.thing in types]
    for death in deaths:
        # Elsewhere than in a boss's own map, it may be just another monster.
        if death.map and death.tag == _BOSS_TAG and death.tag not in tagged:
            bosses = [i for i, kind in enumerate(types) if kind == death.thing]
            text = f"no sector has tag {death.tag}, so the death of the bosses opens nothing,"
            yield warning("boss-tag", text, min(place(level, i) for i in bosses), things=bosses)
    tags = {each.tag for each in BOSS_DEATHS if each.game == game and each.map and each.tag}
    idle = (tags & tagged.keys()) - {each.tag for each in deaths}
    if idle and not level.has_scripts:
        places = sector_places(subject)
        for tag in sorted(idle - {action.tag for action in actions(subject)}):
            at = min((places[i] for i in tagged[tag] if i in places), default=None)
            text = f"sector {tagged[tag][0]} has tag {tag}, but no boss moves it in {level.name},"
            yield warning("boss-tag", text, at, sectors=tagged[tag])


def faults(subject: Subject) -> Iterator[Fault]:
    if _is_for_deathmatch(subject):
        return
    modded = has_custom_deaths(subject)
    exits = find_exits(subject.level, subject.game.name, subject.ports, modded=modded)
    if not (exits.linedefs or exits.sectors or exits.things or exits.uncertain):
        yield warning("no-exit", "no line, sector or boss ends the map")
    if not modded:
        yield from _boss_tags(subject)
