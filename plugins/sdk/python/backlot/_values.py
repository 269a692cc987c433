"""Turns typed values into JSON and back, by their hints."""

import dataclasses
import enum
import functools
import json
import types
import typing
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args, get_origin

T = TypeVar("T")
NO_DEFAULT: Any = object()


class Member(NamedTuple):
    """A field of a dataclass, or a parameter of a function."""

    name: str
    key: str
    """Its name in JSON."""
    hint: Any
    default: Any
    """`NO_DEFAULT` if it has none, and `None` if a factory makes it."""

    @property
    def is_required(self) -> bool:
        return self.default is NO_DEFAULT and type(None) not in alternatives(self.hint)


@functools.cache
def members_of(record: Any) -> list[Member]:
    hints = typing.get_type_hints(record, include_extras=True)

    def member(field: "dataclasses.Field[Any]") -> Member:
        absent = NO_DEFAULT if field.default_factory is dataclasses.MISSING else None
        default = absent if field.default is dataclasses.MISSING else field.default
        return Member(field.name, field.metadata.get("json", field.name), hints[field.name], default)

    return [member(field) for field in dataclasses.fields(record) if field.init]


def alternatives(hint: Any) -> list[Any]:
    """The types in a union, or else the type itself, without what `Annotated` adds."""
    origin = get_origin(hint)
    if origin is Annotated:
        return alternatives(get_args(hint)[0])
    if origin in (typing.Union, types.UnionType):
        return [one for part in get_args(hint) for one in alternatives(part)]
    return [hint]


def is_enum(hint: Any) -> bool:
    return isinstance(hint, enum.EnumMeta)


def plain(value: object) -> Any:
    """One level of a dataclass or an enum, as JSON has it. It is the `default` of `json.dumps`."""
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value):
        return {
            field.metadata.get("json", field.name): getattr(value, field.name) for field in dataclasses.fields(value)
        }
    raise TypeError(f"A {type(value).__name__} cannot be written as JSON.")


def encode(value: object) -> str:
    return json.dumps(value, default=plain, ensure_ascii=False, allow_nan=False)


def decode(kind: type[T], text: str | bytes) -> T:
    value: T = convert(kind, json.loads(text))
    return value


def convert(hint: Any, value: Any) -> Any:
    """Makes parsed JSON into what a hint says. It checks nothing: what does not fit is left as it is."""
    choices = [one for one in alternatives(hint) if one is not type(None)]
    if len(choices) != 1:
        choices = [one for one in choices if _fits(one, value)]
    if value is None or not choices:
        return value
    hint = choices[0]
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if dataclasses.is_dataclass(hint) and isinstance(value, dict):
        return kind(**arguments_for(members_of(kind), value))
    if is_enum(hint):
        return hint(value)
    if kind is list and parts and isinstance(value, list):
        return [convert(parts[0], item) for item in value]
    if kind is dict and parts and isinstance(value, dict):
        return {key: convert(parts[1], item) for key, item in value.items()}
    return float(value) if hint is float and type(value) is int else value


def arguments_for(members: list[Member], given: dict[str, Any]) -> dict[str, Any]:
    """Fields that are not known are ignored. An optional one with no default is `None` unless given."""
    absent = {one.name: None for one in members if one.default is NO_DEFAULT and not one.is_required}
    return absent | {one.name: convert(one.hint, given[one.key]) for one in members if one.key in given}


def _fits(hint: Any, value: Any) -> bool:
    """Whether a value is meant as this type of a union. Dataclasses differ by a tag, or in what they need."""
    if is_enum(hint):
        return any(value == member.value for member in hint)
    if get_origin(hint) is Literal:
        return value in get_args(hint)
    if not dataclasses.is_dataclass(hint):
        return type(value) is (get_origin(hint) or hint)

    def has(member: Member) -> bool:
        if member.key not in value:
            return not member.is_required
        is_tag = get_origin(member.hint) is Literal and len(get_args(member.hint)) == 1
        return not is_tag or _fits(member.hint, value[member.key])

    return isinstance(value, dict) and all(map(has, members_of(typing.cast(Any, hint))))
