"""Frozen, keyword-only records.

Importing `dataclasses` and `typing` takes twice as long as building a 1,000-line map.
"""

from functools import cache
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar, dataclass_transform

    R = TypeVar("R", bound="Record")
else:

    def dataclass_transform(**_):
        return lambda cls: cls


class _Signature:
    """A record's constructor signature, made on demand for `help` and `inspect.signature`."""

    def __get__(self, _: object, cls: type) -> object:
        from inspect import Parameter, Signature  # noqa: PLC0415 - inspect: 8 ms

        def parameter(name: str, hint: object) -> Parameter:
            default = getattr(cls, name, Parameter.empty)
            return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=hint)

        return Signature([parameter(*field) for field in cls.__annotations__.items()])


class _Literal:
    """Stands for `typing.Literal` in quoted annotations, which few programs ever evaluate."""

    def __getitem__(self, values: object) -> object:
        import typing  # noqa: PLC0415 - typing: 5 ms

        return typing.Literal[values]


if TYPE_CHECKING:
    from typing import Literal as Literal
else:
    Literal = _Literal()


@cache
def _fields(cls: type) -> tuple[dict[str, object], set[str]]:
    """Each field in order, with its default; and the fields that have no default."""
    names = cls.__annotations__
    return {n: getattr(cls, n, None) for n in names}, {n for n in names if not hasattr(cls, n)}


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record(SimpleNamespace):
    """A subclass declares its fields as a dataclass does. `vars()` gives their values."""

    __signature__ = _Signature()

    def __init__(self, **values: object) -> None:
        cls: type = type(self)
        defaults, required = _fields(cls)
        fields = vars(self)
        fields |= defaults
        fields |= values
        if len(fields) > len(defaults):
            raise TypeError(f"{cls.__name__} has no field {min(values.keys() - defaults.keys())!r}")
        if not values.keys() >= required:
            raise TypeError(f"{cls.__name__} needs a value for {min(required - values.keys())!r}")
        self._validate()

    def _validate(self) -> None:
        pass

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} cannot be changed")

    def __reduce__(self) -> tuple[object, ...]:
        return SimpleNamespace.__new__, (type(self),), vars(self)


def changed(record: "R", **values: object) -> "R":
    return type(record)(**vars(record) | values)
