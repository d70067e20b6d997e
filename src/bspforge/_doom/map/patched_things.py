"""Doom's things and their frames, once a DEHACKED patch has changed them."""

from functools import cache, cached_property

from bspforge._base.record import changed
from bspforge._doom.games.frames import FOR_EVER, NO_SPRITE, SPRITES, Frame, built_in_frame
from bspforge._doom.games.slots import PLAYER_SLOT, STATES, Slot, built_in_slots
from bspforge._doom.games.things import DEATHMATCH_START, PLAYER_STARTS
from bspforge._doom.map.dehacked import FLAG_FIELDS, Patch

MOST_FRAMES = 256  # that are followed in one state

_FRACTION_BITS = 16
_BRIGHT = 0x8000
_LETTERS = 29  # from A to ]

_STARTS = "initial", "first moving", "injury", "close attack", "far attack", "death"
_WHOLE_FIELDS = {
    "id #": "number", "hit points": "health", "pain chance": "pain_chance", "mass": "mass",
    "missile damage": "damage", "dropped item": "drops",
}  # fmt: skip
_FIXED_FIELDS = {"width": "radius", "height": "height"}
_FRAME_FIELDS = {"sprite number": "sprite", "duration": "tics", "next frame": "next"}


class PatchedThings:
    """Attributes:
    slot: Gives the Slot of an index. Those past the engine's table start empty, as in DSDHacked.
    frame: Gives the Frame of a number.
    """

    def __init__(self, patch: Patch) -> None:
        self.patch = patch
        self.slot, self.frame = cache(self._slot), cache(self._frame)

    def _slot(self, index: int) -> Slot:
        slot, given = built_in_slots().get(index, Slot()), self.patch.things.get(index, {})
        fields = {name: given[key] for key, name in _WHOLE_FIELDS.items() if key in given}
        for key, name in _FIXED_FIELDS.items():
            if key in given:
                fields[name] = max(0, given[key] >> _FRACTION_BITS)
        if "speed" in given:  # a monster's is whole, and a missile's has a fraction
            fields["speed"] = max(0, given["speed"] >> _FRACTION_BITS or given["speed"])
        flags = slot.flags
        for key, bits in FLAG_FIELDS.items():
            if key in given:
                flags = flags.difference(bits) | {n for n, bit in bits.items() if given[key] & bit}
        starts = {
            state: given.get(f"{key} frame", slot.starts[state])
            for state, key in zip(STATES, _STARTS, strict=True)
        }
        return changed(slot, **fields, flags=flags, starts=starts)

    def _frame(self, number: int) -> Frame:
        frame, given = built_in_frame(number), dict(self.patch.frames.get(number, {}))
        fields: dict[str, object] = {
            name: given.pop(key) for key, name in _FRAME_FIELDS.items() if key in given
        }
        if (picture := given.pop("sprite subnumber", None)) is not None:
            fields["letter"] = chr(ord("A") + min(picture % _BRIGHT, _LETTERS))
            fields["bright"] = bool(picture & _BRIGHT)
        pointer = self.patch.pointers.get(number, frame.pointer)
        return changed(frame, **fields, pointer=pointer, args=given)

    @cached_property
    def placed(self) -> dict[int, int]:
        """The slot of each type that a map can have. Of two with one number, the last counts."""
        indices = sorted({*built_in_slots(), *self.patch.things} - {PLAYER_SLOT})
        starts = *PLAYER_STARTS, DEATHMATCH_START
        numbers = {self.slot(index).number: index for index in indices}
        return {n: index for n, index in numbers.items() if n > 0 and n not in starts}

    def sprite_of(self, frame: Frame) -> str | None:
        """The four letters that its lumps start with; None if it is invisible."""
        built_in = SPRITES[frame.sprite] if 0 <= frame.sprite < len(SPRITES) else NO_SPRITE
        name = self.patch.sprites.get(frame.sprite, built_in)
        return None if name == NO_SPRITE else name

    def sequence(self, number: int) -> dict[int, Frame]:
        """The frames from this one on, until they repeat, rest or end. No jump is taken."""
        frames: dict[int, Frame] = {}
        while number > 0 and number not in frames and len(frames) < MOST_FRAMES:
            frames[number] = frame = self.frame(number)
            number = 0 if frame.tics <= FOR_EVER else frame.next
        return frames

    def lasting(self, number: int) -> list[Frame]:
        """The loop or the one frame that a sequence settles in; nothing if the thing vanishes."""
        if not (frames := self.sequence(number)):
            return []
        *_, last = shown = list(frames.values())
        if last.tics <= FOR_EVER:
            return [last]
        if last.next in frames:
            return shown[list(frames).index(last.next) :]
        return shown if last.next > 0 else []
