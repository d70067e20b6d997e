"""What `bspforge fix` mends, how long `check --fixes` takes, and whether its counts hold."""

import argparse
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import bspforge
from apply_fixes import peaks_after
from bspforge import CheckOptions, FixOptions
from measure import print_table

EVERYTHING = "light", "flats", "heights"


def check(wad: Path, name: str, **options) -> bspforge.CheckReport:
    return bspforge.check(wad, CheckOptions(maps=[name], **options))


def changed_share(level: bspforge.Level, changes: tuple[bspforge.Change, ...]) -> float:
    """A linedef counts if it or one of its sidedefs is changed."""
    records = {(change.record, change.index) for change in changes}
    sidedefs = {index for record, index in records if record == "sidedef"}
    records |= {
        ("linedef", line.index)
        for line in level.linedefs
        if any(side and side.index in sidedefs for side in (line.front, line.back))
    }
    count = sum(record in ("sector", "linedef") for record, _ in records)
    return 100 * count / (len(level.sectors) + len(level.linedefs))


def other_findings(checked: bspforge.MapCheck) -> Counter:
    return Counter(finding.kind for finding in checked.findings if not finding.culprits)


def mending(wad: Path, names: list[str], folder: Path) -> Iterator[dict]:
    for name in names:
        output = folder / f"{name}.wad"
        report = bspforge.fix(wad, output, FixOptions(maps=[name], allow=EVERYTHING))
        before, after = (check(path, name).maps[0] for path in (wad, output))
        assert after.overflowing == report.maps[0].after
        yield {
            "map": name,
            "overflowing views": before.overflowing,
            "after `fix`": after.overflowing,
            "% changed": changed_share(bspforge.load_wad(wad).maps[name], report.maps[0].changes),
            "new findings": ", ".join(other_findings(after) - other_findings(before)),
            "seconds": report.seconds,
        }


def offering(wad: Path, names: list[str], proofs: int, folder: Path) -> Iterator[dict]:
    for name in names:
        plain, report = check(wad, name), check(wad, name, fixes=True)
        overflows = [each for each in report.maps[0].findings if each.fixes_suffice is not None]
        fixable = [each for each in overflows if each.fixes]
        proven = fixable[:: len(fixable) // proofs + 1] if proofs else []
        pairs = [
            (fix.after, peak)
            for finding in proven
            for fix, peak in zip(
                finding.fixes, peaks_after(wad, name, finding, folder), strict=True
            )
        ]
        yield {
            "map": name,
            "overflows": len(overflows),
            "with fixes that suffice": sum(each.fixes_suffice for each in overflows),
            "with a best found": sum(not each.fixes_suffice for each in fixable),
            "counts tried": len(pairs),
            "wrong": sum(promised != found for promised, found in pairs),
            "further seconds": report.seconds - plain.seconds,
        }


def logged(rows: Iterator[dict]) -> list[dict]:
    return [row for row in rows if not print(*row.values(), file=sys.stderr)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("fix", "check"))
    parser.add_argument("--wad", type=Path, default="/usr/share/games/doom/freedoom2.wad")
    parser.add_argument("--maps", nargs="+", help="default: those that overflow")
    parser.add_argument("--proofs", type=int, default=3, help="findings to try in each map")
    parser.add_argument("--keep", type=Path, help="a folder for the mended maps")
    arguments = parser.parse_args()
    wad = arguments.wad
    names = arguments.maps or [each.name for each in bspforge.check(wad).maps if each.overflowing]
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        if arguments.part == "fix":
            print_table(logged(mending(wad, names, folder)))
        else:
            print_table(rows := logged(offering(wad, names, arguments.proofs, folder)))
            print(f"Median: {statistics.median(row['further seconds'] for row in rows):.1f} s")


if __name__ == "__main__":
    main()
