"""The switches: one word at a time, into settings."""

import re
from collections.abc import Sequence

from bspforge._base.errors import UsageError, printable
from bspforge._doom.build.options import CHOICES, RANGES, BuildOptions

# Each group's sub-options. None marks one that is on or off; otherwise these are its values.
_NUMBER = ("N",)
_GROUPS: dict[str, dict[str, Sequence[str] | None]] = {
    "b": {**dict.fromkeys("crsihmba"), "o": "01234", "z": "012", "g": "012"},
    "g": {"s": "012"},
    "n": {**dict.fromkeys("ucibq"), "a": "sdfqamv123", "m": "bsu", "p": "zsubm", "s": "zar"}
    | {"t": _NUMBER, "w": _NUMBER},
    "r": dict.fromkeys("zfgm"),
    "s": dict.fromkeys("elpvmxanst"),
}
_SIGNS = {"+": True, "-": False, "=1": True, "=0": False, "": True}
_STAGES = "bnr"
_FORMAT = "--format="
_ALIASES = {"ba": "bb", "bm": "bh", "bg": "gs"}
_ALGORITHMS = {"1": "s", "2": "d", "3": "f", "q": "f"}
_DEFAULTS: dict[str, bool | str] = {
    **dict.fromkeys(["b", "n", "r", "bc", "br", "nu", "nc", "rg"], True),
    "bo": "2",
    "bz": "1",
    "gs": "0",
    "na": "d",
    "nm": "b",
    "np": "b",
    "ns": "a",
    "nt": "100",
    "nw": "1",
}
_STATISTICS = {
    "se": "sectors",
    "sl": "linedefs",
    "sp": "splits",
    "sv": "vertices",
    "sn": "nodes",
    "st": "things",
}
_GOALS = {"b": "balanced", "s": "segs", "u": "subsectors", "z": "depth", "m": "balanced"}
_MERGES = {"0": "none", "1": "same-sector", "2": "walls"}
_ORIGINS = {"0": (0, 0), "1": (8, 8), "2": "coarse", "3": "all", "4": "all"}
_ZEROS = {"0": "none", "1": "first", "2": "last"}
_ADAPTIVE_TRIES, _EXHAUSTIVE_TRIES, _EXHAUSTIVE_LOOKAHEAD = 4, 8, 2000


def spellings() -> list[str]:
    words = ["-b-", "-n-", "-r-", "-t", "-c", "-cc", "-v", "-o", "-x", "-n1", "-n2", "-n3"]
    for group, options in _GROUPS.items():
        for letter, values in options.items():
            words += [f"-{group}{letter}={v}" for v in values] if values else [f"-{group}{letter}"]
    return words


def _unknown(word: str, reason: str = "") -> UsageError:
    import difflib  # noqa: PLC0415 - 1.5 ms

    typed, known = "-" + word.lstrip("-/").lower(), spellings()
    if typed.startswith("-s="):
        close = [typed.replace("=", "")]
    elif word.startswith("--"):  # a long flag, which only `bspforge build` has
        close = {"-version": ["-v"], "-format": [f"{_FORMAT}auto"]}.get(typed, [])
    else:
        kin = [other for other in known if other[1] == typed[1:2] and len(other) > 2]
        close = difflib.get_close_matches(typed, kin or known, 1, 0.4)
    hint = reason or (f"did you mean {close[0]}?" if close else "run it without arguments for help")
    return UsageError(f"unknown switch {printable(word)}; {hint}")


