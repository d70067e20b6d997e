"""The text of the entities lump."""

import re

from bspforge._base.errors import BspforgeError, printable
from bspforge._scene.camera import Vector

MAX_ENTITIES = 16_384

_TOKEN = re.compile(r'//[^\n]*|"[^"]*"?|[{}]|[^\s"{}]+')
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_LARGEST = 1e6


class Entity(dict[str, str]):
    """An entity's keys, in lower case, and values. As in the game, an unreadable number is zero."""

    @property
    def kind(self) -> str:
        return self.get("classname", "").lower()

    def vector(self, key: str) -> Vector:
        found = [float(text) for text in _NUMBER.findall(self.get(key, "")[:200])]
        x, y, z = [*found, 0.0, 0.0, 0.0][:3]
        if max(abs(x), abs(y), abs(z)) > _LARGEST:
            raise BspforgeError(
                f"the entities lump: the {key} of a {printable(self.kind[:64])} "
                f"is not within {_LARGEST:,.0f}"
            )
        return x, y, z

    def number(self, key: str) -> float:
        return self.vector(key)[0]

    @property
    def yaw(self) -> float:
        return self.vector("angles")[1] if "angles" in self else self.number("angle")


def read_entities(data: bytes) -> list[Entity]:
    text = str(data.partition(b"\0")[0], "utf-8", "replace")
    tokens = (token for token in _TOKEN.findall(text) if not token.startswith("//"))
    entities: list[Entity] = []
    for opening in tokens:
        if opening != "{":
            raise BspforgeError(f"entity {len(entities)} does not start with {{")
        if len(entities) == MAX_ENTITIES:
            raise BspforgeError(f"it has more entities than the limit of {MAX_ENTITIES:,}")
        entity = Entity()
        while (key := next(tokens, "{")) != "}":
            if key == "{" or (value := next(tokens, "}")) in ("{", "}"):
                raise BspforgeError(f"entity {len(entities)} lacks a value or its closing }}")
            entity[key.strip('"').lower()] = value.strip('"')
        entities.append(entity)
    return entities
