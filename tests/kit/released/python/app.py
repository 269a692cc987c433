"""A Backlot plugin. Import every module here at the top: the build packs only those that it sees loaded."""

from typing import Annotated

from backlot import Plugin

plugin = Plugin("hello", "Greets people.")


@plugin.tool("hello_greet", "Greets someone by name.")
def greet(name: Annotated[str, "Whom to greet."]) -> str:
    return f"Hello, {name}."


Tools = plugin.exports()
