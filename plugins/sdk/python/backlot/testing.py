"""For tests, which `backlot plugin test` runs with your own Python: calls the plugin's component in the real host."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from ._errors import Error
from ._values import convert, encode
from .shapes.core import ContentText, JobStatus, Reply


class Host:
    """A host that has the plugin, in an empty home of its own. Use it in a `with` block.

    `policy` is the text of policy.toml. Without one, the plugin is granted what it asks for. `settings` go into its
    entry, and `secrets` has the values of its secrets by name.
    """

    store: Path
    """The plugin's private store."""
    folders: dict[str, Path]
    """Its granted folders, by name."""

    def __init__(
        self,
        *,
        policy: str | None = None,
        settings: Mapping[str, object] | None = None,
        secrets: Mapping[str, str] | None = None,
    ) -> None:
        if "BACKLOT_TEST_HOST" not in os.environ:
            raise Error("unavailable", "Run these tests with `backlot plugin test`, which builds the plugin for them.")
        values = {f"BACKLOT_TEST_SECRET_{name}": value for name, value in (secrets or {}).items()}
        command = json.loads(os.environ["BACKLOT_TEST_HOST"])
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | values
        )
        try:
            places = self._ask({"policy": policy, "settings": dict(settings or {}), "secrets": list(secrets or {})})
        except BaseException:
            self.close()
            raise
        self.store, self.folders = Path(places["store"]), {name: Path(path) for name, path in places["folders"].items()}

    def call(self, tool: str, /, **arguments: object) -> Any:
        """Calls a tool, and returns its first text, parsed if it is JSON. A failure is raised as an `Error`."""
        reply = self.reply(tool, **arguments)
        text = next((block.text for block in reply.content if isinstance(block, ContentText)), "null")
        if reply.is_error:
            raise Error("failed", text)
        try:
            return json.loads(text)
        except ValueError:
            return text

    def reply(self, tool: str, /, **arguments: object) -> Reply:
        """Calls a tool, and returns its whole reply."""
        reply: Reply = convert(Reply, self._ask({"do": "call", "tool": tool, "arguments": arguments}))
        return reply

    def sign_in(self, url: str, profile: str | None = None) -> None:
        """Opens a link that signs in, in the plugin's first profile or in this one."""
        self._ask({"do": "sign_in", "url": url, "profile": profile})

    def finish_jobs(self) -> list[JobStatus]:
        """Waits for the jobs that began since this was last called, and says how each ended."""
        return [convert(JobStatus, status) for status in self._ask({"do": "finish_jobs"})]

    def close(self) -> None:
        """Ends the host and its browser, and removes its home."""
        self._process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, order: object) -> Any:
        orders, answers = self._process.stdin, self._process.stdout
        assert orders and answers
        orders.write(encode(order).encode() + b"\n")
        orders.flush()
        if not (line := answers.readline()):
            raise Error("unavailable", "The host has ended. It says why on standard error.")
        answer = json.loads(line)
        if "Err" in answer:
            raise Error(**answer["Err"])
        return answer["Ok"]
