"""The things that a game has in a target, once a project has changed them."""

from collections.abc import Mapping

from bspforge._base.record import changed
from bspforge._doom.games.slots import PLAYER_SLOT, slot_numbers
from bspforge._doom.games.things import ThingType, thing_types
from bspforge._doom.map.actors import Actors
from bspforge._doom.map.dehacked import FLAGS, Patch

_PLAYER_ROLES = "player start", "deathmatch start"
_DOOM_PORTS = {"boom": "boom", "mbf21": "mbf21", "zdoom": "mbf21"}


def _target_things(game: str, target: str) -> dict[int, ThingType]:
    added: dict[int, ThingType] = {}
    if target == "zdoom":
        zdoom = thing_types("zdoom").items()
        added |= {n: t for n, t in zdoom if t.port == "zdoom" or t.role in ("map spot", "sound")}
        added |= thing_types("others")
    elif target != "vanilla":
        added |= thing_types("others", "music")
    return added | dict(thing_types(_DOOM_PORTS.get(target, game) if game == "doom" else game))


def _resized(thing: ThingType, fields: Mapping[str, int]) -> ThingType:
    sizes = {"radius": fields.get("width"), "height": fields.get("height")}
    return changed(thing, **{name: max(0, n >> 16) for name, n in sizes.items() if n is not None})


def _patched(thing: ThingType, fields: Mapping[str, int]) -> ThingType:
    thing = changed(_resized(thing, fields), patched=True)
    hunts = thing.monster
    if "bits" in fields:
        has = {name: bool(fields["bits"] & bit) for name, bit in FLAGS.items()}
        thing = changed(
            thing,
            solid=has["solid"] and not has["noblockmap"],
            shootable=has["shootable"],
            hanging=has["spawnceiling"],
        )
        hunts = has["shootable"] and (hunts or has["countkill"]) and not has["noclip"]
    stride = fields.get("speed", thing.stride)
    if hunts and stride > 0 and fields.get("first moving frame", thing.monster):
        return changed(thing, role="monster", stride=stride, key="")
    if thing.monster:
        still = "target" if thing.shootable else "obstacle" if thing.solid else "decoration"
        return changed(thing, role=still, stride=0)
    return thing


def _with_patch(types: dict[int, ThingType], patch: Patch, target: str) -> dict[int, ThingType]:
    numbers = {slot: n for slot, n in slot_numbers().items() if n in types}
    slotted = set(numbers.values())
    result = {n: thing for n, thing in types.items() if n not in slotted}
    # Of two slots with one number, vanilla finds the first and Boom the last.
    for slot in sorted({*numbers, *patch.things}, reverse=target not in _DOOM_PORTS):
        thing = types[numbers[slot]] if slot in numbers else ThingType(number=-1, name="")
        if (fields := patch.things.get(slot)) is not None:
            number = fields.get("id #", thing.number)
            name = f"patched {thing.name}" if thing.name else f"DEHACKED's thing {slot}"
            thing = changed(_patched(thing, fields), number=number, name=name)
        if thing.number > 0 and not (thing.number in types and types[thing.number].unspawned):
            result[thing.number] = thing
    player = patch.things.get(PLAYER_SLOT, {})
    return result | {n: _resized(t, player) for n, t in types.items() if t.role in _PLAYER_ROLES}


def _sizeless(number: int) -> ThingType:
    return ThingType(number=number, name=f"type {number}", patched=True)


def project_things(game: str, target: str, patch: Patch, actors: Actors) -> dict[int, ThingType]:
    types = _target_things(game, target)
    if game == "doom":
        types = _with_patch(types, patch, target)
    else:  # their slots differ from one version to the next, so only new numbers are taken
        numbers = (fields.get("id #", 0) for fields in patch.things.values())
        types |= {n: _sizeless(n) for n in numbers if n > 0}
    if actors.replaces:
        bodies = (t for t in types.values() if t.solid and not t.unspawned)
        types |= {t.number: changed(t, radius=0, height=0, patched=True) for t in bodies}
    return types | {n: _sizeless(n) for n in actors.numbers}
