"""A workshop for BSP game levels. What this module exports is the whole public API."""

import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._base.check_report import CheckReport, Limit, MapCheck, View
    from bspforge._base.errors import BspforgeError
    from bspforge._base.findings import Change, Culprit, Finding, Fix, Notice
    from bspforge._doom.bsp.compare import MapDifference, TreeDifference, diff
    from bspforge._doom.bsp.describe import TreeInfo, info
    from bspforge._doom.bsp.public_tree import BspTree, Node, Seg, Subsector
    from bspforge._doom.build.options import BuildOptions
    from bspforge._doom.build.pipeline import build, patch
    from bspforge._doom.build.report import BestSoFar, BuildReport, Figures, MapReport
    from bspforge._doom.check.options import CheckOptions
    from bspforge._doom.fixes.options import FixOptions
    from bspforge._doom.fixes.pipeline import fix
    from bspforge._doom.fixes.report import FixedMap, FixReport
    from bspforge._doom.helion.font import Font, load_font
    from bspforge._doom.play.export import ExportReport
    from bspforge._doom.scripting.level import Level
    from bspforge._doom.scripting.records import Linedef, Sector, Sidedef, Thing, Vertex
    from bspforge._doom.scripting.wad import Wad, load_wad
    from bspforge._levels.check import check
    from bspforge._levels.export import export
    from bspforge._ozone.statement import Statement
    from bspforge._ozone.world import World, load_world
    from bspforge._project.options import MakeOptions
    from bspforge._project.pipeline import make
    from bspforge._project.report import MadeMap, MakeReport

__version__ = "0.1.0"

__all__ = [
    "BestSoFar",
    "BspTree",
    "BspforgeError",
    "BuildOptions",
    "BuildReport",
    "Change",
    "CheckOptions",
    "CheckReport",
    "Culprit",
    "ExportReport",
    "Figures",
    "Finding",
    "Fix",
    "FixOptions",
    "FixReport",
    "FixedMap",
    "Font",
    "Level",
    "Limit",
    "Linedef",
    "MadeMap",
    "MakeOptions",
    "MakeReport",
    "MapCheck",
    "MapDifference",
    "MapReport",
    "Node",
    "Notice",
    "Sector",
    "Seg",
    "Sidedef",
    "Statement",
    "Subsector",
    "Thing",
    "TreeDifference",
    "TreeInfo",
    "Vertex",
    "View",
    "Wad",
    "World",
    "build",
    "check",
    "diff",
    "export",
    "fix",
    "info",
    "load_font",
    "load_wad",
    "load_world",
    "make",
    "patch",
]

# Loaded on first use: a small map builds in less time than importing everything would take.
_MODULES = {
    "BestSoFar": "_doom.build.report",
    "BspforgeError": "_base.errors",
    "BuildOptions": "_doom.build.options",
    "BuildReport": "_doom.build.report",
    "Figures": "_doom.build.report",
    "MapReport": "_doom.build.report",
    **dict.fromkeys(("Change", "Culprit", "Finding", "Fix", "Notice"), "_base.findings"),
    "build": "_doom.build.pipeline",
    "patch": "_doom.build.pipeline",
    "CheckOptions": "_doom.check.options",
    **dict.fromkeys(("CheckReport", "Limit", "MapCheck", "View"), "_base.check_report"),
    "check": "_levels.check",
    "FixOptions": "_doom.fixes.options",
    "fix": "_doom.fixes.pipeline",
    **dict.fromkeys(("FixedMap", "FixReport"), "_doom.fixes.report"),
    "MakeOptions": "_project.options",
    "make": "_project.pipeline",
    **dict.fromkeys(("MadeMap", "MakeReport"), "_project.report"),
    "Font": "_doom.helion.font",
    "load_font": "_doom.helion.font",
    "MapDifference": "_doom.bsp.compare",
    "TreeDifference": "_doom.bsp.compare",
    "diff": "_doom.bsp.compare",
    **dict.fromkeys(("BspTree", "Node", "Seg", "Subsector"), "_doom.bsp.public_tree"),
    "ExportReport": "_doom.play.export",
    "export": "_levels.export",
    "TreeInfo": "_doom.bsp.describe",
    "info": "_doom.bsp.describe",
    "Level": "_doom.scripting.level",
    **dict.fromkeys(("Linedef", "Sector", "Sidedef", "Thing", "Vertex"), "_doom.scripting.records"),
    **dict.fromkeys(("Wad", "load_wad"), "_doom.scripting.wad"),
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
