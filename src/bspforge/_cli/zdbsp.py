"""usage: bspforge-zdbsp [options] FILE

bspforge behind ZDBSP's command line. A UDMF map always gets GL nodes.

  -o, --output=FILE      where to write (default: tmp.wad); it may be the input
  -f, --file=FILE        another way to name the input
  -m, --map=MAP          build only this map
  -N, --no-nodes         keep the old nodes
  -X, --extended         XNOD nodes
  -z, --compress         ZNOD nodes, or compressed GL nodes
  -Z, --compress-normal  the same, but a binary map's GL nodes stay plain
  -x, --gl-only          GL nodes in place of the normal ones
  -b, --empty-blockmap   a BLOCKMAP without bytes
  -E, --no-reject        keep REJECT if its size is right, else empty it (default)
  -r, --empty-reject     a REJECT without bytes
  -R, --zero-reject      a REJECT that hides nothing
  -e, --full-reject      build REJECT
  -V, --version          print the version

Accepted and ignored: -g -G -5 -p N -s N -d N -P -q -c -t -w -v --no-sse --no-sse2
"""

from contextlib import suppress

import bspforge
from bspforge._base.errors import UsageError
from bspforge._cli.editor_output import hiding_error_word, is_from_slade, on_standard_output
from bspforge._cli.plain import Display, Style
from bspforge._cli.shown_build import shown_build
from bspforge._doom.build.zdbsp import Command

_PROGRAM = "bspforge-zdbsp"


def _read(arguments: list[str]) -> Command:
    # For a UDMF map SLADE always runs ZDBSP, but passes the options of the chosen builder, which
    # may be another. Its options for ZDBSP all start with "--".
    if is_from_slade(arguments) and arguments[-1].startswith("--output="):
        with suppress(UsageError):
            if all(word.startswith("--") for word in arguments[:-2]):
                return Command(arguments)
        Display(Style()).warning("the options are not ZDBSP's, so they are ignored")
        return Command(arguments[-2:])
    return Command(arguments)


def _run(arguments: list[str]) -> int:
    try:
        command = _read(arguments or ["--help"])
        if "h" in command.values:
            print(__doc__, end="")
            return 0
        if "V" in command.values:
            print(f"{_PROGRAM} {bspforge.__version__}")
            return 0
        source = command.source()
    except UsageError as error:
        print(f"{_PROGRAM}: error: {error}")
        return 2
    with hiding_error_word():
        report = shown_build(Style(), [source], command.output, command.options(), command)
        if command.wants_second_tree and any(built.format != "udmf" for built in report.maps):
            Display(Style()).warning("GL nodes are not written beside normal ones; see -x")
    return 0


def dispatch(arguments: list[str]) -> int:
    return on_standard_output(_PROGRAM, _run, arguments)  # as ZDBSP does
