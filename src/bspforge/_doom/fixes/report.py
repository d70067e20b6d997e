"""What `fix` did. `--json` prints a FixReport field by field."""

from bspforge._base.findings import Change, Notice
from bspforge._base.record import Record


class FixedMap(Record):
    """One map that was swept.

    Attributes:
        before, after: How many of the swept views overflow.
        steps: What was done, a sentence for each edit. Their numbers are those of the source.
        changes: The same field by field, in order.
    """

    name: str
    before: int
    after: int
    steps: tuple[str, ...]
    changes: tuple[Change, ...]


class FixReport(Record):
    """A whole run. `output` is None after a dry run."""

    source: str
    output: str | None
    maps: tuple[FixedMap, ...]
    notices: tuple[Notice, ...]
    seconds: float
