"""What the user has set for this plugin in the policy."""

import json
from typing import Any

from . import _host
from ._errors import Error
from ._values import NO_DEFAULT


def get(name: str, default: Any = NO_DEFAULT) -> Any:
    """A value of the `settings` table. Without a default, a missing one is an error that tells the user what to set."""
    value = table().get(name, default)
    if value is NO_DEFAULT:
        raise Error("invalid", f"The plugin needs the setting {name!r}, in the `settings` of its entry in policy.toml.")
    return value


def table() -> dict[str, Any]:
    """All of the `settings` table."""
    return dict(json.loads(_host.settings.get()))


def has_secret(name: str) -> bool:
    """Whether a secret is granted and has a value. The value itself never reaches a plugin."""
    return bool(_host.settings.has_secret(name))


def folders() -> list[str]:
    """The names of the granted folders."""
    return list(_host.settings.folders())
