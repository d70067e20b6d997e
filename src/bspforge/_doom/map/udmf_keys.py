"""The keys of a UDMF map that the Map has no field for."""

import re

from bspforge._doom.map.table import Table
from bspforge._doom.map.udmf import TextTable


def unread_key(table: Table, record: int, name: str) -> str | None:
    """The value of a UDMF key that the Map has no field for. `name` is a regular expression."""
    if not isinstance(table, TextTable):
        return None
    block = bytes(table.text[slice(*table.span(record))]).decode("latin-1")
    found = re.search(rf'(?i)\b(?:{name})\s*=\s*"?([^";]*)', block)
    return found[1].strip().lower() if found else None


def records_with_key(table: Table, name: str) -> dict[int, str]:
    """The value in each record where it is neither false nor zero."""
    if not isinstance(table, TextTable) or not re.search(
        rf"(?i)\b(?:{name})\s*=".encode(), table.text
    ):
        return {}
    values = ((i, unread_key(table, i, name)) for i in range(len(table)))
    return {i: value for i, value in values if value and not re.fullmatch(r"false|[-+0.]+", value)}
