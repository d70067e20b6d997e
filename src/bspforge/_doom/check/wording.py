"""Naming and placing a fault that several records share."""

from collections.abc import Sequence

from bspforge._doom.check.subject import Subject, rounded


def named(record: str, members: Sequence[int]) -> str:
    """As in "sector 3 and 2 more"."""
    return f"{record} {members[0]}" + f" and {len(members) - 1:,} more" * (len(members) > 1)


def listed(items: Sequence[object]) -> str:
    """As in "1, 2 and 3"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and " * bool(others) + last


def first_middle(subject: Subject, lines: Sequence[int]) -> tuple[int, int] | None:
    """The middle of the line furthest west, and then south, which no renumbering changes."""
    return min(map(rounded, subject.ends[list(lines)].mean(1).tolist()), default=None)
