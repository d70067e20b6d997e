"""A workshop for BSP game levels. What this module exports is the whole public API."""

import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._build.options import BuildOptions
    from bspforge._build.pipeline import build, patch
    from bspforge._build.report import BestSoFar, BuildReport, Figures, MapReport
    from bspforge._check.options import CheckOptions
    from bspforge._check.pipeline import check
    from bspforge._check.report import CheckReport, Finding, Limit, MapCheck, View
    from bspforge._errors import BspforgeError
    from bspforge._helion.font import Font, load_font
    from bspforge._inspect.compare import MapDifference, TreeDifference, diff
    from bspforge._inspect.describe import TreeInfo, info
    from bspforge._levels.export import export
    from bspforge._notice import Notice
    from bspforge._ozone.statement import Statement
    from bspforge._ozone.world import World, load_world
    from bspforge._topdown.export import ExportReport

__version__ = "0.1.0"

__all__ = [
    "BestSoFar",
    "BspforgeError",
    "BuildOptions",
    "BuildReport",
    "CheckOptions",
    "CheckReport",
    "ExportReport",
    "Figures",
    "Finding",
    "Font",
    "Limit",
    "MapCheck",
    "MapDifference",
    "MapReport",
    "Notice",
    "Statement",
    "TreeDifference",
    "TreeInfo",
    "View",
    "World",
    "build",
    "check",
    "diff",
    "export",
    "info",
    "load_font",
    "load_world",
    "patch",
]

# Loaded on first use: a small map builds in less time than importing everything would take.
_MODULES = {
    "BestSoFar": "_build.report",
    "BspforgeError": "_errors",
    "BuildOptions": "_build.options",
    "BuildReport": "_build.report",
    "Figures": "_build.report",
    "MapReport": "_build.report",
    "Notice": "_notice",
    "build": "_build.pipeline",
    "patch": "_build.pipeline",
    "CheckOptions": "_check.options",
    **dict.fromkeys(("CheckReport", "Finding", "Limit", "MapCheck", "View"), "_check.report"),
    "check": "_check.pipeline",
    "Font": "_helion.font",
    "load_font": "_helion.font",
    "MapDifference": "_inspect.compare",
    "TreeDifference": "_inspect.compare",
    "diff": "_inspect.compare",
    "ExportReport": "_topdown.export",
    "export": "_levels.export",
    "TreeInfo": "_inspect.describe",
    "info": "_inspect.describe",
    "Statement": "_ozone.statement",
    "World": "_ozone.world",
    "load_world": "_ozone.world",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'bspforge' has no attribute {name!r}")
        return getattr(importlib.import_module(f"bspforge.{_MODULES[name]}"), name)
