"""A field's text as its value, and back."""

import os
import re
from contextlib import suppress
from typing import Any

from bspforge._base.findings import Fault
from bspforge._ozone.faults import make_fault, quoted
from bspforge._ozone.schema import MAX_NUMBER, RANGES, Value

# What C++'s stof takes from the start of a word, but for hexadecimal.
NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)", re.I | re.A)

_REMEDIES = {
    "innerCos": "Write the cosine of the angle, not degrees: 0.9 for 25.",
    "outerCos": "Write the cosine of the angle, not degrees: 0.8 for 37.",
    "flags": "Write the sum of the bits in decimal.",
    "effect": "Write 0 (none), 1 (watery), 2 (torch), 3 (fire) or 4 (lamp).",
    "scale": "Write a number above 0.",
}


def _number(name: str, text: str, is_whole: bool) -> tuple[float | None, Fault | None]:
    low, high = RANGES.get(name, (-MAX_NUMBER, MAX_NUMBER))
    found = NUMBER.match(text)
    if not found or not low <= (number := float(found[0])) <= high:
        remedy = _REMEDIES.get(name) or f"Write a number from {low:,} to {high:,}."
        said = f"cannot be {quoted(text)}" if text else "has no value"
        return None, make_fault("bad-value", f"{name} {said}, so it keeps its default", remedy)
    value = int(number) if is_whole else number
    if found.end() == len(text) and value == number:
        return value, None
    kind = "a whole number" if is_whole else "a number alone, with a point for decimals"
    remedy = _REMEDIES.get(name) or f"Write {kind}."
    return value, make_fault(
        "bad-value", f"{name} is {quoted(text)}, which is read as {value}", remedy
    )


def _numbers(name: str, text: str, most: int) -> tuple[Value | None, Fault | None]:
    parts = [_number("", part, False) for part in text.strip("()").split(",", most)]
    if len(parts) <= most and not any(fault for _, fault in parts):
        return tuple(value or 0.0 for value, _ in parts) + (0.0,) * (most - len(parts)), None
    remedy = f"Write {most} numbers with commas and no spaces between them."
    return None, make_fault(
        "bad-value", f"{name} cannot be {quoted(text)}, so it keeps its default", remedy
    )


def parse_value(name: str, text: str, like: Value) -> tuple[Value | None, Fault | None]:
    """The value, of the type of `like`, and any fault. A tuple's missing numbers are 0.

    The value is None if the field should keep its default.
    """
    if isinstance(like, tuple):
        return _numbers(name, text, len(like))
    if not isinstance(like, str):
        return _number(name, text, isinstance(like, int))
    if not text.startswith('"'):
        return text, None
    if len(text) > 1 and text.endswith('"'):
        return text[1:-1], None
    said = f"{name} has an open quote, which takes the rest of the line"
    return text[1:], make_fault("bad-value", said, "Close the quote.")


def coerced(value: Any, like: Value) -> Value | None:
    """A caller's value converted to the type of `like`, or None if it cannot be."""
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(like, str):
            return os.fsdecode(value)
        if not isinstance(value, str):
            return tuple(map(float, value)) if isinstance(like, tuple) else float(value)
    return None


def value_text(value: Value) -> str:
    if isinstance(value, str):
        if not value.isprintable() or '"' in value:
            raise ValueError(f"a text may have no quote or control character, as {value!r} has")
        return f'"{value}"' if not value or " " in value or value[0] == "#" else value
    if isinstance(value, tuple):
        return f"({','.join(map(value_text, value))})"
    return f"{value:.12g}"
