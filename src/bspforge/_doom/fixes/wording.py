"""Edits as a mapper reads them, and as a script applies them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bspforge._base.findings import Change
from bspforge._doom.check.wording import listed
from bspforge._doom.fixes.edits import HEIGHTS, Edit, Look, Value, is_unseen
from bspforge._doom.fixes.wall_parts import Paint


class Step(NamedTuple):
    text: str
    changes: tuple[Change, ...]


def _plain(value: Value) -> int | str:
    return value.decode("latin-1") if isinstance(value, bytes) else value


def _numbered(record: str, numbers: Sequence[int]) -> str:
    return f"{record}{'s' * (len(numbers) > 1)} {listed(numbers)}"


def _sentence(edit: Edit, looks: Sequence[Look]) -> str:
    which = _numbered("sector", edit.sectors)
    values = {field: _plain(value) for _, field, value in edit.settings}
    if edit.shuts:
        ((field, height),) = values.items()
        return f"Shut {which}: {'raise' if field == 'floor' else 'lower'} its {field} to {height}."
    parts = [
        f"{field.replace('_', ' ')}{' height' * (field in HEIGHTS)} {values[field]}"
        for field in Look._fields
        if field in values
    ]
    text = f"Give {which} {listed(parts)}" + f", as in sector {edit.model}" * (
        edit.model is not None
    )
    unseen = all(is_unseen(setting, looks[setting.sector]) for setting in edit.settings)
    return text + "; vanilla draws that the same" * unseen + "."


def _paint_sentences(paints: Sequence[Paint]) -> Iterator[str]:
    """They name sidedefs, which keep their numbers when linedefs are merged."""
    sidedefs = defaultdict(list)
    for paint in paints:
        sidedefs[paint.part, _plain(paint.texture)].append(paint.sidedef)
    for (part, texture), numbers in sidedefs.items():
        yield f"Put the {part} texture {texture} on {_numbered('sidedef', sorted(numbers))}."


def step(edit: Edit, paints: Sequence[Paint], looks: Sequence[Look]) -> Step:
    """An edit with the textures that it calls for. `looks` are those before any edit."""
    rows = [("sector", *setting) for setting in edit.settings]
    rows += (("sidedef", paint.sidedef, paint.part, paint.texture) for paint in paints)
    return Step(
        " ".join([_sentence(edit, looks), *_paint_sentences(paints)]),
        tuple(
            Change(record=record, index=index, field=field, value=_plain(value))
            for record, index, field, value in rows
        ),
    )
