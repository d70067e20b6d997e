"""One of the game's kinds, made from the frames that DEHACKED has left a thing with.

A step in another sprite than its kind's has that sprite's name before its letter, as in "BOSSA".
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice, takewhile
from typing import TypeVar

from bspforge._doom.games.frames import NO_SPRITE, SPRITES, Frame
from bspforge._doom.games.slots import Slot
from bspforge._doom.map.patched_things import PatchedThings
from bspforge._doom.play import code_pointers as pointers
from bspforge._doom.play.cast_rules import Rule, new_kind
from bspforge._doom.play.item_rules import PICKUPS

T = TypeVar("T")

BLANK = f"{NO_SPRITE}A"  # the frame of a step that shows nothing

_COLOURS = {"monster": "#c07050", "target": "#709060", "missile": "#ff8030", "effect": "#ffb040"}
_PLAIN_COLOUR = "#786858"
_CLOSE_RANGE = 80
_BLAST = 128
_BLASTS = "explode", "detonate", "radiusdamage"

# The engine tells what was picked up by its sprite's number, whatever the sprite is now called.
_PICKUPS = {SPRITES.index(look[:4]): str(number) for number, (look, *_) in PICKUPS.items()}


def _step(frame: str, tics: int, strikes: bool = False) -> Rule:
    return {"frame": frame, "tics": tics, "strikes": strikes}


class KindMaker:
    """Attributes:
    played: The code pointers whose work the kinds that it made do.
    mixes_attacks: Of several attacks in one state, only the first was taken.
    """

    def __init__(
        self,
        things: PatchedThings,
        slot: Slot,
        plain: Mapping[str, Rule],
        missile: Callable[[int], str],
    ) -> None:
        self._things, self._slot, self._plain, self._missile = things, slot, plain, missile
        self._frames = {
            state: list(things.sequence(start).values()) for state, start in slot.starts.items()
        }
        self._sprite = self._first_sprite(f for frames in self._frames.values() for f in frames)
        self.played: set[str] = set()
        self.mixes_attacks = False

    def _first_sprite(self, frames: Iterable[Frame]) -> str | None:
        return next(filter(None, map(self._things.sprite_of, frames)), None)

    def _steps(self, frames: Iterable[Frame], strikes: Collection[Frame] = ()) -> list[Rule]:
        """None lasts for ever. A frame of no tics hands its strike to the next."""
        steps, striking = [], False
        for frame in frames:
            striking |= frame in strikes
            if frame.tics:
                sprite = self._things.sprite_of(frame)
                shown = f"{sprite}{frame.letter}".removeprefix(self._sprite or "")
                steps.append(_step(shown if sprite else BLANK, max(1, frame.tics), striking))
                striking = False
        if striking or not steps:
            steps.append(_step(steps[-1]["frame"] if steps else BLANK, 1, striking))
        return steps

    def _loop(self, state: str) -> list[Rule]:
        steps = self._steps(self._things.lasting(self._slot.starts[state]))
        return steps if len(steps) > 1 else [steps[0] | {"tics": 0}]

    def _interlude(self, state: str) -> list[Frame]:
        """The frames of an attack or of pain, up to where the thing goes on as before."""
        things, starts = self._things, self._slot.starts
        usual = {
            number
            for start in (starts["spawn"], starts["see"])
            for number in islice(reversed(things.sequence(start)), len(things.lasting(start)))
        }
        numbers = takewhile(lambda n: n not in usual, things.sequence(starts[state]))
        frames = list(map(things.frame, numbers))
        while frames and frames[-1].action in pointers.CHASES:
            frames.pop()
        return frames

    def _doing(self, state: str, *actions: str) -> list[Frame]:
        """The frames with these code pointers, which the caller goes on to play."""
        found = [frame for frame in self._frames[state] if frame.action in actions]
        self.played |= {frame.action for frame in found}
        return found

    def _kind(self, role: str, states: Rule, **more: object) -> Rule:
        kind = new_kind(role, "", _COLOURS.get(role, _PLAIN_COLOUR), **more)
        shown = self._things.lasting(self._slot.starts["spawn"])
        bright = role == "effect" or (bool(shown) and all(frame.bright for frame in shown))
        return kind | {"sprite": self._sprite, "states": states, "bright": bright}

    def _mortal(self, role: str, idle: list[Rule]) -> Rule:
        last_acts = self._doing("death", "paindie")
        death = self._steps(self._frames["death"], last_acts)
        if self._things.lasting(self._slot.starts["death"]):
            death[-1]["tics"] = 0
        if self._doing("death", *pointers.BOSS_DEEDS) and death[-1]["tics"]:
            death.append(_step(BLANK, 0))  # the game looks for a boss's deed when a corpse rests
        states = {"idle": idle, "pain": self._steps(self._interlude("pain")), "death": death}
        kind = self._kind(role, states)
        return kind | ({"last_act": self._plain["71"]["last_act"]} if last_acts else {})

    def _first_attack(
        self, state: str, read: Callable[[Frame], T | None]
    ) -> tuple[T | None, list[Rule]]:
        frames = self._interlude(state)
        striking = [frame for frame in frames if read(frame)]
        self.played |= {frame.action for frame in striking}
        first = read(striking[0]) if striking else None
        self.mixes_attacks |= any(read(frame) != first for frame in striking)
        return first, self._steps(frames, striking)

    def _attack_of(self, frame: Frame) -> Rule | None:
        return pointers.attack_of(frame, self._plain, self._missile)

    def _monster(self, chases: list[Frame]) -> Rule:
        kind = self._mortal("monster", self._loop("see"))
        states, walk = kind["states"], self._things.lasting(self._slot.starts["see"])
        paces = sum(frame in chases for frame in walk) or 1
        kind["pace"] = max(1, round(sum(frame.tics for frame in walk) / paces))
        for state in "missile", "melee":
            dice, steps = self._first_attack(state, lambda f: pointers.melee_of(f, self._plain))
            if dice:
                kind["melee"], states["melee"] = dice, steps
        attack, steps = self._first_attack("missile", self._attack_of)
        if not attack and "melee" not in kind:  # it may shoot only at arm's length
            attack, steps = self._first_attack("melee", self._attack_of)
            attack = attack and attack | {"range": _CLOSE_RANGE}
        if attack:
            kind["attack"], states["attack"] = attack, steps
            kind["refires"] = bool(self._doing("missile", *pointers.REFIRES)) and len(steps) > 1
            if "charge" in attack:
                states["charge"] = [step | {"strikes": False} for step in steps[-2:]]
        return kind

    def _pickup(self, idle: list[Rule], sprite: int) -> Rule:
        gift = {"gives": {"always": True}, "message": ""}
        if model := self._plain.get(_PICKUPS.get(sprite, "")):
            gift = {field: model[field] for field in ("gives", "message", "colour", "bright")}
        return self._kind("pickup", {"idle": idle}) | gift

    @property
    def explodes(self) -> bool:
        """Whether its death is a blast that leaves nothing, and is no boss's."""
        actions = {frame.action for frame in self._frames["death"]}
        return not actions.isdisjoint(_BLASTS) and actions.isdisjoint(pointers.BOSS_DEEDS)

    def placed(self) -> Rule:
        """As a map would have it."""
        flags, idle = self._slot.flags, self._loop("spawn")
        if "shootable" in flags:
            hunts = "friend" not in flags and any(
                frame.action == "look" or frame.action in pointers.CHASES
                for frame in self._frames["spawn"]
            )
            if hunts and (chases := self._doing("see", *pointers.CHASES)):
                return self._monster(chases)
            return self._mortal("target", idle)
        if not (shown := self._things.lasting(self._slot.starts["spawn"])):
            return self._kind("decoration", {"idle": idle}) | {"sprite": None}
        if "special" in flags:
            return self._pickup(idle, shown[0].sprite)
        kind = self._kind("decoration", {"idle": idle})
        return kind if self._first_sprite(shown) else kind | {"sprite": None}

    def player(self) -> Rule:
        kind = self._mortal("player", self._loop("spawn"))
        kind["states"]["death"][-1]["tics"] = 0
        kind["states"]["walk"] = self._loop("see")
        kind["states"]["attack"] = self._steps(self._interlude("missile"))
        return kind

    def missile(self) -> Rule:
        kind = self._kind("missile", {"idle": self._loop("spawn")})
        if self._doing("spawn", "tracer", "seektracer"):
            kind["turn"] = self._plain["tracer"]["turn"]
        return kind

    def ending(self) -> Rule:
        """The effect that it becomes as it dies."""
        blasts, sprays = self._doing("death", *_BLASTS), self._doing("death", "bfgspray")
        steps = self._steps(self._frames["death"], blasts + sprays)
        kind = self._kind("effect", {"idle": steps}, radius=12, height=8, floats=True)
        for frame in blasts[:1]:
            reaches = {"detonate": self._slot.damage, "radiusdamage": frame.args.get("args2", 0)}
            kind["blast"] = reaches.get(frame.action, _BLAST)
        return kind | ({"spray": self._plain["BFG blast"]["spray"]} if sprays else {})
