"""Waiting for a project's sources to be saved."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Stamp, stamp_of
from bspforge._project.assets import resource_files
from bspforge._project.project_file import read_project
from bspforge._project.updating import steering_files

_POLL_SECONDS = 0.25


def _stamp(path: str) -> Stamp | None:
    with suppress(OSError):
        return stamp_of(os.stat(path))
    return None


def _state(path: str) -> object:
    """Of a project that cannot be read, it is the reason."""
    try:
        project = read_project(path)
        paths = [project.path, project.baseline, *(file for file, _, _ in resource_files(project))]
        paths += map(str, filter(None, [project.check.iwad, *project.check.data]))
        for slot in project.slots:
            paths += slot.path, *steering_files(slot.path, slot.flags)
    except BspforgeError as error:
        return str(error)
    return [(each, _stamp(each)) for each in paths]


def saves(path: str) -> Iterator[None]:
    """Yields at once, and then whenever sources have changed and have come to rest."""
    made = last = _state(path)
    yield
    while True:
        time.sleep(_POLL_SECONDS)
        before, last = last, _state(path)
        if made != last == before:
            made = last
            yield
