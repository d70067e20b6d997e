"""A build with its progress and report, as `build` and the other builders' commands show it."""

from collections.abc import Sequence

from bspforge._cli.display import choose_display
from bspforge._cli.plain import Style
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.pipeline import run_build
from bspforge._doom.build.report import BuildReport
from bspforge._doom.build.storage import Storage


def shown_build(
    style: Style,
    sources: Sequence[str],
    output: str | None,
    options: BuildOptions,
    storage: Storage | None = None,
) -> BuildReport:
    display = choose_display(style)
    with display.progress() as progress:
        report = run_build(sources, output, options, progress, display.best_so_far, storage=storage)
    display.report(report)
    return report
