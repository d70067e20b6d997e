"""The page itself, from the maps' verdicts and their packed parts."""

from collections.abc import Iterator, Sequence

from bspforge._base.check_report import MapCheck
from bspforge._base.findings import Finding
from bspforge._web.pages import render_report

Json = dict[str, object]


def _finding(finding: Finding) -> Json:
    fixes = [
        {"text": fix.text, "after": fix.after}
        | {
            f"{record}s": sorted({each.index for each in fix.changes if each.record == record})
            for record in ("linedef", "sector")
        }
        for fix in finding.fixes
    ]
    return vars(finding) | {"culprits": None, "fixes": fixes}


def render(
    source: str, checks: Sequence[MapCheck], places: Sequence[str], packed: Sequence[Json]
) -> Iterator[bytes]:
    """`places` say where each map is from."""
    maps = [
        each | {"findings": list(map(_finding, check.findings))}
        for check, each in zip(checks, packed, strict=True)
    ]
    return render_report("_doom/check/page", source, checks=checks, places=places, maps=maps)
