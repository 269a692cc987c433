"""The functions that decide on held writes in this instance."""

from collections.abc import Callable

from . import _host
from ._errors import Error
from ._values import decode, encode
from .shapes.browser import Write, Writes, WritesQuery

by_page: dict[str, Callable[[Write], bool]] = {}


def can_lift(error: Error) -> bool:
    """Whether a call failed only for a held write that has a judge."""
    return error.kind == "held" and any(page in by_page for page in error.detail["pages"])


def ask() -> bool:
    """Puts each held write to its judge, and does as that says. Gives whether there was any."""
    was_any = False
    for page, judge in by_page.items():
        try:
            for write in decode(Writes, _host.call(_host.browser.writes, page, encode(WritesQuery(held=True)))).writes:
                was_any = True
                _host.call(_host.browser.release_write if judge(write) else _host.browser.drop_write, page, write.id)
        except Error as error:
            if error.kind != "closed":
                raise
    return was_any
