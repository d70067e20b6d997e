"""Choosing how a report is shown: as plain text, in a terminal's colours, or as JSON."""

import sys

from bspforge._cli.plain import Display, Style


def choose_display(style: Style | None = None) -> Display:
    style = style or Style()
    if style.colours not in (None, "auto") or (sys.stdout and sys.stdout.isatty()):
        from bspforge._cli.terminal import TerminalDisplay  # noqa: PLC0415 - rich: 50 ms

        return TerminalDisplay(style)
    return Display(style)


def warn(text: str) -> None:
    choose_display().warning(text)


def json_text(value: object) -> str:
    import json  # noqa: PLC0415 - 2 ms

    return json.dumps(value, default=vars, indent=2)


def print_json(value: object) -> None:
    print(json_text(value))
