"""The bindings that componentize-py makes of the WIT. They have no types, so only the wrappers use them."""

import importlib
import json
import sys
from collections.abc import Callable
from typing import Any

from ._errors import Error


class _Absent:
    """Lets a plugin's modules be imported outside the host, as by a test of their plain functions."""

    def __getattr__(self, name: str) -> Any:
        raise Error("unavailable", "This works only inside Backlot. A test calls a tool through backlot.testing.Host.")


_IS_INSIDE = sys.platform == "wasi"


def _interface(name: str) -> Any:
    return importlib.import_module(f"wit_world.imports.{name}") if _IS_INSIDE else _Absent()


browser, http, jobs, log = map(_interface, ["browser", "http", "jobs", "log"])
person, settings, store, types = map(_interface, ["person", "settings", "store", "types"])

Failure: Any = importlib.import_module("componentize_py_types").Err if _IS_INSIDE else ()
"""What carries the WIT's `error`, in either direction."""


def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls one of the host's functions, and raises its failure as an `Error`."""
    try:
        return function(*arguments)
    except Failure as failure:
        error = failure.value
        raise Error(error.kind, error.message, json.loads(error.detail or "null")) from None


def failure(error: Error) -> BaseException:
    """What an export raises to fail with this error."""
    detail = None if error.detail is None else json.dumps(error.detail)
    raised: BaseException = Failure(types.Error(error.kind, error.message, detail))
    return raised


def milliseconds(seconds: float) -> int:
    return round(min(max(seconds * 1000, 0), 2**32 - 1))
