"""Reading ZDBSP's command line, and translating it into build options."""

import getopt

from bspforge._base.errors import UsageError, printable
from bspforge._doom.bsp.reject import reject_size
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import MapEntry

_SHORT = "m:o:f:p:s:d:NgGx5XzZbrReEPqtcwvV"
# Each long option's letter. Those that take a value end in "=".
_LONG = {
    "map=": "m",
    "file=": "f",
    "output-file=": "o",
    # A prefix of two names for one option is not ambiguous.
    **{f"{'output'[:length]}=": "o" for length in range(1, 7)},
    "partition=": "p",
    "split-cost=": "s",
    "diagonal-cost=": "d",
    "no-nodes": "N",
    "gl": "g",
    "gl-matching": "G",
    "gl-only": "x",
    "gl-v5": "5",
    "extended": "X",
    "compress": "z",
    "compress-normal": "Z",
    "empty-blockmap": "b",
    "empty-reject": "r",
    "zero-reject": "R",
    "full-reject": "e",
    "no-reject": "E",
    "no-polyobjs": "P",
    "no-prune": "q",
    "no-timing": "t",
    "comments": "c",
    "warn": "w",
    "view": "v",
    "version": "V",
    "help": "h",
    "no-sse": "",
    "no-sse2": "",
}
_LETTERS = {f"--{name.rstrip('=')}": letter for name, letter in _LONG.items()}


class Command(Storage):
    """A parsed command line. `values` maps each given option's letter to its value, in order."""

    def __init__(self, arguments: list[str]) -> None:
        try:
            pairs, self._files = getopt.gnu_getopt(arguments, _SHORT, list(_LONG))
        except getopt.GetoptError as error:
            raise UsageError(f"{printable(error.msg)}; --help lists the options") from None
        self.values: dict[str, str] = {}
        for option, value in pairs:
            letter = _LETTERS.get(option, option[1:])
            self.values.pop(letter, None)
            self.values[letter] = value
        self._reject = self._latest("rReE") or "E"
        self._choose_formats()
        self.output = self.values.get("o", "tmp.wad")

    def _latest(self, letters: str) -> str | None:
        return next((letter for letter in reversed(self.values) if letter in {*letters}), None)

    def _choose_formats(self) -> None:
        packing = self._latest("XzZ")
        if packing in ("z", "Z"):
            self.udmf_formats = ("zgln", "zgl2", "zgl3")
        if "x" in self.values:
            self.binary_formats = ("zgln", "zgl2") if packing == "z" else ("xgln", "xgl2")
        elif packing:
            self.binary_formats = ("xnod", "xgl2") if packing == "X" else ("znod", "zgl2")

    @property
    def wants_second_tree(self) -> bool:
        """Whether it asks for GL nodes as well as a binary map's normal nodes."""
        return bool(self._latest("gG")) and not self._latest("xN")

    def source(self) -> str:
        files = [self.values["f"], *self._files] if "f" in self.values else self._files
        if len(files) != 1:
            raise UsageError(f"it takes one WAD, not {printable(' and '.join(files)) or 'none'}")
        if not files[0] or not self.output:
            raise UsageError("a file name is empty")
        return files[0]

    def options(self) -> BuildOptions:
        return BuildOptions(
            maps=[self.values["m"]] if "m" in self.values else None,
            effects="none",
            nodes="keep" if "N" in self.values else "build",
            reject="exact" if self._reject == "e" else "zero" if self._reject == "R" else "keep",
            force_reject=True,
        )

    def empties_blockmap(self) -> bool:
        return "b" in self.values

    def empties_reject(self, entry: MapEntry) -> bool:
        if self._reject == "E" and not entry.format.is_text:
            return len(entry.data("REJECT")) != reject_size(entry.sector_count)
        return self._reject in ("r", "E")
