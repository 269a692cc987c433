"""Turns annotated functions into Backlot tools.

The host's own functions are in `wit_world.imports`, and `.backlot/wit` documents them.
"""

import inspect
import json
import traceback
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from componentize_py_types import Err  # type: ignore[import-not-found]
from wit_world.imports.types import Error  # type: ignore[import-not-found]

Function = TypeVar("Function", bound=Callable[..., object])
TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}


def schema_of(hint: Any) -> dict[str, Any]:
    """The JSON Schema of a type. `Annotated[T, "text"]` adds a description, and `T | None` is taken as `T`."""
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind is Annotated:
        return {**schema_of(parts[0]), "description": parts[1]}
    if kind is list:
        return {"type": "array", "items": schema_of(parts[0]) if parts else {}}
    if kind in TYPES:
        return {"type": TYPES[kind]}
    if len(parts) == 2 and parts[1] is type(None):
        return schema_of(parts[0])
    raise TypeError(f"A tool's argument is a str, int, float, bool, list or dict, not {hint}.")


class Plugin:
    """What a plugin offers. `asks` names the grants that it wants, as in `{"http": ["https://example.com"]}`."""

    def __init__(self, name: str, description: str, asks: dict[str, Any] | None = None) -> None:
        self.descriptor: dict[str, Any] = {"name": name, "description": description, "asks": asks or {}, "tools": []}
        self.functions: dict[str, Callable[..., object]] = {}

    def tool(self, name: str, description: str) -> Callable[[Function], Function]:
        """Offers a function as a tool. A string that it returns is the reply; anything else is sent as JSON."""

        def offer(function: Function) -> Function:
            hints, parameters = get_type_hints(function, include_extras=True), inspect.signature(function).parameters
            schema = {
                "type": "object",
                "properties": {key: schema_of(hints.get(key, str)) for key in parameters},
                "required": [key for key, parameter in parameters.items() if parameter.default is parameter.empty],
                "additionalProperties": False,
            }
            self.descriptor["tools"].append({"name": name, "description": description, "input_schema": schema})
            self.functions[name] = function
            return function

        return offer

    def exports(self) -> type:
        """The class that componentize-py looks for, under the name `Tools`."""
        plugin = self

        class Tools:
            def describe(self) -> str:
                return json.dumps(plugin.descriptor)

            def call(self, name: str, arguments: str, _context: str) -> str:
                try:
                    result = plugin.functions[name](**json.loads(arguments))
                    text = result if isinstance(result, str) else json.dumps(result)
                except Err:
                    raise
                except Exception as error:
                    print(traceback.format_exc(), flush=True)
                    raise Err(Error("failed", f"{type(error).__name__}: {error}", None)) from error
                return json.dumps({"content": [{"type": "text", "text": text}]})

        return Tools