class Switches:
    """Settings by a switch's letters, such as "bz". They carry over between jobs."""

    def __init__(self) -> None:
        self._values = dict(_DEFAULTS)

    def __getitem__(self, name: str) -> bool:
        return bool(self._values.get(name))

    def _text(self, name: str) -> str:
        return str(self._values[name])

    def copy(self) -> "Switches":
        other = Switches()
        other._values = dict(self._values)
        return other

    def read(self, word: str) -> None:
        """Take in one word, with or without its leading - or /."""
        if word.lower().startswith(_FORMAT):
            self._values["format"] = name = word.lower().removeprefix(_FORMAT)
            if name not in CHOICES["format"]:
                raise _unknown(word, f"the formats are {', '.join(CHOICES['format'])}")
            return
        rest = word.lower()[word.startswith(("-", "/")) :]
        if not rest:
            raise _unknown(word)
        while rest:
            if not (match := re.match(r"(cc|[bgnrstcv])([+-]?)", rest)):
                raise _unknown(word)
            name, rest = match[1], rest[match.end() :]
            self._values[name] = match[2] != "-"
            if name == "c":
                self._values["cc"] = False
            while rest and name in _GROUPS:
                rest = self._read_option(word, name, rest)
                self._values[name] = True

    def _read_option(self, word: str, group: str, rest: str) -> str:
        if group == "n" and rest[0] in "123":
            rest = f"a={rest}"
        letter, name = rest[0], _ALIASES.get(group + rest[0], group + rest[0])
        if letter not in _GROUPS[group]:
            chained = letter in _STAGES and letter != group
            raise _unknown(word, f"write -{rest} as a separate switch" if chained else "")
        if (values := _GROUPS[group][letter]) is None:
            rest = rest[2 if name == "rm" and rest.startswith("mb") else 1 :]
            sign = next(filter(rest.startswith, _SIGNS))
            self._values[name] = _SIGNS[sign]
            return rest[len(sign) :]
        pattern = {"bo": r"\d+,\d+|[0-4](?!\d)", "nt": r"\d+|x", "nw": r"\d+"}.get(name)
        if not (match := re.match(f"=({pattern or '|'.join(values)})", rest[1:], re.ASCII)):
            choices = [*values, "X,Y"] if name == "bo" else values
            raise _unknown(
                word, f"did you mean {' or '.join(f'-{group}{letter}={v}' for v in choices)}?"
            )
        if len(match[1]) > 9 or (name == "bo" and max(map(int, match[1].split(","))) > 127):
            raise UsageError(
                f"{printable(word)}: {match[1]} is too large"
                + "; an offset is 0 to 127" * (name == "bo")
            )
        self._values[name] = _ALGORITHMS.get(match[1], match[1]) if name == "na" else match[1]
        return rest[1 + match.end() :]

    def _node_options(self) -> dict[str, object]:
        algorithm, tuning = self._text("na"), self._text("nt")
        goal = {"s": "s", "a": "s", "v": "s", "m": self._text("nm")}.get(
            algorithm, self._text("np")
        )
        tries = _ADAPTIVE_TRIES if algorithm == "a" or goal == "m" else 1
        return {
            "nodes": "build" if self["n"] else "keep",
            "format": self._values.get("format", "vanilla"),
            "udmf_format": None if self["format"] else "auto",
            "effort": {"f": "fast", "m": "best", "v": "best"}.get(algorithm, "normal"),
            "width": min(4 + 4 * int(self._text("nw")), RANGES["width"][-1]),
            "goal": _GOALS[goal],
            "lookahead": _EXHAUSTIVE_LOOKAHEAD
            if tuning == "x"
            else min(int(tuning), RANGES["lookahead"][-1]),
            "tries": _EXHAUSTIVE_TRIES if tuning == "x" else tries,
            "ignore_rounding": self._text("ns") == "z",
            "seg_angles": "seg" if self["nc"] else "linedef",
            "mix_sectors": not self["nu"],
            "skip_invisible": self["ni"],
            "skip_shut_backs": self["nb"],
            "zen": True,
        }

    def _blockmap_options(self) -> dict[str, object]:
        like_id, origin = self["bi"], self._text("bo")
        sharing = "subsets" if self["bs"] and not like_id else "equal" if self["bc"] else "none"
        return {
            "blockmap": "build" if self["b"] else "keep",
            "blockmap_origin": (8, 8)
            if like_id
            else _ORIGINS.get(origin) or tuple(map(int, origin.split(","))),
            "blockmap_sharing": sharing,
            "blockmap_zero": "first" if like_id else _ZEROS[self._text("bz")],
            "prune_blockmap": self["br"] and not like_id,
            "big_blockmap": self["bb"],
            "merge_lines": _MERGES[self._text("gs")],
        }

    def options(self, **more: object) -> BuildOptions:
        values = self._node_options() | self._blockmap_options() | more
        values |= {
            "effects": "all",
            "dry_run": self["t"],
            "reject": "keep" if not self["r"] else "zero" if self["rz"] else "auto",
            "force_reject": self["rf"],
            "rej": self["rm"],
        }
        return BuildOptions(**values)  # type: ignore[arg-type]

    def rows(self) -> list[str]:
        """The fields of Figures that the report shows."""
        extra = [field for name, field in _STATISTICS.items() if self[name] or self["sa"]]
        return ["segs", "subsectors", "blockmap_bytes", "reject_percent", *extra]
