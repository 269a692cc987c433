"""A real browser, under the plugin's `browser` grant. The types of `shapes.browser` are here too.

Where a target is wanted, a string is a CSS selector. Besides the common kinds, an `Error` may be `ambiguous`, `hidden`,
`disabled`, `covered`, `stale`, `unconfirmed`, `rejected`, `dialog`, `held` or `closed`.
"""

import dataclasses
import json
from collections.abc import Callable, Sequence
from typing import Any

from . import _host, _judges, _tables, store
from ._errors import Error
from ._values import decode, encode
from .shapes import browser as shapes
from .shapes.browser import *

Aim = shapes.Target | shapes.Element | str


def _target(aim: Aim | None) -> shapes.Target:
    if isinstance(aim, shapes.Element):
        return shapes.Target(ref=aim.ref)
    return shapes.Target(selector=aim) if isinstance(aim, str) else aim or shapes.Target()


def _options(given: object) -> str:
    return encode(given or {})


def open(profile: str | None = None, options: shapes.Open | None = None) -> "Page":
    """Opens a blank tab: in a lasting profile that the grant names, or else in a context that is thrown away."""
    return Page(decode(shapes.PageInfo, _host.call(_host.browser.open, profile, _options(options))).id)


def pages() -> list[shapes.PageInfo]:
    """The plugin's open tabs in this host, oldest first."""
    return decode(list[shapes.PageInfo], _host.call(_host.browser.pages))


