"""What is wrong with a level: one Fault inside, and Notice and Finding as its public views."""

from collections.abc import Iterator, Sequence

from bspforge._base.errors import printable
from bspforge._base.record import Record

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


class Finding(Record):
    """A fault in a map.

    Attributes:
        kind: A fixed word for scripts, such as "crossing-lines".
        severity: "error" if the game will crash or misbehave, else "warning".
        message: A sentence for people, which includes the position.
        position: Map coordinates, where the matter has a place.
        file, line, remedy: In an OZONE world: where it is written, and what to do about it.
        boxes: In an OZONE world: just where it holds, each as its lowest and highest corner.
    """

    kind: str
    severity: str
    message: str
    position: tuple[int, int] | None = None
    file: str | None = None
    line: int | None = None
    remedy: str | None = None
    boxes: tuple[tuple[float, ...], ...] = ()


class Fault(Record):
    """Something wrong with a level, as the code that finds it records it.

    Its fields are those of Finding, with these two in place of `message`.

    Attributes:
        text: The sentence, without the position, file, line or remedy.
        numbers: The records that the text names, in its order.
    """

    kind: str
    text: str
    severity: str = "warning"
    position: tuple[int, int] | None = None
    numbers: tuple[int, ...] = ()
    file: str | None = None
    line: int | None = None
    remedy: str | None = None
    boxes: tuple[tuple[float, ...], ...] = ()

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


def error(kind: str, text: str, at: tuple[int, int] | None = None) -> Fault:
    return Fault(kind=kind, text=text, severity="error", position=at)


def warning(kind: str, text: str, at: tuple[int, int] | None = None) -> Fault:
    return Fault(kind=kind, text=text, position=at)


def abridged(notices: Sequence[Notice]) -> Iterator[Notice]:
    """The first MOST_LISTED notices of each kind, and one more that says if there are others."""
    for kind in dict.fromkeys(notice.kind for notice in notices):
        alike = [notice for notice in notices if notice.kind == kind]
        yield from alike[:MOST_LISTED]
        if len(alike) > MOST_LISTED:
            yield Notice(kind=kind, message=f"there are more of the kind {kind}")
