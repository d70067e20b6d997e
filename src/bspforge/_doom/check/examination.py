"""The check of one map: its limits, and then the rules."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from bspforge._base.check_report import MapCheck
from bspforge._base.findings import Fault
from bspforge._base.record import Record, changed
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.remedies import REMEDIES
from bspforge._doom.check.rules import RULES
from bspforge._doom.check.static_limits import passed_limits, static_limits
from bspforge._doom.check.subject import MOST_FAULTS, Subject
from bspforge._doom.check.sweep import Heat, SweptViews, finish_sweep, start_sweep

Progress = Callable[[float], object]


class Examination(Record):
    """A map's `result`, with what else the page, the fixes and `--suggest` need."""

    subject: Subject
    result: MapCheck
    heat: Heat | None


def _abridged(faults: Iterable[Fault]) -> Iterator[Fault]:
    """The first MOST_FAULTS of each kind, and one that says so if there are more."""
    counts: Counter[str] = Counter()
    for fault in faults:
        counts[fault.kind] += 1
        if counts[fault.kind] <= MOST_FAULTS:
            yield fault
        elif counts[fault.kind] == MOST_FAULTS + 1:
            text = f"only the first {MOST_FAULTS:,} of the kind {fault.kind} are listed"
            yield changed(fault, text=text, position=None)


def start_examining(
    subject: Subject, options: CheckOptions, *, sweeps: bool = True
) -> Callable[[Progress], Examination]:
    """Runs the rules. The function that it returns waits for the sweep."""
    # It runs on the core's threads while the rules do.
    sweep = start_sweep(subject, options) if sweeps else None
    limits = tuple(static_limits(subject)) if subject.has_limits else ()
    found = list(_abridged(fault for rule in RULES for fault in rule(subject)))

    def finish(progress: Progress) -> Examination:
        swept = finish_sweep(sweep, progress) if sweep else SweptViews(worst={})
        faults = *_abridged(swept.faults), *passed_limits(limits), *found
        result = MapCheck(
            name=subject.entry.name,
            game=subject.game.name,
            passed=all(fault.severity != "error" for fault in faults),
            limits=swept.limits + limits,
            views=swept.count,
            overflowing=swept.overflowing,
            worst=swept.worst,
            asked=swept.asked,
            findings=tuple(changed(f, remedy=REMEDIES.get(f.kind)).finding() for f in faults),
        )
        return Examination(subject=subject, result=result, heat=swept.heat)

    return finish
