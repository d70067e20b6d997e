"""SLADE, whose list of node builders is fixed. Our programs take two of their places."""

import os
import re
import sys

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import MAX_TEXT_BYTES, find_file, read_file
from bspforge._base.outputs import Kind, Outputs
from bspforge._doom.editors.programs import program_path

_FILE = "slade3.cfg"
_SETTINGS = Kind("settings file of SLADE", rb".*\b(cvars|nodebuilder_paths)\s*\{")
_BUILDERS = {"ZDBSP": "bspforge-zdbsp", "ZenNode": "bspforge-zennode"}
_STRING = rb'"(?:\\"|[^"])*+"'
_PATHS = re.compile(rb'^nodebuilder_paths\s*\{((?:%s|[^"}])*+)\}' % _STRING, re.MULTILINE)


def _user_folder() -> str:
    if sys.platform == "win32":
        return os.path.expandvars(r"%APPDATA%\SLADE3")
    is_mac = sys.platform == "darwin"
    return os.path.expanduser("~/Library/Application Support/slade3" if is_mac else "~/.slade3")


def _settings_path(folder: str | None) -> str:
    if folder and os.path.exists(os.path.join(folder, "portable")):
        return os.path.join(folder, "config", _FILE)
    if folder and os.path.exists(path := os.path.join(folder, _FILE)):
        return path
    if folder and not find_file("slade.pk3", [folder]):
        raise BspforgeError(
            f"{printable(folder)}: it holds neither SLADE nor its settings; "
            "name a portable SLADE's own folder, or none"
        )
    return os.path.join(_user_folder(), _FILE)


def _stored_path(program: str) -> str:
    path = program_path(program).replace(os.sep, "/")
    # When it saves, SLADE turns every backslash into a slash, and escapes no quote.
    if "\\" in path or '"' in path:
        raise BspforgeError(
            f'{path}: SLADE cannot keep a path with \\ or " in a name; move bspforge'
        )
    return path


def _with_paths(text: bytes, paths: dict[str, str]) -> tuple[bytes, list[str]]:
    """And a sentence on each path that is replaced. All other bytes stay."""
    end = b"\r\n" if b"\r\n" in text else b"\n"
    if not (block := _PATHS.search(text)):
        if re.search(rb"(?m)^nodebuilder_paths\b", text):
            raise BspforgeError("its nodebuilder_paths block is not closed")
        return _with_paths(end.join([text, b"nodebuilder_paths", b"{", b"}", b""]), paths)
    body, replaced = block[1], []
    for builder, path in paths.items():
        key, value = builder.lower().encode(), f'"{path}"'.encode()
        entries = re.finditer(rb"(\w+)\s+(%s)" % _STRING, body)
        if not (entry := {found[1]: found for found in entries}.get(key)):
            body += b"\t%s %s%s" % (key, value, end)
            continue
        if entry[2] not in (value, b'""'):
            replaced.append(f"{builder}'s path was {entry[2].decode(errors='replace')}.")
        body = body[: entry.start(2)] + value + body[entry.end(2) :]
    return text[: block.start(1)] + body + text[block.end(1) :], replaced


def install(folder: str | None) -> list[str]:
    """Returns what to tell the user."""
    paths = {builder: _stored_path(program) for builder, program in _BUILDERS.items()}
    path = _settings_path(folder)
    if not os.path.exists(path):
        by_hand = " and ".join(f'{builder}\'s path to "{to}"' for builder, to in paths.items())
        raise BspforgeError(
            f"{printable(path)} does not exist. Start and close SLADE once, or name a portable "
            f"SLADE's folder; or in its preferences, under Node Builders, set {by_hand}"
        )
    with located(printable(path)):
        old, stamp = read_file(path, MAX_TEXT_BYTES)
        new, lines = _with_paths(old, paths)
    if new != old:
        outputs = Outputs()
        outputs.claim(path, _SETTINGS, stamp)
        lines += (notice.message for notice in outputs.write({path: [new]}))
    return [
        *lines,
        f"Wrote {path}." if new != old else f"{path} is up to date.",
        *(f"{builder} now runs {to}" for builder, to in paths.items()),
        "Choose either in SLADE's preferences, under Node Builders.",
        "If SLADE is open, it undoes this when it closes: close it and run this again.",
    ]
