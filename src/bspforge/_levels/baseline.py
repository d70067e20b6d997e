"""The baseline: the findings that a project knows of and accepts, as a TOML file.

Nothing in it names a record's number, and matching ignores the wording, so that it outlasts edits,
other editors and later releases.
"""

import codecs
import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import decode_text, read_file
from bspforge._base.findings import Finding
from bspforge._base.outputs import Kind
from bspforge._base.record import Record

FORMAT, VERSION = "bspforge-baseline", 1
BASELINE = Kind("baseline", lambda head: FORMAT.encode() in head)
MAX_BYTES = 20_000_000

_UTF_16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_HEADING = (
    "# Findings that `bspforge check --baseline` accepts. Delete a line to stop accepting it."
)
_NUMBER = re.compile(r"(?<![\w-])-?\d(?:[\d,.]*\d)?(?![\w-])")


class Known(Record):
    """One accepted finding. `about` is only for people."""

    kind: str
    severity: str
    at: tuple[int, ...] | None = None
    area: tuple[int, ...] | None = None
    amount: int | None = None
    about: str = ""


class KnownMap(Record):
    """Attributes:
    file: The path of its file from the baseline's folder, with forward slashes.
    drawing, tree: Hashes of what the renderer's counts depend on: the map and the limits, and
        the nodes and the sweep.
    peaks: The most that any view used of each of the renderer's limits.
    """

    file: str
    name: str
    drawing: str
    tree: str
    peaks: Mapping[str, int]
    findings: Sequence[Known]


def known_from(finding: Finding) -> Known:
    flat_boxes = [tuple(map(round, box)) for box in finding.boxes if len(box) == 4]
    return Known(
        kind=finding.kind,
        severity=finding.severity,
        at=finding.position,
        area=flat_boxes[0] if flat_boxes else None,
        amount=finding.amount,
        about=_NUMBER.sub("#", finding.message.removesuffix(f" at {finding.position}").rstrip(",")),
    )


def _value(value: object) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    if isinstance(value, Mapping):
        pairs = (f"{key} = {_value(each)}" for key, each in value.items() if each is not None)
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    return json.dumps(printable(value) if isinstance(value, str) else value, ensure_ascii=False)


def _lines(maps: Sequence[KnownMap]) -> Iterator[str]:
    yield from (_HEADING, f"format = {_value(FORMAT)}", f"version = {VERSION}")
    for known in sorted(maps, key=lambda each: (each.file.casefold(), each.name)):
        yield from ("", "[[map]]")
        yield from (f"{key} = {_value(v)}" for key, v in vars(known).items() if key != "findings")
        ordered = sorted(known.findings, key=lambda f: (f.severity, f.kind, f.at or (), f.about))
        yield from ("findings = [", *(f"  {_value(vars(each))}," for each in ordered), "]")


def encode_baseline(maps: Sequence[KnownMap]) -> bytes:
    return "".join(f"{line}\n" for line in _lines(maps)).encode()


def _field(table: object, key: str, kind: type, default: object = ...) -> Any:
    if not isinstance(table, dict):
        raise BspforgeError("it must be a table")
    if key not in table and default is not ...:
        return default
    if type(table.get(key)) is not kind:
        words = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table"}
        raise BspforgeError(f"{key} must be {words[kind]}")
    return table[key]


def _numbers(table: object, key: str, count: int) -> tuple[int, ...] | None:
    if (values := _field(table, key, list, None)) is None:
        return None
    if len(values) != count or any(type(value) is not int for value in values):
        raise BspforgeError(f"{key} must be a list of {count} whole numbers")
    return tuple(values)


def _known(table: object, number: int) -> Known:
    with located(f"finding {number}"):
        return Known(
            kind=_field(table, "kind", str).lower(),
            severity=_field(table, "severity", str).lower(),
            at=_numbers(table, "at", 2),
            area=_numbers(table, "area", 4),
            amount=_field(table, "amount", int, None),
            about=_field(table, "about", str, ""),
        )


def _known_map(table: object, number: int) -> KnownMap:
    with located(f"[[map]] {number}"):
        name = _field(table, "name", str)
    with located(printable(name)):
        peaks, findings = _field(table, "peaks", dict, {}), _field(table, "findings", list, [])
        return KnownMap(
            file=_field(table, "file", str, ""),
            name=name,
            drawing=_field(table, "drawing", str, ""),
            tree=_field(table, "tree", str, ""),
            peaks={key: _field(peaks, key, int) for key in peaks},
            findings=[_known(each, n) for n, each in enumerate(findings, 1)],
        )


def read_baseline(path: str) -> list[KnownMap]:
    with located(printable(path)):
        data = read_file(path, MAX_BYTES)[0]
        if FORMAT.encode() not in data and not data.startswith(_UTF_16_MARKS):
            raise BspforgeError("this is no baseline; `check --write-baseline` makes one")
        text = decode_text(data, MAX_BYTES)
        try:
            document = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
            raise BspforgeError(printable(str(error))) from None
        if (version := _field(document, "version", int)) != VERSION:
            raise BspforgeError(f"it has version {version}, but this release reads only {VERSION}")
        return [
            _known_map(table, n) for n, table in enumerate(_field(document, "map", list, []), 1)
        ]
