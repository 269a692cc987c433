"""The one error of the whole contract."""

from typing import Any


class Error(Exception):
    """Why something did not happen. The host's functions raise it, and a tool may, to fail without a traceback.

    `kind` is an open set: `denied`, `invalid`, `not-found`, `conflict`, `limit`, `timeout`, `cancelled`, `unavailable`,
    `failed`, and those of the browser. `detail` is the same for a program, where there is more to say.
    """

    def __init__(self, kind: str, message: str, detail: Any = None) -> None:
        super().__init__(message)
        self.kind, self.message, self.detail = kind, message, detail
