"""JSON Schemas from type hints."""

import dataclasses
import inspect
import json
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from ._values import NO_DEFAULT, Member, alternatives, encode, is_enum, members_of

Schema = dict[str, Any]
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}


def parameters_of(function: Callable[..., object]) -> list[Member]:
    """A parameter with no hint is a string."""
    hints, members = get_type_hints(function, include_extras=True), []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"{function.__name__} gets its arguments by name, so it cannot have {parameter}.")
        default = NO_DEFAULT if parameter.default is parameter.empty else parameter.default
        members.append(Member(name, name, hints.get(name, str), default))
    return members


def object_schema(members: list[Member], around: tuple[Any, ...] = ()) -> Schema:
    def described(member: Member) -> Schema:
        has_default = member.default is not NO_DEFAULT and member.default is not None
        return schema_of(member.hint, around) | ({"default": json.loads(encode(member.default))} if has_default else {})

    return {
        "type": "object",
        "properties": {member.key: described(member) for member in members},
        "required": [member.key for member in members if member.is_required],
        "additionalProperties": False,
    }


def schema_of(hint: Any, around: tuple[Any, ...] = ()) -> Schema:
    """`Annotated` adds a string as the description, and a dict as more keywords. `around` has the outer dataclasses."""
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind is Annotated:
        schema = schema_of(parts[0], around)
        for note in parts[1:]:
            schema |= {"description": note} if isinstance(note, str) else note if isinstance(note, dict) else {}
        return schema
    if len(alternatives(hint)) > 1:
        # The host takes a null as an argument that is not given.
        branches = [schema_of(part, around) for part in parts if part is not type(None)]
        return branches[0] if len(branches) == 1 else {"anyOf": branches}
    if kind is Literal or is_enum(hint):
        values = json.loads(encode(parts or list(hint)))
        kinds = {_TYPES[type(value)] for value in values if value is not None}
        return {"enum": values} | ({"type": kinds.pop()} if len(kinds) == 1 else {})
    if hint in (Any, object) or hint in around:
        return {}
    if dataclasses.is_dataclass(hint):
        return object_schema(members_of(kind), (*around, hint))
    if kind is list:
        return {"type": "array", "items": schema_of(parts[0], around) if parts else {}}
    if kind is dict and parts:
        return {"type": "object", "additionalProperties": schema_of(parts[1], around)}
    if kind in _TYPES:
        return {"type": _TYPES[kind]}
    raise TypeError(f"An argument is a str, int, float, bool, Literal, enum, dataclass, list or dict, not {hint}.")
