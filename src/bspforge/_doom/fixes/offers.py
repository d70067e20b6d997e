"""The fixes that `check` offers: for each overflowing area, a list that is proven by itself."""

from collections.abc import Callable
from functools import cache, cached_property

from bspforge._base.check_report import MapCheck
from bspforge._base.findings import Finding, Fix
from bspforge._base.record import changed
from bspforge._doom.check.examination import Examination
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.subject import MOST_FAULTS
from bspforge._doom.fixes.area_edits import AreaEdits
from bspforge._doom.fixes.areas import Area, areas_of, widened
from bspforge._doom.fixes.edits import Value
from bspforge._doom.fixes.rebuilds import Rebuild, rebuilds
from bspforge._doom.fixes.trials import Trials
from bspforge._doom.games.engines import VIEW_LIMITS

# With so many overflowing views, any rebuild pushes another over, and each proof takes long.
_FAR_PAST, _MOST_AREAS_FAR_PAST = 5000, 5
_LEAST_HELP = 1 / 3  # of an excess, for a rebuild to be offered before some edits


class _Offers:
    def __init__(self, trials: Trials, options: CheckOptions) -> None:
        self._trials, self._options = trials, options
        self.is_far_past = trials.heat.found.overflowing > _FAR_PAST
        self._relied_on: dict[tuple[int, str], Value] = {}
        self._edits = cache(self._edits_after)

    def _pushes_another_over(self, rebuild: Rebuild) -> bool:
        old, new = self._trials.heat, rebuild.swept.heat
        return any(
            ((new.peaks[name] > most) & ~widened(old.peaks[name] > most)).any()
            for name, most in old.limits.items()
        )

    @cached_property
    def _rebuilds(self) -> list[Rebuild]:
        found = []
        for each in rebuilds(self._trials, self._options):
            if not self._pushes_another_over(each):
                found.append(each)
            if not each.swept.heat.found.overflowing:
                break
        return found

    def _edits_after(self, rebuild: int | None) -> AreaEdits:
        trials = self._trials
        if rebuild is not None:
            swept = self._rebuilds[rebuild].swept
            trials = Trials(swept.subject, swept.heat, trials.meanwhile)
        return AreaEdits(trials, self._relied_on, is_brief=self.is_far_past)

    def _fixes(self, area: Area, before: int, limit: int) -> tuple[Fix, ...]:
        """No player sees a rebuild, so it comes first if it helps."""
        usable = self._rebuilds if len(area.cells) and not self.is_far_past else []
        name = VIEW_LIMITS[area.resource]
        peaks = [int(each.swept.heat.peaks[name].flat[area.cells].max()) for each in usable]
        best = min(range(len(usable)), key=lambda i: max(peaks[i], limit), default=None)
        if best is None or before - peaks[best] < _LEAST_HELP * (before - limit):
            return tuple(self._edits(None).fixes(area, before))
        rebuild, after = usable[best], peaks[best]
        text = " ".join(rebuild.sentences)
        first = Fix(text=text, changes=rebuild.changes, before=before, after=after)
        return first, *(self._edits(best).fixes(area, after) if after > limit else ())

    def with_fixes(self, finding: Finding, area: Area) -> Finding:
        limit = int(self._trials.limits[area.resource])
        fixes = self._fixes(area, finding.amount or 0, limit)
        return changed(finding, fixes=fixes, fixes_suffice=bool(fixes and fixes[-1].after <= limit))


def with_fixes(
    examination: Examination, options: CheckOptions, meanwhile: Callable[[], object]
) -> MapCheck:
    result, heat = examination.result, examination.heat
    if not heat or not result.overflowing:
        return result
    offers = _Offers(Trials(examination.subject, heat, meanwhile), options)
    findings = list(result.findings)
    most = _MOST_AREAS_FAR_PAST if offers.is_far_past else MOST_FAULTS
    for resource, name in enumerate(VIEW_LIMITS):
        kind = f"{name.replace('_', '-')}-overflow"
        places = [i for i, finding in enumerate(findings) if finding.kind == kind][:most]
        for i, area in zip(places, areas_of(heat, resource), strict=False):
            findings[i] = offers.with_fixes(findings[i], area)
    return changed(result, findings=tuple(findings))