@dataclasses.dataclass(frozen=True)
class Page:
    """A tab. It closes when its call or job ends, unless it was opened with `keep`; then its id serves later calls."""

    id: str

    def _finish(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Sees a call to its end, past the writes that hold it up. After those, its answer comes as bytes."""
        while True:
            try:
                return _host.call(function, self.id, *arguments)
            except Error as error:
                if not _judges.can_lift(error):
                    raise
            _judges.ask()
            function, arguments = _host.browser.resume, ()

    def close(self) -> None:
        """Closes the tab and those that it opened."""
        _judges.by_page.pop(self.id, None)
        _host.call(_host.browser.close, self.id)

    def goto(self, url: str, options: shapes.ActOptions | None = None) -> shapes.Outcome:
        """Goes to a URL and waits for the page."""
        return decode(shapes.Outcome, self._finish(_host.browser.navigate, url, _options(options)))

    def act(
        self, action: shapes.Action, target: Aim | None = None, options: shapes.ActOptions | None = None
    ) -> shapes.Outcome:
        """Does any action: waits for the target, sends real input, and waits for what that set off."""
        request = shapes.Act(action=action, target=_target(target), options=options or shapes.ActOptions())
        return decode(shapes.Outcome, self._finish(_host.browser.act, encode(request)))

    def click(self, target: Aim, options: shapes.ActOptions | None = None) -> shapes.Outcome:
        """Clicks an element."""
        return self.act(shapes.ActionClick(), target, options)

    def fill(self, target: Aim, text: str) -> shapes.Outcome:
        """Replaces a field's content."""
        return self.act(shapes.ActionType(text=text), target)

    def choose(self, target: Aim, *options: str) -> shapes.Outcome:
        """Chooses in a list, a group of radio buttons or a calendar."""
        return self.act(shapes.ActionChoose(options=list(options)), target)

    def press(self, keys: str) -> shapes.Outcome:
        """Presses a key or a chord on whatever has the keyboard."""
        return self.act(shapes.ActionPress(keys=keys))

    def type_secret(self, secret: str, target: Aim, options: shapes.ActOptions | None = None) -> shapes.Outcome:
        """Types a host secret, which the plugin never sees, into a field."""
        aim = encode(_target(target))
        return decode(shapes.Outcome, self._finish(_host.browser.type_secret, secret, aim, _options(options)))

    def upload(
        self, files: Sequence[store.Path], target: Aim, options: shapes.ActOptions | None = None
    ) -> shapes.Outcome:
        """Gives files to a file input, or to the chooser that a click on the target opens."""
        places, aim = [store.raw(file) for file in files], encode(_target(target))
        return decode(shapes.Outcome, self._finish(_host.browser.upload, places, aim, _options(options)))

    def save_download(self, download: shapes.Download, to: store.Path) -> int:
        """Waits for a download to end and writes it to a file. Gives its size in bytes."""
        return int(self._finish(_host.browser.save_download, download.id, store.raw(to)))

    def snapshot(self, options: shapes.SnapshotOptions | None = None) -> shapes.Snapshot:
        """The page as an outline with refs."""
        return decode(shapes.Snapshot, self._finish(_host.browser.snapshot, _options(options)))

    def describe(self, query: shapes.Query | None = None) -> shapes.Elements:
        """Describes elements as they are now, without waiting."""
        return decode(shapes.Elements, self._finish(_host.browser.describe, _options(query)))

    def read(self, request: shapes.Read) -> shapes.Reading:
        """Reads a value, or some rows of a table. A query with `sought` finds those."""
        return decode(shapes.Reading, self._finish(_host.browser.read, encode(request)))

    def table(self, target: Aim = "table", limit: int | None = None) -> list[dict[str, str]]:
        """Waits for a table, a grid or a list, and gives its rows by column. It scrolls for more, but turns no page."""
        return _tables.read(self, _target(target), limit)

    def facts(self) -> shapes.Facts:
        """What the page is and says now."""
        return decode(shapes.Facts, self._finish(_host.browser.facts))

    def text(self) -> str:
        """All the text that the page and its frames show, a block to a line."""
        return decode(str, self._finish(_host.browser.text))

    def wait(self, condition: shapes.Wait | None = None) -> shapes.Waited:
        """Waits for a condition. Running out of time is no error."""
        return decode(shapes.Waited, self._finish(_host.browser.wait, _options(condition)))

    def picture(self, options: shapes.PictureOptions | None = None) -> shapes.Picture:
        """Takes a picture, with secret fields masked. A tool may return it."""
        return decode(shapes.Picture, self._finish(_host.browser.picture, _options(options)))

    def pdf(self, options: shapes.PdfOptions | None = None) -> bytes:
        """Prints the page."""
        return bytes(self._finish(_host.browser.pdf, _options(options)))

    def start_recording(self, options: shapes.RecordOptions | None = None) -> None:
        """Starts to record what a person does here and in the tabs that open from here."""
        self._finish(_host.browser.start_recording, _options(options))

    def recorded(self, seconds: float = 0) -> shapes.Recorded:
        """Takes the events recorded since the last call, waiting for the first."""
        return decode(shapes.Recorded, self._finish(_host.browser.recorded, _host.milliseconds(seconds)))

    def stop_recording(self) -> None:
        """Ends the recording. Go on calling `recorded` until it says `ended`."""
        self._finish(_host.browser.stop_recording)

    def watch_writes(self, options: shapes.WatchWrites | None = None) -> None:
        """Starts to log the writes of this tab and of those that it opens. To hold them, use `hold_writes`."""
        _host.call(_host.browser.watch_writes, self.id, _options(options))

    def hold_writes(self, judge: Callable[[shapes.Write], bool], options: shapes.WatchWrites | None = None) -> None:
        """As `watch_writes`, and a write leaves only if `judge` says `True`.

        The judge is asked during this instance's calls on these tabs, which then go on. Between calls a write waits.
        The judge may use the store, but not the browser.
        """
        self.watch_writes(dataclasses.replace(options or shapes.WatchWrites(), hold=True))
        _judges.by_page[self.id] = judge

    def writes(self, since: int = 0, seconds: float = 0) -> shapes.Writes:
        """The writes that began or changed after a `revision`, waiting for the first. Held ones are judged first."""
        query = shapes.WritesQuery(since=since, timeout_ms=_host.milliseconds(seconds))
        _judges.ask()
        while True:
            log = decode(shapes.Writes, _host.call(_host.browser.writes, self.id, encode(query)))
            if not any(write.stage == "held" for write in log.writes) or not _judges.ask():
                return log
            query.timeout_ms = 0

    def evaluate(self, expression: str) -> Any:
        """Evaluates a JavaScript expression in the top frame, and awaits it. Needs `script`."""
        return json.loads(self._finish(_host.browser.evaluate, expression))

    def inject(self, script: str) -> None:
        """Runs a script now and in every later document. Its `backlot` has `send` and `onmessage`. Needs `script`."""
        self._finish(_host.browser.inject, script)

    def send(self, message: object) -> None:
        """Hands a value to `backlot.onmessage` of the scripts injected in this tab. Needs `script`."""
        self._finish(_host.browser.send, encode(message))

    def receive(self, seconds: float = 0) -> shapes.Received:
        """Takes what injected scripts sent since the last call, waiting for the first. Needs `script`."""
        return decode(shapes.Received, self._finish(_host.browser.receive, _host.milliseconds(seconds)))
