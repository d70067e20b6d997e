"""What steers one run of `make`, beside the project's file."""

from bspforge._base.record import Record
from bspforge._doom.build.options import BuildOptions


class MakeOptions(Record):
    """Each field is a flag of `bspforge make`; see docs/make.md.

    A value that is not allowed raises ValueError.
    """

    time: float | None = None
    quick: bool = False
    force: bool = False
    write_baseline: bool = False
    threads: int | None = None

    def _validate(self) -> None:
        BuildOptions(effort="best", time=self.time, threads=self.threads)
        if self.quick and self.time is not None:
            raise ValueError("quick skips the search, so it cannot go with a time")
        if self.quick and self.write_baseline:
            raise ValueError("quick skips the sweep, so it cannot write a baseline")
