"""Stand-ins for Ultimate Doom Builder and SLADE, which do with a node builder what those do."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from mapkit import corridor, pack_wad, read_wad

ENTRIES = {"bspforge": "main", "bspforge-zennode": "zennode_main", "bspforge-zdbsp": "zdbsp_main"}
EXE = ".exe" * (os.name == "nt")
KINDS = {"doom": {}, "hexen": {"hexen": True}, "udmf": {"udmf": True}}


def drawing_of(kind):
    drawing = corridor(3, **KINDS[kind])
    drawing.things.append((32, 32, 0, 1))
    return drawing


def place_programs(folder):
    """Files that `run` takes for the programs, so that none need be installed."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, entry in ENTRIES.items():
        script = f"import sys\nfrom bspforge._cli import {entry}\nsys.exit({entry}())\n"
        (folder / f"{name}{EXE}").write_text(script)
    return folder


def run(program, *arguments, **keywords):
    command = [sys.executable, program, *arguments]
    keywords["env"] = os.environ | {"PYTHONIOENCODING": "utf-8"} | keywords.get("env", {})
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **keywords)
    assert "Traceback" not in done.stderr
    return done


def udb_config(text):
    tokens = re.findall(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|[{}=;]|[^\s{}=;"]+', text)
    stream = (token for token in tokens if not token.startswith(("//", "/*")))
    controls = {"n": "\n", "r": "\r", "t": "\t"}

    def block():
        found = {}
        while (key := next(stream, "}")) != "}":
            assert key not in found
            if next(stream) == "{":
                found[key] = block()
            else:
                found[key] = re.sub(
                    r"\\(.)", lambda m: controls.get(m[1], m[1]), next(stream)[1:-1]
                )
                assert next(stream) == ";"
        return found

    return block()


def udb_complaint(done):
    """What the editor shows: each stream that holds the word once its lines are joined."""
    streams = (re.sub("[\r\n\b]", "", text) for text in (done.stdout, done.stderr))
    return "".join(text for text in streams if "error" in text.lower())


class Udb:
    def __init__(self, folder):
        self.folder, self.compilers, self.presets = folder, {}, {}
        for path in (folder / "Compilers").rglob("*.cfg"):
            config = udb_config(path.read_text("utf-8"))
            for name, compiler in config.get("compilers", {}).items():
                assert name not in self.compilers
                # Any other key would name a file to copy into the working folder.
                assert compiler.keys() == {"interface", "program"}
                self.compilers[name] = path.parent / compiler["program"]
            self.presets |= config.get("nodebuilders", {})

    def save(self, preset, drawing):
        """The built map's lumps, or the complaint. No old node lump is handed over."""
        preset = self.presets[preset]
        with tempfile.TemporaryDirectory(dir=self.folder) as work:
            source = "terror01.tmp"  # eight letters and digits, drawn at random
            output = "k3error9.tmp" if "%FO" in preset["parameters"] else source
            given = drawing.lumps("MAP01")
            Path(work, source).write_bytes(pack_wad(given))
            line = preset["parameters"].replace("%FI", source).replace("%FO", output)
            done = run(self.compilers[preset["compiler"]], *line.split(), cwd=work)
            if done.returncode > 0 or udb_complaint(done):
                return udb_complaint(done)
            lumps = read_wad(Path(work, output))
        built = {"ZNODES"} if drawing.udmf else {"SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP"}
        assert dict(lumps).keys() == dict(given).keys() | built
        return lumps


SLADE_COMMANDS = {"zdbsp": "$o $f --output=$f", "zennode": "$o $f -o $f"}


def slade_paths(settings):
    block = settings.read_text("utf-8", "replace").partition("\nnodebuilder_paths")[2]
    return dict(re.findall(r'(\w+) "(.*)"', block.partition("\n}")[0]))


def slade_save(settings, builder, options, drawing, command=None):
    """The map's lumps and the log. It looks neither at the exit status nor at standard error."""
    wad = settings.parent / "temp" / "sladetemp.wad"
    wad.parent.mkdir(exist_ok=True)
    wad.write_bytes(pack_wad(drawing.lumps("MAP07")))
    if drawing.udmf:  # the options stay those of the chosen builder
        builder, command = "zdbsp", None
    line = (command or SLADE_COMMANDS[builder]).replace("$f", f'"{wad.as_posix()}"')
    done = run(slade_paths(settings)[builder], *shlex.split(line.replace("$o", f" {options} ")))
    return read_wad(wad), done.stdout
