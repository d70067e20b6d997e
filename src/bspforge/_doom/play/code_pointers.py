"""What the game makes of the code pointers in a thing's frames."""

import math
from collections.abc import Callable, Mapping

from bspforge._doom.games.frames import Frame
from bspforge._doom.play.cast_rules import Rule

CHASES = frozenset({"chase", "vilechase", "healchase", "hoof", "metal", "babymetal"})
REFIRES = frozenset({"cposrefire", "spidrefire"})
BOSS_DEEDS = frozenset({"bossdeath", "keendie", "braindie"})

# These make a sound, or do what the game does of its own accord.
HARMLESS = frozenset({
    "", "look", "facetarget", "fall", "pain", "scream", "xscream", "playerscream", "playsound",
    "skelwhoosh", "fatraise", "vilestart", "viletarget", "brainpain", "brainscream", "brainawake",
    "spawnsound", "firecrackle", "startfire", "light0", "light1", "light2", "bfgsound",
    "openshotgun2", "loadshotgun2", "stop",
})  # fmt: skip

# Each with the type of monster whose attack it is.
_MELEE = {
    "troopattack": 3001, "sargattack": 3002, "headattack": 3005, "bruisattack": 3003,
    "skelfist": 66,
}  # fmt: skip
_RANGED = {
    "posattack": 3004, "sposattack": 9, "cposattack": 65, "troopattack": 3001, "headattack": 3005,
    "bruisattack": 3003, "skullattack": 3006, "painattack": 71, "skelmissile": 66, "fatattack1": 67,
    "fatattack2": 67, "fatattack3": 67, "bspiattack": 68, "vileattack": 64, "cyberattack": 16,
}  # fmt: skip

_MOST_PELLETS = 100


def _argument(frame: Frame, number: int, default: int) -> int:
    return max(0, frame.args.get(f"args{number}", default))


def melee_of(frame: Frame, plain: Mapping[str, Rule]) -> tuple[int, int] | None:
    """The dice of the blow that a frame strikes. `plain` has Doom's own kinds."""
    if frame.action == "scratch":
        return frame.args.get("unknown 1", 0), 1
    if frame.action == "monstermeleeattack":
        return _argument(frame, 1, 3), _argument(frame, 2, 8) or 1
    return plain[str(_MELEE[frame.action])]["melee"] if frame.action in _MELEE else None


def attack_of(
    frame: Frame, plain: Mapping[str, Rule], missile: Callable[[int], str]
) -> Rule | None:
    """What a frame does from afar. `missile` gives the key of a slot's thing as a missile."""
    if frame.action == "monsterprojectile" and (slot := _argument(frame, 1, 0)):
        return {"missile": missile(slot)}
    if frame.action == "monsterbulletattack":
        return {
            "spread": math.radians(_argument(frame, 1, 0) / 65536),
            "pellets": min(_argument(frame, 3, 1), _MOST_PELLETS),
            "damage": (_argument(frame, 4, 3), _argument(frame, 5, 5) or 1),
        }
    return plain[str(_RANGED[frame.action])]["attack"] if frame.action in _RANGED else None
