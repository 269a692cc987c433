"""Requests to the origins that the policy grants."""

import dataclasses
import json as _json
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, Unpack
from urllib.parse import urlencode

from . import _host
from ._errors import Error
from ._values import encode
from .shapes.core import HttpOptions


class Parts(TypedDict, total=False):
    """What a request may have besides its address."""

    query: Mapping[str, object]
    headers: Mapping[str, str]
    body: bytes | str
    json: object
    """Instead of `body`. It sets the content type."""
    secrets: Sequence[str]
    """The names of granted secrets. The host puts each into the header that the policy names."""
    options: HttpOptions


@dataclasses.dataclass
class Response:
    """What came back, whatever its status."""

    status: int
    url: str
    """The address that answered, after redirects."""
    headers: list[tuple[str, str]]
    """Names, in lower case, and values."""
    body: bytes

    def header(self, name: str) -> str | None:
        """A header's first value."""
        return next((value for key, value in self.headers if key == name.lower()), None)

    def text(self) -> str:
        """The body as UTF-8."""
        return self.body.decode(errors="replace").removeprefix("\ufeff")

    def json(self) -> Any:
        """The body as JSON. A status other than 2xx is an error that quotes the body's start."""
        if not 200 <= self.status < 300:
            raise Error("failed", f"{self.url} answered {self.status}: {self.text()[:300]}")
        try:
            return _json.loads(self.text())
        except ValueError as error:
            raise Error("invalid", f"The answer from {self.url} is not JSON: {error}") from None


def get(url: str, **parts: Unpack[Parts]) -> Response:
    """Sends a GET request."""
    return request("GET", url, **parts)


def post(url: str, **parts: Unpack[Parts]) -> Response:
    """Sends a POST request."""
    return request("POST", url, **parts)


def request(method: str, url: str, **parts: Unpack[Parts]) -> Response:
    """Sends a request. Any status is a response; a network fault is an `unavailable` or `timeout` error."""
    if unknown := parts.keys() - Parts.__optional_keys__:
        raise TypeError(f"A request has no {', '.join(sorted(unknown))}.")
    if parts.get("query"):
        url += ("&" if "?" in url else "?") + urlencode(parts["query"], doseq=True)
    headers = {name.lower(): value for name, value in parts.get("headers", {}).items()}
    body = parts.get("body", b"")
    if "json" in parts:
        body, headers = encode(parts["json"]), {"content-type": "application/json"} | headers
    data = body.encode() if isinstance(body, str) else body
    sent = _host.http.Request(method, url, list(headers.items()), data, list(parts.get("secrets", [])))
    got = _host.call(_host.http.send, sent, encode(parts.get("options", HttpOptions())))
    return Response(got.status, got.url, got.headers, got.body)
