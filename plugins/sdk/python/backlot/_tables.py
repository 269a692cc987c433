"""Reads a whole table, out of the browser's `describe` and `read`."""

import time
from typing import TYPE_CHECKING

from ._errors import Error
from .shapes.browser import Column, Element, Query, Read, Readable, Sought, Target, Wait

if TYPE_CHECKING:
    from .browser import Page

_PATIENCE_SECONDS = 10


def read(page: "Page", target: Target, limit: int | None) -> list[dict[str, str]]:
    table = _find(page, target)
    request = Read(ref=table.ref, readable=table.readable or Readable(kind="table"))
    rows: list[dict[str, str]] = []
    last_news = time.monotonic()
    while True:
        reading = page.read(request)
        names = _names(reading.columns)
        rows += [{name: cell.text for name, cell in zip(names, row)} for row in reading.rows]
        if not reading.has_more or (limit is not None and len(rows) >= limit):
            return rows[:limit]
        request.from_, last_news = "last", time.monotonic() if reading.rows else last_news
        if time.monotonic() - last_news > _PATIENCE_SECONDS:
            raise Error("timeout", "The table keeps loading, and brings no further rows.")


def _find(page: "Page", target: Target) -> Element:
    query = Query(target=target, sought=Sought(kind="table"))
    found = page.describe(query)
    if not found.elements and not found.asks_for_login:
        page.wait(Wait(shown=target))
        found = page.describe(query)
    if len(found.elements) > 1:
        raise Error("ambiguous", f"{found.url} has {len(found.elements)} such tables. Name one by a target.")
    if not found.elements:
        advice = " It asks for a login: run `backlot sign-in --plugin NAME --url URL`." if found.asks_for_login else ""
        raise Error("not-found", f"{found.url} has no such table.{advice}")
    return found.elements[0]


def _names(columns: list[Column]) -> list[str]:
    """Columns that share a name are numbered, so that none is lost."""
    names: list[str] = []
    for column in columns:
        name, count = column.name or column.key, 1
        while name in names:
            count += 1
            name = f"{column.name or column.key} {count}"
        names.append(name)
    return names
