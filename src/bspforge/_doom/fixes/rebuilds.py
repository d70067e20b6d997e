"""Building a map again in ways that no player could see, to make its views cheaper."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import numpy as np

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Change
from bspforge._base.record import Record, changed
from bspforge._doom.bsp.blockmap import read_blockmap
from bspforge._doom.build.in_memory import build_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.check.omissions import SIDE_TRAITS
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.static_limits import passed_limits, static_limits
from bspforge._doom.check.subject import Subject, read_subject
from bspforge._doom.check.sweep import Heat, finish_sweep, start_sweep
from bspforge._doom.fixes.merges import Merges, find_merges
from bspforge._doom.fixes.trials import Trials, swept_samples, thinned
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import NO_COLLISION
from bspforge._doom.scripting.level import Level

_MOST_VIEWS = 2000  # in which the lines to merge are looked for


class Swept(Record):
    subject: Subject
    heat: Heat


class Rebuild(Record):
    """The map after `changes` and a build."""

    sentences: tuple[str, ...]
    changes: tuple[Change, ...]
    swept: Swept


def with_changes(entry: MapEntry, changes: Iterable[Change]) -> MapEntry:
    """A copy of the entry. Its nodes stay, whether they still fit or not."""
    level = Level(entry, Map(entry, checked=False))
    for change in changes:
        setattr(level._edits.tables[change.record][change.index], change.field, change.value)
    level._edits.remove_marked()
    return level._edited_entry()


def swept(subject: Subject, options: CheckOptions, meanwhile: Callable[[], object]) -> Swept | None:
    """None if vanilla's renderer is not going to draw the map."""
    sweep = start_sweep(subject, options)
    heat = sweep and finish_sweep(sweep, lambda _: meanwhile()).heat
    return Swept(subject=subject, heat=heat) if heat else None


def _passed(subject: Subject) -> set[str]:
    return {fault.kind for fault in passed_limits(tuple(static_limits(subject)))}


def _has_unapplied_effects(subject: Subject) -> bool:
    """Whether a build would read some tag as an effect, although the map's own builder did not."""
    prepared, count = subject.prepared, len(subject.level.linedefs)
    traits = np.array(prepared.traits[:count], np.uint8)
    hidden = (traits[:, None] & SIDE_TRAITS != 0) & (subject.sectors >= 0)
    passable = set(np.flatnonzero(traits & NO_COLLISION).tolist())
    with suppress(BspforgeError):
        passable &= read_blockmap(subject.entry.data("BLOCKMAP")).listed_linedefs()
    return bool(
        len(prepared.level.linedefs) != count or passable or (hidden & ~subject.undrawn).any()
    )


def _built(
    trials: Trials, options: CheckOptions, merges: Merges, build: BuildOptions
) -> Swept | None:
    """None if the result is of no use to vanilla."""
    old = trials.subject
    entry = with_changes(old.entry, merges.changes)
    build = changed(
        build,
        threads=options.threads,
        blockmap="build" if merges.changes else "keep",
        reject="auto" if merges.joins_sectors else "keep",
    )
    try:
        build_in_memory(entry, build, meanwhile=trials.meanwhile)
    except BspforgeError:
        return None
    new = read_subject(entry, old.pool, changed(options, game=old.game.name), old.project)
    return swept(new, options, trials.meanwhile) if _passed(new) <= _passed(old) else None


def rebuilds(trials: Trials, options: CheckOptions) -> Iterator[Rebuild]:
    """The map with lines merged and a plain build, and then with the search for a better tree."""
    samples = swept_samples(trials.heat.found)
    over = thinned(samples[trials.is_over(samples).any(1)], _MOST_VIEWS)
    merges = find_merges(trials.subject, trials.drawn_lines(over))
    searching = BuildOptions(
        goal="vanilla", nodes="improve", game=trials.subject.game.name, limits=options.limits
    )
    flag = " --no-effects" * _has_unapplied_effects(trials.subject)
    builds = {
        f"Build the map with `bspforge build{flag}`.": BuildOptions() if merges.changes else None,
        f"Build the map with `--goal vanilla --nodes improve{flag}`.": searching,
    }
    for text, build in builds.items():
        build = changed(build, effects="none") if build and flag else build
        if build and (found := _built(trials, options, merges, build)):
            yield Rebuild(sentences=(*merges.sentences, text), changes=merges.changes, swept=found)
