"""The files that a build writes besides the WAD: the blockmap's page and RMB's report."""

import os
from collections.abc import Iterable, Sequence

from bspforge._base.errors import printable
from bspforge._base.files import Buffer
from bspforge._base.outputs import PAGE, Kind, Outputs
from bspforge._doom.build.map_build import MapBuild
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.run import Run

_REPORT = Kind("earlier report", rb"[^\n]*: sector \d+ sees sector \d+")


def _reports(builds: Sequence[MapBuild]) -> list[list[str]]:
    return [rmb.report for build in builds if (rmb := build.reject.rmb) and rmb.has_report]


class SideFiles:
    def __init__(self, outputs: Outputs, output: str, options: BuildOptions) -> None:
        self._outputs, self._output, self._options = outputs, output, options
        self._page = None if options.blockmap_html is None else os.fspath(options.blockmap_html)
        self._report: str | None = None
        if self._page is not None:
            outputs.claim(self._page, PAGE)

    def claim_for(self, builds: Sequence[MapBuild]) -> None:
        """The option files have now said what else is read and written."""
        if _reports(builds) and not self._options.dry_run:
            self._report = os.path.splitext(self._output)[0] + ".rpt"
            self._outputs.claim(self._report, _REPORT)
        self._outputs.check()

    def contents(self, run: Run) -> dict[str, Iterable[Buffer]]:
        texts = {}
        if self._page is not None:
            from bspforge._doom.build.blockmap_page import blockmap_page

            maps = zip(run.builds, run.lumps, strict=True)
            shown = [(build.prepared, lump) for build, lumps in maps if (lump := lumps["BLOCKMAP"])]
            title = printable(os.path.basename(self._output))
            texts[self._page] = blockmap_page(title, shown, self._options.blockmap_zero)
        # A REJECT that turned out to hold effects was kept, and has no report.
        if self._report is not None and (reports := _reports(run.builds)):
            texts[self._report] = "".join(f"{line}\n" for lines in reports for line in lines)
        return {path: [text.encode()] for path, text in texts.items()}
