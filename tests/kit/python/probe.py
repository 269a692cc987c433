"""Uses each part of the SDK. ../javascript/probe.js has the same tools, apart from the last two."""

import encodings.idna  # noqa: F401
import os
import socket
from dataclasses import dataclass, field
from enum import Enum
from typing import Annotated, Any, Literal

import backlot
from backlot import (
    Asks,
    BrowserAsk,
    Error,
    FolderAsk,
    SecretAsk,
    browser,
    http,
    jobs,
    log,
    person,
    settings,
    store,
)

DESCRIPTORS: list[Any] = []
ASKS = Asks(
    http=["any"],
    folders={"*": FolderAsk(write=True), "work": FolderAsk(write=True)},
    secrets={"key": SecretAsk(header="x-api-key")},
    browser=BrowserAsk(visit=["any"], load=["any"], profiles=["default"], script=True),
)
plugin = backlot.Plugin("probe", "Uses the SDK.", ASKS)


@plugin.tool("descriptors", "")
def descriptors() -> object:
    return DESCRIPTORS


@plugin.tool("files", "")
def files() -> object:
    store.write("a/b", "é")
    store.append("a/b", b"!", durable=False)
    store.copy("a/b", store.Location("work", "copy"))
    seen = store.watch("a/b")
    store.rename("a/b", "a/c")
    for _ in range(2):
        with store.lock("a/c"):
            listed = [[entry.name, entry.is_folder, entry.size] for entry in store.entries("a")]
    found = [listed, store.read_text("a/c"), list(store.read("a/c", 2) or b""), store.watch("a/b", seen, 5) != seen]
    store.remove("a")
    return [*found, store.stat("a"), store.read("a/c"), store.locate(store.Location("work", "copy"))]


@plugin.tool("send", "")
def send(url: str) -> object:
    answer = http.post(url, query={"q": "a&b"}, headers={"X-Own": "1"}, json={"é": 1}, secrets=["key"])
    return [answer.status, answer.header("X-Said"), answer.json()]


@plugin.tool("failures", "")
def failures(url: str) -> object:
    def kind(work: Any) -> object:
        try:
            return work()
        except Error as error:
            return [error.kind, error.detail]

    asking = [lambda: person.confirm("Sure?"), lambda: person.ask("Where?", Stop)]
    return [kind(work) for work in [lambda: http.get(url), lambda: settings.get("absent"), *asking]]


@plugin.tool("refuse", "")
def refuse() -> None:
    raise Error("conflict", "Not now.", {"until": 3})


@plugin.tool("circumstances", "")
def circumstances() -> object:
    context = backlot.context()
    found = [settings.get("greeting"), settings.get("absent", 0), settings.has_secret("key"), settings.folders()]
    return [context.caller, context.time_limit, *found]


@plugin.job("echo")
def echo(first: str) -> list[Any]:
    log.progress(1, 2, "listening")
    return [first, jobs.receive(60), backlot.context().job]


@plugin.tool("converse", "")
def converse() -> object:
    answered, unwanted = echo.start("one"), echo.start("never")
    jobs.send(answered, {"then": 2})
    jobs.cancel(unwanted)
    status = echo.wait(answered, 20)
    return [status.result == ["one", {"then": 2}, answered], status.progress, echo.wait(unwanted, 20).state]


@plugin.tool("browse", "")
def browse(url: str) -> object:
    page = browser.open(None, browser.Open(viewport=browser.Size(width=400, height=300)))
    found: list[object] = [page.goto(url).title, page.table(), page.table(limit=1)]
    page.hold_writes(lambda write: write.fields[0].value == "right")
    for name in ["wrong", "right"]:
        page.fill(browser.Target(name="Name"), name)
        page.click(browser.Target(role="button", name="Save"))
    found.append([write.stage for write in page.writes().writes])
    store.write("note.txt", "a note")
    page.upload(["note.txt"], "[type=file]")
    page.choose("select", "Large")
    page.act(browser.ActionCheck(checked=True), page.describe(browser.Query(roles=["checkbox"])).elements[0])
    found += [page.evaluate("state()"), 'button "Save"' in page.snapshot().outline, page.pdf()[:4].decode()]
    try:
        page.click("td")
    except Error as error:
        found.append(error.kind)
    picture = page.picture(browser.PictureOptions(format="png"))
    page.close()
    return backlot.reply([*found, browser.pages()], picture)


@plugin.tool("show", "")
def show(data: list[int]) -> object:
    return backlot.image(bytes(data))


class Pace(Enum):
    SLOW = "slow"
    FAST = "fast"


@dataclass
class Stop:
    town: Annotated[str, "Its name."]
    nights: int | None
    paces: list[Pace] = field(default_factory=list)


@plugin.tool("typed", "")
def typed(
    stops: list[Stop],
    budget: Annotated[float, {"minimum": 0}] | None,
    by: Literal["rail", "road"] = "rail",
    pace: Pace = Pace.SLOW,
    back: Stop | str | None = None,
) -> str:
    return repr([stops, budget, by, pace, back])


@plugin.tool("wasi", "Evaluates an expression. Python's own files, sockets and environment are WASI's.")
def wasi(expression: str) -> object:
    return [eval(expression, {"os": os, "socket": socket})]


Tools = plugin.exports()
