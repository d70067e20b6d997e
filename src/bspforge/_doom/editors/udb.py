"""Ultimate Doom Builder, which reads every .cfg file under its Compilers folder."""

import os
import re
from importlib import resources
from pathlib import Path

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import MAX_TEXT_BYTES, decode_text, read_file
from bspforge._base.outputs import Kind, Outputs
from bspforge._doom.editors.programs import program_path

_FILE = "bspforge.cfg"
_SETTINGS = Kind("settings file of bspforge", lambda head: b"bspforge" in head)
_COMMENT_OR_STRING = r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"'
# A compiler or a preset is a block with none inside. What looks like one in a comment is not.
_ENTRY = re.compile(
    rf'{_COMMENT_OR_STRING}|(?P<name>[^\s{{}};"/]++)(?:\s|{_COMMENT_OR_STRING})*+'
    rf'\{{(?:{_COMMENT_OR_STRING}|[^{{}}"])*+\}}',
    re.DOTALL,
)


def _entries(text: str) -> dict[str, str]:
    return {found["name"]: found[0] for found in _ENTRY.finditer(text) if found["name"]}


def _program_setting(found: re.Match[str]) -> str:
    """The editor joins its own folder with this path, which leaves an absolute one as it is."""
    return 'program = "{}"'.format(re.sub(r'[\\"]', r"\\\g<0>", program_path(found[1])))


def _settings(old: str) -> str:
    """Ours, with the entries that the user has added or changed in the old file."""
    text = resources.files("bspforge._doom.editors").joinpath(_FILE).read_text("utf-8")
    ours = _entries(text)
    for name, entry in _entries(old).items():
        # Ours as the user has changed it. Those of an earlier release name another compiler.
        if name in ours and re.search(r'\bcompiler\s*=\s*"bspforge_build"', entry):
            text = text.replace(ours[name], entry)
    text = re.sub(r'program = "([\w-]+)\.exe"', _program_setting, text)
    compilers, _, presets = text.rpartition("\n}\n\n")
    presets = presets.removesuffix("\n}\n")
    for name, entry in _entries(old).items():
        if name not in ours and re.search(r"\binterface\s*=", entry):
            compilers += f"\n\n\t{entry}"
        elif name not in ours and re.search(r"\bcompiler\s*=", entry):
            presets += f"\n\n\t{entry}"
    return f"{compilers}\n}}\n\n{presets}\n}}\n"


def _settings_path(folder: str) -> Path:
    path = Path(folder, "Compilers", "Nodebuilders", _FILE)
    if not os.path.isdir(path.parent):
        raise BspforgeError(
            f"{printable(folder)}: there is no Compilers/Nodebuilders in it; "
            "name the folder that holds Builder.exe"
        )
    for other in sorted(path.parent.parent.rglob(_FILE)):
        if other != path:
            raise BspforgeError(
                f"{printable(str(other))}: the editor would read these settings too; "
                "move them, or the download that holds them, out of Compilers"
            )
    return path


def install(folder: str) -> list[str]:
    """Returns what to tell the user."""
    path = str(_settings_path(folder))
    with located(printable(path)):
        old, stamp = read_file(path, MAX_TEXT_BYTES) if os.path.exists(path) else (b"", None)
        old_text = decode_text(old)
    new = _settings(old_text).encode()
    lines = [f"{path} is up to date."]
    if new != old:
        outputs, backup = Outputs(), f"{path}.bak"
        files = {backup: [old], path: [new]} if old else {path: [new]}
        try:
            for name in files:
                outputs.claim(name, _SETTINGS, stamp if name == path else None)
            lines = [notice.message for notice in outputs.write(files)]
        except BspforgeError as error:
            hint = "; a folder under Program Files needs a prompt that is run as administrator"
            raise BspforgeError(f"{error}{hint * (os.name == 'nt')}") from None
        lines.append(f"Wrote {path}." + f" The earlier one is {backup}." * bool(old))
    return [
        *lines,
        "Start Ultimate Doom Builder anew. Under Tools, Game Configurations, Nodebuilder,",
        'choose "bspforge - Saving" and "bspforge - Testing" for each game that you use.',
    ]
