"""Work that outlasts a call. `Plugin.job` makes a `Job`; the functions here take any job's id."""

import dataclasses
import json
from collections.abc import Callable
from typing import Any, Generic, TypeVar, get_type_hints

from . import _host
from ._errors import Error
from ._schemas import parameters_of
from ._values import convert, decode, encode
from .shapes import core

A = TypeVar("A")
R = TypeVar("R")


@dataclasses.dataclass(kw_only=True)
class Status(core.JobStatus, Generic[R]):
    """Where a job stands."""

    result: R | None = None
    """What it returned, if it succeeded."""


class Job(Generic[A, R]):
    """A kind of job, which takes an `A` and gives an `R`. Both cross as JSON, and are made again by their hints."""

    def __init__(self, kind: str, function: Callable[[A], R]) -> None:
        parameters = parameters_of(function)
        if len(parameters) != 1:
            raise TypeError(f"The job {kind!r} must take one argument. Use a dataclass for several values.")
        self.kind, self.function = kind, function
        self._takes, self._gives = parameters[0].hint, get_type_hints(function).get("return", Any)

    def start(self, given: A) -> str:
        """Starts one in a new instance, and returns its id. What it is given is never written to disk."""
        return str(_host.call(_host.jobs.start, self.kind, encode(given)))

    def wait(self, job: str, seconds: float = 0) -> Status[R]:
        """Where one stands, after waiting up to so long for it to end. A job is forgotten a week after that."""
        status = decode(core.JobStatus, _host.call(_host.jobs.status, job, _host.milliseconds(seconds)))
        if status.kind != self.kind:
            raise Error("invalid", f"The job {job} is of the kind {status.kind!r}, not {self.kind!r}.")
        return Status(**vars(status) | {"result": convert(self._gives, status.result)})

    def run(self, given: Any) -> R:
        """Does the work here and now, for an input that is parsed JSON."""
        return self.function(convert(self._takes, given))


def cancel(job: str) -> None:
    """Asks a job to stop. Its waiting calls fail as `cancelled`, and 5 seconds later it is ended."""
    _host.call(_host.jobs.cancel, job)


def send(job: str, message: object) -> None:
    """Leaves a message for a running job."""
    _host.call(_host.jobs.send, job, encode(message))


def receive(seconds: float = 0) -> Any:
    """Within a job: takes its next message, waiting up to so long. `None` if there is none."""
    return json.loads(_host.call(_host.jobs.receive, _host.milliseconds(seconds)) or "null")
