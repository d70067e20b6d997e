"""The licences of the files in a download. A library whose licence is not found stops the work."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

# Who it is from, its name in the download, and where it is.
Licence = tuple[str, str, Path]

_LICENCE_NAME = re.compile(r"(?i)licen[cs]e|copying|notice|authors")
# Compiled into the programs and the core.
_COMPILED_IN = "pyinstaller", "nanobind"


def _of_wheel(wheel: metadata.Distribution) -> Iterator[Licence]:
    for file in wheel.files:
        if _LICENCE_NAME.match(file.name) and file.suffix not in (".py", ".pyc"):
            name = "/".join(part for part in file.parts[1:] if part != "licenses")
            yield wheel.name, name, Path(file.locate())


def _of_conda_package(record: dict) -> Iterator[Licence]:
    folder = Path(record["extracted_package_dir"], "info", "licenses")
    for path in folder.rglob("*"):
        if path.is_file():
            yield record["name"], str(path.relative_to(folder)), path


def _of_debian_file(path: Path) -> Iterator[Licence]:
    found = subprocess.check_output(["dpkg", "--search", f"*/{path.resolve().name}"], text=True)
    package = found.partition(":")[0]
    yield package, "copyright", Path("/usr/share/doc", package, "copyright")


def _of_python() -> Iterator[Licence]:
    for folder in sysconfig.get_path("stdlib"), sys.base_prefix:
        for path in Path(folder).glob("LICENSE*.txt"):
            yield "python", path.name, path


def find(entries: list[tuple[str, str, str]], own_source: Path) -> set[Licence]:
    """For PyInstaller's entries: a name, the file that it comes from, and a kind."""
    known: dict[Path, tuple[Licence, ...]] = {}
    for path in Path(sys.base_prefix).glob("conda-meta/*.json"):
        record = json.loads(path.read_text("utf-8"))
        files = (Path(sys.base_prefix, file) for file in record["files"])
        known |= dict.fromkeys(files, tuple(_of_conda_package(record)))
    for wheel in metadata.distributions():
        known |= dict.fromkeys((Path(f.locate()) for f in wheel.files), tuple(_of_wheel(wheel)))

    python = tuple(_of_python())
    found = {licence for name in _COMPILED_IN for licence in _of_wheel(metadata.distribution(name))}
    for _, origin, kind in entries:
        path = Path(origin)
        if kind == "SYMLINK" or origin == "-" or path.is_relative_to(own_source):
            continue
        if path in known:
            licences = known[path]
        elif sys.platform == "linux" and kind == "BINARY" and "python" not in path.name:
            licences = tuple(_of_debian_file(path))
        else:
            licences = (
                python if path.is_relative_to(sys.base_prefix) or "python" in path.name else []
            )
        if not licences:
            sys.exit(f"no licence is known for {path}")
        found.update(licences)
    return found
