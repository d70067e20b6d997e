"""The game's kinds once DEHACKED has changed Doom's things, and what of that they lack."""

from collections import defaultdict
from collections.abc import Iterator

from bspforge._base.record import changed
from bspforge._doom.games.frames import Frame
from bspforge._doom.games.slots import PLAYER_SLOT, Slot, built_in_slots, slot_numbers
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.dehacked import joined
from bspforge._doom.map.patched_things import PatchedThings
from bspforge._doom.play.cast_rules import Rule, cast, reachable
from bspforge._doom.play.code_pointers import HARMLESS
from bspforge._doom.play.patched_kinds import KindMaker

_MISSILES = {
    7: "tracer", 10: "mancubus ball", 17: "baron ball", 32: "imp ball", 33: "cacodemon ball",
    34: "rocket", 35: "plasma", 36: "BFG ball", 37: "arachnotron ball",
}  # fmt: skip
_LOST_SOUL = 19
_MARKERS = "destination", "spot"  # the engine finds these by their slots, whatever they look like
_LACKED_FLAGS = {
    "friend": "friendly monsters",
    "bounces": "things that bounce",
    "touchy": "things that die at a touch",
    "rip": "missiles that rip",
}
_WIDEST = 1024
_FASTEST = 256


def _radius(slot: Slot) -> int:
    """Never 0, since the game moves a thing in steps of its radius."""
    return max(1, min(slot.radius, _WIDEST))


def _reached(things: PatchedThings, index: int) -> Iterator[Frame]:
    for start in things.slot(index).starts.values():
        yield from things.sequence(start).values()


def _looks(things: PatchedThings, index: int) -> object:
    """All that KindMaker's choice of role and states depends on."""
    slot = things.slot(index)
    frames = [(things.sprite_of(f), changed(f, bright=False)) for f in _reached(things, index)]
    return slot.starts, frames, slot.flags & {"shootable", "special", "friend"}


