"""The frames of Doom's things and weapons, by the numbers that DEHACKED gives them.

A row of tables/mbf/dehacked/frames.txt is `first number | sprite | frames | the frame after them`.
In "F*8:PosAttack", the picture F is shown at full brightness for 8 tics, and the code pointer
A_PosAttack is called. A frame without tics lasts for ever.
"""

import re
from collections.abc import Mapping
from functools import cache

from bspforge._base.record import Record
from bspforge._doom.games.rows import read_rows

_SPRITES = """
TROO SHTG PUNG PISG PISF SHTF SHT2 CHGG CHGF MISG MISF SAWG PLSG PLSF BFGG BFGF BLUD PUFF BAL1 BAL2
PLSS PLSE MISL BFS1 BFE1 BFE2 TFOG IFOG PLAY POSS SPOS VILE FIRE FATB FBXP SKEL MANF FATT CPOS SARG
HEAD BAL7 BOSS BOS2 SKUL SPID BSPI APLS APBX CYBR PAIN SSWV KEEN BBRN BOSF ARM1 ARM2 BAR1 BEXP FCAN
BON1 BON2 BKEY RKEY YKEY BSKU RSKU YSKU STIM MEDI SOUL PINV PSTR PINS MEGA SUIT PMAP PVIS CLIP AMMO
ROCK BROK CELL CELP SHEL SBOX BPAK BFUG MGUN CSAW LAUN PLAS SHOT SGN2 COLU SMT2 GOR1 POL2 POL5 POL4
POL3 POL1 POL6 GOR2 GOR3 GOR4 GOR5 SMIT COL1 COL2 COL3 COL4 CAND CBRA COL6 TRE1 TRE2 ELEC CEYE FSKU
COL5 TBLU TGRN TRED SMBT SMGT SMRT HDB1 HDB2 HDB3 HDB4 HDB5 HDB6 POB1 POB2 BRS1 TLMP TLP2 TNT1 DOGS
PLS1 PLS2 BON3 BON4 BLD2
"""
SPRITES = (*_SPRITES.split(), *(f"SP{n:02}" for n in range(100)))  # the last are DEHEXTRA's
NO_SPRITE = "TNT1"
FOR_EVER = -1

_FRAME = re.compile(r"([A-Z])(\*?)(\d*):?(\w*)")


class Frame(Record):
    """Attributes:
    sprite: An index into SPRITES, or a number that a patch names.
    next: A thing that comes to frame 0 is removed.
    pointer: The name of its code pointer, without "A_".
    args: What a patch passes to the code pointer, by its own names: "args1", "unknown 1"...
    """

    sprite: int = SPRITES.index(NO_SPRITE)
    letter: str = "A"
    bright: bool = False
    tics: int = FOR_EVER
    next: int
    pointer: str = ""
    args: Mapping[str, int] = {}

    @property
    def action(self) -> str:
        """Its code pointer in lower case, since a patch may spell one in any."""
        return self.pointer.lower()


@cache
def _frames() -> dict[int, Frame]:
    found = {}
    for first, sprite, cell, after in read_rows("mbf", "dehacked/frames"):
        run = dict(enumerate(_FRAME.findall(cell), int(first)))
        for number, (letter, bright, tics, pointer) in run.items():
            found[number] = Frame(
                sprite=SPRITES.index(sprite.strip()),
                letter=letter,
                bright=bool(bright),
                tics=int(tics or FOR_EVER),
                next=number + 1 if number + 1 in run else int(after),
                pointer=pointer,
            )
    return found


def built_in_frame(number: int) -> Frame:
    """Past the table's end, frames are blank."""
    return _frames().get(number) or Frame(next=number)
