"""Warnings."""

from collections.abc import Iterator, Sequence

from bspforge._record import Record

MOST_LISTED = 20  # of each kind in a map, as in the core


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


def placed(kind: str, text: str, position: tuple[int, int]) -> Notice:
    return Notice(kind=kind, message=f"{text} at {position}", position=position)


def abridged(notices: Sequence[Notice]) -> Iterator[Notice]:
    """The first few of each kind, and a word on the rest."""
    for kind in dict.fromkeys(notice.kind for notice in notices):
        alike = [notice for notice in notices if notice.kind == kind]
        yield from alike[:MOST_LISTED]
        if len(alike) > MOST_LISTED:
            yield Notice(kind=kind, message=f"there are more of the kind {kind}")
