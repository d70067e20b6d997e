"""What bspforge.toml says. Every path can be opened as it stands."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from bspforge._base.record import Record
from bspforge._doom.check.options import CheckOptions

FILE_NAME, VERSION = "bspforge.toml", 1
TREES, BASELINE = "trees", "baseline.toml"  # their names by default

Flags = Mapping[str, Any]  # fields of BuildOptions


class Slot(Record):
    """A map of the release.

    Attributes:
        marker: Which of the file's maps it is, if that is said.
        flags: Those of [build] and its own.
    """

    name: str
    path: str
    marker: str | None
    flags: Flags


class Project(Record):
    """Attributes:
    lumps: Files by the lump's name that they get.
    check: With the IWAD, the game and the target. It has no baseline, as that may not exist.
    """

    path: str
    output: str
    page: str
    trees: str
    baseline: str
    slots: Sequence[Slot]
    resources: Sequence[str]
    lumps: Mapping[str, str]
    check: CheckOptions
    standalone: bool
    fill_sprites: bool
    compress: bool
    share_lumps: bool
    time: float | None
    threads: int | None

    @property
    def is_pk3(self) -> bool:
        return not self.output.lower().endswith(".wad")

    @property
    def is_for_vanilla(self) -> bool:
        """Whether the engine finds lumps as the original does."""
        return not self.is_pk3 and self.check.target in (None, "vanilla", "limit-removing")

    @property
    def cache(self) -> str:
        folder, name = os.path.split(self.output)
        return os.path.join(folder, ".bspforge", name)

    @property
    def own_files(self) -> set[str]:
        """The real paths of what is no resource, even in a folder of them."""
        paths = self.path, self.page, self.trees, self.baseline
        return set(map(os.path.realpath, paths))
