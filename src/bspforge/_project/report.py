"""What `make` did. `--json` prints a MakeReport field by field."""

from bspforge._base.check_report import MapCheck
from bspforge._base.findings import Notice
from bspforge._base.record import Record


class MadeMap(Record):
    """One map of the release.

    Attributes:
        built, checked: Whether this run did so; otherwise an earlier result still holds.
        notices: The warnings of its build, in the run that built it.
        check: With its source as `file`.
    """

    name: str
    built: bool
    checked: bool
    notices: tuple[Notice, ...]
    check: MapCheck


class MakeReport(Record):
    """A whole run.

    Attributes:
        source: The project's file.
        output: The release; None if it was held back, since the check failed.
        written: Whether this run changed the release.
    """

    source: str
    output: str | None
    written: bool
    page: str
    passed: bool
    maps: tuple[MadeMap, ...]
    notices: tuple[Notice, ...]
    seconds: float
