"""Generates src/bspforge/_core.pyi from the compiled core, with nanobind's stubgen.

    python tools/run.py --group cross python tools/make_stub.py [--check]

Run it after any change to core/python/.
"""

import argparse
import difflib
import sys
from pathlib import Path

from nanobind.stubgen import StubGen

from bspforge import _core

STUB = Path(__file__).resolve().parent.parent / "src" / "bspforge" / "_core.pyi"
HEADER = (
    "# Generated from core/python/ by tools/make_stub.py. Do not edit.\n# ruff: noqa\n# fmt: off\n"
)


def generate() -> str:
    generator = StubGen(_core)
    generator.put(_core)
    return HEADER + generator.get()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--check", action="store_true", help="only fail if the stub is out of date")
    check, text = parser.parse_args().check, generate()
    if not check:
        STUB.write_text(text, "utf-8", newline="\n")
    elif (stored := STUB.read_text("utf-8")) != text:
        print(*difflib.unified_diff(stored.splitlines(), text.splitlines(), lineterm=""), sep="\n")
        sys.exit(f"{STUB.name} is out of date; tools/make_stub.py regenerates it")


if __name__ == "__main__":
    main()
