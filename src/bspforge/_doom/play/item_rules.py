"""Doom's weapons and pickups, for web/sim/weapons.js and inventory.js."""

from typing import Any

from bspforge._doom.games.things import thing_types

Rule = dict[str, Any]

# The most that can be carried without a backpack.
AMMO = {"bullets": 200, "shells": 50, "rockets": 50, "cells": 300}
START = {"weapons": ["fist", "pistol"], "ammo": {"bullets": 50}}

_SECOND = 35


def _weapon(name: str, slot: int, tics: int, ammo: str | None, cost: int, **attack: Any) -> Rule:
    return {"name": name, "slot": slot, "tics": tics, "ammo": ammo, "cost": cost, "attack": attack}


# From the least to the most wanted when another runs dry.
WEAPONS = [
    _weapon("fist", 1, 17, None, 0, damage=(2, 10), pellets=1, range=64, berserk=10),
    _weapon("BFG9000", 7, 60, "cells", 40, missile="BFG ball"),
    _weapon("rocket launcher", 5, 20, "rockets", 1, missile="rocket"),
    _weapon("chainsaw", 1, 4, None, 0, damage=(2, 10), pellets=1, range=65),
    _weapon("pistol", 2, 14, "bullets", 1, damage=(5, 3), pellets=1, spread=0.04),
    _weapon("shotgun", 3, 37, "shells", 1, damage=(5, 3), pellets=7, spread=0.1),
    _weapon("chaingun", 4, 4, "bullets", 1, damage=(5, 3), pellets=1, spread=0.1),
    _weapon("super shotgun", 3, 57, "shells", 2, damage=(5, 3), pellets=20, spread=0.2),
    _weapon("plasma gun", 6, 3, "cells", 1, missile="plasma"),
]

Pickup = tuple[str, str, str, Rule]  # look, colour, message and what it gives


def _ammo(look: str, message: str, **ammo: int) -> Pickup:
    return look, "#c8a850", message, {"ammo": ammo}


def _weapon_pickup(look: str, weapon: str, **ammo: int) -> Pickup:
    return look, "#f0a030", f"Found the {weapon}", {"weapon": weapon, "ammo": ammo}


def _key(sprite: str, number: int) -> Pickup:
    thing = thing_types("doom")[number]
    key, _ = thing.key.split()  # only Boom's locks tell a card from a skull of its colour
    colour = {"blue": "#4070ff", "yellow": "#ffe040", "red": "#ff4040"}[key]
    gives = {"key": key, "key_item": thing.key, "always": True}
    return f"{sprite} AB10", colour, f"Found the {thing.name}", gives


def _power(look: str, message: str, power: str, seconds: int | None, **more: Any) -> Pickup:
    tics = seconds and seconds * _SECOND
    return look, "#c070f0", message, {"power": power, "tics": tics, "always": True, **more}


def _restorative(look: str, message: str, **gives: Any) -> Pickup:
    return look, "#70b0ff" if "health" in gives else "#50c070", message, gives


_KEY_SPRITES = {5: "BKEY", 6: "YKEY", 13: "RKEY", 40: "BSKU", 39: "YSKU", 38: "RSKU"}

# Health and armour are what is added, and the most that this can bring them to.
PICKUPS: dict[int, Pickup] = {
    2007: _ammo("CLIP", "Bullets", bullets=10),
    2048: _ammo("AMMO", "A box of bullets", bullets=50),
    2008: _ammo("SHEL", "Shells", shells=4),
    2049: _ammo("SBOX", "A box of shells", shells=20),
    2010: _ammo("ROCK", "A rocket", rockets=1),
    2046: _ammo("BROK", "A crate of rockets", rockets=5),
    2047: _ammo("CELL", "A cell", cells=20),
    17: _ammo("CELP", "A pack of cells", cells=100),
    8: (
        "BPAK",
        "#c8a850",
        "A backpack: room for twice the ammo",
        {
            "capacity": 2,
            "always": True,
            "ammo": {"bullets": 10, "shells": 4, "rockets": 1, "cells": 20},
        },
    ),
    2005: _weapon_pickup("CSAW", "chainsaw"),
    2001: _weapon_pickup("SHOT", "shotgun", shells=8),
    82: _weapon_pickup("SGN2", "super shotgun", shells=8),
    2002: _weapon_pickup("MGUN", "chaingun", bullets=20),
    2003: _weapon_pickup("LAUN", "rocket launcher", rockets=2),
    2004: _weapon_pickup("PLAS", "plasma gun", cells=40),
    2006: _weapon_pickup("BFUG", "BFG9000", cells=40),
    **{number: _key(sprite, number) for number, sprite in _KEY_SPRITES.items()},
    2011: _restorative("STIM", "A stimpack", health=(10, 100)),
    2012: _restorative("MEDI", "A medikit", health=(25, 100)),
    2014: _restorative("BON1 ABCDCB6", "A little health", health=(1, 200), always=True),
    2013: _restorative(
        "SOUL ABCDCB6", "A soulsphere: 100 more health", health=(100, 200), always=True
    ),
    2015: _restorative(
        "BON2 ABCDCB6", "A little armour", armour=(1, 200), saves=1 / 3, always=True
    ),
    2018: _restorative("ARM1 AB6", "Light armour", armour=(100, 100), saves=1 / 3),
    2019: _restorative("ARM2 AB6", "Heavy armour", armour=(200, 200), saves=1 / 2),
    83: _restorative(
        "MEGA ABCD6",
        "A megasphere: full health and armour",
        health=(200, 200),
        armour=(200, 200),
        saves=1 / 2,
        always=True,
    ),
    2022: _power("PINV ABCD6", "Nothing can hurt you for a while", "invulnerable", 30),
    2023: _power("PSTR", "Your fist hits ten times as hard", "berserk", None, health=(100, 100)),
    2024: _power("PINS ABCD6", "You are hard to see for a while", "invisible", 60),
    2025: _power("SUIT", "A suit against harmful floors", "suit", 60),
    2026: _power("PMAP ABCDCB6", "A map of the whole level", "map", None),
    2045: _power("PVIS AB6", "You can see in the dark for a while", "light", 120),
}
