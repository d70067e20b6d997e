"""One line of a world. It keeps its text, so an edit changes only the words that it must."""

from typing import Any

from bspforge._ozone.reading import UNREADABLE, Reading, face_key, read_line
from bspforge._ozone.schema import OPERATORS, Value
from bspforge._ozone.values import coerced, value_text


class Statement:
    """A line of a World. `statement["x"]` reads or sets a field; docs/ozone.md lists them.

    Attributes:
        line: Its number in the world, from 1.
    """

    __slots__ = "_reading", "_text", "line"

    def __init__(self, text: str, line: int = 0) -> None:
        self.text = text
        self.line = line

    def __repr__(self) -> str:
        return f"Statement({self._text!r}, {self.line})"

    @property
    def text(self) -> str:
        """The whole line, with its comment. It can be set."""
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        if "\n" in text or "\r" in text or "\0" in text:
            raise ValueError("a statement is one line of text")
        self._text, self._reading = text, read_line(text)

    @property
    def kind(self) -> str:
        """Such as "box" or "Mesh.Static"; "" for a comment, a blank line or one that is lost."""
        return self._reading.kind

    @property
    def operator(self) -> str:
        """A brush's "add", "sub" or "intersect", which can be set; else ""."""
        return self._reading.operator

    @operator.setter
    def operator(self, operator: str) -> None:
        if not self.operator or operator not in OPERATORS:
            raise ValueError("only a brush has an operator, and it is add, sub or intersect")
        self.text = f"{operator} {self._text[self._text.index(self.kind) :]}"

    def __contains__(self, name: str) -> bool:
        """Whether the line gives the field, rather than leaving it to its default."""
        found = self._reading.field_of(name)
        return (face_key(*found) if found else name) in self._reading.values

    def __getitem__(self, name: str) -> Any:
        """What the line gives, or what a face inherits, or else the default."""
        reading = self._reading
        if name in reading.values:
            return reading.values[name]
        face, field, default = self._field(name)
        if field == "pan":
            return self[face_key(face, "panU")], self[face_key(face, "panV")]
        if self.kind == "portal" and field in ("sx", "sy", "sz"):  # the middle of its floor
            ends = self[f"{field[1]}1"], self[f"{field[1]}2"]
            return min(ends) if field == "sz" else sum(ends) / 2
        inherited = reading.inherited.get(face, reading.values)
        return reading.values.get(face_key(face, field), inherited.get(field, default))

    def __setitem__(self, name: str, value: Any) -> None:
        """Raises ValueError, and changes nothing, if the field cannot have the value."""
        face, field, default = self._field(name)
        if (plain := coerced(value, default)) is None:
            raise ValueError(f"{name} cannot be {value!r}")
        if field == "pan" and isinstance(plain, tuple):
            edited = Statement(self._text)
            edited[face_key(face, "panU")], edited[face_key(face, "panV")] = plain
        else:
            edited = Statement(self._with(face, field, plain))
        for fault in edited._reading.faults:
            if fault.kind in UNREADABLE and fault not in self._reading.faults:
                raise ValueError(f"{name} cannot be {value!r}. {fault.remedy}")
        self._text, self._reading = edited._text, edited._reading

    def _field(self, name: str) -> tuple[str, str, Value]:
        form = self._reading.form
        face, field = self._reading.field_of(name) or ("", name)
        if not form or field not in form.defaults:
            raise KeyError(name)
        return face, field, form.defaults[field]

    def _with(self, face: str, field: str, value: Value) -> str:
        reading, text, key, word = (
            self._reading,
            self._text,
            face_key(face, field),
            value_text(value),
        )
        assert reading.form
        form = reading.form
        # The engine tests only whether a switch is there, and ignores its value.
        is_mark = field in form.marks and field not in form.places
        if key in reading.spans:
            start, end = reading.spans[key]
            if is_mark or text[start:end] == field in form.marks:
                start = len(text[:start].removesuffix(f"{field}="))
                return text[:start].rstrip() + f" {field}" * bool(value) + text[end:]
            return text[:start] + word + text[end:]
        if field in form.marks:
            at, word = reading.end, f" {field}" * bool(value)
        elif field in form.keys and (field, self.kind) != ("respawn", "pickup"):
            at, word = reading.end if face else reading.keys_end, f" {key}={word}"
        else:
            skipped = form.places[reading.placed : form.places.index(field)]
            words = [*(value_text(self[name]) for name in skipped), word]
            at, word = reading.places_end, " " + " ".join(words)
        return text[:at] + word + text[at:]


def reading_of(statement: Statement) -> Reading:
    return statement._reading
