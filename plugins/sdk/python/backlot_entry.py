"""The module that is packed. It adds `Worker` to the `Tools` of app.py.

It does not import `backlot`, since a plugin from an early template has a module of that name, and no jobs.
"""

import importlib
from typing import Any

Tools: Any = getattr(importlib.import_module("app"), "Tools", None)
if Tools is None:
    raise ImportError("app.py must end with: Tools = plugin.exports()")


class Worker:
    def run(self, kind: str, given: str, context: str) -> Any:
        return Tools().run(kind, given, context)
