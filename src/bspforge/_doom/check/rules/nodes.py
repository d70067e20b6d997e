"""Nodes that are missing or damaged, and formats that the target cannot read."""

from collections.abc import Iterator

from bspforge._base.findings import Fault, error, warning
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.check.subject import Subject


def faults(subject: Subject) -> Iterator[Fault]:
    level, game = subject.level, subject.game.name
    if subject.target == "vanilla" and (
        level.format.is_text or level.has_args != (game == "hexen")
    ):
        name = "UDMF" if level.format.is_text else f"{level.format.name.title()}'s format"
        yield warning("map-format", f"it is in {name}, which vanilla {game.title()} cannot read")
    found = find_tree(subject.entry.contents())
    if found and found[0] is not VANILLA and subject.for_vanilla:
        text = f"its nodes are in {found[0].title} format, which vanilla cannot read"
        yield error("node-format", text)
    # Ports build the nodes of a UDMF map that has none.
    if subject.tree is None and (found or not subject.level.format.is_text):
        yield error("broken-nodes", subject.tree_error)
