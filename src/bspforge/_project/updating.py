"""Bringing a project's built maps up to date: which are kept, and how the others are built."""

import os
from collections.abc import Mapping, Sequence, Set

import bspforge
from bspforge._base.errors import located, printable
from bspforge._base.files import read_text, split_lines
from bspforge._base.findings import Notice
from bspforge._base.record import Record, changed
from bspforge._base.wad import Lump
from bspforge._doom.build.option_files import option_file_paths
from bspforge._doom.build.options import BuildOptions, searches
from bspforge._doom.build.run import Watchers
from bspforge._doom.map.combine import extract_as
from bspforge._project.building import Order, build_maps
from bspforge._project.digests import digest, map_digest
from bspforge._project.kept_trees import KeptTree, file_name, read_trees, write_trees
from bspforge._project.map_sources import MapSource
from bspforge._project.project import Project

_PATHS = "compat", "from_", "zen", "rej"


class CurrentMap(Record):
    """A map as the release has it. `notices` are those of its build, if it `is_new`."""

    source: MapSource
    lumps: list[Lump]
    is_new: bool = False
    notices: Sequence[Notice] = ()


def steering_files(path: str, flags: Mapping[str, object]) -> list[str]:
    """The patch and the option files of the map in this file."""
    options = BuildOptions(**flags)  # type: ignore[arg-type]
    return [*map(str, filter(None, [options.compat])), *option_file_paths(path, options)]


def _text_digest(path: str) -> str:
    """Git gives Windows other line ends."""
    return digest(split_lines(read_text(path)))


class Updater:
    def __init__(self, project: Project, sources: Sequence[MapSource], watchers: Watchers) -> None:
        self._project, self._watchers = project, watchers
        self._sources = {file_name(source.slot.name): source for source in sources}
        self.notices: list[Notice] = []
        self._kept = read_trees(project.trees, self.notices)
        self._keys = {name: self._key(source) for name, source in self._sources.items()}
        self._by_key = {tree.source: tree for tree in self._kept.values()}

    def _options(self, source: MapSource, goal: str | None = None) -> BuildOptions:
        """With the goal that was chosen for a map whose flags name none."""
        flags, check = dict(source.slot.flags), self._project.check
        if flags.setdefault("goal", goal or BuildOptions.goal) == "vanilla":
            flags["game"] = flags.get("game") or check.game
            flags["limits"] = flags.get("limits") or check.limits
        options = BuildOptions(**flags, threads=self._project.threads)
        return changed(options, time=self._project.time) if searches(options) else options

    def _key(self, source: MapSource) -> str:
        """Of all that decides a build, but for the tree that it starts from."""
        slot, options = source.slot, vars(changed(self._options(source), threads=None))
        flags = {
            key: value for key, value in options.items() if value != getattr(BuildOptions, key)
        }
        flags["limits"] = sorted((options["limits"] or {}).items())
        parts = [bspforge.__version__, map_digest(source.lumps)]
        parts += (f"{key}={value!r}" for key, value in sorted(flags.items()) if key not in _PATHS)
        for path in steering_files(slot.path, slot.flags):
            with located(printable(path)):
                parts += source.lumps[0].name, _text_digest(path)
        return digest(parts)

    def _current(self, name: str) -> KeptTree | None:
        """A map that has moved to another slot takes its tree along."""
        own = self._kept.get(name)
        return own if own and own.source == self._keys[name] else self._by_key.get(self._keys[name])

    def _order(self, name: str, options: BuildOptions) -> Order:
        in_use = set(self._keys.values())
        spare = [tree for tree in self._kept.values() if tree.source not in in_use]
        own = self._current(name) or next((t for t in spare if t is self._kept.get(name)), None)
        others = [tree.lumps for tree in spare if tree is not own]
        return Order(
            source=self._sources[name],
            options=options,
            own=own.lumps if own else None,
            spare=others,
        )

    def _chosen_goal(self, name: str) -> str | None:
        tree = self._current(name) or self._kept.get(name)
        return (
            tree.chosen_goal if tree and self._project.check.target in (None, "vanilla") else None
        )

    def _build(
        self, orders: Mapping[str, Order], known: Mapping[str, KeptTree]
    ) -> dict[str, CurrentMap]:
        """Every map: those that are ordered, and for the others what is `known`."""
        results = build_maps(list(orders.values()), self._watchers, self.notices) if orders else ()
        built, maps = dict(zip(orders, results, strict=True)), {}
        for name, source in self._sources.items():
            lumps, notices = built.get(name) or (known[name].lumps, [])
            lumps = extract_as(lumps, source.slot.name)
            maps[name] = CurrentMap(
                source=source, lumps=lumps, is_new=name in built, notices=notices
            )
        return maps

    def _keep(self, maps: Mapping[str, CurrentMap], goals: Mapping[str, str | None]) -> None:
        trees = {
            name: KeptTree(source=self._keys[name], lumps=each.lumps, chosen_goal=goals[name])
            for name, each in maps.items()
            if each.is_new or self._kept.get(name) is not self._current(name)
        }
        write_trees(self._project.trees, trees)

    def _known(self) -> dict[str, KeptTree]:
        return {name: tree for name in self._sources if (tree := self._current(name))}

    def update(self) -> list[CurrentMap]:
        """Build the maps that have changed, and keep them."""
        known, goals = self._known(), {name: self._chosen_goal(name) for name in self._sources}
        orders = {
            name: self._order(name, self._options(source, goals[name]))
            for name, source in self._sources.items()
            if name not in known
        }
        self._keep(maps := self._build(orders, known), goals)
        return list(maps.values())

    def update_quickly(self) -> list[CurrentMap]:
        """Build them without a search. They are only cached, so that no better tree is lost."""
        folder, known = os.path.join(self._project.cache, "quick"), self._known()
        cached, orders, keys = read_trees(folder, []), {}, {}
        for name, source in self._sources.items():
            if name in known:
                continue
            options = self._options(source, self._chosen_goal(name))
            options = changed(
                options,
                effort="normal" if options.effort == "best" else options.effort,
                goal="segs" if options.goal == "vanilla" else options.goal,
                game=None,
                limits=None,
                time=None,
            )
            order = self._order(name, options)
            keys[name] = digest([self._keys[name], *map(map_digest, filter(None, [order.own]))])
            if name in cached and cached[name].source == keys[name]:
                known[name] = cached[name]
            else:
                orders[name] = order
        maps = self._build(orders, known)
        write_trees(
            folder, {name: KeptTree(source=keys[name], lumps=maps[name].lumps) for name in orders}
        )
        return list(maps.values())

    def search(self, seconds: float, overflowing: Set[str]) -> list[CurrentMap]:
        """Search on in every map. One that overflows gets the goal "vanilla", unless it has one."""
        orders, goals = {}, {}
        for name, source in self._sources.items():
            needs_goal = source.slot.name in overflowing and "goal" not in source.slot.flags
            goals[name] = "vanilla" if needs_goal else self._chosen_goal(name)
            options = self._options(source, goals[name])
            effort = options.effort if searches(options) else "best"
            orders[name] = self._order(name, changed(options, effort=effort, time=seconds))
        self._keep(maps := self._build(orders, {}), goals)
        return list(maps.values())
