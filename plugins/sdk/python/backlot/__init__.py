"""Write a Backlot plugin in Python. Each call runs in a fresh instance, so state belongs in the `store`."""

# A component holds only the modules that were loaded while it was built.
from . import browser, http, jobs, log, person, settings, store
from ._errors import Error
from ._plugin import Plugin, context
from ._replies import image, reply
from .shapes.core import Asks, BrowserAsk, Context, FolderAsk, Reply, SecretAsk

__all__ = [
    "Asks",
    "BrowserAsk",
    "Context",
    "Error",
    "FolderAsk",
    "Plugin",
    "Reply",
    "SecretAsk",
    "browser",
    "context",
    "http",
    "image",
    "jobs",
    "log",
    "person",
    "reply",
    "settings",
    "store",
]
