"""The files that a build writes besides the WAD: the blockmap's page and RMB's report."""

import os
from collections.abc import Iterable, Sequence

from bspforge._base.errors import printable
from bspforge._base.files import Buffer
from bspforge._base.outputs import PAGE, Kind, Outputs
from bspforge._doom.build.built_map import BuiltMap
from bspforge._doom.build.map_job import MapJob
from bspforge._doom.build.options import BuildOptions

_REPORT = Kind("earlier report", rb"[^\n]*: sector \d+ sees sector \d+")


def _report_path(output: str) -> str:
    return os.path.splitext(output)[0] + ".rpt"


def claim_side_files(
    outputs: Outputs, output: str, options: BuildOptions, jobs: Sequence[MapJob]
) -> None:
    """Claim the page and the report. This follows the jobs' start, which reads RMB's options."""
    if options.blockmap_html is not None:
        outputs.claim(os.fspath(options.blockmap_html), PAGE)
    if not options.dry_run and any(job.reject.rmb and job.reject.rmb.has_report for job in jobs):
        outputs.claim(_report_path(output), _REPORT)
    outputs.check()


def side_files(
    output: str, options: BuildOptions, maps: Sequence[BuiltMap]
) -> dict[str, Iterable[Buffer]]:
    texts = {}
    if options.blockmap_html is not None:
        from bspforge._doom.build.blockmap_page import blockmap_page  # noqa: PLC0415 - jinja2: 30 ms

        shown = [(built.prepared, lump) for built in maps if (lump := built.lumps["BLOCKMAP"])]
        title = printable(os.path.basename(output))
        texts[os.fspath(options.blockmap_html)] = blockmap_page(title, shown, options.blockmap_zero)
    reports = [built.sight_report for built in maps if built.sight_report is not None]
    if reports and not options.dry_run:
        texts[_report_path(output)] = "".join(f"{line}\n" for lines in reports for line in lines)
    return {path: [text.encode()] for path, text in texts.items()}
