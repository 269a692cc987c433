"""Offers annotated functions as tools and jobs, and answers the host's calls."""

import json
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from . import _host
from ._errors import Error
from ._replies import reply
from ._schemas import object_schema, parameters_of
from ._values import arguments_for, decode, encode
from .jobs import Job
from .shapes.core import Asks, Context, Descriptor, Reply, ToolInfo

Function = TypeVar("Function", bound=Callable[..., object])
A = TypeVar("A")
R = TypeVar("R")
Handlers = dict[str, Callable[[Any], object]]

_context = "{}"


def context() -> Context:
    """The circumstances of the current call or job."""
    return decode(Context, _context)


class Plugin:
    """What a plugin offers, and the grants that it asks for. It gets what it both asks for and is granted."""

    def __init__(
        self, name: str, description: str, asks: Asks | None = None, version: str = "", instructions: str = ""
    ) -> None:
        self.descriptor = Descriptor(
            name=name, description=description, instructions=instructions, asks=asks or Asks(), version=version
        )
        self._tools: Handlers = {}
        self._jobs: Handlers = {}

    def tool(
        self,
        name: str,
        description: str,
        *,
        read_only: bool = False,
        destructive: bool | None = None,
        open_world: bool | None = None,
        idempotent: bool = False,
    ) -> Callable[[Function], Function]:
        """Offers a function, whose hints give the schema. It returns a `reply`, or what is one block of that.

        The rest tell clients what it does, as the fields of `ToolInfo` say.
        """

        def offer(function: Function) -> Function:
            parameters = parameters_of(function)
            schema = object_schema(parameters)

            def handle(given: Any) -> Reply:
                result = function(**arguments_for(parameters, given))
                return result if isinstance(result, Reply) else reply(result)

            info = ToolInfo(
                name=name,
                description=description,
                input_schema=schema,
                read_only=read_only,
                destructive=destructive,
                open_world=open_world,
                idempotent=idempotent,
            )
            self.descriptor.tools.append(info)
            self._tools[name] = handle
            return function

        return offer

    def job(self, kind: str, *, detached: bool = False) -> Callable[[Callable[[A], R]], Job[A, R]]:
        """Makes a function of one argument into a kind of job.

        A `detached` one has a process of its own, which goes on for up to three hours after its host has ended.
        """

        def offer(function: Callable[[A], R]) -> Job[A, R]:
            if kind in self._jobs:
                raise ValueError(f"There are two jobs of the kind {kind!r}.")
            job = Job(kind, function)
            self._jobs[kind] = job.run
            if detached:
                self.descriptor.detached_jobs.append(kind)
            return job

        return offer

    def exports(self) -> type:
        """The class that app.py must have under the name `Tools`."""
        plugin = self

        class Tools:
            def describe(self) -> str:
                return encode(plugin.descriptor)

            def call(self, name: str, arguments: str, context: str) -> str:
                return _enter(plugin._tools, "tool", name, arguments, context)

            def run(self, kind: str, given: str, context: str) -> str:
                return _enter(plugin._jobs, "job", kind, given, context)

        return Tools


def _enter(handlers: Handlers, what: str, name: str, given: str, context: str) -> str:
    global _context
    _context = context
    try:
        if name not in handlers:
            raise Error("not-found", f"This plugin has no {what} {name!r}.")
        return encode(handlers[name](json.loads(given)))
    except _host.Failure:
        raise
    except Error as error:
        raise _host.failure(error) from None
    except Exception as error:
        print(traceback.format_exc(), flush=True)
        raise _host.failure(Error("failed", f"{type(error).__name__}: {error}")) from error
