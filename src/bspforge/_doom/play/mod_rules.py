"""Putting what a mod's lumps say of one map into its document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from bspforge._base.errors import first_few, printable
from bspforge._doom.games.bosses import BOSS_DEATHS
from bspforge._doom.games.frames import built_in_frame
from bspforge._doom.games.slots import slot_numbers
from bspforge._doom.games.specials import line_special
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.mod import Mod
from bspforge._doom.map.umapinfo import BossAction
from bspforge._doom.play import special_rules
from bspforge._doom.play.cast_rules import DEEDS, Rule, reachable
from bspforge._doom.play.document import Document
from bspforge._doom.play.item_rules import START
from bspforge._doom.play.patched_cast import PatchedCast

_SKILLS, _MULTIPLAYER = 7, 16
_MOST_NAMED = 8

_MARKING_ROLES = "force", "music", "sound"
# ZDoom's map spots, and its anchors and spots for polyobjects.
_SPOTS = 9001, 9013, 9300, 9301, 9302, 9303

# The code pointers that act in any map, each with the type of thing that has it in Doom.
_OWN_DEEDS = {"keendie": 72, "braindie": 88}
# MBF21 names a boss's flag after its map, but this map has two.
_BOSS_FLAGS = {("MAP07", 67): "map07boss1", ("MAP07", 68): "map07boss2"}

# In DEHACKED's order, each with its frames.
_WEAPONS = {
    "fist": range(2, 10), "pistol": range(10, 17), "shotgun": range(18, 30),
    "chaingun": range(49, 55), "rocket launcher": range(57, 63), "plasma gun": range(74, 79),
    "BFG9000": range(81, 88), "chainsaw": range(67, 74), "super shotgun": range(32, 45),
}  # fmt: skip
_SECTIONS = {"ammo": "DEHACKED's amounts of ammunition", "misc": "DEHACKED's Misc values"}


def _listed(names: Sequence[object]) -> str:
    return printable(first_few(names, _MOST_NAMED))


def _only_marks(number: int) -> bool:
    if not (thing := thing_types("mbf21").get(number) or thing_types("others").get(number)):
        return number <= 0 or number in _SPOTS
    return thing.unspawned or thing.role in _MARKING_ROLES


def _can_be_boss_action(number: int) -> bool:
    """Engines ignore the others."""
    special = line_special("mbf21", number)
    if not special or special.key or special.action == "teleport":
        return False
    return special.trigger in ("walk", "switch") and special_rules.is_playable(special)


class ModRules:
    """Serves any number of maps."""

    def __init__(self, mod: Mod) -> None:
        self._mod = mod

    @cached_property
    def _cast(self) -> PatchedCast:
        return PatchedCast(self._mod.things)

    def _is_boss(self, index: int, map_name: str, doom_type: int) -> bool:
        if "mbf21 bits" not in self._mod.patch.things.get(index, ()):
            return slot_numbers().get(index) == doom_type
        flag = _BOSS_FLAGS.get((map_name, doom_type), f"{map_name.lower()}boss")
        return flag in self._mod.things.slot(index).flags

    def _deaths(self, key: str, actions: Iterable[BossAction] | None) -> Iterator[Rule]:
        """As in the engine, they hang on the code pointers in a thing's frames."""
        if (index := self._cast.slot_of(key)) is None:
            return
        pointers = self._cast.actions(index)
        own = [number for pointer, number in _OWN_DEEDS.items() if pointer in pointers]
        is_boss = "bossdeath" in pointers
        for death in (each for each in BOSS_DEATHS if each.game == "doom"):
            if death.thing in own or (
                death.map
                and is_boss
                and actions is None
                and self._is_boss(index, death.map, death.thing)
            ):
                deed = DEEDS[death.special]
                yield {"map": death.map or None, "kind": key, "deed": deed, "tag": death.tag}
        for action in actions or ():
            if is_boss and action.slot == index and _can_be_boss_action(action.special):
                rule = {"map": None, "kind": key, "deed": "special"}
                yield rule | {"special": action.special, "tag": action.tag}

    def _changes_weapon(self, index: int, frames: range) -> bool:
        pairs = ((self._mod.things.frame(n), built_in_frame(n)) for n in frames)
        return ("weapon", index) in self._mod.patch.others or any(
            (new.tics, new.action, new.next) != (old.tics, old.action, old.next)
            for new, old in pairs
        )

    def _lacks_of_patch(self, kinds: dict[str, Rule]) -> Iterator[str]:
        """`kinds` are those that the map can come to have."""
        if pointers := {p.lower(): f"A_{p}" for k in sorted(kinds) for p in self._cast.unplayed[k]}:
            yield f"DEHACKED's code pointers {_listed(sorted(pointers.values()))}"
        yield from sorted({lack for key in kinds for lack in self._cast.lacks[key]})
        held = {*START["weapons"], *(k.get("gives", {}).get("weapon") for k in kinds.values())}
        if weapons := [
            name
            for index, (name, frames) in enumerate(_WEAPONS.items())
            if name in held and self._changes_weapon(index, frames)
        ]:
            yield f"DEHACKED's changes to the {', '.join(weapons)}"
        sections = {section for section, _ in self._mod.patch.others}
        yield from (lack for section, lack in _SECTIONS.items() if section in sections)

    def _unread_lumps(self, document: Document, unknown: set[int]) -> Iterator[str]:
        mod, name = self._mod, re.escape(document["name"].lower())
        if document["name"].upper() not in mod.umapinfo:
            entry = re.compile(rf'\bmap\s+"?{name}\b|\[{name}\]')
            lumps = "MAPINFO", "ZMAPINFO", "EMAPINFO"
            yield from (lump for lump in lumps if entry.search(mod.text_of(lump)))
        if mod.actors.replaces or mod.actors.numbers & unknown:
            yield from (f"{lump}'s actors" for lump in ("DECORATE", "ZSCRIPT") if mod.text_of(lump))

    def _lacks(self, document: Document, kinds: dict[str, Rule]) -> Iterator[str]:
        types = {
            thing["type"]
            for thing in document["things"]
            if thing["flags"] & _SKILLS and not thing["flags"] & _MULTIPLAYER
        }
        if unknown := {n for n in types if str(n) not in kinds and not _only_marks(n)}:
            yield f"things of type {_listed(sorted(unknown))}"
        yield from self._lacks_of_patch({k: kinds[k] for k in reachable(kinds, map(str, types))})
        yield from self._unread_lumps(document, unknown)

    def add_to(self, document: Document) -> None:
        """Patch its cast, and fill in its "info" and "lacking"."""
        info, rules = self._mod.info(document["name"]), document["rules"]
        types = {thing["type"] for thing in document["things"]}
        kinds = self._cast.kinds({n for n in types if self._is_body(n)})
        bosses = [rule for key in kinds for rule in self._deaths(key, info.boss_actions)]
        rules["cast"] |= {"kinds": kinds, "bosses": bosses}
        if specials := [rule["special"] for rule in bosses if "special" in rule]:
            rules["line_specials"] |= special_rules.line_rules(specials)
        fields = "title", "next", "secret_next", "is_last"
        document["info"] = {field: getattr(info, field) for field in fields}
        lacking = document.setdefault("lacking", [])
        lacking += [lack for lack in self._lacks(document, kinds) if lack not in lacking]

    def _is_body(self, number: int) -> bool:
        """Whether a type is more than a mark, as any is that the patch has taken over."""
        is_patched = self._mod.things.placed.get(number) in self._mod.patch.things
        return is_patched or not _only_marks(number)
