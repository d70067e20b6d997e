"""The tokens that Compatibility files and FONTS share, and errors with their place in the text."""

import re
from collections.abc import Iterable

import lark

from bspforge._base.errors import BspforgeError, printable

_TERMINALS = r"""
WORD: /[A-Za-z_]\w*/
QUOTED: /"([^"\\\r\n]|\\["\\])*"/
NUMBER: /[0-9]+(?![\w.])/
%ignore /[\s\0\x1a]+/
%ignore /\/\/[^\r\n]*/
%ignore /\/\*[\s\S]*?(\*\/|\Z)/
"""
_NAMES = {
    "WORD": "a name",
    "QUOTED": "a name",
    "NUMBER": "a whole number",
    "$END": "the end of the text",
}
_LARGEST = 2**31 - 1


class Source:
    """A text, and the name by which errors know it."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = printable(name), re.sub(r"\r\n?", "\n", text)

    def place(self, token: lark.Token) -> str:
        return f"{self.name}:{token.line}:{token.column}"

    def error(self, token: lark.Token, text: str) -> BspforgeError:
        return BspforgeError(f"{self.place(token)}: {text}")

    def number(self, token: lark.Token) -> int:
        if len(digits := token.lstrip("0") or "0") > len(str(_LARGEST)) or int(digits) > _LARGEST:
            raise self.error(token, f"a number may be at most {_LARGEST}")
        return int(digits)


def string(token: lark.Token) -> str:
    """The text of a WORD or QUOTED token, without quotes."""
    return re.sub(r"\\(.)|\t", r"\1", token[1:-1]) if token.type == "QUOTED" else str(token)


class Language:
    """A grammar in Lark's notation, in which each keyword is a terminal of its name in capitals.

    A keyword may have any letter case, and quotes. Where a name could stand too, it is a keyword.
    """

    def __init__(self, grammar: str, keywords: Iterable[str]) -> None:
        self._keywords = {word.upper(): word for word in keywords}
        terminals = (f'{name}.2: /{name}\\b|"{name}"/i\n' for name in self._keywords)
        self._parser = lark.Lark(grammar + _TERMINALS + "".join(terminals), parser="lalr")

    def _expected(self, terminals: Iterable[str]) -> str:
        patterns = {terminal.name: terminal.pattern.value for terminal in self._parser.terminals}
        names = self._keywords | _NAMES
        *others, last = sorted({names.get(name) or f"'{patterns[name]}'" for name in terminals})
        return f"{', '.join(others)} or {last}" if others else last

    def parse(self, source: Source) -> lark.ParseTree:
        try:
            return self._parser.parse(source.text)
        except lark.UnexpectedInput as error:
            at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
            start = len(source.text.rstrip()) if at_end else error.pos_in_stream or 0
            expected = self._expected(error.interactive_parser.accepts())  # type: ignore[no-untyped-call]
        word = re.compile(r'"[^"\n]{0,30}"?|[\w.]{1,30}|\S|\Z').search(source.text, start)
        found = printable(word[0]) if word and word[0] else _NAMES["$END"]
        if found.startswith('"') and (found.count('"') == 1 or "\\" in found):
            found += r"; a string ends on its line, and its only escapes are \" and \\"
        elif "a name" in expected and (found == "-" or found.isdigit()):
            found += "; as a name, that needs quotes"
        line, column = (
            source.text.count("\n", 0, start) + 1,
            start - source.text.rfind("\n", 0, start),
        )
        raise BspforgeError(
            f"{source.name}:{line}:{column}: expected {expected}, but found {found}"
        )
