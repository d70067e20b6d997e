"""The team's page, from the maps' cached parts. It is only rendered if it would differ."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from bspforge._base.check_report import MapCheck
from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import stamp_of
from bspforge._base.findings import Notice
from bspforge._base.outputs import Outputs
from bspforge._doom.check.page.playing import ways_to_play
from bspforge._project.checking import CheckedMap
from bspforge._project.digests import digest
from bspforge._project.kept_trees import write_own_files
from bspforge._project.project import Project


def _packed(path: str) -> dict[str, object]:
    try:
        with open(path, "rb") as file:
            return dict(json.load(file))
    except (OSError, ValueError, TypeError):
        with suppress(OSError):
            os.remove(path)
        raise BspforgeError(
            f"{printable(path)} was damaged, and is removed; run make again"
        ) from None


def _rendered(
    project: Project, checked: Sequence[CheckedMap], judged: Sequence[MapCheck]
) -> Iterable[bytes]:
    from bspforge._doom.check.page.rendering import render  # noqa: PLC0415 - jinja2: 30 ms

    places = [f"{each.name}, from {printable(os.path.basename(each.file))}," for each in judged]
    packed = [
        _packed(each.page_file)
        | {"play": ways_to_play(project.output, each.result.name, project.check)}
        for each in checked
    ]
    return render(project.output, judged, places, packed)


def write_page(
    project: Project, checked: Sequence[CheckedMap], judged: Sequence[MapCheck], outputs: Outputs
) -> list[Notice]:
    verdicts = [
        (os.path.basename(m.file), m.passed, [(f.kind, f.accepted) for f in m.findings])
        for m in judged
    ]
    note = os.path.join(project.cache, "page.key")

    def state() -> bytes:
        stamp = stamp_of(os.stat(project.page))
        return digest([repr((stamp, verdicts)), *(each.key for each in checked)]).encode()

    with suppress(OSError), open(note, "rb") as file:
        if file.read() == state():
            return []
    notices = outputs.write({project.page: _rendered(project, checked, judged)})
    write_own_files({note: state()})
    return notices
