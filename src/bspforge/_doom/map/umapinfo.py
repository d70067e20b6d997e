"""Reading UMAPINFO, to revision 2.2 of its specification and dsda-doom's umapinfo.cpp."""

import re
from collections.abc import Iterator

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import decode_text
from bspforge._base.record import Record, changed
from bspforge._doom.games.slots import built_in_slots

_TOKEN = re.compile(
    r'(?P<skip>\s+|//[^\n]*|/\*.*?(?:\*/|\Z))|"(?P<string>(?:[^"\\]|\\.)*)"'
    r"|(?P<number>[-+]?\d{1,10}(?:\.\d*)?)|(?P<word>[a-z_]\w*)|(?P<sign>.)",
    re.DOTALL | re.IGNORECASE,
)
_NUMBERED_MAP = re.compile(r"(MAP|E\d+M)(\d{1,9})")
_LAST_MAP = re.compile("MAP30|E[1-4]M8")
_ADDED_ACTOR = re.compile(r"deh_actor_(\d{1,9})")
_EXITS = 11, 51, 52, 124  # the only specials that may have tag 0


class BossAction(Record):
    """The line special that is set off when the last thing of a slot has died."""

    slot: int
    special: int
    tag: int


class MapInfo(Record):
    """None stands for what Doom would do.

    Attributes:
        is_last: The normal exit ends the game.
    """

    title: str | None = None
    next: str | None = None
    secret_next: str | None = None
    is_last: bool = False
    boss_actions: tuple[BossAction, ...] | None = None


def default_info(name: str) -> MapInfo:
    """For a map without an entry."""
    return MapInfo(is_last=bool(_LAST_MAP.fullmatch(name)))


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._rest = (match for match in _TOKEN.finditer(text) if match.lastgroup != "skip")
        self.ahead = self._last = next(self._rest, None)

    def accept(self, kind: str, *choices: str) -> str | None:
        """The next token's text, if it is of this kind, and one of any choices."""
        token = self.ahead
        if not token or token[kind] is None or (choices and token[kind].lower() not in choices):
            return None
        self._last, self.ahead = token, next(self._rest, None)
        return token[kind]

    def error(self, message: str) -> BspforgeError:
        """About the last token that was taken."""
        line = self._text.count("\n", 0, self._last.start() if self._last else 0) + 1
        return BspforgeError(f"line {line}: {message}")

    def expect(self, kind: str, *choices: str) -> str:
        if (text := self.accept(kind, *choices)) is not None:
            return text
        wanted = " or ".join(f"'{choice}'" for choice in choices) or f"a {kind}"
        found = f"'{printable(self.ahead[0][:40])}'" if self.ahead else "the end"
        self._last = self.ahead or self._last
        raise self.error(f"expected {wanted}, not {found}")

    def string(self) -> str:
        text = self.expect("string")
        return re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], text)

    def integer_after_comma(self) -> int:
        self.expect("sign", ",")
        return int(float(self.expect("number")))

    def skip_values(self) -> None:
        while True:
            if self.accept("number") is None and self.accept("word") is None:
                self.expect("string")
            if not self.accept("sign", ","):
                return


def _boss_action(tokens: _Tokens) -> Iterator[BossAction]:
    name = tokens.expect("word")
    slots = {slot.name.lower(): index for index, slot in built_in_slots().items()}
    added = _ADDED_ACTOR.fullmatch(name.lower())
    if not (slot := int(added[1]) + 1 if added else slots.get(name.lower())):
        raise tokens.error(f"there is no thing called {name[:40]}")
    special, tag = tokens.integer_after_comma(), tokens.integer_after_comma()
    if tag or special in _EXITS:
        yield BossAction(slot=slot, special=special, tag=tag)


def _following(name: str) -> str | None:
    if not (match := _NUMBERED_MAP.fullmatch(name)):
        return None
    return f"{match[1]}{int(match[2]) + 1:0{2 if match[1] == 'MAP' else 1}}"


def _with_exits(info: MapInfo, name: str, given: dict[str, str], ends: bool | None) -> MapInfo:
    """With an entry, both exits lead to the next number, even where Doom has a secret map."""
    onward = given.get("next", "").upper()
    if ends is None:
        ends = not onward and default_info(name).is_last
    normal = None if ends else onward or _following(name)
    secret = given.get("nextsecret", "").upper() or onward or normal
    return changed(info, next=normal, secret_next=secret, is_last=ends)


def _entry(tokens: _Tokens, name: str) -> MapInfo:
    given = {"label": name}
    ends: bool | None = None
    actions: list[BossAction] | None = None
    tokens.expect("sign", "{")
    while not tokens.accept("sign", "}"):
        key = (tokens.accept("word") or tokens.expect("sign", "}")).lower()
        tokens.expect("sign", "=")
        if key == "label" and tokens.accept("word", "clear"):
            given[key] = ""
        elif key in ("levelname", "label", "next", "nextsecret"):
            given[key] = tokens.string()
        elif key == "endpic":
            ends = tokens.string() != "-"
        elif key in ("endgame", "endcast", "endbunny"):
            ends = tokens.expect("word", "true", "false").lower() == "true"
        elif key != "bossaction":
            tokens.skip_values()
        elif tokens.accept("word", "clear"):
            actions = []
        else:
            for action in _boss_action(tokens):
                (actions := actions or []).append(action)
    title = given.get("levelname")
    info = MapInfo(
        title=title and ": ".join(filter(None, (given["label"], title))),
        boss_actions=None if actions is None else tuple(actions),
    )
    return _with_exits(info, name, given, ends)


def read_umapinfo(data: bytes) -> dict[str, MapInfo]:
    """By the maps' names in upper case. A later entry replaces an earlier one whole."""
    tokens, maps = _Tokens(re.sub("\r\n?", "\n", decode_text(data))), {}
    while tokens.ahead:
        tokens.expect("word", "map")
        name = tokens.expect("word").upper()
        maps[name] = _entry(tokens, name)
    return maps
