"""What is wrong with a level: one Fault inside, and Notice and Finding as its public views."""

from collections.abc import Iterable, Iterator, Sequence

from bspforge._base.errors import printable
from bspforge._base.record import Record, changed

MOST_LISTED = 20  # of each kind in a map's build; the core has the same limit


class Notice(Record):
    """Something that the mapper should know, but that did not stop the build.

    Attributes:
        kind: A fixed word for scripts, such as "crossing-lines".
        message: A sentence for people, which includes the position.
        position: Map coordinates, where the matter has a place.
    """

    kind: str
    message: str
    position: tuple[int, int] | None = None


class Culprit(Record):
    """A record that has a part in an overflow of the renderer.

    Attributes:
        record, index: "sector" or "linedef", and its number.
        share: How much of the count it makes. A sector's includes that of its linedefs.
        reason: Words that go on from "sector 12".
    """

    record: str
    index: int
    share: int
    reason: str


class Change(Record):
    """One field's new value, as in `level.sectors[12].light = 160`.

    Attributes:
        record, index: "sector", "linedef", "sidedef" or "vertex", and its number.
        field: As the record's class names it. "removed" removes the record at the next save.
        value: A number, a name, or the number of the record that the field refers to.
    """

    record: str
    index: int
    field: str
    value: int | str


class Fix(Record):
    """A step towards mending an overflow.

    Attributes:
        text: What to do, in sentences.
        before, after: The highest count in the finding's area, with the earlier fixes applied.
    """

    text: str
    changes: tuple[Change, ...]
    before: int
    after: int


class Finding(Record):
    """A fault in a map.

    Attributes:
        kind: A fixed word for scripts, such as "crossing-lines".
        severity: "error" if the game will crash or misbehave, else "warning".
        message: A sentence for people, which includes the position.
        position: Map coordinates, where the matter has a place.
        file, line: In an OZONE world: where it is written.
        remedy: What to do about it.
        boxes: Just where it holds, each as its lowest and highest corner: in an OZONE world, for
            an area whose views overflow, and for the segs that a node's box misses.
        linedefs, sidedefs, sectors, things: The numbers of the records that it is about.
        amount: How much is used, where a limit is passed.
        culprits: What uses it up in an overflow's view, the greatest share first.
        fixes: What lowers an overflow, in the order in which to apply them; if they were asked for.
        fixes_suffice: Whether they bring its whole area within the limit; None if none were sought.
        accepted: A baseline has it, so it does not fail the check.
    """

    kind: str
    severity: str
    message: str
    position: tuple[int, int] | None = None
    file: str | None = None
    line: int | None = None
    remedy: str | None = None
    boxes: tuple[tuple[float, ...], ...] = ()
    linedefs: tuple[int, ...] = ()
    sidedefs: tuple[int, ...] = ()
    sectors: tuple[int, ...] = ()
    things: tuple[int, ...] = ()
    amount: int | None = None
    culprits: tuple[Culprit, ...] = ()
    fixes: tuple[Fix, ...] = ()
    fixes_suffice: bool | None = None
    accepted: bool = False


class Fault(Record):
    """Something wrong with a level, as the code that finds it records it.

    Its fields are those of Finding, but in place of `message` it has `text`: the sentence without
    the position, file, line or remedy. It has no fixes or verdict yet.
    """

    kind: str
    text: str
    severity: str = "warning"
    position: tuple[int, int] | None = None
    file: str | None = None
    line: int | None = None
    remedy: str | None = None
    boxes: tuple[tuple[float, ...], ...] = ()
    linedefs: tuple[int, ...] = ()
    sidedefs: tuple[int, ...] = ()
    sectors: tuple[int, ...] = ()
    things: tuple[int, ...] = ()
    amount: int | None = None
    culprits: tuple[Culprit, ...] = ()

    def _sentence(self) -> str:
        return f"{self.text} at {self.position}" if self.position and not self.file else self.text

    def notice(self) -> Notice:
        """The fault as a build or export reports it, with its place and remedy in the message."""
        place = printable(self.file or "") + (f":{self.line}" if self.line else "")
        message = f"{place}: " * bool(self.file) + self._sentence()
        message += f". {self.remedy}" * bool(self.remedy)
        return Notice(kind=self.kind, message=message, position=self.position)

    def finding(self) -> Finding:
        """The fault as a check reports it."""
        shared = {name: v for name, v in vars(self).items() if name in Finding.__annotations__}
        return Finding(message=self._sentence(), **shared)


def warning(
    kind: str,
    text: str,
    at: tuple[int, int] | None = None,
    *,
    linedefs: Iterable[int] = (),
    sidedefs: Iterable[int] = (),
    sectors: Iterable[int] = (),
    things: Iterable[int] = (),
) -> Fault:
    return Fault(
        kind=kind,
        text=text,
        position=at,
        linedefs=tuple(map(int, linedefs)),  # numpy's numbers are no JSON
        sidedefs=tuple(map(int, sidedefs)),
        sectors=tuple(map(int, sectors)),
        things=tuple(map(int, things)),
    )


def error(
    kind: str, text: str, at: tuple[int, int] | None = None, **records: Iterable[int]
) -> Fault:
    """The keywords are as for `warning`."""
    return changed(warning(kind, text, at, **records), severity="error")


def abridged(notices: Sequence[Notice]) -> Iterator[Notice]:
    """The first MOST_LISTED notices of each kind, and one more that says if there are others."""
    for kind in dict.fromkeys(notice.kind for notice in notices):
        alike = [notice for notice in notices if notice.kind == kind]
        yield from alike[:MOST_LISTED]
        if len(alike) > MOST_LISTED:
            yield Notice(kind=kind, message=f"there are more of the kind {kind}")
