"""Parsing one line as the engine does, except that dropped words are reported and comments kept."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bspforge._base.findings import Fault
from bspforge._ozone.faults import make_fault, quoted, suggestion
from bspforge._ozone.schema import FACES, LIGHTS, OPERATORS, OTHERS, SHAPES, Form, Value
from bspforge._ozone.values import NUMBER, parse_value, value_text

Span = tuple[int, int]
Token = re.Match[str]

UNREADABLE = "unknown-statement", "too-few-numbers", "bad-value"  # kinds of fault

_TOKEN = re.compile(r'[-+.\d]{1,40}(?=#)|(?:[^\s"]+|"[^"]*"?)+', re.ASCII)
_HEADERS = "OZONE", "brushes"
_FACE_KEY = re.compile(f"face({'|'.join(FACES)})_(?!texPath$)(.*)")
_FIRST_WORDS = *_HEADERS, *OPERATORS, *SHAPES, "light", *OTHERS
_FACE_KEYS = tuple(
    f"face{face}_{key}" for face in FACES for key in SHAPES["box"].keys if key != "texPath"
)
_MOST_FAULTS = 8  # of a line


@dataclass(slots=True)
class Reading:
    """A parsed line. `form` is None if it is blank, a comment, the header, or unreadable.

    Attributes:
        values: The values written, by field name. A face's are like "facepy_flags".
        keyed: The fields that a key set, which overrides a positional value.
        spans: Where each field's value stands in the line.
        inherited: For each face with a key, the brush's values when its first key came.
        placed, places_end: How many positional fields are given, and where the last one ends.
        keys_end: Where a new key must go to apply to every face.
        end: Where the last word that the engine reads ends.
        comment: Where a comment starts that the engine would misread as fields.
    """

    kind: str = ""
    operator: str = ""
    form: Form | None = None
    values: dict[str, Value] = field(default_factory=dict)
    keyed: set[str] = field(default_factory=set)
    spans: dict[str, Span] = field(default_factory=dict)
    inherited: dict[str, dict[str, Value]] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    placed: int = 0
    places_end: int = 0
    keys_end: int = 0
    end: int = 0
    comment: int | None = None

    def field_of(self, key: str) -> tuple[str, str] | None:
        """The face, or "", and the field that a key sets."""
        keys = self.form.keys if self.form else {}
        if key in keys:
            return "", keys[key]
        if self.kind == "ParticleEmitter":
            return next((("", keys[k]) for k in keys if k.lower() == key.lower()), None)
        found = _FACE_KEY.fullmatch(key) if self.operator else None
        return (found[1], keys[found[2]]) if found and found[2] in keys else None


def face_key(face: str, name: str) -> str:
    return f"face{face}_{name}" if face else name


def _store(reading: Reading, form: Form, face: str, name: str, text: str, start: int) -> None:
    like, key = form.defaults[name], face_key(face, name)
    if name == "pan":
        for axis, part in zip("UV", text.split(",", 1), strict=False):
            bare = part.strip("()")
            _store(reading, form, face, name + axis, bare, start + part.find(bare))
            start += len(part) + 1
        return
    value, fault = parse_value(name, text, like)
    if isinstance(value, str) and " " in value and not reading.operator:
        fault = fault or make_fault(
            "bad-value", f"{name} has a space, which only a brush's keys may", "Rename it."
        )
    reading.spans[key] = start, start + len(text)
    if value is not None:
        reading.values[key] = value
    if fault:
        reading.faults.append(fault)


def _take_key(reading: Reading, form: Form, token: Token) -> bool:
    key, equals, text = token[0].partition("=")
    if not (found := reading.field_of(key) if equals else None):
        return False
    face, name = found
    if face:
        reading.inherited.setdefault(face, dict(reading.values))
    if face_key(face, name) in reading.keyed:
        said = f"{face_key(face, name)} is given twice, and the last one counts"
        reading.faults.append(make_fault("repeated-key", said, "Remove one."))
    reading.keyed.add(face_key(face, name))
    _store(reading, form, face, name, text, token.end() - len(text))
    return True


def _take_place(reading: Reading, form: Form, token: Token) -> bool:
    if reading.placed == len(form.places):
        return False
    name = form.places[reading.placed]
    if not isinstance(form.defaults[name], str) and not NUMBER.match(token[0]):
        return False
    if name not in reading.keyed:
        _store(reading, form, "", name, token[0], token.start())
    reading.placed, reading.places_end = reading.placed + 1, token.end()
    return True


def _key_remedy(form: Form, word: str, has_value: bool) -> str:
    is_for_face = word.lower().startswith("face") and "pan" in form.keys
    known = _FACE_KEYS if is_for_face else (*form.keys, *sorted(form.marks))
    if word in known and not has_value:
        return f"Write `{word}=` and its value without spaces."
    if is_for_face and not _FACE_KEY.match(word.lower()):
        return "The faces are px, nx (east, west), pz, nz (north, south), py and ny (top, bottom)."
    return suggestion(word, known, "")


def _stray(reading: Reading, form: Form, token: Token, later: list[Token]) -> Fault:
    """The fault for a word that is neither a known key nor a positional value."""
    word, equals, _ = token[0].partition("=")
    usage = f"A {reading.kind} takes: {' '.join(form.places)}."
    remedy = _key_remedy(form, word, bool(equals)) or (
        "Remove it, unless another tool needs it." if equals else usage
    )
    if not reading.operator:
        lost = f", so {quoted(' '.join(each[0] for each in later))} is lost" * bool(later)
        return make_fault("stray-word", f"the line stops at {quoted(token[0])}{lost}", remedy)
    if equals:
        return make_fault("unknown-key", f"{quoted(token[0])} is ignored", remedy)
    if reading.placed < len(form.places) and later and NUMBER.match(later[0][0]):
        text = f"{quoted(word)} is no number, so {quoted(later[0][0])} becomes"
        return make_fault("bad-value", f"{text} {form.places[reading.placed]}, and so on", remedy)
    return make_fault("stray-word", f"{quoted(word)} is ignored", remedy)


def _take_all(reading: Reading, form: Form, tokens: list[Token], quiet: bool) -> None:
    for number, token in enumerate(tokens):
        if token[0] in form.marks:
            reading.values[token[0]], reading.spans[token[0]] = 1.0, token.span()
        elif not _take_key(reading, form, token) and not _take_place(reading, form, token):
            if not quiet and len(reading.faults) < _MOST_FAULTS:
                reading.faults.append(_stray(reading, form, token, tokens[number + 1 :]))
            if not reading.operator:
                return
        reading.end = token.end()
        if not reading.inherited:
            reading.keys_end = token.end()


def _lost(kind: str, text: str, remedy: str) -> Reading:
    return Reading(faults=[make_fault(kind, f"{text}, so the line is lost", remedy)])


def _read(tokens: list[Token], quiet: bool = False) -> Reading:
    words = [token[0] for token in tokens[:3]] + ["", ""]
    first = int(words[0] in OPERATORS)
    kind, forms = words[first], SHAPES if words[first] in SHAPES else OTHERS
    if kind == "light":
        forms, name = LIGHTS, words[first + 1]
        if name not in LIGHTS:
            remedy = suggestion(name, tuple(LIGHTS), "Write point, spot or directional.")
            return _lost("unknown-statement", f"{quoted(name)} is no kind of light", remedy)
    elif (name := kind) not in forms:
        if first:
            remedy = suggestion(kind, tuple(SHAPES), f"Write one of {', '.join(SHAPES)}.")
            said = f"{quoted(kind)} is no shape" if kind else f"`{words[0]}` has no shape"
            return _lost("unknown-statement", said, remedy)
        remedy = suggestion(kind, _FIRST_WORDS, "Start a comment with `#`.")
        return _lost("unknown-statement", f"{quoted(kind)} is no statement", remedy)
    form = forms[name]
    operator = OPERATORS.get(words[0], "add") if forms is SHAPES else ""
    end = tokens[first].end()
    reading = Reading(kind, operator, form, places_end=end, keys_end=end, end=end)
    _take_all(reading, form, tokens[first + 1 :], quiet)
    if reading.placed >= form.least:
        return reading
    needed = " ".join(form.places[: form.least])
    lost = _lost(
        "too-few-numbers",
        f"this {kind} lacks {form.places[reading.placed]}",
        f"It needs: {needed}.",
    )
    lost.faults += reading.faults
    return lost


def _misread(ours: Reading, engines: Reading) -> Iterator[str]:
    """The fields that the engine, which reads a comment too, gets different values for."""
    for key, value in engines.values.items():
        if ours.form and value != ours.values.get(key, ours.form.defaults.get(key)):
            yield f"{key} {quoted(value if isinstance(value, str) else value_text(value))}"


def read_line(text: str) -> Reading:
    if text.startswith(("#", *_HEADERS)):
        return Reading()
    tokens = list(_TOKEN.finditer(text))
    count = next((n for n, token in enumerate(tokens) if token[0][0] == "#"), len(tokens))
    if not count:
        return Reading(comment=tokens[0].start() if tokens else None)
    reading = _read(tokens[:count])
    if count < len(tokens) and reading.form:
        engines = _read(
            [*tokens[:count], *re.compile(r"\S+").finditer(text, tokens[count].start())], True
        )
        if taken := ", ".join(_misread(reading, engines)):
            reading.comment = tokens[count].start()
            remedy = "Put it on a line of its own, as `bspforge export` does."
            reading.faults.append(
                make_fault("comment-read", f"the engine reads this comment as {taken}", remedy)
            )
    return reading
