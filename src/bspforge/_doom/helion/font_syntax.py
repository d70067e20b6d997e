"""Reading FONTS. Only its syntax has to be right throughout: other faults spoil just their font."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import lark

from bspforge._base.errors import BspforgeError, printable
from bspforge._doom.helion.syntax import Language, Source, string

# Names are spelt out in each rule: in a rule of their own, an image could not be called DEFAULT.
_GRAMMAR = """
start: font*
font: FONT (WORD | QUOTED) "{" (setting | characters)* "}"
setting: ALIGN "=" (TOP | CENTER | BOTTOM) ";"
    | (GRAYSCALE | GRAYSCALENORMALIZATION | USEOFFSET) "=" (TRUE | FALSE) ";"
    | (SPACE | FIXEDWIDTH | FIXEDHEIGHT) "=" NUMBER ";"
    | (FIXEDWIDTHCHAR | FIXEDWIDTHNUMBER) "=" (WORD | QUOTED) ";"
characters: CHARACTERS "{" glyph* "}"
glyph: (WORD | QUOTED) (WORD | QUOTED) DEFAULT? (ALIGN (TOP | CENTER | BOTTOM))? ";"
"""
_SETTINGS = {
    "align": "align",
    "grayscale": "grayscale",
    "grayscaleNormalization": "normalize",
    "useOffset": "use_offset",
    "space": "space",
    "fixedWidth": "fixed_width",
    "fixedHeight": "fixed_height",
    "fixedWidthChar": "fixed_width_char",
    "fixedWidthNumber": "fixed_width_number",
}
_FIELDS = {keyword.upper(): field for keyword, field in _SETTINGS.items()}
_ALIGNMENTS = ("top", "center", "bottom")
_LANGUAGE = Language(
    _GRAMMAR, ("font", "characters", "default", "true", "false", *_ALIGNMENTS, *_SETTINGS)
)
_NAMES_LISTED = 20

_Node = lark.Tree[Any]


class Character(NamedTuple):
    image: str
    align: str | None
    place: str


@dataclass(frozen=True)
class Definition:
    """A font as FONTS defines it. A size of 0 or an empty string means that it is not set."""

    name: str
    characters: dict[str, Character]
    default: str
    align: str = "bottom"
    grayscale: bool = False
    normalize: bool = False
    use_offset: bool = False
    space: int = 0
    fixed_width: int = 0
    fixed_height: int = 0
    fixed_width_char: str = ""
    fixed_width_number: str = ""


def _tokens(node: _Node) -> list[lark.Token]:
    return [child for child in node.children if isinstance(child, lark.Token)]


def _name(font: _Node) -> str:
    return string(_tokens(font)[1])


def _value(source: Source, token: lark.Token) -> object:
    if token.type == "NUMBER":
        return source.number(token)
    if token.type in ("WORD", "QUOTED"):
        return string(token)[:1]
    return {"TRUE": True, "FALSE": False}.get(token.type, token.type.lower())


def _characters(source: Source, font: _Node) -> tuple[dict[str, Character], str]:
    """The font's characters, and which of them is the default."""
    heading, glyphs = _tokens(font)[0], list[_Node]()
    for block in font.find_data("characters"):
        heading = _tokens(block)[0]
        if glyphs:
            raise source.error(heading, "a font has only one list of characters")
        glyphs = block.children[1:]
    if not glyphs:
        raise source.error(heading, f"font {printable(_name(font))} has no characters")

    characters: dict[str, Character] = {}
    defaults: dict[str, lark.Token] = {}
    for letter, image, *options in map(_tokens, glyphs):
        if len(character := string(letter)) != 1 or not " " <= character <= "~":
            raise source.error(letter, f"{printable(letter[:30])} is not one ASCII character")
        words = {option.type.lower(): option for option in options}
        align = next((word for word in words if word in _ALIGNMENTS), None)
        characters[character] = Character(string(image), align, source.place(image))
        defaults.pop(character, None)
        if "default" in words:
            defaults[character] = words["default"]
    if not defaults:
        raise source.error(heading, f"font {printable(_name(font))} has no default character")
    first, *others = defaults.values()
    if others:
        raise source.error(others[0], f"a second default; the first is on line {first.line}")
    return characters, next(iter(defaults))


def _choose(source: Source, fonts: list[_Node], name: str | None) -> _Node:
    if not fonts:
        raise BspforgeError(f"{source.name}: it defines no font")
    names = list({_name(font).upper(): printable(_name(font)) for font in fonts}.values())
    listed = ", ".join(names[:_NAMES_LISTED]) + ", ..." * (len(names) > _NAMES_LISTED)
    if name is None and len(names) > 1:
        raise BspforgeError(f"{source.name}: name one of its fonts: {listed}")
    matches = [font for font in fonts if name is None or _name(font).upper() == name.upper()]
    if not matches:
        raise BspforgeError(f"{source.name}: no font is called {name!r}; it has {listed}")
    first, *others = (_tokens(font)[1] for font in matches)
    if others:
        text = f"font {printable(string(first))} is already defined on line {first.line}"
        raise source.error(others[0], text)
    if not string(first):
        raise source.error(first, "a font needs a name")
    return matches[0]


def read_definition(source: Source, name: str | None) -> Definition:
    """The definition of the font with this name, or of the only font if `name` is None."""
    font = _choose(source, list(_LANGUAGE.parse(source).find_data("font")), name)
    settings: dict[str, Any] = {
        _FIELDS[key.type]: _value(source, value)
        for key, value in map(_tokens, font.find_data("setting"))
    }
    return Definition(_name(font), *_characters(source, font), **settings)