class PatchedCast:
    """Doom's kinds stay as they are written unless the patch changes their things' frames.

    Attributes:
        unplayed: For a kind's key, the code pointers that the patch gave it to no effect.
        lacks: For a kind's key, what else it should do.
    """

    def __init__(self, things: PatchedThings) -> None:
        self._things, self._unpatched = things, PatchedThings(joined([]))
        rules = cast()
        self._plain: dict[str, Rule] = rules["kinds"]
        self._player: str = rules["player"]
        self._slots = {str(number): index for index, number in slot_numbers().items()}
        self._kinds: dict[str, Rule] = {}
        self.unplayed: dict[str, set[str]] = defaultdict(set)
        self.lacks: dict[str, set[str]] = defaultdict(set)
        self._made: dict[str, int] = {}  # the slot of each key that is made or waiting
        self._waiting: list[tuple[int, bool]] = []
        for index in _MISSILES:
            self._missile_key(index)
        self.key(PLAYER_SLOT)
        self._own = {self.key(i) for key, i in self._slots.items() if key in self._plain}

    def key(self, index: int) -> str:
        """That of a slot's kind: its type if a map can have it."""
        number = self._things.slot(index).number
        key = str(number) if self._things.placed.get(number) == index else f"thing {index}"
        return self._wanted(self._player if index == PLAYER_SLOT else key, index, flying=False)

    def _missile_key(self, index: int) -> str:
        return self._wanted(_MISSILES.get(index, f"missile {index}"), index, flying=True)

    def _wanted(self, key: str, index: int, *, flying: bool) -> str:
        if key not in self._made:
            self._made[key] = index
            self._waiting.append((index, flying))
        return key

    def _maker(self, index: int) -> KindMaker:
        return KindMaker(self._things, self._things.slot(index), self._plain, self._missile_key)

    def _looks_the_same(self, index: int) -> bool:
        return _looks(self._things, index) == _looks(self._unpatched, index)

    def _note_lacks(self, key: str, index: int, maker: KindMaker | None) -> None:
        flags = self._things.slot(index).flags
        self.lacks[key] |= {lack for flag, lack in _LACKED_FLAGS.items() if flag in flags}
        if maker:
            done, frames = maker.played | HARMLESS, _reached(self._things, index)
            self.unplayed[key] = {frame.pointer for frame in frames if frame.action not in done}
            if maker.mixes_attacks:
                self.lacks[key].add("monsters' second attacks")

    def actions(self, index: int) -> set[str]:
        """The code pointers in a slot's frames."""
        return {frame.action for frame in _reached(self._things, index)}

    def _add_ending(self, key: str, maker: KindMaker) -> str:
        name = f"end of {key}"
        self._kinds[name] = maker.ending() | {"name": name}
        return name

    def _add_missile(self, index: int) -> None:
        key, slot, maker = self._missile_key(index), self._things.slot(index), None
        if key in self._plain and self._looks_the_same(index):
            kind = self._plain[key]
            self._kinds[kind["becomes"]] = self._plain[kind["becomes"]]
        else:
            maker = self._maker(index)
            kind = maker.missile() | {"name": key, "becomes": self._add_ending(key, maker)}
        self._note_lacks(key, index, maker)
        self._kinds[key] = kind | {
            "radius": _radius(slot),
            "height": slot.height,
            "speed": min(slot.speed, _FASTEST),
            "damage": (slot.damage, 8),
        }

    def _shaped(self, key: str, index: int) -> Rule:
        """Its role, states and attacks."""
        old_key = self._player if index == PLAYER_SLOT else str(slot_numbers().get(index))
        plain, maker = self._plain.get(old_key, {}), None
        keeps_role = plain.get("role") in _MARKERS or (
            "brood" in plain and "brainspit" in self.actions(index)
        )
        if plain and (keeps_role or self._looks_the_same(index)):
            kind = plain
            if end := kind.get("becomes"):
                self._kinds[end] = self._plain[end]
        else:
            maker = self._maker(index)
            kind = maker.player() if index == PLAYER_SLOT else maker.placed()
            if kind["role"] == "target" and maker.explodes:
                kind["becomes"] = self._add_ending(key, maker)
            known = thing_types("mbf").get(slot_numbers().get(index, 0))
            kind["name"] = known.name if known else plain.get("name", f"thing {index}")
            if kind["role"] == plain.get("role") != "pickup":
                kept = "colour", "blastproof", "unprovoking"
                kind |= {field: plain[field] for field in kept if field in plain}
        self._note_lacks(key, index, maker)
        return dict(kind)

    def _with_numbers(self, kind: Rule, index: int) -> Rule:
        slot, flags = self._things.slot(index), self._things.slot(index).flags
        vanishes = not self._things.lasting(slot.starts["spawn"]) and kind["role"] == "decoration"
        kind |= {
            "radius": _radius(slot),
            "height": slot.height,
            "solid": "solid" in flags and "noblockmap" not in flags and not vanishes,
            "hanging": "spawnceiling" in flags,
            "floats": not flags.isdisjoint({"nogravity", "float"}),
            "shadow": "shadow" in flags,
            "stride": min(slot.speed, _FASTEST),
        }
        if "nosector" in flags:
            kind["sprite"] = None
        if kind["role"] in ("monster", "target", "player"):
            kind["mass"] = max(1, slot.mass)
            kind["pain_chance"] = slot.pain_chance if slot.starts["pain"] else 0
            kind["health"] = max(1, slot.health)
            kind["uncounted"] = "countkill" not in flags
            if "mbf21 bits" in self._things.patch.things.get(index, ()):
                kind["blastproof"] = not flags.isdisjoint({"boss", "noradiusdmg"})
                kind["unprovoking"] = "dmgignored" in flags
        if index == PLAYER_SLOT:  # the engine takes a player's health from elsewhere
            kind["health"] = self._plain[self._player]["health"]
        if "charge" in kind.get("attack", ()):
            kind["attack"] = kind["attack"] | {"damage": (slot.damage, 8)}
        return kind

    def _add_placed(self, index: int) -> None:
        """The kinds that it names may have new keys."""
        key, slot = self.key(index), self._things.slot(index)
        kind = self._shaped(key, index)
        if slot != built_in_slots().get(index) or "radius" not in kind:
            kind = self._with_numbers(kind, index)
        kind.pop("drops", None)
        if slot.drops > PLAYER_SLOT:
            kind["drops"] = self.key(slot.drops)
        if "brood" in kind:
            kind["brood"] = [self.key(self._slots[each]) for each in kind["brood"]]
        for field in "attack", "last_act":
            if "summons" in kind.get(field, ()):
                kind[field] = kind[field] | {"summons": self.key(_LOST_SOUL)}
        self._kinds[key] = kind

    def kinds(self, types: set[int]) -> dict[str, Rule]:
        """Doom's own, and all that a map with these types of thing can come to have."""
        keys = {self.key(self._things.placed[n]) for n in types & self._things.placed.keys()}
        while self._waiting:
            index, flying = self._waiting.pop()
            (self._add_missile if flying else self._add_placed)(index)
        wanted = reachable(self._kinds, {*keys, *self._own, *_MISSILES.values()})
        return {key: self._kinds[key] for key in sorted(wanted)}

    def slot_of(self, key: str) -> int | None:
        """None for an effect."""
        return self._made.get(key)
