"""Finding records by their tags."""

import re
from collections import defaultdict

from bspforge._doom.map.table import Table
from bspforge._doom.map.udmf import TextTable
from bspforge._doom.map.udmf_keys import unread_key


def by_tag(table: Table) -> dict[int, list[int]]:
    """The sectors or linedefs that have each tag, or any of UDMF's further ones."""
    found = defaultdict(list)
    has_more = isinstance(table, TextTable) and re.search(b"(?i)moreids", table.text)
    for i, tag in enumerate(table.column("tag")):
        more = (unread_key(table, i, "moreids") or "") if has_more else ""
        for each in {max(tag, 0), *map(int, re.findall(r"[0-9]{1,10}", more))}:
            found[each].append(i)
    return dict(found)
