"""The textures and flats that vanilla Doom looks up by name as it starts."""

# Each is the end of two names, after SW1 and SW2.
_SWITCHES = """
BLUE BRCOM BRN1 BRN2 BRNGN BROWN CMT COMM COMP DIRT EXIT GARG GRAY GRAY1 GSTON HOT LION METAL
PIPE SATYR SKIN SLAD STARG STON1 STON2 STONE STRTN VINE WOOD
"""
_SEQUEL_SWITCHES = "BRIK MARB MET2 MOD1 PANEL ROCK SKULL STON6 TEK WDMET ZIM"

# The first and the last frame of each. Those between them in the list or the WAD are the others.
_TEXTURE_CYCLES = """
BFALL1-BFALL4 BLODGR1-BLODGR4 BLODRIP1-BLODRIP4 DBRAIN1-DBRAIN4 FIREBLU1-FIREBLU2 FIRELAV3-FIRELAVA
FIREMAG1-FIREMAG3 FIREWALA-FIREWALL GSTFONT1-GSTFONT3 ROCKRED1-ROCKRED3 SFALL1-SFALL4
SLADRIP1-SLADRIP3 WFALL1-WFALL4
"""
_FLAT_CYCLES = """
BLOOD1-BLOOD3 FWATER1-FWATER4 LAVA1-LAVA4 NUKAGE1-NUKAGE3 RROCK05-RROCK08 SLIME01-SLIME04
SLIME05-SLIME08 SLIME09-SLIME12 SWATER1-SWATER4
"""

TEXTURE_CYCLES = [cycle.split("-") for cycle in _TEXTURE_CYCLES.split()]
FLAT_CYCLES = [cycle.split("-") for cycle in _FLAT_CYCLES.split()]


def animated_flats() -> list[bytes]:
    """Every frame, as the IWADs number them."""
    return [
        f"{first[:-digits]}{number:0{digits}}".encode()
        for first, last in FLAT_CYCLES
        for digits in [sum(map(str.isdigit, first))]
        for number in range(int(first[-digits:]), int(last[-digits:]) + 1)
    ]


def switch_textures(*, sequel: bool) -> list[str]:
    """Those of Doom, or of Doom II."""
    ends = _SWITCHES.split() + _SEQUEL_SWITCHES.split() * sequel
    return [f"SW{state}{end}" for end in ends for state in "12"]
