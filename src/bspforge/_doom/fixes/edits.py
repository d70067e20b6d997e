"""An edit of some sectors' light, flats or heights."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bspforge._doom.map.model import Map

Value = int | bytes

HEIGHTS, FLATS = ("floor", "ceiling"), ("floor_flat", "ceiling_flat")
LIGHT_BAND = 16  # vanilla draws all light levels in one band alike


class Look(NamedTuple):
    """The fields of a sector that a fix may change."""

    floor: int
    ceiling: int
    floor_flat: bytes
    ceiling_flat: bytes
    light: int

    @property
    def is_shut(self) -> bool:
        return self.ceiling <= self.floor


class Setting(NamedTuple):
    sector: int
    field: str
    value: Value


class Edit(NamedTuple):
    """Each field that it sets gets one value in all its sectors.

    Attributes:
        model: The neighbour that has those values, if any.
        shuts: It makes a sector's floor and ceiling meet.
    """

    settings: tuple[Setting, ...]
    model: int | None = None
    shuts: bool = False

    @property
    def sectors(self) -> list[int]:
        return list(dict.fromkeys(setting.sector for setting in self.settings))

    @property
    def reshaped(self) -> list[int]:
        """The sectors whose heights it changes."""
        return list(dict.fromkeys(s.sector for s in self.settings if s.field in HEIGHTS))


def looks_of(level: Map) -> list[Look]:
    table = level.sectors
    heights, flats = map(table.column, HEIGHTS), map(table.texts, FLATS)
    return list(map(Look, *heights, *flats, table.column("light")))


def with_settings(looks: Sequence[Look], settings: Iterable[Setting]) -> dict[int, Look]:
    """The new looks of the sectors that are set."""
    new: dict[int, Look] = {}
    for sector, field, value in settings:
        new[sector] = new.get(sector, looks[sector])._replace(**{field: value})  # type: ignore[arg-type]
    return new


def is_unseen(setting: Setting, old: Look) -> bool:
    """Whether vanilla draws the sector exactly as before."""
    _, field, value = setting
    return field == "light" and int(value) // LIGHT_BAND == old.light // LIGHT_BAND


def permission(setting: Setting, old: Look) -> str | None:
    """The word of `--allow` that it needs."""
    if is_unseen(setting, old):
        return None
    return "heights" if setting.field in HEIGHTS else "flats" if setting.field in FLATS else "light"
