"""Frozen, keyword-only records.

Importing `dataclasses` and `typing` takes twice as long as building a 1,000-line map.
"""

from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar, dataclass_transform

    R = TypeVar("R", bound="Record")
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record(SimpleNamespace):
    """A subclass declares its fields as a dataclass does. `vars()` gives their values."""

    def __init__(self, **values: object) -> None:
        cls = type(self)
        if unknown := values.keys() - cls.__annotations__.keys():
            raise TypeError(f"{cls.__name__} has no field {min(unknown)!r}")
        fields = cls.__annotations__
        super().__init__(**{k: values[k] if k in values else getattr(cls, k) for k in fields})
        self._validate()

    def _validate(self) -> None:
        pass

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} cannot be changed")

    def __reduce__(self) -> tuple[object, ...]:
        return SimpleNamespace.__new__, (type(self),), vars(self)


def changed(record: "R", **values: object) -> "R":
    return type(record)(**vars(record) | values)
