"""A command line is one or more jobs: {switch} file[+file...] [level[+level...]] [(-o|-x) name]"""

import os
import re
import sys
from collections import deque

from bspforge._base.errors import BspforgeError, UsageError, located, printable
from bspforge._base.files import Identity, find_file, identity, read_lines
from bspforge._base.outputs import PK3, WAD, Kind, Outputs
from bspforge._doom.build.zennode.switches import Switches
from bspforge._doom.map.entries import is_map_name

_CONFIG_NAMES = ("zokumbsp.cfg", "ZenNode.cfg")
# Ultimate Doom Builder describes a node builder in a file of the same name, beside the program.
_UDB_BLOCK = re.compile(r"(compilers|nodebuilders)\s*($|[{/])")
_PREFIXES = ("-", "/") if os.name == "nt" else ("-",)
_OUTPUT = re.compile(r"[-/]([ox])(?::(.+))?", re.IGNORECASE | re.DOTALL)
_ARCHIVE = Kind("WAD or PK3", lambda head: WAD.fits(head) or PK3.fits(head))


class Job:
    def __init__(self, switches: Switches, word: str) -> None:
        self.switches = switches.copy()
        self.sources = [_wad_name(part) for part in ([word] if _is_file(word) else word.split("+"))]
        self.levels: list[str] | None = None
        self.output = os.path.basename(self.sources[0])
        self.extract = False


def _is_file(word: str) -> bool:
    return os.path.isfile(word) or os.path.isfile(f"{word}.wad")


def _wad_name(word: str, endings: tuple[str, ...] = (".wad", ".pk3")) -> str:
    if not word:
        raise UsageError("a file name is empty")
    return word if os.path.isfile(word) or word.lower().endswith(endings) else f"{word}.wad"


def _is_level_list(word: str) -> bool:
    first = word.partition("+")[0]
    if is_map_name(first):
        return True
    return bool(re.fullmatch(r"\w{1,8}", first)) and not _is_file(first)


def configured_switches() -> Switches:
    """The defaults, changed by the first config file in this folder or the program's."""
    switches = Switches()
    found = (
        find_file(name, [folder])
        for folder in ("", os.path.dirname(sys.argv[0]))
        for name in _CONFIG_NAMES
    )
    for path in filter(None, found):
        with located(printable(path)):
            lines = read_lines(path)
        if any(map(_UDB_BLOCK.match, lines)):
            continue
        for number, line in enumerate(lines, 1):
            try:
                for word in line.split():
                    switches.read(word)
            except UsageError as error:
                raise UsageError(f"{printable(path)}:{number}: {error}") from None
        break
    return switches


def _read_output(job: Job, words: deque[str]) -> None:
    if (
        not words
        or not words[0].startswith(_PREFIXES)
        or not (match := _OUTPUT.fullmatch(words[0]))
    ):
        return
    flag = words.popleft()
    if not match[2] and (not words or words[0].startswith(_PREFIXES)):
        raise UsageError(f"{flag} needs a file name")
    like_source = os.path.splitext(job.sources[0])[1].lower() or ".wad"
    job.output = _wad_name(match[2] or words.popleft(), (".wad", like_source))
    job.extract = match[1].lower() == "x"


def parse_jobs(arguments: list[str], switches: Switches) -> list[Job]:
    """The jobs of a command line; none if it asks for the version with -v."""
    words = deque(arguments)
    jobs = []
    while words:
        word = words.popleft()
        if not word.startswith(_PREFIXES):
            jobs.append(job := Job(switches, word))
            if words and _is_level_list(words[0]):
                job.levels = [name for name in words.popleft().split("+") if name]
            _read_output(job, words)
        elif _OUTPUT.fullmatch(word):
            raise UsageError(
                f"{printable(word)} must follow its files and maps; other switches go first"
            )
        else:
            switches.read(word)
            if not words and not switches["v"]:
                raise UsageError(
                    f"no file follows {printable(word)}; switches come before their file"
                )
    return [] if switches["v"] else jobs


def check_sources(jobs: list[Job]) -> None:
    """Check all inputs first: with -o forgotten, the output's name reads as a second job."""
    made: set[str] = set()
    for job in jobs:
        for path in job.sources:
            if not os.path.exists(path) and os.path.abspath(path) not in made:
                raise BspforgeError(f"{printable(path)}: cannot read: there is no such file")
        made.add(os.path.abspath(job.output))


def claim_outputs(jobs: list[Job], outputs: Outputs) -> None:
    """Claim every job's output before any job runs.

    A job may read what an earlier one wrote, but not replace a file that another job used.
    """
    used: set[Identity] = set()
    written: set[Identity] = set()
    for job in jobs:
        sources, output = [identity(path) for path in job.sources], identity(job.output)
        used.update(sources)
        if job.switches["t"]:
            continue
        if output in used and (job.extract or sources != [output]):
            raise BspforgeError(
                f"{printable(job.output)}: this would replace a file that is read, or that "
                "another job writes; name another output"
            )
        if output not in written:
            outputs.claim(job.output, _ARCHIVE)
        used.add(output)
        written.add(output)
