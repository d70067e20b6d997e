"""Surface keys and flags that do nothing, or not what they seem to."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from bspforge._base.findings import Fault
from bspforge._ozone.assets import TILESET
from bspforge._ozone.check.subject import Subject, number_text
from bspforge._ozone.collision import HEIGHT
from bspforge._ozone.faults import make_fault
from bspforge._ozone.reading import face_key
from bspforge._ozone.schema import FACES
from bspforge._ozone.statement import Statement, reading_of
from bspforge._ozone.surface import (
    BLENDED,
    SEE_THROUGH,
    UNDRAWN,
    Flag,
    automatic_slot,
    named_texture,
    own_values,
    surfaces,
)

_ALL_FLAGS = sum(Flag)
_TEXTURE_KEYS = "tex", "texPath", "texSlot", "slot"
_BRIGHTEST = 10  # a glow past this was meant to be out of 255
_SHEET = 0.5  # the greatest thickness of a sheet of water
# The value without which each flag does nothing.
_VALUE_OF = {
    Flag.PAN_U: "panU",
    Flag.PAN_V: "panV",
    Flag.GLOW: "glow",
    Flag.MASKED: "cutoff",
}
# For each value: the flag to advise, all flags that enable it, and its neutral value.
_FLAGS_OF: dict[str, tuple[Flag, int, Any]] = {
    "panU": (Flag.PAN_U, Flag.PAN_U, 0),
    "panV": (Flag.PAN_V, Flag.PAN_V, 0),
    "glow": (Flag.GLOW, Flag.GLOW, (0, 0, 0)),
    "glowScale": (Flag.GLOW, Flag.GLOW, 1),
    "alpha": (Flag.TRANSLUCENT, BLENDED, 1),
}


def _unpaired_faults(brush: Statement, prefix: str, own: dict[str, Any]) -> Iterator[Fault]:
    """Flags without their value, and values without their flag, on a face or a whole brush.

    For a whole brush, the other half of the pair may be on any face.
    """
    flags, faces = brush[f"{prefix}flags"], reading_of(brush).inherited
    reached = [prefix] if prefix else ["", *(face_key(face, "") for face in faces)]
    for flag, key in _VALUE_OF.items():
        stated = own.get("flags", 0) & flag or (key in own and flags & flag)
        if stated and all(brush[each + key] in (0, (0, 0, 0)) for each in reached):
            text = f"{prefix}flags has {flag.name}, which does nothing while {key} is 0"
            remedy = f"Add {prefix}{key}=, or write {prefix}flags={flags & ~flag}."
            yield make_fault("flag-without-value", text, remedy)
    lacking = {
        key: flag
        for key, (flag, enabling, idle) in _FLAGS_OF.items()
        if own.get(key, idle) != idle and not any(brush[f"{to}flags"] & enabling for to in reached)
    }
    for key, flag in lacking.items():
        text = f"{prefix}{key} does nothing without the flag {flag.name}"
        remedy = f"Write {prefix}flags={flags | sum({*lacking.values()})}."
        yield make_fault("value-without-flag", text, remedy)
    if max(own.get("glow", [0])) > _BRIGHTEST:
        text = f"{prefix}glow goes from 0 to 1, so this one is blinding"
        yield make_fault("colour-range", text, "Divide it by 255; glowScale makes it brighter.")
    if idle_bits := own.get("flags", 0) & ~_ALL_FLAGS:
        bits = ", ".join(str(1 << bit) for bit in range(32) if idle_bits >> bit & 1)
        text = f"{prefix}flags includes {bits}, which the engine keeps but does not act on"
        yield make_fault(
            "reserved-flag", text, f"{prefix}flags={flags & _ALL_FLAGS} looks the same."
        )


def _face_faults(brush: Statement, face: str) -> Iterator[Fault]:
    reading, own, prefix = reading_of(brush), own_values(brush, face), face_key(face, "")
    yield from _unpaired_faults(brush, prefix, own)
    for key in sorted(reading.keyed.difference(own, _TEXTURE_KEYS)):
        if not key.startswith("face") and brush[key] != brush[prefix + key]:
            text = f"face {face} misses {key}, which comes after the face's first key"
            yield make_fault("late-key", text, "Put the brush's keys before the faces'.")
    if own.get("flags", 0) & ~brush["flags"] & Flag.NO_BSP_CUTS:
        text = f"NO_BSP_CUTS does nothing on face {face}: the brush still collides"
        yield make_fault("face-flag", text, f"Write flags={brush['flags'] | Flag.NO_BSP_CUTS}.")


def _brush_faults(brush: Statement) -> Iterator[Fault]:
    reading = reading_of(brush)
    yield from _unpaired_faults(brush, "", reading.values)
    for face in sorted(reading.inherited, key=FACES.index):
        yield from _face_faults(brush, face)
    flags = brush["flags"]
    is_water = flags & SEE_THROUGH and flags & (Flag.PAN_U | Flag.PAN_V)
    if (
        is_water
        and brush.kind == "box"
        and brush.operator == "add"
        and not flags & Flag.NO_BSP_CUTS
    ):
        thickness = min(brush["sizeX"], brush["sizeY"])
        if thickness <= _SHEET and brush["height"] >= HEIGHT:
            text = (
                f"this flowing sheet, {number_text(thickness)} thick, stops the player like a wall"
            )
            yield make_fault("solid-sheet", text, f"Write flags={flags | Flag.NO_BSP_CUTS}.")


def _unknown_slots(subject: Subject) -> Iterator[Fault]:
    count, users = len(subject.assets.tileset), defaultdict(list)
    for brush in subject.brushes:
        reading = reading_of(brush)
        own = reading.values, *(own_values(brush, face) for face in reading.inherited)
        for slot in set(map(named_texture, own)):
            if isinstance(slot, int) and slot > count:
                users[slot].append(brush)
    for slot, brushes in sorted(users.items()):
        text = f"there is no slot {slot}, since {TILESET} has {count} PNG file{'s' * (count != 1)}"
        remedy = "Slots count from 1, in the order of the files' names."
        yield subject.locate_first(brushes, make_fault("unknown-slot", text, remedy))


def _automatic(subject: Subject) -> Iterator[Fault]:
    bare = [
        brush
        for brush in subject.brushes
        if 0 < automatic_slot(brush) <= len(subject.assets.tileset)
        and not named_texture(reading_of(brush).values)
        and not reading_of(brush).inherited
        and not brush["flags"] & (UNDRAWN | Flag.PORTAL)
    ]
    if bare:
        text = f"this brush names no texture, so it gets slot {automatic_slot(bare[0])}"
        yield subject.locate_first(
            bare, make_fault("automatic-slot", text, "Add texSlot= or tex=.")
        )


def _backdrops(subject: Subject) -> Iterator[Fault]:
    if any(zone.type == "sky" for zone in subject.zones):
        return
    for brush in subject.brushes:
        if any(surface.flags & Flag.FAKEBACKDROP for surface in surfaces(brush)):
            text = "backdrops are drawn only from inside a sky zone, and there is none"
            yield subject.locate(
                brush, make_fault("no-sky-zone", text, "Add a `zone sky` around the world.")
            )
            return


def surface_faults(subject: Subject) -> Iterator[Fault]:
    for brush in subject.brushes:
        yield from (subject.locate(brush, fault) for fault in _brush_faults(brush))
    yield from _unknown_slots(subject)
    yield from _automatic(subject)
    yield from _backdrops(subject)
