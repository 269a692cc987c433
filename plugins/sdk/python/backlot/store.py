"""Files: the plugin's private store, and the folders that the policy grants.

A string is a path in the private store, with `/` between its parts; a `Location` names one in a granted folder.
"""

import contextlib
import dataclasses
import json
from collections.abc import Iterator
from typing import Any

from . import _host
from ._errors import Error
from ._values import encode


@dataclasses.dataclass(frozen=True)
class Location:
    """A file or folder in a granted folder. The empty path is that folder itself."""

    folder: str
    path: str = ""


@dataclasses.dataclass
class Entry:
    """What is known of a file or folder."""

    name: str
    is_folder: bool
    size: int
    modified: int
    """In milliseconds since 1970."""


Path = str | Location


def raw(at: Path) -> Any:
    """A path as the bindings in `wit_world.imports` take it."""
    return _host.store.Location(None, at) if isinstance(at, str) else _host.store.Location(at.folder, at.path)


def _bytes(data: bytes | str) -> bytes:
    return data.encode() if isinstance(data, str) else data


def _entry(entry: Any) -> Entry:
    return Entry(entry.name, entry.is_folder, entry.size, entry.modified)


def read(at: Path, offset: int = 0) -> bytes | None:
    """A file's bytes from `offset` on, if it is there."""
    data: bytes | None = _host.call(_host.store.read, raw(at), offset)
    return data


def read_text(at: Path) -> str | None:
    """A UTF-8 file's text, if it is there."""
    data = read(at)
    return None if data is None else data.decode()


def read_json(at: Path, default: Any = None) -> Any:
    """A JSON file's value, or the default if it is not there."""
    data = read(at)
    try:
        return default if data is None else json.loads(data.decode().removeprefix("\ufeff"))
    except ValueError as error:
        raise Error("invalid", f"{at if isinstance(at, str) else at.path}: {error}") from None


def write(at: Path, data: bytes | str, *, durable: bool = True) -> None:
    """Replaces a file whole or not at all, making its folders. Unless `durable`, a power cut may lose it."""
    _host.call(_host.store.write, raw(at), _bytes(data), durable)


def write_json(at: Path, value: object) -> None:
    """As `write`, as JSON."""
    write(at, encode(value) + "\n")


def append(at: Path, data: bytes | str, *, durable: bool = True) -> None:
    """Adds to a file's end, making the file if need be."""
    _host.call(_host.store.append, raw(at), _bytes(data), durable)


def copy(source: Path, destination: Path) -> None:
    """Copies a file without passing it through the plugin's memory."""
    _host.call(_host.store.copy, raw(source), raw(destination))


def rename(source: Path, destination: Path) -> None:
    """Moves a file or folder within one root, in one step."""
    _host.call(_host.store.rename, raw(source), raw(destination))


def remove(at: Path) -> None:
    """Removes a file, or a folder with all that it holds, if it is there."""
    _host.call(_host.store.remove, raw(at))


def entries(at: Path = "") -> list[Entry]:
    """A folder's entries by name. A missing folder has none."""
    return [_entry(entry) for entry in _host.call(_host.store.entries, raw(at))]


def stat(at: Path) -> Entry | None:
    """Describes a file or folder, if it is there."""
    entry = _host.call(_host.store.stat, raw(at))
    return None if entry is None else _entry(entry)


@contextlib.contextmanager
def lock(at: Path) -> Iterator[None]:
    """Sole use of a path among all processes, for a `with` block. Read, change and write in it to lose no update."""
    with _host.call(_host.store.lock, raw(at)):
        yield


def watch(at: Path, seen: str | None = None, seconds: float = 0) -> str:
    """A token that changes when the file, or the folder's list, does. It first waits for that to differ from `seen`."""
    return str(_host.call(_host.store.watch, raw(at), seen, _host.milliseconds(seconds)))


def locate(at: Path) -> str:
    """The absolute path, to show to a person."""
    return str(_host.call(_host.store.locate, raw(at)))
