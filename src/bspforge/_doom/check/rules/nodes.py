"""Nodes that are missing or damaged, and formats that the target cannot read."""

from collections.abc import Iterator

from bspforge._base.findings import Fault, error, warning
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.check.subject import Subject


def _map_format(subject: Subject) -> Iterator[Fault]:
    level, game, target = subject.level, subject.game.name, subject.target
    if level.format.is_text:
        name, is_read = "UDMF", target not in ("vanilla", "limit-removing")
    else:
        name = f"{level.format.name.title()}'s format"
        is_read = target != "vanilla" or level.has_args == (game == "hexen")
    if not is_read:
        yield warning("map-format", f"it is in {name}, which {target} {game.title()} cannot read")


def faults(subject: Subject) -> Iterator[Fault]:
    yield from _map_format(subject)
    found = find_tree(subject.entry.contents())
    if found and found[0] is not VANILLA and subject.for_vanilla:
        text = f"its nodes are in {found[0].title} format, which vanilla cannot read"
        yield error("node-format", text)
    # Ports build the nodes of a UDMF map that has none.
    if subject.tree is None and (found or not subject.level.format.is_text):
        yield error("broken-nodes", subject.tree_error)
