"""The items of Quake 3, Team Arena and OpenArena, by class name, and the models that show them."""

from typing import Literal, NamedTuple


class ItemKind(NamedTuple):
    """`shell` is the sphere around health or the ring around a power-up."""

    group: Literal["weapon", "health", "powerup", "other"]
    model: str
    shell: str | None = None
    scale: float = 1


_WEAPONS = {
    "gauntlet": "weapons2/gauntlet/gauntlet",
    "shotgun": "weapons2/shotgun/shotgun",
    "machinegun": "weapons2/machinegun/machinegun",
    "grenadelauncher": "weapons2/grenadel/grenadel",
    "rocketlauncher": "weapons2/rocketl/rocketl",
    "lightning": "weapons2/lightning/lightning",
    "railgun": "weapons2/railgun/railgun",
    "plasmagun": "weapons2/plasma/plasma",
    "bfg": "weapons2/bfg/bfg",
    "grapplinghook": "weapons2/grapple/grapple",
    "nailgun": "weapons/nailgun/nailgun",
    "prox_launcher": "weapons/proxmine/proxmine",
    "chaingun": "weapons/vulcan/vulcan",
}
_AMMO = {
    "shells": "shotgun",
    "bullets": "machinegun",
    "grenades": "grenade",
    "cells": "plasma",
    "lightning": "lightning",
    "rockets": "rocket",
    "slugs": "railgun",
    "bfg": "bfg",
    "nails": "nailgun",
    "mines": "proxmine",
    "belt": "chaingun",
}
_HEALTH = {"_small": "small", "": "medium", "_large": "large", "_mega": "mega"}
_POWERUPS = "quad", "enviro", "haste", "invis", "regen", "flight"
_OTHERS = {
    "item_armor_shard": "powerups/armor/shard",
    "item_armor_combat": "powerups/armor/armor_yel",
    "item_armor_body": "powerups/armor/armor_red",
    "holdable_teleporter": "powerups/holdable/teleporter",
    "holdable_medkit": "powerups/holdable/medkit",
    "holdable_portal": "powerups/holdable/porter",
    "holdable_invulnerability": "powerups/holdable/invulnerability",
    "item_redcube": "powerups/orb/r_orb",
    "item_bluecube": "powerups/orb/b_orb",
    "team_ctf_redflag": "flags/r_flag",
    "team_ctf_blueflag": "flags/b_flag",
}

# A model's file is models/NAME.md3.
ITEMS = {
    **{f"weapon_{name}": ItemKind("weapon", model, scale=1.5) for name, model in _WEAPONS.items()},
    **{f"ammo_{name}": ItemKind("other", f"powerups/ammo/{gun}am") for name, gun in _AMMO.items()},
    **{
        f"item_health{name}": ItemKind(
            "health", f"powerups/health/{size}_cross", f"powerups/health/{size}_sphere"
        )
        for name, size in _HEALTH.items()
    },
    **{
        f"item_{name}": ItemKind(
            "powerup", f"powerups/instant/{name}", f"powerups/instant/{name}_ring"
        )
        for name in _POWERUPS
    },
    **{name: ItemKind("other", model) for name, model in _OTHERS.items()},
    "holdable_kamikaze": ItemKind("other", "powerups/kamikazi", scale=2),
}
# What shows only in kinds of game other than a free-for-all.
TEAM_GAME_ONLY = (
    "team_ctf_neutralflag",
    "team_redobelisk",
    "team_blueobelisk",
    "team_neutralobelisk",
    "domination_point",
    "item_scout",
    "item_guard",
    "item_doubler",
    "item_ammoregen",
)
