"""bsp.cfg, which names the level to show, as bsp-renderer's does:

pk3: baseq3/pak0.pk3
map: maps/q3dm1.bsp  # a comment
"""

import os
import re

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import read_text, split_lines
from bspforge._base.record import Record

_COMMENT = re.compile(r"(?:^|\s)(?:#|//)")
_SETTING = re.compile(r"(pk3|datafile|file|map)(?:\s*[:=]|\s|$)(.*)", re.IGNORECASE)


class Config(Record):
    """What is not set is None. A relative `file` has been joined to the folder of bsp.cfg."""

    file: str | None = None
    map: str | None = None


def read_config(path: str | os.PathLike[str]) -> Config:
    path = os.fspath(path)
    values: dict[str, str] = {}
    with located(printable(path)):
        for number, line in enumerate(split_lines(read_text(path)), 1):
            if not (line := _COMMENT.split(line, 1)[0].strip()):
                continue
            if not (setting := _SETTING.fullmatch(line)):
                raise BspforgeError(
                    f"line {number}: expected `pk3: FILE` or `map: NAME`, "
                    f"not `{printable(line[:60])}`"
                )
            if value := setting[2].strip().strip('"“”').replace("\\", "/"):
                values["map" if setting[1].lower() == "map" else "file"] = value
    if "file" in values:
        values["file"] = os.path.join(os.path.dirname(path), values["file"])
    return Config(**values)
